/* The separating axis test (SAT) for small, strictly convex polygons, with one axis per SIMD lane.
 * It is a filter that decides every pair not within rounding of touching. */
#ifndef CORE_NARROWPHASE_SEPARATING_AXIS_H
#define CORE_NARROWPHASE_SEPARATING_AXIS_H

#include "core/narrowphase/intersect.h"

#include <stdlib.h>

enum { AXIS_LANES = 8 };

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
