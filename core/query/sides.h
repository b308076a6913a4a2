/* Keeps rewinding from changing which side of a thing the shooter is on.
 *
 * A shot joins the shooter's present to the target's past. So a lift that has carried the shooter
 * would seem to be in the way, and a sealed truck that has moved would seem to hold the shooter.
 * The first is solved by not rewinding a blocker that has been where the eye is. For the second, a
 * hit needs a proof that nothing parted the two all along: usually that the shooter's eye in the
 * past had a clear line to `from`. */
#ifndef CORE_QUERY_SIDES_H
#define CORE_QUERY_SIDES_H

#include "core/query/trial.h"

/* Why a blocker matters, from the weakest reason to the strongest. */
typedef enum cld__passage {
    CLD__JUMPED_NEAR, /* what it is joined to may have jumped over the eye */
    CLD__PASSED,      /* it has been at the eye, or between the eye and the muzzle */
    CLD__EXCUSED,     /* it has been at the eye, and would have stopped the shot */
} cld__passage;

/* A blocker that may have passed the shooter since `at`. */
typedef struct cld__passer {
    cld__candidate then;
    cld__passage passage;
} cld__passer;

typedef struct cld__sides {
    const cld__trial *trial;
    cld__passer *passers; /* in scratch memory */
    size_t count, capacity;
    cld_shape *point; /* NULL until it is needed */
} cld__sides;

void cld__sides_free(cld__sides *sides);

/* For a blocker of the past that the shot meets: excuses it if it has been where the eye is. */
cld_status cld__sides_excuse(cld__sides *sides, const cld__candidate *then, bool *excused);

/* For a shot that is clear up to `spot` on `body`, which is `target` at the time of the hit. Gives
 * a blocker that now stands before that spot and stops the shot, or one whose name is NULL. */
cld_status cld__sides_check(cld__sides *sides, const cld__candidate *target, const cld_body *body,
                            cld_vec spot, cld__blocker *blocker);

/* The first excused blocker that is now on the path, or one whose name is NULL. */
cld_status cld__sides_first_excused(const cld__sides *sides, const cld__path *path,
                                    cld__blocker *blocker);

#endif
