/* Hulls, boxes and circles of figures, and the fits that are made of them. */
#ifndef CORE_GEOMETRY_OUTLINE_H
#define CORE_GEOMETRY_OUTLINE_H

#include "core/geometry/shape_query.h"

/* As cld_outline_of. */
cld_status cld__outline(const cld__posed_shape *posed, cld_work *work, cld_outline *outline);

/* The box around a disc, rounded outwards. */
cld_bounds cld__circle_bounds(cld_vec center, double radius);

/* A body as it collides. `posed` may point into `generated`, so this is never copied. */
typedef struct cld__fitted {
    cld__posed_shape posed;
    cld_vec generated[4];
} cld__fitted;

/* Posed coordinates may add up past CLD_MAX_NUMBER, but a pose itself is in range. */
static inline bool body_is_valid(const cld_body *body) {
    return body->shape != NULL && vec_in_range((cld_vec){body->pose.x, body->pose.y}) &&
           cld__in_range(body->pose.angle) && (unsigned)body->fit <= CLD_FIT_CIRCLE;
}

/* Gives CLD_INVALID for a body that is not valid. */
cld_status cld__fit(const cld_body *body, cld_work *work, cld__fitted *fitted);

/* What a loose figure stands for, exactly, as a new unposed shape in scratch memory. */
cld_status cld__make_exact(const cld__posed_shape *posed, cld_work *work, cld_shape **shape);

#endif
