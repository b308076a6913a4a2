/* The separating axis test for small, strictly convex polygons, with all axes tried side by side.
 * It settles every pair that is not within rounding of just touching. */
#ifndef CORE_NARROWPHASE_SEPARATING_AXIS_H
#define CORE_NARROWPHASE_SEPARATING_AXIS_H

#include "core/narrowphase/intersect.h"

#include <stdlib.h>

enum { AXIS_LANES = 8 };

/* The little of a figure that the test needs, which a body can give without making one. */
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
    return (cld__convex){posed->points, posed->sides, posed->whole, posed->pad};
}

/* Whether they overlap. With TRI_YES `contact`, unless NULL, is filled in. */
cld__tristate cld__sat_test(const cld__convex *a, const cld__convex *b, cld_contact *contact);

/* The same without vector instructions, whatever the processor. It gives the same bytes. */
cld__tristate cld__sat_test_portable(const cld__convex *a, const cld__convex *b,
                                     cld_contact *contact);

/* The same for two bodies. It is unsure of any that are not such polygons, or not valid. */
cld__tristate cld__sat_test_of_bodies(const cld_body *a, const cld_body *b, cld_work *work,
                                      cld_contact *contact);

#endif
