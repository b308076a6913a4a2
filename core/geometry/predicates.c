#include "core/geometry/predicates.h"

#include "core/geometry/bigfloat.h"

/* Bounds the relative error of a rounded length or squared length, and of a reach. */
#define LENGTH_ROUNDING (8 * DBL_EPSILON)
/* A cross product below this fraction of its terms has lost too many digits to cancellation. */
#define MOST_CANCELLATION 0x1p-10

/* The rounding error of a + b (Knuth's two-sum). */
static double sum_error(double a, double b) {
    double sum = a + b;
    double from_b = sum - a;
    return (a - (sum - from_b)) + (b - from_b);
}

double cld__sum_upwards(double a, double b) {
    return sum_error(a, b) > 0 ? nextafter(a + b, INFINITY) : a + b;
}

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

static void multiply_differences(cld__bigfloat *result, double a, double b, double c, double d) {
    cld__bigfloat first;
    cld__bigfloat second;
    cld__bigfloat_difference(&first, a, b);
    cld__bigfloat_difference(&second, c, d);
    cld__bigfloat_multiply(result, &first, &second);
}

static void exact_cross(cld__bigfloat *result, cld_vec a, cld_vec b, cld_vec c, cld_vec d) {
    cld__bigfloat left;
    cld__bigfloat right;
    multiply_differences(&left, b.x, a.x, d.y, c.y);
    multiply_differences(&right, b.y, a.y, d.x, c.x);
    cld__bigfloat_add(result, &left, -1, &right);
}

static void exact_distance_squared(cld__bigfloat *result, cld_vec p, cld_vec q) {
    exact_cross(result, p, q, vec_left(p), vec_left(q));
}

static void exact_reach_squared(cld__bigfloat *result, const cld__reach *reach) {
    cld__bigfloat two;
    cld__bigfloat third;
    cld__bigfloat all;
    cld__bigfloat_difference(&two, reach->first, -reach->second);
    cld__bigfloat_set(&third, reach->third);
    cld__bigfloat_add(&all, &two, 1, &third);
    cld__bigfloat_multiply(result, &all, &all);
}

static bool is_at_most(const cld__bigfloat *a, const cld__bigfloat *b) {
    cld__bigfloat excess;
    cld__bigfloat_add(&excess, a, -1, b);
    return excess.sign <= 0;
}

static bool subtracts_exactly(cld_vec a, cld_vec b) {
    return sum_error(a.x, -b.x) == 0 && sum_error(a.y, -b.y) == 0;
}

/* Most degenerate cases are axis-aligned, at a shared vertex or on a grid, and need no bigfloat. */
int cld__cross_sign_exactly(cld_vec a, cld_vec b, cld_vec c, cld_vec d) {
    cld_vec u = vec_sub(b, a);
    cld_vec v = vec_sub(d, c);
    int left_sign = sign_of(u.x) * sign_of(v.y);
    int right_sign = sign_of(u.y) * sign_of(v.x);
    if (left_sign != right_sign || left_sign == 0) {
        return sign_of(left_sign - right_sign);
    }
    if (vec_equal(a, c) && vec_equal(b, d)) {
        return 0;
    }
    double left = u.x * v.y;
    double right = u.y * v.x;
    if (fabs(left) > UNDERFLOW_GUARD && isfinite(left) && subtracts_exactly(b, a) &&
        subtracts_exactly(d, c)) {
        return sign_of(left != right ? left - right : fma(u.x, v.y, -left) - fma(u.y, v.x, -right));
    }
    cld__bigfloat cross;
    exact_cross(&cross, a, b, c, d);
    return cross.sign;
}

double cld__cross(cld_vec a, cld_vec b, cld_vec c, cld_vec d) {
    double left = (b.x - a.x) * (d.y - c.y);
    double right = (b.y - a.y) * (d.x - c.x);
    if (fabs(left - right) >= MOST_CANCELLATION * fabs(left)) {
        return left - right;
    }
    cld__bigfloat cross;
    exact_cross(&cross, a, b, c, d);
    return cld__bigfloat_round(&cross);
}

