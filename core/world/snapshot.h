/* All of a world's colliders at one time, with their indexes. It is a small value whose parts are
 * copied on write, so keeping one takes constant time: that is a base, a tick and an undo.
 * A change that fails leaves the same colliders. */
#ifndef CORE_WORLD_SNAPSHOT_H
#define CORE_WORLD_SNAPSHOT_H

#include "core/broadphase/bvh.h"
#include "core/broadphase/move_buffer.h"
#include "core/storage/name_index.h"
#include "core/storage/name_table.h"

typedef struct cld__state {
    cld__places places;
    cld__table table;
    cld__tree trees[CLD__LAYERS];
    cld__block *backlog; /* a cld__backlog, or NULL */
    cld__order order;
    cld_vec origin; /* that the trees' boxes are measured from */
    uint8_t active; /* the layer for solids that are put or moved */
} cld__state;

/* A second reference to everything. Release each. */
cld__state cld__state_share(const cld__state *state);
void cld__state_release(cld__state *state, cld_trash *trash);
/* Releases the state, and makes it `other`, whose references it takes over. */
void cld__state_replace(cld__state *state, cld__state other);

/* For when the state is about to be shared for long: keeps changes away from the larger layer, and
 * from the pages that are already there. */
void cld__state_settle(cld__state *state);

static inline const cld__place *cld__state_find(const cld__state *state, const char *name,
                                                uint32_t *id) {
    return cld__table_find(&state->table, &state->places, NULL, name, id);
}

/* A new collider's entry in a spatial index. */
typedef struct cld__entry {
    cld__box box;
    uint32_t id, layer;
} cld__entry;

/* Adds or replaces a valid collider. With `deferred`, entering a new name in its tree is left to
 * the caller, and the id is CLD__NO_ID if there is nothing to enter. */
cld_status cld__state_put(cld__state *state, const cld_collider *collider, cld_allocator *allocator,
                          cld__entry *deferred);
/* A collider that takes a small step is given a box that is likely to hold its next few too. */
cld_status cld__state_move(cld__state *state, uint32_t id, cld_pose pose, cld_work *work,
                           cld_allocator *allocator);
cld_status cld__state_delete(cld__state *state, uint32_t id, cld_allocator *allocator);

/* The collider at a place, pointing into its record. */
cld_collider cld__place_collider(const cld__place *place);

static inline bool cld__pose_valid(cld_pose pose) {
    return cld__in_range(pose.x) && cld__in_range(pose.y) && cld__in_range(pose.angle);
}

static inline cld_pose cld__pose_flushed(cld_pose pose) {
    return (cld_pose){cld__flush_tiny(pose.x), cld__flush_tiny(pose.y),
                      cld__flush_tiny(pose.angle)};
}

#endif
