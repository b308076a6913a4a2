/* Floating-point filters for small convex shapes, and for compounds and masks that are made of
 * them.
 *
 * Each decides a query only when the answer holds with room for its error bound, and then gives
 * what the general algorithm would. For anything else, such as a grazing ray, a corner that meets a
 * corner or a concave part, `decided` is false and the caller runs the general algorithm. */
#ifndef CORE_NARROWPHASE_CONVEX_FILTER_H
#define CORE_NARROWPHASE_CONVEX_FILTER_H

#include "core/narrowphase/raycast.h"

typedef enum cld__cast_outcome { CAST_MISS, CAST_HIT, CAST_INSIDE, CAST_UNSURE } cld__cast_outcome;

/* A ray against a polygon whose `sides` is not 0. It is unsure if the ray passes within
 * `clearance` of a vertex, or if an end of the ray that matters is that near the outline. */
cld__cast_outcome cld__filter_polygon_ray(const cld__posed_shape *posed, cld_vec from, cld_vec to,
                                          double clearance, cld__ray_hit *hit);

/* As cld_raycast. */
cld_status cld__filter_raycast(const cld__posed_shape *posed, cld_vec from, cld_vec to,
                               double max_t, cld_work *work, cld_impact *impact, bool *decided);

/* As cld_sweep, for a mover that is a circle, a capsule or a rectangle. */
cld_status cld__filter_sweep(const cld__posed_shape *mover, cld_vec by,
                             const cld__posed_shape *still, cld_stop stop, double max_t,
                             cld_work *work, cld_impact *impact, bool *decided);

/* As cld_distance, for shapes that are apart. */
cld_status cld__filter_distance(const cld__posed_shape *a, const cld__posed_shape *b,
                                cld_work *work, cld_gap *gap, bool *decided);

/* Whether the gap between two shapes that are not composite is at most `margin`. */
cld__tristate cld__filter_within(const cld__posed_shape *a, const cld__posed_shape *b,
                                 double margin);

#endif
