/* A BVH that is bulk-loaded once, bottom up, in Morton order. It has the nodes of bvh.h and is
 * queried in the same way, but entries are never inserted or removed: they can only be enlarged. */
#ifndef CORE_BROADPHASE_PACKED_BVH_H
#define CORE_BROADPHASE_PACKED_BVH_H

#include "core/broadphase/bvh.h"

/* Up to this many entries, the tree has at most 8 levels, so that a path fits in 32 bits. */
enum { CLD__PACKED_PATH_LIMIT = 1 << 24 };

typedef struct cld__packed_entry {
    cld__aabbf box;
    uint32_t id;
    /* Set by packing. */
    uint32_t path;   /* the index taken at each height, in 4 bits, with the leaf's lowest */
    float leaf_area; /* of its leaf's AABB, divided by the leaf's entries */
} cld__packed_entry;

/* Takes O(n log n) time, which the caller charges for. Without entries, the root is NULL. */
cld_status cld__bvh_pack(cld__packed_entry *entries, size_t count, cld_allocator *scratch,
                         cld_allocator *allocator, cld__cow_node **root);

/* Grows an entry and its ancestors to hold `box`. A failure may leave some ancestors grown. */
cld_status cld__bvh_enlarge(cld__cow_node **root, uint32_t path, cld__aabbf box,
                            cld_allocator *allocator);

#endif
