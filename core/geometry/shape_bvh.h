/* The index inside a large shape: an immutable, packed tree of boxes over its edges, blocks or
 * parts. Node i of a level has nodes 4i to 4i + 3 of the level below, so there are no links. */
#ifndef CORE_GEOMETRY_SHAPE_BVH_H
#define CORE_GEOMETRY_SHAPE_BVH_H

#include "core/base/vec.h"

enum {
    TREE_BRANCH_BITS = 2,
    TREE_BRANCHES = 1 << TREE_BRANCH_BITS,
    TREE_LEAF_ITEMS = 4,
    TREE_MOST_LEVELS = 16, /* enough for 2^32 items */
    TREE_MOST_PENDING = TREE_MOST_LEVELS * (TREE_BRANCHES - 1) + 1,
};

typedef struct cld__tree {
    /* Leaves first. Each level is filled up to a multiple of TREE_BRANCHES with empty boxes, and
     * the last has just that many: the children of a root that needs no box. */
    cld_bounds *boxes;
    uint32_t *order; /* the items in the order of the leaves, or NULL when that is their own */
    uint32_t count, levels;
    uint32_t starts[TREE_MOST_LEVELS + 1]; /* of each level in `boxes`, then their number */
} cld__tree;

/* Level 0 is a leaf; the root is node 0 of level `levels`. */
typedef struct cld__node {
    uint32_t level, index;
} cld__node;

typedef cld_bounds cld__item_bounds(const void *source, size_t item);

/* With `sort`, items are put in Z order; without, neighbours should be near each other already.
 * The tree starts as zeroes, and needs cld__tree_free even after a failure. */
cld_status cld__tree_build(cld__tree *tree, size_t count, bool sort, cld__item_bounds *bounds,
                           const void *source, cld_allocator *allocator, cld_work *work);
void cld__tree_free(cld__tree *tree, cld_allocator *allocator);

static inline const cld_bounds *tree_children(const cld__tree *tree, cld__node node) {
    return tree->boxes + tree->starts[node.level - 1] + (size_t)node.index * TREE_BRANCHES;
}

static inline cld__node tree_child(cld__node node, uint32_t branch) {
    return (cld__node){node.level - 1, node.index * TREE_BRANCHES + branch};
}

/* The place in the order of the leaves where node `index` of a level begins. */
static inline size_t tree_place(const cld__tree *tree, uint32_t level, uint32_t index) {
    uint64_t place = (uint64_t)index * TREE_LEAF_ITEMS << (level * TREE_BRANCH_BITS);
    return place < tree->count ? place : tree->count;
}

static inline size_t tree_item(const cld__tree *tree, size_t place) {
    return tree->order != NULL ? tree->order[place] : place;
}

#endif
