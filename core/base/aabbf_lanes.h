/* Tests of one query against four float AABBs at a time, for BVH nodes that store their children's
 * boxes as four arrays: min x, min y, max x and max y. Every test is conservative, provided that
 * all boxes come from cld__aabbf_around. */
#ifndef CORE_BASE_AABBF_LANES_H
#define CORE_BASE_AABBF_LANES_H

#include "core/base/aabbf.h"
#include "core/base/simd.h"

typedef struct cld__aabbf_lanes {
    const float *min_x, *min_y, *max_x, *max_y;
} cld__aabbf_lanes;

/* A limit on a fraction or a squared distance, raised to cover the few float roundings in either,
 * and kept above the smallest normal float, so that an underflow can't hide a tie. */
static inline float aabbf_limit(double limit) {
    return (float)min_d(limit * (1 + 0x1p-19) + 1e-36, FLT_MAX);
}

/* 1 / travel, for the slab test. Boxes are padded by far more than the travel that stands in for 0.
 */
static inline float aabbf_inverse(double travel) {
    const double least_travel = 1e-30;
    return (float)(1 / (fabs(travel) > least_travel ? travel : least_travel));
}

/* Each test covers boxes i to i + 3, and returns a bit for each that passes. */

static inline uint32_t aabbf_lanes_overlap(cld__aabbf_lanes boxes, uint32_t i, cld__aabbf box) {
    return cld__lane_bits((cld__load_lanes(boxes.min_x + i) <= box.max_x) &
                          (cld__load_lanes(boxes.max_x + i) >= box.min_x) &
                          (cld__load_lanes(boxes.min_y + i) <= box.max_y) &
                          (cld__load_lanes(boxes.max_y + i) >= box.min_y));
}

/* The slab test for a moving box. Stores the fractions at which it enters in `keys[i...]`. */
static inline uint32_t aabbf_lanes_cast(cld__aabbf_lanes boxes, uint32_t i, cld__aabbf box,
                                        float inv_dx, float inv_dy, float limit, float *keys) {
    const float exit_slack = 1 + 0x1p-19F; /* covers the rounding of both fractions */
    bool left = inv_dx < 0, down = inv_dy < 0;
    cld__floats near_x = cld__load_lanes((left ? boxes.max_x : boxes.min_x) + i);
    cld__floats near_y = cld__load_lanes((down ? boxes.max_y : boxes.min_y) + i);
    cld__floats far_x = cld__load_lanes((left ? boxes.min_x : boxes.max_x) + i);
    cld__floats far_y = cld__load_lanes((down ? boxes.min_y : boxes.max_y) + i);
    cld__floats enter = cld__max_lanes((near_x - (left ? box.min_x : box.max_x)) * inv_dx,
                                       (near_y - (down ? box.min_y : box.max_y)) * inv_dy);
    cld__floats leave = cld__min_lanes((far_x - (left ? box.max_x : box.min_x)) * inv_dx,
                                       (far_y - (down ? box.max_y : box.min_y)) * inv_dy);
    enter = cld__max_lanes(enter, cld__all_lanes(0));
    memcpy(keys + i, &enter, sizeof enter);
    return cld__lane_bits(enter <= cld__min_lanes(leave * exit_slack, cld__all_lanes(limit)));
}

/* Stores the squared distances from `box` in `keys[i...]`. */
static inline uint32_t aabbf_lanes_near(cld__aabbf_lanes boxes, uint32_t i, cld__aabbf box,
                                        float limit, float *keys) {
    cld__floats x = cld__max_lanes(cld__load_lanes(boxes.min_x + i) - box.max_x,
                                   box.min_x - cld__load_lanes(boxes.max_x + i));
    cld__floats y = cld__max_lanes(cld__load_lanes(boxes.min_y + i) - box.max_y,
                                   box.min_y - cld__load_lanes(boxes.max_y + i));
    x = cld__max_lanes(x, cld__all_lanes(0));
    y = cld__max_lanes(y, cld__all_lanes(0));
    cld__floats squared = x * x + y * y;
    memcpy(keys + i, &squared, sizeof squared);
    return cld__lane_bits(squared <= limit);
}

#endif
