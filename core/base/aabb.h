/* Axis-aligned bounding boxes (AABBs) in double precision. Boxes are closed: touching overlaps. */
#ifndef CORE_BASE_AABB_H
#define CORE_BASE_AABB_H

#include "core/base/vec.h"

static inline cld_bounds bounds_none(void) {
    return (cld_bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline cld_bounds bounds_at(cld_vec point) {
    return (cld_bounds){point, point};
}

static inline cld_bounds bounds_around(cld_vec center, cld_vec half) {
    return (cld_bounds){vec_sub(center, half), vec_add(center, half)};
}

static inline cld_bounds bounds_join(cld_bounds a, cld_bounds b) {
    return (cld_bounds){{min_d(a.min.x, b.min.x), min_d(a.min.y, b.min.y)},
                        {max_d(a.max.x, b.max.x), max_d(a.max.y, b.max.y)}};
}

static inline cld_bounds bounds_between(cld_vec a, cld_vec b) {
    return bounds_join(bounds_at(a), bounds_at(b));
}

static inline cld_bounds bounds_of(const cld_vec *points, size_t count) {
    cld_bounds bounds = bounds_none();
    for (size_t i = 0; i < count; i++) {
        bounds = bounds_join(bounds, bounds_at(points[i]));
    }
    return bounds;
}

static inline cld_bounds bounds_grow(cld_bounds bounds, double by) {
    return (cld_bounds){{bounds.min.x - by, bounds.min.y - by},
                        {bounds.max.x + by, bounds.max.y + by}};
}

static inline cld_vec bounds_center(cld_bounds bounds) {
    return vec_middle(bounds.min, bounds.max);
}

static inline cld_vec bounds_half(cld_bounds bounds) {
    return vec_scale(vec_sub(bounds.max, bounds.min), 0.5);
}

/* The largest absolute coordinate. */
static inline double bounds_magnitude(cld_bounds bounds) {
    return max_d(max_d(-bounds.min.x, bounds.max.x), max_d(-bounds.min.y, bounds.max.y));
}

/* Grows by at least `by`, allowing for rounding. */
static inline cld_bounds bounds_cover(cld_bounds bounds, double by) {
    return by > 0 ? bounds_grow(bounds, by + POSE_ROUNDING * (by + bounds_magnitude(bounds)))
                  : bounds;
}

static inline bool bounds_overlap(cld_bounds a, cld_bounds b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) &
           (b.min.y <= a.max.y);
}

/* Counter-clockwise from `min`. */
static inline void bounds_corners(cld_bounds bounds, cld_vec corners[4]) {
    corners[0] = bounds.min;
    corners[1] = (cld_vec){bounds.max.x, bounds.min.y};
    corners[2] = bounds.max;
    corners[3] = (cld_vec){bounds.min.x, bounds.max.y};
}

#endif
