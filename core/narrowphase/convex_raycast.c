/* The filter for rays against convex polygons, circles and capsules. */
#include "core/narrowphase/convex_filter.h"
#include "core/narrowphase/raycast.h"
#include "core/narrowphase/tolerance.h"

#include <stdlib.h>

/* A point, segment, circle or capsule needs only two exact tests. */
static cld__cast_outcome cast_at_capsule(const cld__posed_shape *posed, cld_vec from, cld_vec to,
                                         cld__ray_hit *hit) {
    if (line_misses_circle(from, to, posed->circle)) {
        return CAST_MISS;
    }
    cld_vec ends[2] = {posed_vertex(posed, 0), posed_vertex(posed, posed->count - 1)};
    cld__ring ring = {ends, posed->count, {posed->radius, 0, 0}};
    if (cld__segment_within(ends[0], ends[1], from, &ring.reach)) {
        return CAST_INSIDE;
    }
    *hit = cld__raycast_ring(&ring, from, to);
    return hit->hit ? CAST_HIT : CAST_MISS;
}

/* A ray in a polygon's local space. Every distance from it is right to within `error`. */
typedef struct local_ray {
    cld_vec from, by;
    double error;
} local_ray;

/* 1 if the point at `t` is certainly left of the edge, -1 if certainly right of it, else 0. */
static inline int side_at(const local_ray *ray, double t, cld_vec a, cld_vec b) {
    cld_vec edge = vec_sub(b, a);
    double side = vec_cross(edge, vec_sub(ray->from, a)) + t * vec_cross(edge, ray->by);
    double bound = (ray->error + t * POSE_ROUNDING * vec_norm1(ray->by)) * vec_norm1(edge);
    return (side > bound) - (side < -bound);
}

/* For a ray that has no length, or whose line passes near a vertex: its start may still be inside
 * every edge, or both of its ends outside one. */
static cld__cast_outcome locate_ends(const cld__posed_shape *posed, const local_ray *ray) {
    size_t count = (size_t)abs(posed->sides);
    int inwards = posed->sides > 0 ? 1 : -1;
    bool inside = true;
    for (size_t i = 0; i < count; i++) {
        cld_vec a = posed->points[i], b = posed->points[next_around(i, count)];
        int start = inwards * side_at(ray, 0, a, b);
        if (start < 0 && inwards * side_at(ray, 1, a, b) < 0) {
            return CAST_MISS;
        }
        inside &= start > 0;
    }
    return inside ? CAST_INSIDE : CAST_UNSURE;
}

/* If every vertex is certainly on one side of the ray's line, then the line crosses no edge or just
 * two, in world space too. It remains to place the ends of the ray against those. */
