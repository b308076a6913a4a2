/* Makes separate colliders that meet act as one surface: nothing passes along the seam between
 * them, and the faces that they hide from each other give no normals. */
#ifndef CORE_QUERY_COLLIDER_SEAMS_H
#define CORE_QUERY_COLLIDER_SEAMS_H

#include "core/query/blockers.h"

/* Whether the line enters or crosses the blockers, taken together. Touching them doesn't count. */
cld_status cld__sight_blocked(const cld__blockers *blockers, cld_vec from, cld_vec to,
                              bool *blocked);

/* A quick test that is false for most movers that are too wide for any seam. */
static inline bool cld__may_be_thin(const cld_body *mover) {
    const cld_shape *shape = mover->shape;
    double width = shape->sides != 0 ? min_d(shape->half_x, shape->half_y) : shape_radius(shape);
    return width <= THICKEST_SKIN;
}

/* Where a piece of the mover that has no width across `by`, such as a point, first enters a seam
 * between blockers. The normal opposes `by`. */
cld_status cld__sweep_seams(const cld__blockers *blockers, const cld_body *mover, cld_vec by,
                            cld_impact *impact);

/* Corrects the normal of an impact on `body` if it belongs to a face that the blockers bury. The
 * `mover` is as it starts, or NULL for a ray. */
cld_status cld__expose_normal(const cld__blockers *blockers, const cld_body *body,
                              const cld_body *mover, cld_vec by, cld_impact *impact);

#endif
