/* The exact test for two convex pieces: they intersect when two edges do, or when one contains a
 * vertex of the other. Unlike the separating axis test, this stays exact when rounding has left a
 * ring slightly concave. */
#include "core/narrowphase/intersect.h"

static bool ring_contains(const cld__convex_piece *piece, cld_vec point) {
    bool odd = false;
    if (piece->count >= 3 && bounds_overlap(piece->bounds, bounds_at(point))) {
        for (size_t i = 0; i < piece->count; i++) {
            odd ^= cld__passes_right_of(piece->points[i], piece_edge_end(piece, i), point);
        }
    }
    return odd;
}

/* A point common to two capsules that are known to intersect. */
static cld_vec common_point(const cld_vec a[2], double radius_a, const cld_vec b[2],
                            double radius_b) {
    if (cld__segments_cross(a[0], a[1], b[0], b[1])) {
        double before = cld__cross(b[0], b[1], b[0], a[0]);
        double after = cld__cross(b[0], b[1], b[0], a[1]);
        return vec_mul_add(a[0], vec_sub(a[1], a[0]), before / (before - after));
    }
    cld_vec on_a = a[0];
    cld_vec on_b = b[0];
    double least = INFINITY;
    for (size_t i = 0; i < 4; i++) {
        cld_vec from = i < 2 ? a[i] : nearest_on_segment(b[i - 2], a[0], a[1]);
        cld_vec to = i < 2 ? nearest_on_segment(a[i], b[0], b[1]) : b[i - 2];
        double gap = vec_length(vec_sub(to, from));
        if (gap < least) {
            least = gap;
            on_a = from;
            on_b = to;
        }
    }
    double along = clamp((least + radius_a - radius_b) / 2, 0, least);
    return along == least ? on_b : vec_mul_add(on_a, vec_unit(vec_sub(on_b, on_a)), along);
}

static bool edge_touches(const cld_vec edge[2], cld_bounds near, const cld__convex_piece *other,
                         const cld__reach *reach, cld_vec *point, size_t *steps) {
    for (size_t i = 0; i < piece_edge_count(other); i++) {
        cld_vec ends[2] = {other->points[i], piece_edge_end(other, i)};
        if (!bounds_overlap(near, bounds_between(ends[0], ends[1]))) {
            continue;
        }
        *steps += (reach_sum(reach) > 0 ? 4 : 1) + 2 * cld__orient_steps(edge[0], edge[1], ends[0]);
        if (cld__segments_within(edge[0], edge[1], ends[0], ends[1], reach)) {
            if (point != NULL) {
                *point = common_point(edge, reach->first, ends, reach->second);
            }
            return true;
        }
    }
    return false;
}

cld_status cld__pieces_intersect(const cld__convex_piece *a, const cld__convex_piece *b,
                                 double margin, cld_work *work, bool *touch, cld_vec *point) {
    CLD_TRY(cld__spend(work, 2 + (a->count + b->count) / 2));
    bool holds_b = ring_contains(a, b->points[0]);
    *touch = holds_b || ring_contains(b, a->points[0]);
    if (*touch && point != NULL) {
        *point = holds_b ? b->points[0] : a->points[0];
    }
    cld__reach reach = {a->radius, b->radius, margin};
    for (size_t i = 0; i < piece_edge_count(a) && !*touch; i++) {
        cld_vec edge[2] = {a->points[i], piece_edge_end(a, i)};
        cld_bounds near = bounds_cover(bounds_between(edge[0], edge[1]), reach_sum(&reach));
        if (bounds_overlap(near, b->bounds)) {
            size_t steps = b->count / 4;
            *touch = edge_touches(edge, near, b, &reach, point, &steps);
            CLD_TRY(cld__spend(work, steps));
        }
    }
    return CLD_OK;
}
