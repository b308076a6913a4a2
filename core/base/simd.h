/* Four-lane SIMD helpers: SSE2 where available, otherwise the compiler's generic vectors, which
 * give the same bits. */
#ifndef CORE_BASE_SIMD_H
#define CORE_BASE_SIMD_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A kernel is written once, and inlined into a portable function and a TARGET_AVX2 one. Without
 * contraction, both round alike. */
#define KERNEL static inline __attribute__((always_inline))
#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2")))
#define cld__has_avx2() __builtin_cpu_supports("avx2")
#else
#define TARGET_AVX2
#define cld__has_avx2() 0
#endif

enum { CLD__LANES = 4 };

typedef float cld__floats __attribute__((vector_size(16)));
typedef int32_t cld__flags __attribute__((vector_size(16))); /* a comparison's result */

static inline uint32_t cld__float_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline cld__floats cld__load_lanes(const float *values) {
    cld__floats lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

static inline cld__floats cld__all_lanes(float value) {
    return (cld__floats){value, value, value, value};
}

/* Packs a comparison into a bit mask, one bit per lane. */
static inline uint32_t cld__lane_bits(cld__flags flags) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((__m128)flags);
#else
    return (uint32_t)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
#endif
}

/* Gives `b` where either is a NaN, as does cld__max_lanes. */
static inline cld__floats cld__min_lanes(cld__floats a, cld__floats b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return (cld__floats)(((cld__flags)a & (a < b)) | ((cld__flags)b & ~(a < b)));
#endif
}

static inline cld__floats cld__max_lanes(cld__floats a, cld__floats b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return (cld__floats)(((cld__flags)a & (a > b)) | ((cld__flags)b & ~(a > b)));
#endif
}

/* The lane-wise minimum of sixteen values, each multiplied by `sign`. */
static inline cld__floats cld__min_of_sixteen(const float *values, float sign) {
    return cld__min_lanes(
        cld__min_lanes(cld__load_lanes(values) * sign, cld__load_lanes(values + 4) * sign),
        cld__min_lanes(cld__load_lanes(values + 8) * sign, cld__load_lanes(values + 12) * sign));
}

static inline float cld__least_lane(cld__floats lanes) {
    lanes = cld__min_lanes(lanes, (cld__floats){lanes[2], lanes[3], lanes[0], lanes[1]});
    return lanes[0] < lanes[1] ? lanes[0] : lanes[1];
}

/* The bit mask of the four words that equal `word`. */
static inline uint32_t cld__equal_lanes(const uint32_t *words, uint32_t word) {
    cld__flags lanes;
    memcpy(&lanes, words, sizeof lanes);
    return cld__lane_bits(lanes == (int32_t)word);
}

#endif
