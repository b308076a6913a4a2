/* The slab test of a moving AABB against all the children of a BVH node. It is conservative,
 * provided that all boxes come from cld__aabbf_around. */
#ifndef CORE_BASE_SLABS_H
#define CORE_BASE_SLABS_H

#include "core/base/aabbf.h"
#include "core/base/rank.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Covers the rounding of the fractions at which a path enters and leaves a box. */
#define CLD__EXIT_SLACK (1 + 0x1p-19F)

typedef struct cld__slabs {
    struct cld__slab {
        float front, back; /* the box's leading and trailing sides */
        float inverse;     /* 1 over the translation */
        uint32_t near;     /* which of the four arrays has the sides that are met first */
    } x, y;
} cld__slabs;

static inline struct cld__slab slab_make(float min, float max, double travel, uint32_t axis) {
    const double least_travel = 1e-30; /* stands in for 0; boxes are padded by far more */
    float inverse = (float)(1 / (fabs(travel) > least_travel ? travel : least_travel));
    uint32_t backwards = inverse < 0;
    float sides[2] = {min, max};
    return (struct cld__slab){sides[1 - backwards], sides[backwards], inverse,
                              axis + 2 * backwards};
}

static inline cld__slabs slabs_make(cld__aabbf box, cld_vec by) {
    return (cld__slabs){slab_make(box.min_x, box.max_x, by.x, 0),
                        slab_make(box.min_y, box.max_y, by.y, 1)};
}

/* Whether the moving box reaches one box within `limit`. */
static inline bool slabs_reach(const cld__slabs *slabs, cld__aabbf box, float limit) {
    const float sides[] = {box.min_x, box.min_y, box.max_x, box.max_y};
    const struct cld__slab x = slabs->x, y = slabs->y;
    float enter_x = (sides[x.near] - x.front) * x.inverse;
    float enter_y = (sides[y.near] - y.front) * y.inverse;
    float leave_x = (sides[x.near ^ 2] - x.back) * x.inverse;
    float leave_y = (sides[y.near ^ 2] - y.back) * y.inverse;
    float enter = enter_x > enter_y ? enter_x : enter_y;
    float leave = (leave_x < leave_y ? leave_x : leave_y) * CLD__EXIT_SLACK;
    return (enter > 0 ? enter : 0) <= (leave < limit ? leave : limit);
}

/* Ranks the children by the fraction at which the moving box enters them, culling those that it
 * doesn't reach within `limit`, and returns the least rank. `boxes` is four consecutive arrays of
 * `width` floats, which is 8 or 16: min x, min y, max x and max y. */
static inline float slabs_rank_portable(const cld__slabs *slabs, const float *boxes, size_t width,
                                        float limit, float *ranks) {
    const struct cld__slab x = slabs->x, y = slabs->y;
    const float *near_x = boxes + x.near * width, *far_x = boxes + (x.near ^ 2) * width;
    const float *near_y = boxes + y.near * width, *far_y = boxes + (y.near ^ 2) * width;
    cld__floats least = cld__all_lanes(INFINITY);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < width; i += CLD__LANES) {
        cld__floats enter = cld__max_lanes((cld__load_lanes(near_x + i) - x.front) * x.inverse,
                                           (cld__load_lanes(near_y + i) - y.front) * y.inverse);
        cld__floats leave = cld__min_lanes((cld__load_lanes(far_x + i) - x.back) * x.inverse,
                                           (cld__load_lanes(far_y + i) - y.back) * y.inverse);
        enter = cld__max_lanes(enter, cld__all_lanes(0));
        leave = cld__min_lanes(leave * CLD__EXIT_SLACK, cld__all_lanes(limit));
        cld__floats lanes =
            rank_lanes(cld__max_lanes(enter, cld__all_lanes(FLT_MIN)), i, enter <= leave);
        memcpy(ranks + i, &lanes, sizeof lanes);
        least = cld__min_lanes(lanes, least);
    }
    return cld__least_lane(least);
}

#ifdef __x86_64__
typedef int32_t eight_ints __attribute__((vector_size(32)));

/* The same operations, on eight lanes. */
TARGET_AVX2 static inline float slabs_rank_avx2(const cld__slabs *slabs, const float *boxes,
                                                size_t width, float limit, float *ranks) {
    const struct cld__slab x = slabs->x, y = slabs->y;
    const float *near_x = boxes + x.near * width, *far_x = boxes + (x.near ^ 2) * width;
    const float *near_y = boxes + y.near * width, *far_y = boxes + (y.near ^ 2) * width;
    __m256 least = _mm256_set1_ps(INFINITY);
    eight_ints numbers = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma GCC unroll 2
    for (size_t i = 0; i < width; i += 8, numbers += 8) {
        __m256 enter = _mm256_max_ps((_mm256_loadu_ps(near_x + i) - x.front) * x.inverse,
                                     (_mm256_loadu_ps(near_y + i) - y.front) * y.inverse);
        __m256 leave = _mm256_min_ps((_mm256_loadu_ps(far_x + i) - x.back) * x.inverse,
                                     (_mm256_loadu_ps(far_y + i) - y.back) * y.inverse);
        enter = _mm256_max_ps(enter, _mm256_setzero_ps());
        leave = _mm256_min_ps(leave * CLD__EXIT_SLACK, _mm256_set1_ps(limit));
        eight_ints bits = (eight_ints)_mm256_max_ps(enter, _mm256_set1_ps(FLT_MIN));
        __m256 lanes = (__m256)((bits & ~RANK_LANE_MASK) | numbers | ~(enter <= leave));
        _mm256_storeu_ps(ranks + i, lanes);
        least = _mm256_min_ps(lanes, least);
    }
    return cld__least_lane(
        _mm_min_ps(_mm256_castps256_ps128(least), _mm256_extractf128_ps(least, 1)));
}
#else
#define slabs_rank_avx2 slabs_rank_portable
#endif

/* `avx2` is a constant in a KERNEL, so that a traversal chooses once and not at every node. */
KERNEL float slabs_rank(bool avx2, const cld__slabs *slabs, const float *boxes, size_t width,
                        float limit, float *ranks) {
    return avx2 ? slabs_rank_avx2(slabs, boxes, width, limit, ranks)
                : slabs_rank_portable(slabs, boxes, width, limit, ranks);
}

#endif
