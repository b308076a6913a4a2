/* The separating axis test for small, strictly convex polygons, with all axes tried side by side.
 */
#ifndef CORE_GEOMETRY_AXES_H
#define CORE_GEOMETRY_AXES_H

#include "core/geometry/touch.h"

#include <stdlib.h>

enum { AXIS_LANES = 8 };

static inline bool axes_apply(const cld__figure *a, const cld__figure *b) {
    return a->sides != 0 && b->sides != 0 && abs(a->sides) <= AXIS_LANES &&
           abs(b->sides) <= AXIS_LANES;
}

/* Whether they overlap, unless they are so near touching that rounding matters. */
cld__verdict cld__axes_verdict(const cld__figure *a, const cld__figure *b);

#endif
