#include "core/base/slabs.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

float cld__slabs_rank_portable(const cld__slabs *slabs, const float *boxes, size_t width,
                               float limit, float *ranks) {
    const struct cld__slab x = slabs->x, y = slabs->y;
    const float *near_x = boxes + x.near * width, *far_x = boxes + (x.near ^ 2) * width;
    const float *near_y = boxes + y.near * width, *far_y = boxes + (y.near ^ 2) * width;
    cld__floats least = cld__all_lanes(INFINITY);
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
TARGET_AVX2 float cld__slabs_rank_avx2(const cld__slabs *slabs, const float *boxes, size_t width,
                                       float limit, float *ranks) {
    const struct cld__slab x = slabs->x, y = slabs->y;
    const float *near_x = boxes + x.near * width, *far_x = boxes + (x.near ^ 2) * width;
    const float *near_y = boxes + y.near * width, *far_y = boxes + (y.near ^ 2) * width;
    __m256 least = _mm256_set1_ps(INFINITY);
    eight_ints numbers = {0, 1, 2, 3, 4, 5, 6, 7};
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
#endif
