/* A floating-point filter for a circle against a small, strictly convex polygon. */
#ifndef CORE_NARROWPHASE_CIRCLE_POLYGON_H
#define CORE_NARROWPHASE_CIRCLE_POLYGON_H

#include "core/narrowphase/intersect.h"

/* Whether the bodies, in either order, are within `margin`. TRI_UNSURE for other kinds of body, for
 * a pair within rounding of touching, and for a circle wholly inside the polygon. */
cld__tristate cld__circle_polygon_test(const cld_body *a, const cld_body *b, double margin,
                                       cld_work *work);

/* The same for a point, and a polygon whose `sides` is not 0. */
cld__tristate cld__point_near_polygon(const cld__posed_shape *polygon, cld_vec point,
                                      double margin);

#endif
