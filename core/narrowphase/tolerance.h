/* Tolerances for shape casts, lines of sight and contacts. Boolean tests are exact and use none. */
#ifndef CORE_NARROWPHASE_TOLERANCE_H
#define CORE_NARROWPHASE_TOLERANCE_H

#include "core/geometry/shape_query.h"

/* Noise: the rounding error of one calculation, as a fraction of its largest coordinate. */
#define NOISE_FRACTION (4 * DBL_EPSILON)
/* Skin, as a fraction of the coordinates. A shape that slides along a slope can sink by half an ulp
 * a step, and no cast lifts it back. This leaves room for tens of thousands of steps. */
#define SKIN_FRACTION 0x1p-36
/* Near the origin the skin is a fraction of the mover's size instead, since the mover may have sunk
 * while it was farther out. */
#define SKIN_FRACTION_OF_SIZE 0x1p-31
/* Far from the origin the skin is capped at this, or at four times the noise if that is more. */
#define THICKEST_SKIN 1e-4

typedef struct cld__tolerance {
    double noise;
    double skin; /* an overlap no deeper than this is explained by rounding */
} cld__tolerance;

/* `near` is the magnitude of the coordinates at the contact, and `far` that of any others used. */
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

/* For pieces in resting contact. `size` is that of the smaller body, or of the mover. */
static inline cld__tolerance tolerance_between(const cld__convex_piece *a,
                                               const cld__convex_piece *b, double size) {
    return tolerance_for(max_d(piece_magnitude(a), piece_magnitude(b)), 0, size);
}

#endif
