#include "core/narrowphase/closest_point.h"

#include "core/narrowphase/raycast.h"

/* In radians. A point this near a cone's edge counts as inside, since few angles are exact doubles.
 * */
#define CONE_ROUNDING (8 * DBL_EPSILON)

typedef struct point_search {
    cld__shape_query query;
    const cld_cone *cone; /* or NULL */
    cld_vec axis, edges[2];
    cld_gap gap;
    uint64_t order; /* of the piece that gave it */
} point_search;

static double angle_off_axis(const point_search *self, cld_vec point) {
    cld_vec towards = vec_sub(point, self->gap.on_a);
    return atan2(fabs(vec_cross(self->axis, towards)), vec_dot(self->axis, towards));
}

static bool is_in_cone(const point_search *self, cld_vec point) {
    return self->cone == NULL || angle_off_axis(self, point) <= self->cone->spread + CONE_ROUNDING;
}

/* Culls a BVH node whose bounding circle is outside the cone. */
static double rank_in_cone(cld__shape_query *query, cld_bounds bounds) {
    const point_search *self = (point_search *)query;
    cld_vec center = bounds_center(bounds);
    double radius = vec_length(bounds_half(bounds_cover(bounds, DBL_MIN)));
    double distance = vec_length(vec_sub(center, self->gap.on_a));
    (void)cld__spend(query->work, 3); /* the next step reports an exhausted budget */
    bool outside = distance > radius && angle_off_axis(self, center) - asin(radius / distance) >
                                            self->cone->spread + 2 * CONE_ROUNDING;
    return outside ? INFINITY : distance - radius;
}

static void offer(point_search *self, const cld__convex_piece *piece, cld_vec point,
                  double distance) {
    /* The exact test found the point outside, so the distance is positive even if it rounds to 0.
     * */
    distance = max_d(distance, DBL_MIN);
    /* A tie goes to the first part, then its first edge, whatever the order of the BVH. */
    uint64_t order = (uint64_t)piece->posed->part << 32 | piece->edge;
    if (distance < self->query.limit || (distance == self->query.limit && order < self->order)) {
        self->order = order;
        self->query.limit = self->gap.distance = distance;
        self->gap.on_b = point;
        self->gap.part_b = piece->posed->source->label;
        self->gap.data_b = piece->posed->source->data;
    }
}

/* When a convex piece's closest point is outside the cone, the best is on an edge of the cone. */
static cld_status offer_cone_edges(point_search *self, const cld__convex_piece *piece) {
    CLD_TRY(cld__spend(self->query.work, 4 + 8 * piece->count));
    cld_vec from = self->gap.on_a;
    double far = 2 * (vec_norm1(vec_sub(bounds_center(piece->bounds), from)) +
                      vec_norm1(bounds_half(piece->bounds)));
    cld__ring ring = {piece->points, piece->count, {piece->radius, 0, 0}};
    for (size_t i = 0; i < 2; i++) {
        cld__ray_hit cast = cld__raycast_ring(&ring, from, vec_mul_add(from, self->edges[i], far));
        if (cast.hit) {
            offer(self, piece, vec_mul_add(from, self->edges[i], cast.t * far), cast.t * far);
        }
    }
    for (size_t i = 0; i < piece->count; i++) {
        if (is_in_cone(self, piece->points[i])) {
            offer(self, piece, piece->points[i], vec_length(vec_sub(piece->points[i], from)));
        }
    }
    return CLD_OK;
}

static cld_status measure(cld__shape_query *query, const cld__convex_piece *piece) {
    point_search *self = (point_search *)query;
    CLD_TRY(cld__spend(query->work, 1 + piece->count / 2));
    cld_vec from = self->gap.on_a;
    cld_vec core = piece->points[0];
    double least = INFINITY;
    for (size_t i = 0; i < piece_edge_count(piece); i++) {
        cld_vec point = nearest_on_segment(from, piece->points[i], piece_edge_end(piece, i));
        cld_vec gap = vec_sub(point, from);
        if (vec_dot(gap, gap) < least) {
            least = vec_dot(gap, gap);
            core = point;
        }
    }
    double distance = sqrt(least) - piece->radius;
    if (distance > query->limit) {
        return CLD_OK;
    }
    if (!is_in_cone(self, core)) {
        return offer_cone_edges(self, piece);
    }
    offer(self, piece, vec_mul_add(core, vec_unit(vec_sub(from, core)), piece->radius), distance);
    return CLD_OK;
}

cld_status cld__closest_edge(const cld__posed_shape *posed, cld_vec point, const cld_cone *cone,
                             cld_work *work, cld_gap *gap) {
    point_search search = {
        .query = {.box = bounds_at(point), .limit = INFINITY, .work = work, .on_piece = measure},
        .gap.on_a = point};
    if (cone != NULL && cone->spread < M_PI) {
        CLD_TRY(cld__spend(work, 6));
        cld_vec opening = cld__rotation(cone->spread);
        search.cone = cone;
        search.axis = cld__rotation(cone->angle);
        search.edges[0] = vec_rotate(search.axis, opening);
        search.edges[1] = vec_inv_rotate(search.axis, opening);
        search.query.rank = rank_in_cone;
    }
    CLD_TRY(cld__query_shape(&search.query, posed));
    CLD_TRY(cld__spend(work, 1));
    if (search.query.limit == INFINITY) {
        return CLD_NOT_FOUND;
    }
    *gap = search.gap;
    return CLD_OK;
}

cld_status cld_closest_point(const cld_body *body, cld_vec point, const cld_cone *cone,
                             cld_work *work, cld_gap *gap) {
    if (!query_point_is_valid(point) ||
        (cone != NULL && !(cld__in_range(cone->angle) && cone->spread >= 0))) {
        return CLD_INVALID;
    }
    point = vec_flush(point);
    cld__fitted fitted;
    CLD_TRY(cld__fit(body, work, &fitted));
    bool inside = false;
    const cld_part *part = NULL;
    CLD_TRY(cld__part_at(&fitted.posed, point, work, &inside, &part));
    if (inside) {
        *gap = (cld_gap){.on_a = point, .on_b = point, .part_b = part->label, .data_b = part->data};
        return CLD_OK;
    }
    return cld__closest_edge(&fitted.posed, point, cone, work, gap);
}
