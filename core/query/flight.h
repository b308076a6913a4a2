/* Follows a shot's path through the world: at one instant, or as a projectile while it moves. */
#ifndef CORE_QUERY_FLIGHT_H
#define CORE_QUERY_FLIGHT_H

#include "core/query/trial.h"

/* The path enters a collider. Each `t` is a fraction of the whole path. */
typedef struct cld__crossing {
    cld__candidate found;
    cld_body body; /* at that time */
    cld__path_hit hit;
    double exit_t; /* with `exits`, where it comes out again: INFINITY if not by the path's end */
    /* A flight is followed in pieces, and a stretch that spans several is given for each. This goes
     * on from an earlier one of the same collider that ended no sooner than here. */
    double resumes;
} cld__crossing;

typedef struct cld__flight {
    const cld__trial *trial; /* gives the path, its start time and the blockers */
    double until;            /* the tick at which it arrives, within the history */
    bool exits;              /* find every stretch of a collider, not just the first entry */
    /* Gets each collider's crossings in order, and may lower `max_t`. */
    cld_status (*visit)(void *user, const cld__crossing *crossing, double *max_t);
    void *user;
} cld__flight;

cld_status cld__fly(const cld__flight *flight);

#endif
