/* The broad phase's AABBs: single precision, rounded outwards, and relative to a world's origin. */
#ifndef CORE_BASE_AABBF_H
#define CORE_BASE_AABBF_H

#include "core/base/aabb.h"

typedef struct cld__aabbf {
    float min_x, min_y, max_x, max_y;
} cld__aabbf;

/* Contains the bounds strictly, with a margin for the rounding of what is computed from them. */
static inline cld__aabbf cld__aabbf_around(cld_bounds bounds, cld_vec origin) {
    const double float_error = 0x1p-23;  /* twice that of one conversion */
    const double double_error = 0x1p-48; /* a few dozen roundings of a coordinate */
    const double least_pad = 1e-20;      /* keeps differences of floats from underflowing */
    double min_x = bounds.min.x - origin.x, max_x = bounds.max.x - origin.x;
    double min_y = bounds.min.y - origin.y, max_y = bounds.max.y - origin.y;
    double far_x = max_d(-min_x, max_x), far_y = max_d(-min_y, max_y);
    double pad = least_pad + double_error * (far_x + far_y + fabs(origin.x) + fabs(origin.y));
    double pad_x = pad + float_error * far_x, pad_y = pad + float_error * far_y;
    return (cld__aabbf){(float)(min_x - pad_x), (float)(min_y - pad_y), (float)(max_x + pad_x),
                        (float)(max_y + pad_y)};
}

static inline bool cld__aabbf_holds(cld__aabbf outer, cld__aabbf inner) {
    return (outer.min_x <= inner.min_x) & (outer.min_y <= inner.min_y) &
           (outer.max_x >= inner.max_x) & (outer.max_y >= inner.max_y);
}

static inline bool cld__aabbf_equal(cld__aabbf a, cld__aabbf b) {
    return (a.min_x == b.min_x) & (a.min_y == b.min_y) & (a.max_x == b.max_x) &
           (a.max_y == b.max_y);
}

static inline double cld__aabbf_area(cld__aabbf box) {
    return ((double)box.max_x - box.min_x) * ((double)box.max_y - box.min_y);
}

static inline cld__aabbf cld__aabbf_union(cld__aabbf a, cld__aabbf b) {
    return (cld__aabbf){
        a.min_x < b.min_x ? a.min_x : b.min_x, a.min_y < b.min_y ? a.min_y : b.min_y,
        a.max_x > b.max_x ? a.max_x : b.max_x, a.max_y > b.max_y ? a.max_y : b.max_y};
}

#endif
