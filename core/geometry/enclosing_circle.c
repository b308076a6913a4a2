/* The minimum enclosing circle of points and discs, by pivoting (Gärtner, "Fast and robust smallest
 * enclosing balls", 1999): keep a basis of at most three, and add the one that lies farthest
 * outside its circle. That takes a few linear passes, whatever the order of the input. */
#include "core/geometry/convex_hull.h"

#include "core/geometry/predicates.h"

/* Reached only by cycling among candidates that differ by rounding. */
enum { MOST_PASSES = 64 };

/* A violation below this fraction of the radius is left to the final outward rounding. */
#define RADIUS_ROUNDING (4 * DBL_EPSILON)

/* A circle and the discs that support it. Its centre is relative to the first of them, to keep
 * precision far from the origin. */
typedef struct basis {
    cld_circle discs[3];
    size_t count;
    cld_vec offset;
    double radius;
} basis;

static double reach_from(const basis *circle, cld_circle disc) {
    cld_vec relative = vec_sub(disc.center, circle->discs[0].center);
    return vec_length(vec_sub(relative, circle->offset)) + disc.radius;
}

static basis basis_of_two(cld_circle a, cld_circle b) {
    cld_vec between = vec_sub(b.center, a.center);
    double length = vec_length(between);
    double fraction = length > 0 ? 0.5 + (b.radius - a.radius) / (2 * length) : 0;
    return (basis){.discs = {a, b}, .count = 2, .offset = vec_scale(between, fraction)};
}

/* The point p with p.u = along_u and p.v = along_v. */
static cld_vec solve(cld_vec u, cld_vec v, double along_u, double along_v) {
    double determinant = vec_cross(u, v);
    return (cld_vec){(along_u * v.y - along_v * u.y) / determinant,
                     (along_v * u.x - along_u * v.x) / determinant};
}

/* Apollonius's problem. The centre is linear in its distance d from a's, which leaves a quadratic
 * in d; `root` is 1 or -1. Without a solution the centre is not finite. */
static basis basis_of_three(cld_circle a, cld_circle b, cld_circle c, double root) {
    cld_vec u = vec_sub(b.center, a.center);
    cld_vec v = vec_sub(c.center, a.center);
    double more_b = b.radius - a.radius;
    double more_c = c.radius - a.radius;
    cld_vec center =
        solve(u, v, (vec_dot(u, u) - more_b * more_b) / 2, (vec_dot(v, v) - more_c * more_c) / 2);
    if (more_b != 0 || more_c != 0) {
        cld_vec drift = solve(u, v, more_b, more_c);
        double square = vec_dot(drift, drift) - 1;
        double linear = vec_dot(center, drift);
        double constant = vec_dot(center, center);
        double spread = sqrt(linear * linear - square * constant);
        center = vec_mul_add(center, drift, constant / (root * spread - linear));
    }
    return (basis){.discs = {a, b, c}, .count = 3, .offset = center};
}

/* Keeps the candidate if it encloses the old basis in a smaller circle than the best so far. */
static void consider(basis candidate, const basis *old, basis *best) {
    if (!isfinite(vec_norm1(candidate.offset))) {
        return;
    }
    candidate.radius = reach_from(&candidate, candidate.discs[0]);
    for (size_t i = 0; i < old->count; i++) {
        candidate.radius = max_d(candidate.radius, reach_from(&candidate, old->discs[i]));
    }
    if (candidate.radius < best->radius * (1 - RADIUS_ROUNDING)) {
        *best = candidate;
    }
}

static basis pivot(const basis *old, cld_circle disc) {
    basis best = {.radius = INFINITY};
    consider((basis){.discs = {disc}, .count = 1}, old, &best);
    for (size_t i = 0; i < old->count; i++) {
        consider(basis_of_two(disc, old->discs[i]), old, &best);
    }
    for (size_t i = 0; i < old->count; i++) {
        for (size_t j = 0; j < i; j++) {
            consider(basis_of_three(disc, old->discs[i], old->discs[j], 1), old, &best);
            if (disc.radius != old->discs[i].radius || disc.radius != old->discs[j].radius) {
                consider(basis_of_three(disc, old->discs[i], old->discs[j], -1), old, &best);
            }
        }
    }
    return best;
}

