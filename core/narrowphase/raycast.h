/* Segments against rings and figures. Whether they hit is exact; where is rounded. */
#ifndef CORE_NARROWPHASE_RAYCAST_H
#define CORE_NARROWPHASE_RAYCAST_H

#include "core/narrowphase/intersect.h"

/* All within `reach` of the edges of a ring of at most 64 points. */
typedef struct cld__ring {
    const cld_vec *points;
    size_t count;
    cld__reach reach;
} cld__ring;

typedef struct cld__cast {
    bool hit;
    double t;
    cld_vec normal; /* unit, facing the start */
} cld__cast;

cld__cast cld__cast_at_ring(const cld__ring *ring, cld_vec from, cld_vec to);

/* The first of the figure's pieces that the segment meets, by the share `max_t` of the way. A fill
 * counts only at its edges, and starting inside a piece is the caller's business. */
cld_status cld__cast_at_shape(const cld__posed_shape *posed, cld_vec from, cld_vec to, double max_t,
                              cld_work *work, cld_impact *impact);

/* The impact of something that starts inside. */
static inline cld_impact impact_inside(cld_vec point, cld_vec by, const char *part) {
    return (cld_impact){true, true, 0, point, vec_unit(vec_negate(by)), part};
}

#endif
