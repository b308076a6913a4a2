/* Deferred moves in a large BVH. A single move misses the cache at every level of the tree; in a
 * batch the misses overlap. Until the batch is applied, queries find those colliders in the
 * buffer's own leaf, and ignore their entries in the tree. */
#ifndef CORE_BROADPHASE_MOVE_BUFFER_H
#define CORE_BROADPHASE_MOVE_BUFFER_H

#include "core/broadphase/bvh.h"
#include "core/storage/slots.h"

typedef struct cld__move_buffer {
    cld__bvh_node leaf;                 /* the new boxes, with ids that are marked CLD__BUFFERED */
    cld__aabbf entered[CLD__BVH_WIDTH]; /* the boxes that the tree still has */
    uint8_t layers[CLD__BVH_WIDTH];
} cld__move_buffer;

/* The buffer is NULL until its first move. */
static inline bool cld__move_buffer_is_empty(const cld__cow_node *move_buffer) {
    return move_buffer == NULL || ((const cld__move_buffer *)move_buffer)->leaf.count == 0;
}

static inline bool cld__move_buffer_has(const cld__cow_node *move_buffer, uint32_t id) {
    return move_buffer != NULL && cld__leaf_matches(&((const cld__move_buffer *)move_buffer)->leaf,
                                                    id | CLD__BUFFERED) != 0;
}

/* Defers a move within one tree. The entry must not be in the buffer already. */
cld_status cld__move_buffer_add(cld__cow_node **link, cld__bvh trees[CLD__LAYERS], uint8_t layer,
                                cld__aabbf from, cld__aabbf to, uint32_t id,
                                cld_allocator *allocator);

/* Applies the moves. After a failure, those not applied are still in the buffer. */
cld_status cld__move_buffer_clear(cld__cow_node **link, cld__bvh trees[CLD__LAYERS],
                                  cld_allocator *allocator);

#endif
