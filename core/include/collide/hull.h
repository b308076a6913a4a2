/* Convex hulls, bounding boxes and smallest enclosing circles. */
#ifndef COLLIDE_HULL_H
#define COLLIDE_HULL_H

#include <collide/shape.h>

/* Writes the exact hull of one or more points to `hull`, which has room for `count`:
 * counter-clockwise from the least x, then least y, with no repeated or collinear vertex. */
CLD_API cld_status cld_convex_hull(const cld_vec *points, size_t count, cld_work *work,
                                   cld_vec *hull, size_t *hull_count);

/* The smallest circle around one or more points, rounded outwards. Expected linear time. */
CLD_API cld_status cld_enclosing_circle(const cld_vec *points, size_t count, cld_work *work,
                                        cld_circle *circle);

/* The tight AABB of the body, ignoring its fit. It equals an outline's `bounds`, and costs less. */
CLD_API cld_status cld_body_extent(const cld_body *body, cld_work *work, cld_bounds *bounds);

typedef struct cld_outline {
    cld_vec *hull; /* ordered as by cld_convex_hull */
    size_t count;
    bool approximate; /* the input has arcs, so `hull` is a circumscribed polygon */
    double area;      /* of `hull` */
    cld_bounds bounds;
    cld_circle circle;
    cld_allocator *allocator; /* private */
    size_t capacity;          /* private */
} cld_outline;

/* The joint outline of one or more bodies, ignoring their fits. Free it with cld_outline_free. */
CLD_API cld_status cld_outline_of(const cld_body *bodies, size_t count, cld_work *work,
                                  cld_outline *outline);
CLD_API void cld_outline_free(cld_outline *outline);

#endif
