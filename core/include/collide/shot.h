/* Hit validation: did this shot hit, in the world as the shooter saw it? */
#ifndef COLLIDE_SHOT_H
#define COLLIDE_SHOT_H

#include <collide/search.h>

/* Start from cld_shot_make, which leaves every option off. */
typedef struct cld_shot {
    const char *target;
    cld_vec from, to;
    bool rewind; /* judge at `at`, not now */
    double at;
    double max_rewind;   /* in ticks, or INFINITY */
    const char *shooter; /* or NULL; never hit, and taken as it is now */
    double reach;        /* how far `from` may be from the shooter, or INFINITY */
    double range;        /* how far the contact may be from `from`, or INFINITY */
    double radius;       /* of the projectile; 0 for a ray */
    double margin;       /* a miss by at most this much counts as contact */
    cld_filter filter;   /* chooses what can block */
} cld_shot;

CLD_API cld_shot cld_shot_make(const char *target, cld_vec from, cld_vec to);

/* The first that holds is the reason. */
typedef enum cld_reason {
    CLD_TOO_OLD,
    CLD_NO_SHOOTER,
    CLD_NO_TARGET,
    CLD_BAD_ORIGIN,
    CLD_MISS,
    CLD_OUT_OF_RANGE,
    CLD_BLOCKED,
    CLD_HIT,
} cld_reason;

typedef struct cld_verdict {
    cld_reason reason; /* the shot is valid only with CLD_HIT */
    bool gone;         /* the target was deleted or teleported after `at` */
    cld_pose pose;     /* the target's, as used: from CLD_MISS on */
    double distance;   /* with CLD_MISS, by how much */
    cld_hit hit;       /* the contact with CLD_HIT, the blocker with CLD_BLOCKED */
} cld_verdict;

/* Gives CLD_OUT_OF_HISTORY for an `at` that is not too old, yet cannot be viewed. */
CLD_API cld_status cld_validate_hit(const cld_world *world, const cld_shot *shot, cld_work *work,
                                    cld_verdict *verdict);

#endif
