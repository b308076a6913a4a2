#include "core/narrowphase/raycast.h"

#include "core/narrowphase/convex_filter.h"
#include "core/seam/exposed_normal.h"

/* The ray's fraction at a point that lies on its line. */
static double fraction_at(cld_vec from, cld_vec to, cld_vec point) {
    cld_vec by = vec_sub(to, from);
    return fabs(by.x) >= fabs(by.y) ? (point.x - from.x) / by.x : (point.y - from.y) / by.y;
}

/* Edges that share a line must give the same t, so that they tie. Hence the cases that don't use
 * the edge's length, and the fixed order of its ends. */
cld__ray_hit cld__cross_edge(cld_vec start, cld_vec end, cld_vec from, cld_vec to) {
    cld_vec a = vec_before(start, end) ? start : end;
    cld_vec b = vec_before(start, end) ? end : start;
    cld_vec by = vec_sub(to, from);
    double t = a.x == b.x   ? (a.x - from.x) / by.x
               : a.y == b.y ? (a.y - from.y) / by.y
                            : cld__cross(from, a, a, b) / cld__cross(from, to, a, b);
    return (cld__ray_hit){true, clamp(t, 0, 1), vec_facing(vec_unit(vec_left(vec_sub(b, a))), by)};
}

/* Segment against segment, by exact orientation tests. Edges that are hit at a shared vertex tie.
 */
static cld__ray_hit raycast_bare_edge(cld_vec a, cld_vec b, cld_vec from, cld_vec to) {
    int side_a = cld__orient(from, to, a);
    int side_b = cld__orient(from, to, b);
    if (side_a == 0 && side_b == 0) {
        return (cld__ray_hit){bounds_overlap(bounds_between(a, b), bounds_between(from, to)),
                              min_d(fraction_at(from, to, a), fraction_at(from, to, b)),
                              vec_unit(vec_sub(from, to))};
    }
    if (side_a == side_b || cld__orient(a, b, from) == cld__orient(a, b, to)) {
        return (cld__ray_hit){0};
    }
    cld__ray_hit hit = cld__cross_edge(a, b, from, to);
    if ((side_a == 0 || side_b == 0) && a.x != b.x && a.y != b.y) {
        hit.t = fraction_at(from, to, side_a == 0 ? a : b);
    }
    return hit;
}

cld__ray_hit cld__enter_circle(cld_vec center, double radius, cld_vec from, cld_vec to) {
    cld_vec by = vec_sub(to, from);
    double length = vec_length(by);
    cld_vec ahead = vec_unit(by);
    double aside = clamp(cld__cross(from, to, from, center) / length, -radius, radius);
    double half_chord = sqrt((radius - aside) * (radius + aside));
    cld_vec spoke = vec_mul_add(vec_scale(ahead, -half_chord), vec_right(ahead), aside);
    return (cld__ray_hit){true, (vec_dot(vec_sub(center, from), ahead) - half_chord) / length,
                          vec_unit(spoke)};
}

/* For a ray that is known to hit the capsule. It enters through the near side, or else through the
 * end cap that it is level with when it comes within `radius` of the axis. */
static cld__ray_hit enter_capsule(cld_vec a, cld_vec b, double radius, cld_vec from, cld_vec to) {
    if (vec_equal(a, b)) {
        return cld__enter_circle(a, radius, from, to);
    }
    cld_vec by = vec_sub(to, from);
    cld_vec edge = vec_sub(b, a);
    cld_vec normal = vec_facing(vec_unit(vec_left(edge)), vec_sub(a, from));
    double gap = vec_dot(normal, vec_sub(from, a)) - radius;
    double closing = -vec_dot(normal, by);
    double t = gap > 0 && closing > 0 ? min_d(gap / closing, 1) : 0;
    double along = vec_dot(vec_mul_add(vec_sub(from, a), by, t), edge);
    if (along >= 0 && along <= vec_dot(edge, edge)) {
        return (cld__ray_hit){true, t, normal};
    }
    return cld__enter_circle(along < 0 ? a : b, radius, from, to);
}

static cld__ray_hit raycast_edge(const cld__ring *ring, size_t edge, cld_vec from, cld_vec to) {
    cld_vec start = ring->points[edge];
    cld_vec end = ring->points[next_around(edge, ring->count)];
    if (vec_equal(from, to)) {
        return (cld__ray_hit){cld__segment_within(start, end, from, &ring->reach), 0, {1, 0}};
    }
    cld_vec a = vec_before(start, end) ? start : end;
    cld_vec b = vec_before(start, end) ? end : start;
    double radius = reach_sum(&ring->reach);
    cld__ray_hit cast = {0};
    if (radius == 0) {
        cast = raycast_bare_edge(a, b, from, to);
    } else if (cld__segments_within(from, to, a, b, &ring->reach)) {
        cast = enter_capsule(a, b, radius, from, to);
    }
    cast.t = clamp(cast.t, 0, 1);
    return cast;
}

