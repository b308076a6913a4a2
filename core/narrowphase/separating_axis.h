/* The separating axis test (SAT) for small, strictly convex polygons, with one axis per SIMD lane.
 * It is a filter that decides every pair not within rounding of touching. */
#ifndef CORE_NARROWPHASE_SEPARATING_AXIS_H
#define CORE_NARROWPHASE_SEPARATING_AXIS_H

#include "core/narrowphase/intersect.h"

#include <stdlib.h>

enum { AXIS_LANES = 8 };

typedef double four __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));

/* The indexes 0 to AXIS_LANES, modulo `count`. */
static inline const uint8_t *wrapped_vertices(int count) {
    static const uint8_t wrapped[AXIS_LANES][AXIS_LANES + 1] = {
        {0, 0, 0, 0, 0, 0, 0, 0, 0}, {0, 1, 0, 1, 0, 1, 0, 1, 0}, {0, 1, 2, 0, 1, 2, 0, 1, 2},
        {0, 1, 2, 3, 0, 1, 2, 3, 0}, {0, 1, 2, 3, 4, 0, 1, 2, 3}, {0, 1, 2, 3, 4, 5, 0, 1, 2},
        {0, 1, 2, 3, 4, 5, 6, 0, 1}, {0, 1, 2, 3, 4, 5, 6, 7, 0}};
    return wrapped[count - 1];
}

/* Loads four edges from `first` on, wrapping around: their starts, and their outward normals, which
 * are as long as the edges. It gathers in registers, since a wide load of separate scalar stores
 * defeats store forwarding. */
KERNEL void load_edges(const cld_vec *points, int sides, int first, four *x, four *y,
                       four *normal_x, four *normal_y) {
    const uint8_t *vertex = wrapped_vertices(abs(sides)) + first;
    const cld_vec *p[5] = {points + vertex[0], points + vertex[1], points + vertex[2],
                           points + vertex[3], points + vertex[4]};
    double winding = copysign(1, sides);
    four start_x = {p[0]->x, p[1]->x, p[2]->x, p[3]->x},
         start_y = {p[0]->y, p[1]->y, p[2]->y, p[3]->y};
    four end_x = {p[1]->x, p[2]->x, p[3]->x, p[4]->x}, end_y = {p[1]->y, p[2]->y, p[3]->y, p[4]->y};
    *x = start_x;
    *y = start_y;
    *normal_x = (end_y - start_y) * winding;
    *normal_y = (start_x - end_x) * winding;
}

/* The test's input, which is cheaper to get from a body than a cld__posed_shape. */
typedef struct cld__convex {
    const cld_vec *points;
    int sides; /* as in cld_shape */
    cld__transform transform;
    double pad;
} cld__convex;

static inline bool sides_fit_lanes(int sides) {
    return sides != 0 && abs(sides) <= AXIS_LANES;
}

static inline cld__convex convex_of_posed(const cld__posed_shape *posed) {
    return (cld__convex){posed->points, posed->sides, posed->combined, posed->pad};
}

/* Whether they overlap. With TRI_YES `contact`, unless NULL, is filled in. */
cld__tristate cld__sat_test(const cld__convex *a, const cld__convex *b, cld_contact *contact);

/* The same without AVX2, on any processor. It gives the same bytes. */
cld__tristate cld__sat_test_portable(const cld__convex *a, const cld__convex *b,
                                     cld_contact *contact);

/* The same for two bodies. TRI_UNSURE if either is invalid or is not such a polygon. */
cld__tristate cld__sat_test_of_bodies(const cld_body *a, const cld_body *b, cld_work *work,
                                      cld_contact *contact);

#endif
