/* The tolerances of the queries that measure or move. Yes/no answers use none of them. */
#ifndef CORE_NARROWPHASE_TOLERANCE_H
#define CORE_NARROWPHASE_TOLERANCE_H

#include "core/geometry/shape_query.h"

/* What one calculation may be off by, as a share of the largest coordinate in it. */
#define NOISE_FRACTION (4 * DBL_EPSILON)
/* A shape that slides along a slope can sink by half a unit in the last place with each step, and
 * no sweep can lift it. This share of its coordinates leaves room for tens of thousands of steps.
 */
#define SKIN_FRACTION 0x1p-36
/* Near the origin the skin follows the mover's size, since it may have sunk while farther out. */
#define SKIN_FRACTION_OF_SIZE 0x1p-31
/* Far from the origin the skin grows no thicker than this, or than four times the noise. */
#define THICKEST_SKIN 1e-4

typedef struct cld__tolerance {
    double noise;
    double skin; /* an overlap no deeper than this is explained by rounding */
} cld__tolerance;

/* `near` is the size of the coordinates where things touch, `far` that of any others involved. */
static inline cld__tolerance tolerance_for(double near, double far, double size) {
    double noise = NOISE_FRACTION * max_d(max_d(near, far), CLD_MIN_NUMBER);
    double skin = min_d(max_d(SKIN_FRACTION * near, SKIN_FRACTION_OF_SIZE * size), THICKEST_SKIN);
    return (cld__tolerance){noise, max_d(skin, 4 * noise)};
}

static inline double posed_magnitude(const cld__posed_shape *posed, cld_bounds bounds) {
    return max_d(bounds_magnitude(bounds),
                 bounds_magnitude(bounds_between(posed->inner.position, posed->outer.position)));
}

static inline double piece_magnitude(const cld__convex_piece *piece) {
    return posed_magnitude(piece->posed, piece->bounds);
}

static inline double posed_size(const cld__posed_shape *posed) {
    cld_vec half = bounds_half(posed->bounds);
    return 2 * max_d(half.x, half.y);
}

/* For pieces that touch at rest; `size` is that of the smaller body, or of the mover. */
static inline cld__tolerance tolerance_between(const cld__convex_piece *a,
                                               const cld__convex_piece *b, double size) {
    return tolerance_for(max_d(piece_magnitude(a), piece_magnitude(b)), 0, size);
}

#endif
