/* Lag compensation: reads a world at any time in its history, interpolating between ticks. Nothing
 * is moved or written. Queries see the storage only through this header, and of the fields below
 * use only those that are not marked private. */
#ifndef CORE_WORLD_REWIND_H
#define CORE_WORLD_REWIND_H

#include "core/broadphase/bvh_query.h"
#include "core/world/history.h"
#include "core/world/interpolate.h"
#include "core/world/name_cache.h"

/* A world at one time: the present, a tick, or a point in the step from one tick to the next. */
typedef struct cld__time_slice {
    double start, end; /* the ticks at the ends of the step; equal unless it is in a step */
    double fraction;   /* of the step; may be set to anything from 0 to 1 */

    /* Private. */
    cld__state state; /* which colliders exist, their shapes and their poses at the start */
    cld__state later; /* at the end of the step; its catalog is NULL if there is no step */
    cld__cow_node *const *mover_trees, *const *swept_trees; /* the second is NULL without a step */
    const cld__name_cache *name_cache;
    uint32_t index; /* in the history */
} cld__time_slice;

/* A collider in a slice. It is valid only with that slice, until the world changes. */
typedef struct cld__candidate {
    uint32_t id; /* unique within the slice; the same body has the same id at every time */

    /* Private. */
    const cld__slot *slot;
    const cld_pose *pose;
    const cld_pose *toward; /* at the end of the step; equal to `pose` if it doesn't move */
    bool swept;             /* its path is in the step's swept BVH, and may leave its own AABB */
} cld__candidate;

/* False for a view outside the history. */
bool cld__slice_of(const cld_view *view, cld__time_slice *slice);
cld__time_slice cld__slice_now(const cld_world *world);

/* Iterate over history. The first gives the step that holds `at`, even if `at` is its start, and is
 * false outside the history. The second goes to the start of the following step. The last slice is
 * the newest tick itself, with no duration; changes since then are only in cld__slice_now. */
bool cld__slice_first_step(const cld_world *world, double at, cld__time_slice *slice);
bool cld__slice_next_step(const cld_world *world, cld__time_slice *slice);

/* What the broad phase's boxes are relative to. It is the same throughout a history. */
static inline cld_vec cld__slice_origin(const cld__time_slice *slice) {
    return slice->state.catalog->origin;
}

/* Prefetches the roots that a search for solids will read. */
void cld__slice_prefetch(const cld__time_slice *slice);

/* ---- Finding candidates ---- */

/* `name` may be NULL. */
bool cld__slice_find(const cld__time_slice *slice, const char *name, cld__candidate *found);

/* CLD__NO_ID if `name` is NULL, or not there. */
static inline uint32_t cld__slice_id(const cld__time_slice *slice, const char *name) {
    cld__candidate found;
    return cld__slice_find(slice, name, &found) ? found.id : CLD__NO_ID;
}

/* Finds the body `known`, from any slice of the same world, in this one. False if it is not there:
 * one that was deleted and put again is another body. Much cheaper than a lookup by name. */
bool cld__slice_follow(const cld__time_slice *slice, const cld__candidate *known,
                       cld__candidate *found);

/* Iterate in byte order of name, from the first that is not below `from`. */
void cld__slice_seek(const cld__time_slice *slice, const char *from, cld__cursor *cursor);
bool cld__slice_next(const cld__time_slice *slice, cld__cursor *cursor, cld__candidate *found);

typedef enum cld__kinds {
    CLD__SOLIDS = 1,
    CLD__SENSORS = 2,
    CLD__SOLIDS_AND_MARKERS = 4 | CLD__SOLIDS,
    CLD__EVERYTHING = CLD__SOLIDS_AND_MARKERS | CLD__SENSORS,
} cld__kinds;

/* The broad phase: visits, once each, the colliders that the query may meet. In a step, that is
 * all that it may meet at any fraction. */
typedef cld_status cld__candidate_visitor(void *user, const cld__candidate *found);
cld_status cld__slice_query(const cld__time_slice *slice, cld__kinds kinds,
                            const cld__bvh_query_input *query, cld_work *work,
                            cld__candidate_visitor *visit, void *user);

/* ---- Reading a candidate ---- */

static inline const cld__collider_def *cld__candidate_def(const cld__candidate *found) {
    return cld__slot_def(found->slot);
}

static inline const char *cld__candidate_name(const cld__candidate *found) {
    return cld__slot_name(found->slot);
}

/* Its tags, data and one-way direction. */
static inline const cld__user_data *cld__candidate_user_data(const cld__candidate *found) {
    return cld__def_user_data(cld__candidate_def(found));
}

static inline bool cld__candidate_is_solid(const cld__candidate *found) {
    return !cld__slot_is_sensor(found->slot) && !found->slot->marker;
}

static inline bool cld__candidate_is_marker(const cld__candidate *found) {
    return found->slot->marker;
}

static inline bool cld__candidate_is_compound(const cld__candidate *found) {
    return found->slot->compound;
}

/* Whether it travels during its slice's step. */
static inline bool cld__candidate_moves(const cld__candidate *found) {
    return found->toward != found->pose && !cld__same_pose(*found->pose, *found->toward);
}

/* Of one id in two slices: whether it is the same body, and was not teleported in between. */
static inline bool cld__candidate_continues(const cld__candidate *a, const cld__candidate *b) {
    return cld__continuous(a->slot, b->slot);
}

/* Whether it has been the same, at the same pose, at every tick from its slice's start on, and is
 * so in the present. */
cld_status cld__stood_still(const cld_world *world, const cld__time_slice *slice,
                            const cld__candidate *found, cld_work *work, bool *still);

/* At the slice's fraction. A body that rotates costs a sine and a cosine, so keep the result. */
cld_body cld__slice_body(const cld__time_slice *slice, const cld__candidate *found);
cld_collider cld__slice_collider(const cld__time_slice *slice, const cld__candidate *found);

/* Its path through the whole of its slice's step. */
cld__motion cld__candidate_motion(const cld__candidate *found);

/* A box, relative to the origin, that holds it throughout the step. False if none is at hand. */
static inline bool cld__candidate_aabb(const cld__time_slice *slice, const cld__candidate *found,
                                       cld__aabbf *box) {
    *box = found->slot->box;
    if (found->slot->mover) {
        const cld_pose *from = found->pose, *to = found->toward;
        assert(to != NULL);
        cld_vec origin = cld__slice_origin(slice);
        *box =
            cld__mover_aabb(found->slot, (cld__aabbf){(float)(min_d(from->x, to->x) - origin.x),
                                                      (float)(min_d(from->y, to->y) - origin.y),
                                                      (float)(max_d(from->x, to->x) - origin.x),
                                                      (float)(max_d(from->y, to->y) - origin.y)});
    }
    return !found->swept;
}

/* ---- Within core/world ---- */

/* Finds where the collider is at the end of the slice's step. */
void cld__candidate_find_end(const cld__time_slice *slice, cld__candidate *found);

/* `slot` is the id's in the slice's catalog. */
static inline cld__candidate cld__slice_at(const cld__time_slice *slice, uint32_t id,
                                           const cld__slot *slot) {
    const cld_pose *pose = cld__pose_in(slice->state.poses, slot);
    cld__candidate found = {id, slot, pose, pose, false};
    const cld__catalog *later = slice->later.catalog;
    if (later != NULL && (slot->mover || later != slice->state.catalog)) {
        cld__candidate_find_end(slice, &found);
    }
    return found;
}

#endif
