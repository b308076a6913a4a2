/* The boolean narrow phase: exact intersection tests, which the other queries build on. */
#ifndef CORE_NARROWPHASE_INTERSECT_H
#define CORE_NARROWPHASE_INTERSECT_H

#include "core/geometry/outline.h"
#include "core/geometry/predicates.h"

#include <collide/query.h>

typedef enum cld__tristate { TRI_NO, TRI_YES, TRI_UNSURE } cld__tristate;

/* Floating-point point-in-polygon test. TRI_UNSURE within rounding of an edge. */
cld_status cld__point_in_polygon(const cld__posed_shape *posed, cld_vec point, cld_work *work,
                                 cld__tristate *result);

/* Whether the point is in the shape's interior. Exact, except that on an edge it may say either. */
cld_status cld__interior_contains(const cld__posed_shape *posed, cld_vec point, cld_work *work,
                                  bool *holds);

/* A point common to two shapes, and the parts that contain it. */
typedef struct cld__witness {
    cld_vec point;
    const cld_part *part_a, *part_b;
} cld__witness;

/* Whether the gap is at most `margin`. `witness`, unless NULL, is then filled in. */
cld_status cld__intersect(const cld__posed_shape *a, const cld__posed_shape *b, double margin,
                          cld_work *work, bool *touch, cld__witness *witness);
cld_status cld__intersect_point(const cld__posed_shape *posed, cld_vec point, double margin,
                                cld_work *work, bool *touch);

/* Whether the point is in the shape, and a part that contains it, or cld__no_part(). */
cld_status cld__part_at(const cld__posed_shape *posed, cld_vec point, cld_work *work, bool *inside,
                        const cld_part **part);

/* The first labelled part of `b` within `margin` of `a`, else the first such part with data, else
 * cld__no_part(). */
cld_status cld__touched_part(const cld_body *a, const cld_body *b, double margin, cld_work *work,
                             const cld_part **part);

/* As cld__intersect, for two pieces. `point`, unless NULL, is then set to one in both. */
cld_status cld__pieces_intersect(const cld__convex_piece *a, const cld__convex_piece *b,
                                 double margin, cld_work *work, bool *touch, cld_vec *point);

/* A query point may be a transformed vertex, which can reach several times CLD_MAX_NUMBER. */
static inline bool query_point_is_valid(cld_vec point) {
    return vec_in_range(vec_scale(point, 1.0 / 16));
}

#endif
