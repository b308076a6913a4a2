/* The broad phase: a persistent, 16-wide bounding volume hierarchy (BVH). Like a Hilbert R-tree, it
 * is a B+-tree ordered by a space-filling curve (bvh_key.h) whose branches also hold their
 * children's AABBs. It stays balanced for any input. An entry is found again by its key, so nodes
 * need no parent pointers and can be shared. */
#ifndef CORE_BROADPHASE_BVH_H
#define CORE_BROADPHASE_BVH_H

#include "core/base/aabbf_lanes.h"
#include "core/storage/cow.h"

enum {
    CLD__BVH_WIDTH = CLD__NARROW_LINKS,
    CLD__BVH_LEVELS = 24, /* far more than 2^32 entries need */
};

/* Unused entries have inverted, infinite boxes, which overlap nothing. */
typedef struct cld__bvh_node {
    cld__cow_node block;
    uint32_t count, height;
    float min_x[CLD__BVH_WIDTH], min_y[CLD__BVH_WIDTH];
    float max_x[CLD__BVH_WIDTH], max_y[CLD__BVH_WIDTH];
    uint32_t ids[CLD__BVH_WIDTH]; /* unordered in a leaf */
} cld__bvh_node;

/* Child i holds the entries from (keys[i], ids[i]) up to the next child's. The first child takes
 * all that is lower too. */
typedef struct cld__bvh_branch {
    cld__bvh_node node;
    uint64_t keys[CLD__BVH_WIDTH];
    cld__cow_node *children[CLD__BVH_WIDTH];
} cld__bvh_branch;

typedef struct cld__bvh {
    cld__cow_node *root;
    uint32_t count;
    uint8_t shift; /* of the size classes; chosen from the first entry */
    bool in_order; /* entries are being inserted in the order of their keys */
} cld__bvh;

static inline cld__aabbf cld__bvh_box(const cld__bvh_node *node, uint32_t index) {
    return (cld__aabbf){node->min_x[index], node->min_y[index], node->max_x[index],
                        node->max_y[index]};
}

static inline cld__aabbf_lanes cld__bvh_boxes(const cld__bvh_node *node) {
    return (cld__aabbf_lanes){node->min_x, node->min_y, node->max_x, node->max_y};
}

static inline const cld__bvh_node *cld__bvh_child(const cld__bvh_node *branch, uint32_t index) {
    return (const cld__bvh_node *)((const cld__bvh_branch *)branch)->children[index];
}

/* Also prefetches what a query reads of the child. */
static inline const cld__bvh_node *cld__bvh_fetch_child(const cld__bvh_node *branch,
                                                        uint32_t index) {
    const cld__bvh_node *child = cld__bvh_child(branch, index);
    cld__prefetch(child, sizeof *child);
    if (branch->height > 1) {
        cld__prefetch(((const cld__bvh_branch *)child)->children, CLD__BVH_WIDTH * sizeof(void *));
    }
    return child;
}

/* One bit for each entry of a leaf that has this id. */
static inline uint32_t cld__leaf_matches(const cld__bvh_node *leaf, uint32_t id) {
    uint32_t matches = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < CLD__BVH_WIDTH; i += CLD__LANES) {
        matches |= cld__equal_lanes(&leaf->ids[i], id) << i;
    }
    return matches & ((1U << leaf->count) - 1);
}

/* The work charged for an insertion or a removal. Lower levels miss the cache more often. */
static inline size_t cld__bvh_steps(const cld__bvh *tree) {
    enum { LEAST_STEPS = 8 };
    size_t height = tree->root != NULL ? ((const cld__bvh_node *)tree->root)->height : 0;
    return LEAST_STEPS + 2 * height * height;
}

cld_status cld__bvh_insert(cld__bvh *tree, cld__aabbf box, uint32_t id, cld_allocator *allocator);
/* After this, or after inserting it, removing that entry cannot fail until the tree is shared. */
cld_status cld__bvh_own(cld__bvh *tree, cld__aabbf box, uint32_t id, cld_allocator *allocator);
cld_status cld__bvh_remove(cld__bvh *tree, cld__aabbf box, uint32_t id, cld_allocator *allocator);

/* An entry's move within its tree. */
typedef struct cld__bvh_move {
    cld__bvh *tree;
    uint64_t from_key, to_key;
    cld__aabbf to;
    uint32_t id;
} cld__bvh_move;

cld__bvh_move cld__bvh_plan_move(cld__bvh *tree, cld__aabbf from, cld__aabbf to, uint32_t id);
/* Prefetches the source and destination leaves of at most CLD__BVH_WIDTH moves, as a batch. */
void cld__bvh_prefetch(const cld__bvh_move *moves, size_t count);
cld_status cld__bvh_apply_move(const cld__bvh_move *move, cld_allocator *allocator);

#endif
