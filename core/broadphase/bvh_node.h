/* Splitting, merging and editing BVH nodes. The nodes passed in are owned. */
#ifndef CORE_BROADPHASE_BVH_NODE_H
#define CORE_BROADPHASE_BVH_NODE_H

#include "core/broadphase/bvh.h"

/* A position in the tree's order. The id tells equal boxes apart. */
typedef struct cld__bvh_key {
    uint64_t key;
    uint32_t id;
} cld__bvh_key;

static inline cld__bvh_branch *cld__branch_of(cld__bvh_node *node) {
    return (cld__bvh_branch *)node;
}

static inline cld__bvh_node *cld__child_of(cld__bvh_node *branch, uint32_t index) {
    return (cld__bvh_node *)cld__branch_of(branch)->children[index];
}

static inline void cld__node_set_box(cld__bvh_node *node, uint32_t index, cld__aabbf box) {
    node->min_x[index] = box.min_x;
    node->min_y[index] = box.min_y;
    node->max_x[index] = box.max_x;
    node->max_y[index] = box.max_y;
}

/* NULL when memory runs out. */
cld__bvh_node *cld__node_create(uint32_t height, cld_allocator *allocator);
/* The same for a leaf at the start of a larger allocation. */
cld__bvh_node *cld__leaf_create(size_t size, cld_allocator *allocator);
cld__aabbf cld__node_bounds(const cld__bvh_node *at);

/* Takes over the caller's reference to the child. */
void cld__node_adopt(cld__bvh_node *branch, uint32_t index, cld__bvh_node *child,
                     cld__bvh_key start);
void cld__node_remove(cld__bvh_node *at, uint32_t index);

/* Splits a full child. Entries that come `in_order` leave well-filled nodes behind them. */
cld_status cld__node_split(cld__bvh_node *parent, uint32_t index, uint32_t shift, bool in_order,
                           cld_allocator *allocator);
/* Merges a child with a neighbour, if they are sparse enough and memory allows. */
bool cld__node_merge(cld__bvh_node *parent, uint32_t index, cld_allocator *allocator);

#endif
