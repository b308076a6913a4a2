/* 2D vector arithmetic in ordinary floating point. No operand is ever NaN. */
#ifndef CORE_BASE_VEC_H
#define CORE_BASE_VEC_H

#include "core/base/support.h"

#include <float.h>

/* A relative error bound that covers applying two transforms and one inverse. */
#define POSE_ROUNDING (16 * DBL_EPSILON)

#define ORIGIN ((cld_vec){0, 0})

/* Unlike fmin and fmax, these are one instruction. */
static inline double min_d(double a, double b) {
    return a < b ? a : b;
}

static inline double max_d(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double least, double most) {
    return min_d(max_d(value, least), most);
}

static inline size_t next_around(size_t index, size_t count) {
    return index + 1 < count ? index + 1 : 0;
}

static inline size_t previous_around(size_t index, size_t count) {
    return (index > 0 ? index : count) - 1;
}

static inline cld_vec vec_add(cld_vec a, cld_vec b) {
    return (cld_vec){a.x + b.x, a.y + b.y};
}

static inline cld_vec vec_sub(cld_vec a, cld_vec b) {
    return (cld_vec){a.x - b.x, a.y - b.y};
}

static inline cld_vec vec_scale(cld_vec v, double factor) {
    return (cld_vec){v.x * factor, v.y * factor};
}

static inline cld_vec vec_mul_add(cld_vec from, cld_vec along, double amount) {
    return vec_add(from, vec_scale(along, amount));
}

static inline cld_vec vec_middle(cld_vec a, cld_vec b) {
    return vec_scale(vec_add(a, b), 0.5);
}

/* Subtracting from 0, here and below, keeps -0 out of results. */
static inline cld_vec vec_negate(cld_vec v) {
    return (cld_vec){0 - v.x, 0 - v.y};
}

static inline cld_vec vec_left(cld_vec v) {
    return (cld_vec){0 - v.y, v.x};
}

static inline cld_vec vec_right(cld_vec v) {
    return (cld_vec){v.y, 0 - v.x};
}

/* `rotation` is the cosine and sine of the angle. */
static inline cld_vec vec_rotate(cld_vec v, cld_vec rotation) {
    return (cld_vec){rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

static inline cld_vec vec_inv_rotate(cld_vec v, cld_vec rotation) {
    return vec_rotate(v, (cld_vec){rotation.x, -rotation.y});
}

static inline double vec_dot(cld_vec a, cld_vec b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vec_cross(cld_vec a, cld_vec b) {
    return a.x * b.y - a.y * b.x;
}

static inline double vec_length(cld_vec v) {
    return sqrt(vec_dot(v, v));
}

/* The 1-norm: a cheap upper bound on the length. */
static inline double vec_norm1(cld_vec v) {
    return fabs(v.x) + fabs(v.y);
}

/* Normalizes. The zero vector gives +x. */
static inline cld_vec vec_unit(cld_vec v) {
    double length = vec_length(v);
    return length > 0 ? (cld_vec){v.x / length + 0, v.y / length + 0} : (cld_vec){1, 0};
}

/* Flips the normal, if needed, so that it opposes `motion`. */
static inline cld_vec vec_facing(cld_vec normal, cld_vec motion) {
    return vec_dot(normal, motion) > 0 ? vec_negate(normal) : normal;
}

static inline bool vec_equal(cld_vec a, cld_vec b) {
    return a.x == b.x && a.y == b.y;
}

/* Lexicographic order: by x, then by y. */
static inline bool vec_before(cld_vec a, cld_vec b) {
    return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
}

static inline bool vec_in_range(cld_vec v) {
    return cld__in_range(v.x) && cld__in_range(v.y);
}

static inline cld_vec vec_flush(cld_vec v) {
    return (cld_vec){cld__flush_tiny(v.x), cld__flush_tiny(v.y)};
}

static inline cld_vec nearest_on_segment(cld_vec point, cld_vec a, cld_vec b) {
    cld_vec edge = vec_sub(b, a);
    double along = vec_dot(vec_sub(point, a), edge);
    double length_squared = vec_dot(edge, edge);
    if (along <= 0) {
        return a;
    }
    return along >= length_squared ? b : vec_mul_add(a, edge, along / length_squared);
}

#endif
