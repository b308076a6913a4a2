/* Casts a shot through the world: hitscan at one instant, or a projectile while the world moves. */
#ifndef CORE_SHOT_PROJECTILE_CAST_H
#define CORE_SHOT_PROJECTILE_CAST_H

#include "core/shot/shot_context.h"

/* The path enters a collider. Each `t` is a fraction of the whole path. */
typedef struct cld__crossing {
    cld__candidate found;
    cld_body body; /* at that time */
    cld__shot_impact hit;
    double exit_t; /* with `exits`, where it comes out again: INFINITY if not by the path's end */
    /* A projectile is cast in steps, and an interval that spans several is given for each. This
     * continues an earlier one of the same collider that ended no sooner than here. */
    double resumes;
} cld__crossing;

typedef struct cld__projectile {
    const cld__shot_context *context; /* gives the path, its start time and the blockers */
    double until;                     /* the tick at which it arrives, within the history */
    bool exits; /* find every interval of a collider, not just the first entry */
    /* Gets each collider's crossings in order, and may lower `max_t`. */
    cld_status (*visit)(void *user, const cld__crossing *crossing, double *max_t);
    void *user;
} cld__projectile;

cld_status cld__projectile_cast(const cld__projectile *projectile);

#endif
