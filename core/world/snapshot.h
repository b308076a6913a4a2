/* All of a world's colliders at one time, with their indexes. It is a small value whose parts are
 * copied on write, so keeping one takes constant time: that is a base, a tick and an undo.
 * A change that fails leaves the same colliders. */
#ifndef CORE_WORLD_SNAPSHOT_H
#define CORE_WORLD_SNAPSHOT_H

#include "core/broadphase/bvh.h"
#include "core/broadphase/move_buffer.h"
#include "core/storage/name_index.h"
#include "core/storage/name_table.h"

typedef struct cld__snapshot {
    cld__slots slots;
    cld__name_table table;
    cld__bvh trees[CLD__LAYERS];
    cld__cow_node *move_buffer; /* a cld__move_buffer, or NULL */
    cld__name_index order;
    cld_vec origin; /* that the trees' boxes are measured from */
    uint8_t active; /* the layer for solids that are put or moved */
} cld__snapshot;

/* A second reference to everything. Release each. */
cld__snapshot cld__snapshot_share(const cld__snapshot *snapshot);
void cld__snapshot_release(cld__snapshot *snapshot, cld_trash *trash);
/* Releases the state, and makes it `other`, whose references it takes over. */
void cld__snapshot_replace(cld__snapshot *snapshot, cld__snapshot other);

/* For when the state is about to be shared for long: keeps changes away from the larger layer, and
 * from the pages that are already there. */
void cld__snapshot_settle(cld__snapshot *snapshot);

static inline const cld__slot *cld__snapshot_find(const cld__snapshot *snapshot, const char *name,
                                                  uint32_t *id) {
    return cld__name_table_find(&snapshot->table, &snapshot->slots, NULL, name, id);
}

/* A new collider's entry in a spatial index. */
typedef struct cld__entry {
    cld__aabbf box;
    uint32_t id, layer;
} cld__entry;

/* Adds or replaces a valid collider. With `deferred`, entering a new name in its tree is left to
 * the caller, and the id is CLD__NO_ID if there is nothing to enter. */
cld_status cld__snapshot_put(cld__snapshot *snapshot, const cld_collider *collider,
                             cld_allocator *allocator, cld__entry *deferred);
/* A collider that takes a small step is given a box that is likely to hold its next few too. */
cld_status cld__snapshot_move(cld__snapshot *snapshot, uint32_t id, cld_pose pose, cld_work *work,
                              cld_allocator *allocator);
cld_status cld__snapshot_delete(cld__snapshot *snapshot, uint32_t id, cld_allocator *allocator);

/* The collider at a place, pointing into its record. */
cld_collider cld__slot_collider(const cld__slot *slot);

static inline bool cld__pose_valid(cld_pose pose) {
    return cld__in_range(pose.x) && cld__in_range(pose.y) && cld__in_range(pose.angle);
}

static inline cld_pose cld__pose_flushed(cld_pose pose) {
    return (cld_pose){cld__flush_tiny(pose.x), cld__flush_tiny(pose.y),
                      cld__flush_tiny(pose.angle)};
}

#endif
