/* `carry`: a mover is taken along by what it stood on at the last tick. */
#ifndef CORE_MOVER_RIDE_H
#define CORE_MOVER_RIDE_H

#include "core/mover/mover.h"

typedef struct cld__ride {
    const char *carrier; /* NULL if there is none, or an earlier slide took the ride */
    cld_vec contact;     /* with the carrier, at the last tick */
    cld_vec taken;       /* the part of the ride that cld__ride_together has dealt with */
} cld__ride;

cld_status cld__find_ride(const cld__slide_setup *setup, cld__mover *mover, cld__ride *ride);

/* Takes what is left of the ride. `*carried` says whether the carrier has moved at all. */
cld_status cld__take_ride(const cld__slide_setup *setup, cld__mover *mover, const cld__ride *ride,
                          bool *carried);

/* Finds each mover's ride, and takes them all as far as their carriers have moved before the batch.
 * One at a time, riders would be in each other's way: the lower of two on a rising lift would be
 * crushed through it. Their contacts are added to the results. */
cld_status cld__ride_together(const cld__slide_setup *setup, cld_world *world,
                              const cld_slide_batch *batch, cld__ride *rides);

#endif
