/* Convex hulls, AABBs and enclosing circles of posed shapes, and the fits made from them. */
#ifndef CORE_GEOMETRY_OUTLINE_H
#define CORE_GEOMETRY_OUTLINE_H

#include "core/geometry/shape_query.h"

/* As cld_outline_of. */
cld_status cld__outline(const cld__posed_shape *posed, cld_work *work, cld_outline *outline);

/* The AABB of a circle, rounded outwards. */
cld_bounds cld__circle_bounds(cld_vec center, double radius);

/* A body with its fit applied. `posed` may point into `generated`, so never copy this struct. */
typedef struct cld__fitted {
    cld__posed_shape posed;
    cld_vec generated[4];
} cld__fitted;

/* World coordinates may exceed CLD_MAX_NUMBER, but the pose itself must be in range. */
static inline bool body_is_valid(const cld_body *body) {
    return body->shape != NULL && vec_in_range((cld_vec){body->pose.x, body->pose.y}) &&
           cld__in_range(body->pose.angle) && (unsigned)body->fit <= CLD_FIT_CIRCLE;
}

/* Gives CLD_INVALID for a body that is not valid. */
cld_status cld__fit(const cld_body *body, cld_work *work, cld__fitted *fitted);

/* Builds the exact form of an approximate shape, in world space and scratch memory. */
cld_status cld__make_exact(const cld__posed_shape *posed, cld_work *work, cld_shape **shape);

#endif
