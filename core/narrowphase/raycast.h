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

cld__ray_hit cld__raycast_ring(const cld__ring *ring, cld_vec from, cld_vec to);

/* The first piece that the segment hits, up to the fraction `max_t`. Only edges are hit: the caller
 * must test whether the ray starts inside. */
cld_status cld__raycast_shape(const cld__posed_shape *posed, cld_vec from, cld_vec to, double max_t,
                              cld_work *work, cld_impact *impact);

/* The impact of a cast that starts inside the shape. */
static inline cld_impact impact_inside(cld_vec point, cld_vec by, const cld_part *part) {
    return (cld_impact){true, true, 0, point, vec_unit(vec_negate(by)), part->label, part->data};
}

#endif
