/* A rank orders a BVH node's children without sorting them. It is a normal float whose lowest bits
 * are replaced by the child's lane, so no two are equal. A child that is culled has a NaN. */
#ifndef CORE_BASE_RANK_H
#define CORE_BASE_RANK_H

#include "core/base/simd.h"
#include "core/base/vec.h"

enum { RANK_LANE_MASK = 15 };

static inline float rank_make(double value, uint32_t lane) {
    float rank = fabs(value) < FLT_MIN ? FLT_MIN : (float)clamp(value, -FLT_MAX, FLT_MAX);
    uint32_t bits = (cld__float_bits(rank) & ~(uint32_t)RANK_LANE_MASK) | lane;
    memcpy(&rank, &bits, sizeof rank);
    return rank;
}

static inline uint32_t rank_lane(float rank) {
    return cld__float_bits(rank) & RANK_LANE_MASK;
}

/* Whether a positive rank was made from a value above `limit`. True of INFINITY. */
static inline bool rank_exceeds(float rank, float limit) {
    return cld__float_bits(rank) > (cld__float_bits(limit) | RANK_LANE_MASK);
}

/* The ranks of children i to i + 3. */
static inline cld__floats rank_lanes(cld__floats values, uint32_t i, cld__flags kept) {
    cld__flags lanes = (cld__flags){0, 1, 2, 3} + (int32_t)i;
    return (cld__floats)(((cld__flags)values & ~RANK_LANE_MASK) | lanes | ~kept);
}

/* The least rank above `after`, or INFINITY. */
static inline float rank_after(const float *ranks, uint32_t width, float after) {
    cld__floats least = cld__all_lanes(INFINITY);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < width; i += CLD__LANES) {
        cld__floats lanes = cld__load_lanes(ranks + i);
        least = cld__min_lanes((cld__floats)((cld__flags)lanes | (lanes <= after)), least);
    }
    return cld__least_lane(least);
}

#endif