/* 1 or -1 when a rounded value is certainly above or below a rounded limit, else 0. */
static int compare_roughly(double value, double limit, double error) {
    error += LENGTH_ROUNDING * (value + limit) + UNDERFLOW_GUARD;
    return (value - limit > error) - (limit - value > error);
}

bool cld__points_within(cld_vec p, cld_vec q, const cld__reach *reach) {
    double sum = reach_sum(reach);
    if (sum <= 0) {
        return sum == 0 && vec_equal(p, q);
    }
    cld_vec gap = vec_sub(q, p);
    int order = compare_roughly(vec_dot(gap, gap), sum * sum, 0);
    if (order != 0) {
        return order < 0;
    }
    cld__bigfloat distance;
    cld__bigfloat limit;
    exact_distance_squared(&distance, p, q);
    exact_reach_squared(&limit, reach);
    return is_at_most(&distance, &limit);
}

static bool line_within_exactly(cld_vec a, cld_vec b, cld_vec point, const cld__reach *reach) {
    cld__bigfloat cross;
    cld__bigfloat cross_squared;
    cld__bigfloat length;
    cld__bigfloat radius;
    cld__bigfloat limit;
    exact_cross(&cross, a, b, a, point);
    cld__bigfloat_multiply(&cross_squared, &cross, &cross);
    exact_distance_squared(&length, a, b);
    exact_reach_squared(&radius, reach);
    cld__bigfloat_multiply(&limit, &length, &radius);
    return is_at_most(&cross_squared, &limit);
}

static bool line_within(cld_vec a, cld_vec b, cld_vec point, const cld__reach *reach) {
    cld_vec edge = vec_sub(b, a);
    double left = edge.x * (point.y - a.y);
    double right = edge.y * (point.x - a.x);
    double length_squared = vec_dot(edge, edge);
    int order = compare_roughly(fabs(left - right), reach_sum(reach) * sqrt(length_squared),
                                PRODUCT_ROUNDING * (fabs(left) + fabs(right)));
    if (order != 0 && length_squared > UNDERFLOW_GUARD) {
        return order < 0;
    }
    return line_within_exactly(a, b, point, reach);
}

/* Whether the point lies beyond a, looking from b along the segment. */
static bool is_past_end(cld_vec a, cld_vec b, cld_vec point) {
    return cld__cross_sign(a, b, vec_left(a), vec_left(point)) <= 0;
}

bool cld__segment_within(cld_vec a, cld_vec b, cld_vec point, const cld__reach *reach) {
    if (reach_sum(reach) == 0) {
        return bounds_overlap(bounds_between(a, b), bounds_at(point)) &&
               cld__orient(a, b, point) == 0;
    }
    if (vec_equal(a, b) || is_past_end(a, b, point)) {
        return cld__points_within(a, point, reach);
    }
    if (is_past_end(b, a, point)) {
        return cld__points_within(b, point, reach);
    }
    return line_within(a, b, point, reach);
}

bool cld__segments_cross(cld_vec a, cld_vec b, cld_vec c, cld_vec d) {
    return cld__orient(a, b, c) * cld__orient(a, b, d) < 0 &&
           cld__orient(c, d, a) * cld__orient(c, d, b) < 0;
}

bool cld__segments_within(cld_vec a, cld_vec b, cld_vec c, cld_vec d, const cld__reach *reach) {
    if (vec_equal(a, b)) {
        return cld__segment_within(c, d, a, reach);
    }
    if (vec_equal(c, d)) {
        return cld__segment_within(a, b, c, reach);
    }
    int sides = cld__orient(a, b, c) * cld__orient(a, b, d);
    if (sides > 0 && reach_sum(reach) == 0) {
        return false;
    }
    return (sides < 0 && cld__orient(c, d, a) * cld__orient(c, d, b) < 0) ||
           cld__segment_within(a, b, c, reach) || cld__segment_within(a, b, d, reach) ||
           cld__segment_within(c, d, a, reach) || cld__segment_within(c, d, b, reach);
}