/* A bit mask of the edges that are not certainly to one side of the ray's line. */
static uint64_t edges_near_line(const cld__ring *ring, cld_vec from, cld_vec to) {
    cld_vec by = vec_sub(to, from);
    double reach = reach_sum(&ring->reach) * (1 + POSE_ROUNDING);
    uint64_t left = 0;
    uint64_t right = 0;
    for (size_t i = 0; i < ring->count; i++) {
        cld_vec offset = vec_sub(ring->points[i], from);
        double across = vec_cross(by, offset);
        double error_bound = vec_norm1(by) * (reach + PRODUCT_ROUNDING * vec_norm1(offset));
        left |= (uint64_t)(across > error_bound) << i;
        right |= (uint64_t)(across < -error_bound) << i;
    }
    size_t last = (ring->count - 1) % 64;
    left &= left >> 1 | (left & 1) << last;
    right &= right >> 1 | (right & 1) << last;
    return (ring->count == 2 ? 1 : UINT64_MAX >> (63 - last)) & ~(left | right);
}

cld__ray_hit cld__raycast_ring(const cld__ring *ring, cld_vec from, cld_vec to) {
    cld__ray_hit first = {.t = INFINITY};
    cld_vec by = vec_sub(to, from);
    for (uint64_t edges = edges_near_line(ring, from, to); edges != 0; edges &= edges - 1) {
        cld__ray_hit cast = raycast_edge(ring, (size_t)__builtin_ctzll(edges), from, to);
        if (cast.hit &&
            (cast.t < first.t ||
             (cast.t == first.t && vec_dot(cast.normal, by) < vec_dot(first.normal, by)))) {
            first = cast;
        }
    }
    return first;
}

typedef struct ray_search {
    cld__shape_query walk;
    const cld__posed_shape *posed;
    cld_vec from, to;
    double tie;   /* hits this close in t coincide, and the better normal is kept */
    double extra; /* added to every radius */
    cld_impact impact;
    size_t part;
} ray_search;

/* At a vertex several edges are hit at once. Prefer an exposed face, then the most head-on. */
static cld_status breaks_tie(const ray_search *self, const cld__convex_piece *piece,
                             cld__ray_hit cast, bool *better) {
    const cld_impact *best = &self->impact;
    if (vec_equal(cast.normal, best->normal)) {
        *better = piece->posed->part < self->part;
        return CLD_OK;
    }
    cld__tolerance tolerance =
        tolerance_for(piece_magnitude(piece), bounds_magnitude(self->walk.box), 0);
    bool old_exposed = false;
    bool new_exposed = false;
    cld_work *work = self->walk.work;
    CLD_TRY(cld__is_exposed(self->posed, best->point, best->normal, tolerance, work, &old_exposed));
    CLD_TRY(cld__is_exposed(self->posed, best->point, cast.normal, tolerance, work, &new_exposed));
    *better = old_exposed != new_exposed
                  ? new_exposed
                  : vec_dot(cast.normal, self->walk.by) < vec_dot(best->normal, self->walk.by);
    return CLD_OK;
}

static cld_status keep_if_first(ray_search *self, const cld__convex_piece *piece,
                                cld__ray_hit cast) {
    cld_impact *best = &self->impact;
    bool better = !best->hit || cast.t < best->t - self->tie;
    if (!better && cast.t <= best->t + self->tie) {
        CLD_TRY(breaks_tie(self, piece, cast, &better));
    }
    if (better) {
        best->normal = cast.normal;
        best->part = piece->posed->source->label;
        best->data = piece->posed->source->data;
        self->part = piece->posed->part;
    }
    if (!best->hit || cast.t < best->t) {
        best->hit = true;
        best->t = cast.t;
        best->point = cast.t == 1 ? self->to : vec_mul_add(self->from, self->walk.by, cast.t);
        self->walk.limit = min_d(self->walk.limit, cast.t + self->tie);
    }
    return CLD_OK;
}

