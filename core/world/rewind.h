/* Reading a world at one time, which may lie between two ticks. Nothing is moved to do so. */
#ifndef CORE_WORLD_REWIND_H
#define CORE_WORLD_REWIND_H

#include "core/broadphase/bvh_query.h"
#include "core/world/history.h"

typedef struct cld__time_slice {
    const cld__snapshot *snapshot; /* what exists, and its shapes */
    /* Between two ticks: the later state, the share of the way to it, and the strays. */
    const cld__snapshot *later;
    double fraction;
    const cld__swept_proxies *swept;
} cld__time_slice;

/* False for a view outside the history. */
bool cld__slice_of(const cld_view *view, cld__time_slice *slice);

/* Starts to fetch the tops of the trees and arrays that a search for solids will read. */
void cld__slice_prefetch(const cld__time_slice *slice);

/* A collider at a moment. */
typedef struct cld__candidate {
    uint32_t id;
    const cld__slot *slot;
    const cld__slot *toward; /* where it is on its way to; `slot` if it stays */
} cld__candidate;

static inline cld__candidate cld__slice_at(const cld__time_slice *slice, uint32_t id,
                                           const cld__slot *slot) {
    const cld__slot *later = slice->later != NULL ? cld__slot_at(&slice->later->slots, id) : slot;
    return (cld__candidate){id, slot, later != slot && cld__travelled(slot, later) ? later : slot};
}

/* Whether it may be outside its place's box. */
static inline bool cld__left_fat_aabb(const cld__candidate *found) {
    return found->toward != found->slot && found->toward->left_fat_aabb;
}

bool cld__slice_find(const cld__time_slice *slice, const char *name, cld__candidate *found);
cld_body cld__slice_body(const cld__time_slice *slice, const cld__candidate *found);

typedef enum cld__kinds {
    CLD__SOLIDS = 1,
    CLD__SENSORS = 2,
    CLD__SOLIDS_AND_MARKERS = 4 | CLD__SOLIDS,
    CLD__EVERYTHING = CLD__SOLIDS_AND_MARKERS | CLD__SENSORS,
} cld__kinds;

/* Visits, once each, the colliders that the probe may meet. Between two ticks that holds for the
 * whole time from one to the other. */
typedef cld_status cld__candidate_visitor(void *user, const cld__candidate *found);
cld_status cld__slice_query(const cld__time_slice *slice, cld__kinds kinds,
                            const cld__bvh_query_input *query, cld_work *work,
                            cld__candidate_visitor *visit, void *user);

#endif
