/* How a body gets from its place at one tick to its place at the next: in its earlier shape, along
 * a straight line, turning by the shorter arc. */
#ifndef CORE_WORLD_INTERPOLATE_H
#define CORE_WORLD_INTERPOLATE_H

#include "core/storage/slots.h"

/* The body `fraction` (0 to 1) of the way from its place to a pose. */
cld_body cld__body_between(const cld__slot *from, cld_pose to, double fraction);

/* The body's bounds, with room for the rounding of its pose. */
cld_bounds cld__bounds_of(const cld_body *body);

/* Holds the body all of the way. */
cld_bounds cld__swept_bounds(const cld__slot *from, const cld__slot *to);

/* Whether two bodies touch at any time on their ways. One that stays has `to` equal to `from`. */
typedef struct cld__motion {
    const cld__slot *from, *to;
} cld__motion;
cld_status cld__motions_touch(cld__motion a, cld__motion b, cld_work *work, bool *meet);

#endif
