/* The index inside a large shape: an immutable, packed tree of boxes over its edges, blocks or
 * parts. Node i of a level has nodes 4i to 4i + 3 of the level below, so there are no links. */
#ifndef CORE_GEOMETRY_SHAPE_BVH_H
#define CORE_GEOMETRY_SHAPE_BVH_H

#include "core/base/aabb.h"

enum {
    SHAPE_BVH_BRANCH_BITS = 2,
    SHAPE_BVH_BRANCHES = 1 << SHAPE_BVH_BRANCH_BITS,
    SHAPE_BVH_LEAF_ITEMS = 4,
    SHAPE_BVH_MOST_LEVELS = 16, /* enough for 2^32 items */
    SHAPE_BVH_MOST_PENDING = SHAPE_BVH_MOST_LEVELS * (SHAPE_BVH_BRANCHES - 1) + 1,
};

typedef struct cld__shape_bvh {
    /* Leaves first. Each level is filled up to a multiple of SHAPE_BVH_BRANCHES with empty boxes,
     * and the last has just that many: the children of a root that needs no box. */
    cld_bounds *boxes;
    uint32_t *order; /* the items in the order of the leaves, or NULL when that is their own */
    uint32_t count, levels;
    uint32_t starts[SHAPE_BVH_MOST_LEVELS + 1]; /* of each level in `boxes`, then their number */
} cld__shape_bvh;

/* Level 0 is a leaf; the root is node 0 of level `levels`. */
typedef struct cld__shape_bvh_node {
    uint32_t level, index;
} cld__shape_bvh_node;

typedef cld_bounds cld__item_bounds(const void *source, size_t item);

/* With `sort`, items are put in Z order; without, neighbours should be near each other already.
 * The tree starts as zeroes, and needs cld__shape_bvh_free even after a failure. */
cld_status cld__shape_bvh_build(cld__shape_bvh *bvh, size_t count, bool sort,
                                cld__item_bounds *bounds, const void *source,
                                cld_allocator *allocator, cld_work *work);
void cld__shape_bvh_free(cld__shape_bvh *bvh, cld_allocator *allocator);

static inline const cld_bounds *shape_bvh_children(const cld__shape_bvh *bvh,
                                                   cld__shape_bvh_node node) {
    return bvh->boxes + bvh->starts[node.level - 1] + (size_t)node.index * SHAPE_BVH_BRANCHES;
}

static inline cld__shape_bvh_node shape_bvh_child(cld__shape_bvh_node node, uint32_t branch) {
    return (cld__shape_bvh_node){node.level - 1, node.index * SHAPE_BVH_BRANCHES + branch};
}

/* The place in the order of the leaves where node `index` of a level begins. */
static inline size_t shape_bvh_place(const cld__shape_bvh *bvh, uint32_t level, uint32_t index) {
    uint64_t place = (uint64_t)index * SHAPE_BVH_LEAF_ITEMS << (level * SHAPE_BVH_BRANCH_BITS);
    return place < bvh->count ? place : bvh->count;
}

static inline size_t shape_bvh_item(const cld__shape_bvh *bvh, size_t place) {
    return bvh->order != NULL ? bvh->order[place] : place;
}

#endif
