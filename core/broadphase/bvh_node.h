/* Changes to one node of the spatial index, or to two neighbours. Nodes passed in are owned. */
#ifndef CORE_BROADPHASE_BVH_NODE_H
#define CORE_BROADPHASE_BVH_NODE_H

#include "core/broadphase/bvh.h"

/* A position in the tree's order. The id tells equal boxes apart. */
typedef struct cld__spot {
    uint64_t key;
    uint32_t id;
} cld__spot;

static inline bool cld__spot_below(cld__spot a, cld__spot b) {
    return a.key < b.key || (a.key == b.key && a.id < b.id);
}

static inline cld__tree_branch *cld__branch_of(cld__tree_node *node) {
    return (cld__tree_branch *)node;
}

static inline cld__tree_node *cld__child_of(cld__tree_node *branch, uint32_t index) {
    return (cld__tree_node *)cld__branch_of(branch)->children[index];
}

static inline void cld__node_set_box(cld__tree_node *node, uint32_t index, cld__box box) {
    node->min_x[index] = box.min_x;
    node->min_y[index] = box.min_y;
    node->max_x[index] = box.max_x;
    node->max_y[index] = box.max_y;
}

/* NULL when memory runs out. */
cld__tree_node *cld__node_create(uint32_t height, cld_allocator *allocator);
/* The same for a leaf at the start of a block of that size. */
cld__tree_node *cld__leaf_create(size_t size, cld_allocator *allocator);
cld__box cld__node_bounds(const cld__tree_node *at);

/* Takes over the caller's reference to the child. */
void cld__node_adopt(cld__tree_node *branch, uint32_t index, cld__tree_node *child,
                     cld__spot start);
void cld__node_remove(cld__tree_node *at, uint32_t index);

/* Splits a full child. Entries that come `in_order` leave well-filled nodes behind them. */
cld_status cld__node_split(cld__tree_node *parent, uint32_t index, uint32_t shift, bool in_order,
                           cld_allocator *allocator);
/* Joins a child with a neighbour, if they are sparse enough and memory allows. */
bool cld__node_join(cld__tree_node *parent, uint32_t index, cld_allocator *allocator);

#endif
