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

/* Returns a bit for each of boxes i to i + 3 that overlaps `box`. */
static inline uint32_t aabbf_lanes_overlap(cld__aabbf_lanes boxes, uint32_t i, cld__aabbf box) {
    return cld__lane_bits((cld__load_lanes(boxes.min_x + i) <= box.max_x) &
                          (cld__load_lanes(boxes.max_x + i) >= box.min_x) &
                          (cld__load_lanes(boxes.min_y + i) <= box.max_y) &
                          (cld__load_lanes(boxes.max_y + i) >= box.min_y));
}

/* The squared distances of boxes i to i + 3 from `box`. */
static inline cld__floats aabbf_lanes_distance(cld__aabbf_lanes boxes, uint32_t i, cld__aabbf box) {
    cld__floats x = cld__max_lanes(cld__load_lanes(boxes.min_x + i) - box.max_x,
                                   box.min_x - cld__load_lanes(boxes.max_x + i));
    cld__floats y = cld__max_lanes(cld__load_lanes(boxes.min_y + i) - box.max_y,
                                   box.min_y - cld__load_lanes(boxes.max_y + i));
    x = cld__max_lanes(x, cld__all_lanes(0));
    y = cld__max_lanes(y, cld__all_lanes(0));
    return x * x + y * y;
}

#endif