cld__cast_outcome cld__filter_polygon_ray(const cld__posed_shape *posed, cld_vec from, cld_vec to,
                                          double clearance, cld__ray_hit *hit) {
    local_ray ray = {posed_to_local(posed, from),
                     vec_inv_rotate(vec_sub(to, from), posed->combined.rotation),
                     clearance + 4 * (posed->pad + POSE_ROUNDING * vec_norm1(from))};
    size_t count = (size_t)abs(posed->sides);
    const cld_vec *points = posed->points;
    double nearest = INFINITY;
    uint64_t left = 0;
    for (size_t i = count; i-- > 0;) {
        double across = vec_cross(ray.by, vec_sub(points[i], ray.from));
        nearest = min_d(nearest, fabs(across));
        left = 2 * left + (across > 0);
    }
    if (nearest <= ray.error * vec_norm1(ray.by)) {
        return locate_ends(posed, &ray);
    }
    uint64_t next_left = left >> 1 | (left & 1) << (count - 1);
    if (left == next_left) {
        return CAST_MISS;
    }
    /* Counter-clockwise, the ray enters by the edge that crosses from its left to its right. */
    int inwards = posed->sides > 0 ? 1 : -1;
    size_t entry = (size_t)__builtin_ctzll((left ^ next_left) & (inwards > 0 ? left : next_left));
    size_t exit = (size_t)__builtin_ctzll((left ^ next_left) & (inwards > 0 ? next_left : left));
    size_t entry_end = next_around(entry, count);
    int start = inwards * side_at(&ray, 0, points[entry], points[entry_end]);
    if (start > 0) {
        int before_exit =
            inwards * side_at(&ray, 0, points[exit], points[next_around(exit, count)]);
        return before_exit > 0 ? CAST_INSIDE : before_exit < 0 ? CAST_MISS : CAST_UNSURE;
    }
    int end = inwards * side_at(&ray, 1, points[entry], points[entry_end]);
    if (start == 0 || end == 0) {
        return CAST_UNSURE;
    }
    if (end < 0) {
        return CAST_MISS;
    }
    /* Within a skin of a vertex, the face may be the side of a crack. */
    if (nearest <= tolerance_for(posed->pad * (1 / POSE_ROUNDING), 0, 0).skin * vec_norm1(ray.by)) {
        return CAST_UNSURE;
    }
    *hit = cld__cross_edge(posed_vertex(posed, entry), posed_vertex(posed, entry_end), from, to);
    return CAST_HIT;
}

typedef struct ray_filter {
    cld__shape_query query;
    cld_vec from, to;
    double tie; /* hits this close in t need the general algorithm's choice of normal */
    cld_impact first;
    bool unsure;
} ray_filter;

static cld_status cast_at_shape(cld__shape_query *query, const cld__posed_shape *posed) {
    ray_filter *self = (ray_filter *)query;
    cld__ray_hit hit = {0};
    cld__cast_outcome result = CAST_UNSURE;
    if (posed->sides != 0) {
        result = cld__filter_polygon_ray(posed, self->from, self->to, 0, &hit);
    } else if (posed->count <= 2 && posed_is_single_convex(posed)) {
        result = cast_at_capsule(posed, self->from, self->to, &hit);
    }
    if (result == CAST_UNSURE || (result == CAST_HIT && fabs(hit.t - self->first.t) <= self->tie)) {
        query->done = self->unsure = true;
    } else if (result == CAST_INSIDE) {
        self->first = impact_inside(self->from, query->by, posed->source);
        query->done = true;
    } else if (result == CAST_HIT && hit.t < self->first.t) {
        cld_vec point = hit.t == 1 ? self->to : vec_mul_add(self->from, query->by, hit.t);
        self->first = (cld_impact){
            true, false, hit.t, point, hit.normal, posed->source->label, posed->source->data};
        query->limit = min_d(query->limit, hit.t + self->tie);
    }
    return cld__spend(query->work, 4 + (size_t)abs(posed->sides) / 4);
}

cld_status cld__filter_raycast(const cld__posed_shape *posed, cld_vec from, cld_vec to,
                               double max_t, cld_work *work, cld_impact *impact, bool *decided) {
    cld_vec by = vec_sub(to, from);
    double noise = NOISE_FRACTION * (vec_norm1(from) + vec_norm1(by));
    double tie = noise / max_d(vec_norm1(by), DBL_MIN);
    ray_filter filter;
    filter.query = (cld__shape_query){.box = bounds_grow(bounds_at(from), noise),
                                      .moving = true,
                                      .by = by,
                                      .limit = max_t + tie,
                                      .work = work,
                                      .on_shape = cast_at_shape};
    filter.from = from;
    filter.to = to;
    filter.tie = tie;
    filter.first.t = INFINITY;
    filter.unsure = false;
    CLD_TRY(posed_is_composite(posed) ? cld__query_shape(&filter.query, posed)
                                      : cast_at_shape(&filter.query, posed));
    *decided = !filter.unsure;
    *impact = filter.first.t <= min_d(max_t, 1) ? filter.first : (cld_impact){0};
    return CLD_OK;
}
