/* Moves that a large tree has yet to hear of. Made one at a time, each would wait for memory at
 * every level of the tree; made together, they wait side by side. Until then, searches find those
 * colliders in the backlog's own leaf, and pass over their entries in the tree. */
#ifndef CORE_BROADPHASE_MOVE_BUFFER_H
#define CORE_BROADPHASE_MOVE_BUFFER_H

#include "core/broadphase/bvh.h"
#include "core/storage/slots.h"

typedef struct cld__backlog {
    cld__tree_node leaf;               /* the new boxes, with ids that are marked CLD__WAITING */
    cld__box entered[CLD__TREE_WIDTH]; /* the boxes that the tree still has */
    uint8_t layers[CLD__TREE_WIDTH];
} cld__backlog;

/* A backlog may be NULL until its first move. */
static inline bool cld__backlog_has(const cld__block *backlog, uint32_t id) {
    return backlog != NULL &&
           cld__leaf_matches(&((const cld__backlog *)backlog)->leaf, id | CLD__WAITING) != 0;
}

/* Notes that an entry which is not waiting already is to move within its tree. */
cld_status cld__backlog_add(cld__block **link, cld__tree trees[CLD__LAYERS], uint8_t layer,
                            cld__box from, cld__box to, uint32_t id, cld_allocator *allocator);

/* Makes the moves. After a failure, those that were not made are still waiting. */
cld_status cld__backlog_clear(cld__block **link, cld__tree trees[CLD__LAYERS],
                              cld_allocator *allocator);

#endif
