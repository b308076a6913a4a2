/* The BVH inside a large shape, over its edges, blocks or parts: a static packed Hilbert R-tree
 * with 8 children to a node. Node i of a level covers nodes 8i to 8i + 7 of the level below, so
 * there are no links. */
#ifndef CORE_GEOMETRY_SHAPE_BVH_H
#define CORE_GEOMETRY_SHAPE_BVH_H

#include "core/base/aabbf_lanes.h"

enum {
    SHAPE_BVH_WIDTH_BITS = 3,
    SHAPE_BVH_WIDTH = 1 << SHAPE_BVH_WIDTH_BITS,
    SHAPE_BVH_MAX_LEVELS = 11, /* enough for 2^32 items */
    SHAPE_BVH_MAX_PENDING = SHAPE_BVH_MAX_LEVELS * (SHAPE_BVH_WIDTH - 1) + 1,
};

/* The AABBs of one node's children. Unused lanes hold empty boxes. */
typedef struct cld__shape_bvh_boxes {
    float min_x[SHAPE_BVH_WIDTH], min_y[SHAPE_BVH_WIDTH];
    float max_x[SHAPE_BVH_WIDTH], max_y[SHAPE_BVH_WIDTH];
} cld__shape_bvh_boxes;

typedef struct cld__shape_bvh {
    cld__shape_bvh_boxes *boxes; /* level by level, from level 1 up to the root */
    uint32_t *order;             /* the item at each leaf, or NULL if item i is at leaf i */
    cld_vec origin;              /* boxes are relative to it, so floats suffice far from (0, 0) */
    uint32_t count, levels;
    uint32_t starts[SHAPE_BVH_MAX_LEVELS + 1]; /* of each level in `boxes`, then their number */
} cld__shape_bvh;

/* Level 0 is the leaves, one for each item. The root is node 0 of level `levels`. */
typedef struct cld__shape_bvh_node {
    uint32_t level, index;
} cld__shape_bvh_node;

typedef cld_bounds cld__item_bounds(const void *source, size_t item);

/* With `sort`, items are put in Hilbert order. Without, consecutive items should be neighbours
 * already. `bvh` starts zeroed, and its shape frees its arrays, even after a failure. */
cld_status cld__shape_bvh_build(cld__shape_bvh *bvh, size_t count, bool sort,
                                cld__item_bounds *bounds, const void *source,
                                cld_allocator *allocator, cld_work *work);

/* The AABB of any node, in the shape's local space. */
cld_bounds cld__shape_bvh_bounds(const cld__shape_bvh *bvh, cld__shape_bvh_node node);

static inline cld__shape_bvh_node shape_bvh_root(const cld__shape_bvh *bvh) {
    return (cld__shape_bvh_node){bvh->levels, 0};
}

static inline cld__aabbf_lanes shape_bvh_children(const cld__shape_bvh *bvh,
                                                  cld__shape_bvh_node node) {
    const cld__shape_bvh_boxes *boxes = &bvh->boxes[bvh->starts[node.level - 1] + node.index];
    return (cld__aabbf_lanes){boxes->min_x, boxes->min_y, boxes->max_x, boxes->max_y};
}

static inline cld__shape_bvh_node shape_bvh_child(cld__shape_bvh_node node, uint32_t lane) {
    return (cld__shape_bvh_node){node.level - 1, node.index * SHAPE_BVH_WIDTH + lane};
}

/* The first leaf under node `index` of a level, or the number of leaves if there is no such node.
 */
static inline size_t shape_bvh_first_leaf(const cld__shape_bvh *bvh, uint32_t level,
                                          uint32_t index) {
    uint64_t leaf = (uint64_t)index << (level * SHAPE_BVH_WIDTH_BITS);
    return leaf < bvh->count ? leaf : bvh->count;
}

static inline size_t shape_bvh_item(const cld__shape_bvh *bvh, size_t leaf) {
    return bvh->order != NULL ? bvh->order[leaf] : leaf;
}

#endif
