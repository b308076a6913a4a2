/* Pushes a mover out of the blockers that it starts in. */
#ifndef CORE_MOVER_DEPENETRATE_H
#define CORE_MOVER_DEPENETRATE_H

#include "core/mover/space.h"

typedef struct cld__push_rules {
    double max_distance;
    /* A push within the angle that has this cosine of `up` goes straight up, so that it moves
     * nothing down a slope. A zero `up` turns that off. */
    cld_vec up;
    double ground_cosine;
    /* Rounding can wedge a mover between blockers, as in a crowd. With this it stays there, and
     * the space's `squeeze` is set, unless a free position is close by. */
    bool may_squeeze;
} cld__push_rules;

/* Moves `*point` to the nearest free position within reach, never across a blocker that the mover
 * was clear of. If there is none, sets `*stuck` and leaves the point. */
cld_status cld__depenetrate(cld__space *space, const cld__push_rules *rules, cld_vec *point,
                            bool *stuck);

#endif
