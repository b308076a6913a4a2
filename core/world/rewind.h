/* Reading a world at one time, which may lie between two ticks. Nothing is moved to do so. */
#ifndef CORE_WORLD_REWIND_H
#define CORE_WORLD_REWIND_H

#include "core/broadphase/bvh_query.h"
#include "core/world/history.h"

typedef struct cld__moment {
    const cld__state *state; /* what exists, and its shapes */
    /* Between two ticks: the later state, the share of the way to it, and the strays. */
    const cld__state *later;
    double share;
    const cld__strays *strays;
} cld__moment;

/* False for a view outside the history. */
bool cld__moment_of(const cld_view *view, cld__moment *moment);

/* Starts to fetch the tops of the trees and arrays that a search for solids will read. */
void cld__moment_prefetch(const cld__moment *moment);

/* A collider at a moment. */
typedef struct cld__found {
    uint32_t id;
    const cld__place *place;
    const cld__place *toward; /* where it is on its way to; `place` if it stays */
} cld__found;

static inline cld__found cld__moment_at(const cld__moment *moment, uint32_t id,
                                        const cld__place *place) {
    const cld__place *later =
        moment->later != NULL ? cld__place_at(&moment->later->places, id) : place;
    return (cld__found){id, place, later != place && cld__travelled(place, later) ? later : place};
}

/* Whether it may be outside its place's box. */
static inline bool cld__has_strayed(const cld__found *found) {
    return found->toward != found->place && found->toward->strayed;
}

bool cld__moment_find(const cld__moment *moment, const char *name, cld__found *found);
cld_body cld__moment_body(const cld__moment *moment, const cld__found *found);

typedef enum cld__kinds { CLD__SOLIDS = 1, CLD__SENSORS = 2, CLD__EVERYTHING = 3 } cld__kinds;

/* Visits, once each, the colliders that the probe may meet. Between two ticks that holds for the
 * whole time from one to the other. */
typedef cld_status cld__found_visitor(void *user, const cld__found *found);
cld_status cld__moment_walk(const cld__moment *moment, cld__kinds kinds, const cld__probe *probe,
                            cld_work *work, cld__found_visitor *visit, void *user);

#endif
