#include "tests/geometry/oracle.h"

#include <gmp.h>

/* Rationals are static and made once: under the sanitizers, allocation would take all the time. */
static void prepare(mpq_ptr *values) {
    for (; *values != NULL; values++) {
        if (mpz_size(mpq_denref(*values)) == 0) {
            mpq_init(*values);
        }
    }
}

/* (b - a) . (d - c) */
static void exact_dot(mpq_t result, cld_vec a, cld_vec b, cld_vec c, cld_vec d) {
    const double terms[2][4] = {{b.x, a.x, d.x, c.x}, {b.y, a.y, d.y, c.y}};
    static mpq_t values[4];
    prepare((mpq_ptr[]){values[0], values[1], values[2], values[3], NULL});
    mpq_set_ui(result, 0, 1);
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i < 4; i++) {
            mpq_set_d(values[i], terms[axis][i]);
        }
        mpq_sub(values[0], values[0], values[1]);
        mpq_sub(values[2], values[2], values[3]);
        mpq_mul(values[0], values[0], values[2]);
        mpq_add(result, result, values[0]);
    }
}

static int oracle_side(cld_vec a, cld_vec b, cld_vec point) {
    /* Cases that are plain by a wide margin would only slow the tests down. */
    long double left = ((long double)b.x - a.x) * ((long double)point.y - a.y);
    long double right = ((long double)b.y - a.y) * ((long double)point.x - a.x);
    if (fabsl(left - right) > 1e-6 * fabsl(left)) {
        return left > right ? 1 : -1;
    }
    static mpq_t cross;
    prepare((mpq_ptr[]){cross, NULL});
    exact_dot(cross, a, b, (cld_vec){a.y, -a.x}, (cld_vec){point.y, -point.x});
    int side = mpq_sgn(cross);
    return side;
}

static bool is_within_sum(const mpq_t squared, double first, double second, double third) {
    static mpq_t sum;
    static mpq_t term;
    prepare((mpq_ptr[]){sum, term, NULL});
    mpq_set_ui(sum, 0, 1);
    const double terms[] = {first, second, third};
    for (size_t i = 0; i < COUNT(terms); i++) {
        mpq_set_d(term, terms[i]);
        mpq_add(sum, sum, term);
    }
    mpq_mul(term, sum, sum);
    bool near = mpq_sgn(sum) >= 0 && mpq_cmp(squared, term) <= 0;
    return near;
}

bool oracle_circle_holds(cld_circle outer, cld_vec center, double radius) {
    static mpq_t squared;
    prepare((mpq_ptr[]){squared, NULL});
    exact_dot(squared, outer.center, center, outer.center, center);
    bool inside = is_within_sum(squared, outer.radius, -radius, 0);
    return inside;
}

static bool point_within(cld_vec point, double radius, const model_edge *edge, double margin) {
    static mpq_t along;
    static mpq_t length;
    static mpq_t squared;
    prepare((mpq_ptr[]){along, length, squared, NULL});
    exact_dot(along, edge->a, point, edge->a, edge->b);
    exact_dot(length, edge->a, edge->b, edge->a, edge->b);
    cld_vec end = mpq_cmp(along, length) >= 0 ? edge->b : edge->a;
    exact_dot(squared, end, point, end, point);
    if (mpq_sgn(along) > 0 && mpq_cmp(along, length) < 0) {
        mpq_mul(along, along, along);
        mpq_div(along, along, length);
        mpq_sub(squared, squared, along);
    }
    bool near = is_within_sum(squared, radius, edge->radius, margin);
    return near;
}

static long double rough_distance(cld_vec point, const model_edge *edge) {
    long double x = (long double)point.x - edge->a.x;
    long double y = (long double)point.y - edge->a.y;
    long double dx = (long double)edge->b.x - edge->a.x;
    long double dy = (long double)edge->b.y - edge->a.y;
    long double along = x * dx + y * dy;
    long double length = dx * dx + dy * dy;
    long double share = along <= 0 ? 0 : (along >= length ? 1 : along / length);
    x -= share * dx;
    y -= share * dy;
    return sqrtl(x * x + y * y);
}

static bool end_within(cld_vec point, double radius, const model_edge *edge, double margin) {
    long double length = fabs(edge->b.x - edge->a.x) + fabs(edge->b.y - edge->a.y);
    return rough_distance(point, edge) <=
               1.001 * (radius + edge->radius + margin) + 1e-6 * length &&
           point_within(point, radius, edge, margin);
}

