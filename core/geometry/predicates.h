/* Exact predicates on finite doubles: a floating-point filter first, then exact arithmetic. */
#ifndef CORE_GEOMETRY_PREDICATES_H
#define CORE_GEOMETRY_PREDICATES_H

#include "core/base/aabb.h"

/* The error bound of a sum of two products of differences, relative to the products' sizes. */
#define PRODUCT_ROUNDING (4 * DBL_EPSILON)
/* Added to each error bound, so that nothing that underflowed is trusted. */
#define UNDERFLOW_GUARD 1e-280

int cld__cross_sign_exactly(cld_vec a, cld_vec b, cld_vec c, cld_vec d);

/* The sign of (b - a) x (d - c). */
static inline int cld__cross_sign(cld_vec a, cld_vec b, cld_vec c, cld_vec d) {
    double left = (b.x - a.x) * (d.y - c.y);
    double right = (b.y - a.y) * (d.x - c.x);
    if (fabs(left - right) > PRODUCT_ROUNDING * (fabs(left) + fabs(right)) + UNDERFLOW_GUARD) {
        return left > right ? 1 : -1;
    }
    return cld__cross_sign_exactly(a, b, c, d);
}

/* The orientation test: 1 when the point is left of the line from a to b, -1 when right of it, and
 * 0 when on it. */
static inline int cld__orient(cld_vec a, cld_vec b, cld_vec point) {
    return cld__cross_sign(a, b, a, point);
}

/* The extra budget to charge if cld__orient will need bigfloat arithmetic, as it may for every
 * point along a line. */
static inline size_t cld__orient_steps(cld_vec a, cld_vec b, cld_vec point) {
    enum { LONG_ARITHMETIC_STEPS = 16 };
    double left = (b.x - a.x) * (point.y - a.y);
    double right = (b.y - a.y) * (point.x - a.x);
    return fabs(left - right) < 2 * PRODUCT_ROUNDING * fabs(left) ? LONG_ARITHMETIC_STEPS : 0;
}

/* Whether the edge crosses the ray from the point towards +x, for the even-odd rule. */
static inline bool cld__passes_right_of(cld_vec a, cld_vec b, cld_vec point) {
    return (a.y > point.y) != (b.y > point.y) && (cld__orient(a, b, point) > 0) == (b.y > a.y);
}

/* (b - a) x (d - c), to twelve digits or more however much of it cancels. */
double cld__cross(cld_vec a, cld_vec b, cld_vec c, cld_vec d);

/* A distance as the unrounded sum of its terms, such as two radii and a margin. */
typedef struct cld__reach {
    double first, second, third;
} cld__reach;

static inline double reach_sum(const cld__reach *reach) {
    return reach->first + reach->second + reach->third;
}

/* Whether two points are within `reach`. Only here may the second term be negative, provided the
 * third is 0. */
bool cld__points_within(cld_vec p, cld_vec q, const cld__reach *reach);
bool cld__segment_within(cld_vec a, cld_vec b, cld_vec point, const cld__reach *reach);
/* Whether each segment has its ends strictly on opposite sides of the other. */
bool cld__segments_cross(cld_vec a, cld_vec b, cld_vec c, cld_vec d);
bool cld__segments_within(cld_vec a, cld_vec b, cld_vec c, cld_vec d, const cld__reach *reach);

/* a + b, rounded up. */
double cld__sum_upwards(double a, double b);

#endif
