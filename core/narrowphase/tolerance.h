/* The tolerances of the queries that measure or move. Yes/no answers use none of them. */
#ifndef CORE_NARROWPHASE_TOLERANCE_H
#define CORE_NARROWPHASE_TOLERANCE_H

#include "core/geometry/shape_query.h"

/* What one calculation may be off by, as a share of the largest coordinate in it. */
#define NOISE_SHARE (4 * DBL_EPSILON)
/* A shape that slides along a slope can sink by half a unit in the last place with each step, and
 * no sweep can lift it. This share of its coordinates leaves room for tens of thousands of steps.
 */
#define SKIN_SHARE 0x1p-36
/* Near the origin the skin follows the mover's size, since it may have sunk while farther out. */
#define SKIN_SHARE_OF_SIZE 0x1p-31
/* Far from the origin the skin grows no thicker than this, or than four times the noise. */
#define THICKEST_SKIN 1e-4

typedef struct cld__tolerance {
    double noise;
    double skin; /* an overlap no deeper than this is explained by rounding */
} cld__tolerance;

/* `near` is the size of the coordinates where things touch, `far` that of any others involved. */
static inline cld__tolerance tolerance_for(double near, double far, double size) {
    double noise = NOISE_SHARE * greater(greater(near, far), CLD_MIN_NUMBER);
    double skin = lesser(greater(SKIN_SHARE * near, SKIN_SHARE_OF_SIZE * size), THICKEST_SKIN);
    return (cld__tolerance){noise, greater(skin, 4 * noise)};
}

static inline double figure_magnitude(const cld__figure *figure, cld_bounds bounds) {
    return greater(bounds_magnitude(bounds),
                   bounds_magnitude(bounds_between(figure->inner.shift, figure->outer.shift)));
}

static inline double piece_magnitude(const cld__piece *piece) {
    return figure_magnitude(piece->figure, piece->bounds);
}

static inline double figure_size(const cld__figure *figure) {
    cld_vec half = bounds_half(figure->bounds);
    return 2 * greater(half.x, half.y);
}

/* For pieces that touch at rest; `size` is that of the smaller body, or of the mover. */
static inline cld__tolerance tolerance_between(const cld__piece *a, const cld__piece *b,
                                               double size) {
    return tolerance_for(greater(piece_magnitude(a), piece_magnitude(b)), 0, size);
}

#endif
