/* Keeps rewinding from changing which side of a thing the shooter is on.
 *
 * A shot joins the shooter's present to the target's past. So a lift that has carried the shooter
 * would seem to be in the way, and a sealed truck that has moved would seem to hold the shooter.
 * The first is solved by not rewinding a blocker that has been where the eye is. For the second, a
 * hit needs a proof that nothing parted the two all along: usually that the shooter's eye in the
 * past had a clear line to `from`. */
#ifndef CORE_SHOT_REWIND_GUARD_H
#define CORE_SHOT_REWIND_GUARD_H

#include "core/shot/shot_context.h"

/* Why a blocker matters, from the weakest reason to the strongest. */
typedef enum cld__passage {
    CLD__JUMPED_NEAR, /* what it is joined to may have jumped over the eye */
    CLD__PASSED,      /* it has been at the eye, or between the eye and the muzzle */
    CLD__SKIPPED,     /* it has been at the eye, and would have stopped the shot */
} cld__passage;

/* A blocker that may have passed the shooter since `at`. */
typedef struct cld__passer {
    cld__candidate then;
    cld__passage passage;
    double t; /* where the shot first met it, if it was skipped */
} cld__passer;

typedef struct cld__rewind_guard {
    const cld__shot_context *context;
    cld__passer *passers; /* in scratch memory */
    size_t count, capacity;
    double max_t;     /* of the hit being checked: what was skipped beyond it doesn't count */
    cld_shape *point; /* NULL until it is needed */
} cld__rewind_guard;

void cld__guard_free(cld__rewind_guard *guard);

/* For a blocker of the past that the shot meets at `t`: skips it if it has been where the eye is.
 */
cld_status cld__guard_skips(cld__rewind_guard *guard, const cld__candidate *then, double t,
                            bool *skipped);

/* For a shot that is clear up to `spot` on `body`, which is `target` at the time of the hit. Gives
 * a blocker that now stands before that spot and stops the shot, or one whose name is NULL. */
cld_status cld__guard_check(cld__rewind_guard *guard, const cld__candidate *target,
                            const cld_body *body, cld_vec spot, cld__blocker *blocker);

/* The first skipped blocker that is now on the path, or one whose name is NULL. */
cld_status cld__guard_first_skipped(const cld__rewind_guard *guard, const cld__shot_path *path,
                                    cld__blocker *blocker);

#endif