static cld_circle farthest(const cld__point_set *point_set, const basis *circle) {
    cld_circle found = circle->discs[0];
    cld_vec origin = found.center;
    double most = 0;
    for (size_t i = 0; i < point_set->point_count; i++) {
        cld_vec gap = vec_sub(vec_sub(point_set->points[i], origin), circle->offset);
        if (__builtin_expect(vec_dot(gap, gap) > most, 0)) {
            most = vec_dot(gap, gap);
            found = (cld_circle){point_set->points[i], 0};
        }
    }
    most = sqrt(most);
    for (size_t i = 0; i < point_set->disc_count; i++) {
        double reach = reach_from(circle, point_set->discs[i]);
        if (reach > most) {
            most = reach;
            found = point_set->discs[i];
        }
    }
    return found;
}

/* Grows the circle until the exact test says that it contains the disc. */
static cld_status widen(cld_circle *circle, cld_circle disc, cld_work *work) {
    cld_vec gap = vec_sub(disc.center, circle->center);
    double room = circle->radius * (1 - RADIUS_ROUNDING) - disc.radius;
    if (room > 0 && vec_dot(gap, gap) < room * room * (1 - RADIUS_ROUNDING)) {
        return CLD_OK;
    }
    enum { EXACT_TEST_STEPS = 20 };
    while (!cld__points_within(circle->center, disc.center,
                               &(cld__reach){circle->radius, -disc.radius, 0})) {
        circle->radius = max_d(nextafter(circle->radius, INFINITY),
                               (double)(hypotl(gap.x, gap.y) + disc.radius));
    }
    return cld__spend(work, EXACT_TEST_STEPS);
}

static cld_status round_outwards(const cld__point_set *point_set, const basis *best, cld_work *work,
                                 cld_circle *result) {
    cld_circle circle = {vec_add(best->discs[0].center, best->offset), 0};
    for (size_t i = 0; i < best->count; i++) {
        CLD_TRY(widen(&circle, best->discs[i], work));
    }
    for (size_t i = 0; i < point_set->point_count; i++) {
        CLD_TRY(widen(&circle, (cld_circle){point_set->points[i], 0}, work));
    }
    for (size_t i = 0; i < point_set->disc_count; i++) {
        CLD_TRY(widen(&circle, point_set->discs[i], work));
    }
    *result = circle;
    return CLD_OK;
}

cld_status cld__enclose(const cld__point_set *point_set, cld_work *work, cld_circle *circle) {
    if (point_set->point_count == 0 && point_set->disc_count == 0) {
        return CLD_INVALID;
    }
    cld_circle first =
        point_set->point_count > 0 ? (cld_circle){point_set->points[0], 0} : point_set->discs[0];
    basis current = {.discs = {first}, .count = 1, .radius = first.radius};
    basis best = current;
    double least = INFINITY;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        CLD_TRY(cld__spend(work, 10 + point_set->point_count / 8 + point_set->disc_count / 2));
        cld_circle outlier = farthest(point_set, &current);
        double reach = reach_from(&current, outlier);
        if (reach < least) {
            least = reach;
            best = current;
        }
        if (reach <= current.radius * (1 + RADIUS_ROUNDING)) {
            break;
        }
        current = pivot(&current, outlier);
    }
    return round_outwards(point_set, &best, work, circle);
}

cld_status cld_enclosing_circle(const cld_vec *points, size_t count, cld_work *work,
                                cld_circle *circle) {
    bool tiny = false;
    CLD_TRY(cld__check_points(points, count, work, &tiny));
    if (!tiny) {
        return cld__enclose(&(cld__point_set){.points = points, .point_count = count}, work,
                            circle);
    }
    cld_vec *flushed = cld__allocate(cld__scratch(work), count * sizeof *flushed);
    if (flushed == NULL) {
        return CLD_NO_MEMORY;
    }
    cld__copy_flushed(points, count, flushed);
    cld_status status =
        cld__enclose(&(cld__point_set){.points = flushed, .point_count = count}, work, circle);
    cld__free(cld__scratch(work), flushed, count * sizeof *flushed);
    return status;
}