static bool spans_meet(double a1, double a2, double b1, double b2, double reach) {
    return !(a1 - b1 > reach && a1 - b2 > reach && a2 - b1 > reach && a2 - b2 > reach) &&
           !(b1 - a1 > reach && b1 - a2 > reach && b2 - a1 > reach && b2 - a2 > reach);
}

static bool edges_within(const model_edge *p, const model_edge *q, double margin) {
    double reach = 1.001 * (p->radius + q->radius + margin);
    if (!spans_meet(p->a.x, p->b.x, q->a.x, q->b.x, reach) ||
        !spans_meet(p->a.y, p->b.y, q->a.y, q->b.y, reach)) {
        return false;
    }
    return (oracle_side(p->a, p->b, q->a) * oracle_side(p->a, p->b, q->b) < 0 &&
            oracle_side(q->a, q->b, p->a) * oracle_side(q->a, q->b, p->b) < 0) ||
           end_within(p->a, p->radius, q, margin) || end_within(p->b, p->radius, q, margin) ||
           end_within(q->a, q->radius, p, margin) || end_within(q->b, q->radius, p, margin);
}

/* By a ray upwards, where the library's goes to the right. */
static bool region_holds(const model *source, model_region region, cld_vec point) {
    bool odd = false;
    for (size_t i = region.first; i < region.end; i++) {
        const model_edge *edge = &source->edges[i];
        if (edge->a.x <= point.x && point.x < edge->b.x) {
            odd ^= oracle_side(edge->a, edge->b, point) < 0;
        } else if (edge->b.x <= point.x && point.x < edge->a.x) {
            odd ^= oracle_side(edge->b, edge->a, point) < 0;
        }
    }
    return odd;
}

static bool holds_a_vertex(const model *outer, const model *inner) {
    for (size_t region = 0; region < outer->region_count; region++) {
        for (size_t i = 0; i < inner->edge_count; i++) {
            if (region_holds(outer, outer->regions[region], inner->edges[i].a)) {
                return true;
            }
        }
    }
    return false;
}

bool oracle_within(const model *a, const model *b, double margin) {
    for (size_t i = 0; i < a->edge_count; i++) {
        for (size_t j = 0; j < b->edge_count; j++) {
            if (edges_within(&a->edges[i], &b->edges[j], margin)) {
                return true;
            }
        }
    }
    return holds_a_vertex(a, b) || holds_a_vertex(b, a);
}

double oracle_distance(const model *a, const model *b) {
    if (oracle_within(a, b, 0)) {
        return 0;
    }
    long double least = INFINITY;
    for (const model_edge *p = a->edges; p < a->edges + a->edge_count; p++) {
        for (const model_edge *q = b->edges; q < b->edges + b->edge_count; q++) {
            long double gap = fminl(rough_distance(p->a, q), rough_distance(q->a, p));
            least = fminl(least, gap - p->radius - q->radius);
        }
    }
    return fmax((double)least, 0);
}

static int compare_points(const void *first, const void *second) {
    const cld_vec *p = first;
    const cld_vec *q = second;
    return p->x != q->x ? (p->x > q->x) - (p->x < q->x) : (p->y > q->y) - (p->y < q->y);
}

/* Each next vertex has no point to its right, and none beyond it. */
size_t oracle_hull(const cld_vec *points, size_t count, cld_vec *vertices) {
    const cld_vec *first = points;
    for (size_t i = 0; i < count; i++) {
        first = compare_points(&points[i], first) < 0 ? &points[i] : first;
    }
    size_t size = 0;
    for (const cld_vec *from = first; size == 0 || compare_points(from, first) != 0;) {
        vertices[size++] = *from;
        const cld_vec *next = from;
        for (const cld_vec *point = points; point < points + count; point++) {
            int side = oracle_side(*from, *next, *point);
            int onwards = compare_points(next, from);
            if (side < 0 || onwards == 0 || (side == 0 && compare_points(point, next) == onwards)) {
                next = point;
            }
        }
        from = next;
    }
    return size;
}

size_t oracle_model_hull(const model *source, cld_vec *vertices) {
    static cld_vec points[MODEL_EDGES];
    for (size_t i = 0; i < source->edge_count; i++) {
        points[i] = source->edges[i].a;
    }
    return oracle_hull(points, source->edge_count, vertices);
}
