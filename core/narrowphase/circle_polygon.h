/* A circle against a small, strictly convex polygon, in plain floating point. */
#ifndef CORE_NARROWPHASE_CIRCLE_POLYGON_H
#define CORE_NARROWPHASE_CIRCLE_POLYGON_H

#include "core/narrowphase/intersect.h"

/* Whether they are within `margin`, in either order. It is unsure of other bodies, of a pair within
 * rounding of just touching, and of a circle that lies wholly inside the polygon. */
cld__tristate cld__circle_polygon_test(const cld_body *a, const cld_body *b, double margin,
                                       cld_work *work);

#endif
