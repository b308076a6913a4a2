/* Ray casts against convex rings and posed shapes. Whether a ray hits is exact; where is
 * rounded. */
#ifndef CORE_NARROWPHASE_RAYCAST_H
#define CORE_NARROWPHASE_RAYCAST_H

#include "core/narrowphase/intersect.h"

/* Everything within `reach` of the edges of a ring of at most 64 points. */
typedef struct cld__ring {
    const cld_vec *points;
    size_t count;
    cld__reach reach;
} cld__ring;

typedef struct cld__ray_hit {
    bool hit;
    double t;
    cld_vec normal; /* unit, facing the start */
} cld__ray_hit;

/* Whether the line through two points certainly misses the circle. Most rays that reach a shape's
 * AABB miss it, and its bounding circle is the cheapest proof. */
static inline bool line_misses_circle(cld_vec from, cld_vec to, cld_circle circle) {
    cld_vec by = vec_sub(to, from);
    cld_vec offset = vec_sub(circle.center, from);
    double reach = circle.radius + POSE_ROUNDING * (circle.radius + vec_norm1(offset));
    return fabs(vec_cross(by, offset)) > reach * vec_length(by);
}

/* The hit on an edge that the ray is known to cross. */
cld__ray_hit cld__cross_edge(cld_vec start, cld_vec end, cld_vec from, cld_vec to);
/* Where the ray's line enters the circle, or its closest approach if rounding makes it miss. */
cld__ray_hit cld__enter_circle(cld_vec center, double radius, cld_vec from, cld_vec to);
cld__ray_hit cld__raycast_ring(const cld__ring *ring, cld_vec from, cld_vec to);

/* The first piece that the segment hits, up to the fraction `max_t`. Only edges are hit: the caller
 * must test whether the ray starts inside. */
cld_status cld__raycast_shape(const cld__posed_shape *posed, cld_vec from, cld_vec to, double max_t,
                              cld_work *work, cld_impact *impact);

/* As cld_raycast, but the normal may be a buried face's, unless the hit is `decided` to be well
 * clear of any vertex. */
cld_status cld__raycast(const cld_body *body, cld_vec from, cld_vec to, double max_t,
                        cld_work *work, cld_impact *impact, bool *decided);

/* The impact of a cast that starts inside the shape. */
static inline cld_impact impact_inside(cld_vec point, cld_vec by, const cld_part *part) {
    return (cld_impact){true, true, 0, point, vec_unit(vec_negate(by)), part->label, part->data};
}

#endif