static cld_status raycast_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    ray_search *self = (ray_search *)walk;
    cld__ring ring = {piece->points, piece->count, {piece->radius, self->extra, 0}};
    CLD_TRY(
        cld__spend(walk->work, 8 + piece->count / 4 +
                                   4 * cld__orient_steps(self->from, self->to, piece->points[0])));
    for (uint64_t edges = edges_near_line(&ring, self->from, self->to); edges != 0;
         edges &= edges - 1) {
        cld__ray_hit cast =
            raycast_edge(&ring, (size_t)__builtin_ctzll(edges), self->from, self->to);
        if (cast.hit) {
            CLD_TRY(keep_if_first(self, piece, cast));
        }
    }
    return CLD_OK;
}

/* A grazing ray can hit the exact shape and miss its approximation, or the reverse. The exact test
 * decides, and the approximation is padded when it would miss. */
static cld_status raycast_member(cld__shape_query *walk, const cld__posed_shape *posed) {
    ray_search *self = (ray_search *)walk;
    if (!posed_is_approximate(posed)) {
        return cld__query_pieces(walk, posed);
    }
    cld_vec ends[2] = {self->from, self->to};
    cld__posed_shape segment;
    cld__posed_of_points(&segment, ends, 2, 0);
    bool touch = false;
    CLD_TRY(cld__intersect(posed, &segment, 0, walk->work, &touch, NULL));
    if (!touch) {
        return CLD_OK;
    }
    cld__posed_shape as_given = *posed;
    as_given.hull_of = NULL;
    as_given.block = NULL;
    bool starts_in = false;
    CLD_TRY(cld__intersect(&as_given, &segment, 0, walk->work, &touch, NULL));
    CLD_TRY(cld__intersect_point(&as_given, self->from, 0, walk->work, &starts_in));
    cld_bounds box = walk->box;
    self->extra = touch && !starts_in ? 0 : 2 * posed->pad;
    walk->box = bounds_cover(box, self->extra);
    cld_status status = cld__query_pieces(walk, posed);
    walk->box = box;
    self->extra = 0;
    return status;
}

cld_status cld__raycast_shape(const cld__posed_shape *posed, cld_vec from, cld_vec to, double max_t,
                              cld_work *work, cld_impact *impact) {
    cld_vec by = vec_sub(to, from);
    double noise = NOISE_FRACTION * (vec_norm1(from) + vec_norm1(by));
    double tie = noise / max_d(vec_norm1(by), DBL_MIN);
    ray_search search = {.walk = {.box = bounds_grow(bounds_at(from), noise),
                                  .moving = true,
                                  .by = by,
                                  .limit = max_t + tie,
                                  .work = work,
                                  .on_shape = raycast_member,
                                  .on_piece = raycast_piece},
                         .posed = posed,
                         .from = from,
                         .to = to,
                         .tie = tie};
    CLD_TRY(cld__query_shape(&search.walk, posed));
    *impact = search.impact.t <= max_t ? search.impact : (cld_impact){0};
    return CLD_OK;
}

cld_status cld__raycast(const cld_body *body, cld_vec from, cld_vec to, double max_t,
                        cld_work *work, cld_impact *impact, bool *decided) {
    *decided = true;
    shape_prefetch(body->shape);
    if (!query_point_is_valid(from) || !query_point_is_valid(to) || !(max_t >= 0) ||
        !body_is_valid(body)) {
        return CLD_INVALID;
    }
    from = vec_flush(from);
    to = vec_flush(to);
    if (body->fit <= CLD_FIT_HULL && line_misses_circle(from, to, body_circle(body))) {
        *impact = (cld_impact){0};
        return cld__spend(work, 1);
    }
    cld__fitted fitted;
    CLD_TRY(cld__fit(body, work, &fitted));
    CLD_TRY(cld__filter_raycast(&fitted.posed, from, to, max_t, work, impact, decided));
    if (*decided) {
        return CLD_OK;
    }
    bool inside = false;
    const cld_part *part = NULL;
    CLD_TRY(cld__part_at(&fitted.posed, from, work, &inside, &part));
    if (inside) {
        *impact = impact_inside(from, vec_sub(to, from), part);
        return CLD_OK;
    }
    return cld__raycast_shape(&fitted.posed, from, to, max_t, work, impact);
}

cld_status cld_raycast(const cld_body *body, cld_vec from, cld_vec to, double max_t, cld_work *work,
                       cld_impact *impact) {
    bool decided = false;
    CLD_TRY(cld__raycast(body, from, to, max_t, work, impact, &decided));
    return decided ? CLD_OK : cld__expose_in_body(body, NULL, vec_sub(to, from), work, impact);
}
