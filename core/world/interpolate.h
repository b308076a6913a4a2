/* How a body gets from its place at one tick to its place at the next: in its earlier shape, along
 * a straight line, turning by the shorter arc. */
#ifndef CORE_WORLD_INTERPOLATE_H
#define CORE_WORLD_INTERPOLATE_H

#include "core/storage/slots.h"

/* The body `share` (0 to 1) of the way from its place to a pose. */
cld_body cld__body_between(const cld__place *from, cld_pose to, double share);

/* The body's bounds, with room for the rounding of its pose. */
cld_bounds cld__bounds_of(const cld_body *body);

/* Holds the body all of the way. */
cld_bounds cld__swept_bounds(const cld__place *from, const cld__place *to);

/* Whether two bodies touch at any time on their ways. One that stays has `to` equal to `from`. */
typedef struct cld__way {
    const cld__place *from, *to;
} cld__way;
cld_status cld__ways_meet(cld__way a, cld__way b, cld_work *work, bool *meet);

#endif
