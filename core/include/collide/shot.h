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
    /* With tags, a target must have one of them. Another collider that has one, and is touched at
     * the same `t`, doesn't block. */
    cld_names targets;
    /* In the shooter's frame, or NULL for the centroid of its largest part. With a `reach`, the
     * line from the eye to `from` must be clear now, and the shot's path begins at the eye. */
    const cld_vec *eye;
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
    CLD_BAD_TARGET, /* a marker, or not one of `targets`; checked right after CLD_NO_TARGET */
} cld_reason;

typedef struct cld_verdict {
    cld_reason reason; /* the shot is valid only with CLD_HIT */
    bool gone;         /* the target was deleted or teleported after `at` */
    cld_pose pose;     /* the target's, as used: from CLD_MISS to CLD_HIT */
    double distance;   /* with CLD_MISS, by how much */
    cld_hit hit;       /* the contact with CLD_HIT; else the blocker, or with no name */
} cld_verdict;

/* Gives CLD_OUT_OF_HISTORY for an `at` that is not too old, yet cannot be viewed. */
CLD_API cld_status cld_validate_hit(const cld_world *world, const cld_shot *shot, cld_work *work,
                                    cld_verdict *verdict);

/* All zeros is one ray to the shot's `to`, which stops at its first hit. */
typedef struct cld_shoot_options {
    const cld_vec *pellets; /* unless NULL, the ends of several paths, in place of `to` */
    size_t pellet_count;
    size_t pierce; /* how many solid intervals a pellet goes through */
    /* A projectile, which leaves `from` at `at` and arrives at the tick `until`, while the world
     * moves as history says. It needs `rewind`, and an `until` that is not before `at`. */
    bool flies;
    double until;
} cld_shoot_options;

typedef struct cld_shot_hit {
    cld_hit hit;   /* as from cld_search_ray, but `data` is the collider's if the part has none */
    size_t pellet; /* its index */
    bool passed;   /* the pellet went through, and came out at `exit` */
    cld_vec exit;
} cld_shot_hit;

/* Free it with cld_shots_free. A call that fails leaves it empty. */
typedef struct cld_shots {
    /* CLD_TOO_OLD, CLD_NO_SHOOTER or CLD_BAD_ORIGIN; or CLD_HIT for a valid shot, even one that
     * hits nothing. */
    cld_reason reason;
    cld_hit blocker;     /* with CLD_BAD_ORIGIN, unless its name is NULL */
    cld_shot_hit *items; /* by pellet, and then nearest first */
    size_t count;
    cld_allocator *allocator; /* private */
    size_t capacity;          /* private */
} cld_shots;

/* Finds what a shot hits, with the guards of cld_validate_hit. The shot's `target`, `targets` and
 * `margin` are not used. */
CLD_API cld_status cld_shoot(const cld_world *world, const cld_shot *shot,
                             const cld_shoot_options *options, cld_work *work, cld_shots *shots);
CLD_API void cld_shots_free(cld_shots *shots);

#endif
