/* Point in polygon by the crossing number (even-odd rule), along a ray towards +x. */
#include "core/narrowphase/intersect.h"

/* Crossings are counted in local space. The parity also holds in world space, unless an edge is
 * within `pad` of the point. */
typedef struct crossing_count {
    cld_vec point;
    double pad;
    bool odd, unsure;
} crossing_count;

static inline void count_edge(crossing_count *count, cld_vec a, cld_vec b) {
    cld_vec from = vec_sub(a, count->point);
    cld_vec to = vec_sub(b, count->point);
    double cross = vec_cross(from, to);
    count->odd ^= ((from.y > 0) != (to.y > 0)) & ((cross > 0) == (to.y > 0));
    if (fabs(cross) <= count->pad * (vec_norm1(from) + vec_norm1(to))) {
        cld_bounds near = bounds_grow(bounds_between(from, to), count->pad);
        count->unsure |= bounds_overlap(near, bounds_at(ORIGIN));
    }
}

/* In a single ring, a BVH node covers consecutive edges. If they lie wholly to the right of the
 * point, they cross the ray an odd number of times exactly when their two ends are on opposite
 * sides of it. */
static bool edge_run_is_odd(const cld__posed_shape *posed, cld__shape_bvh_node node, double y) {
    const cld__shape_bvh *bvh = &posed->ext->bvh;
    size_t start = shape_bvh_first_leaf(bvh, node.level, node.index);
    size_t end = shape_bvh_first_leaf(bvh, node.level, node.index + 1);
    return (posed->points[start].y > y) != (posed->points[end < posed->count ? end : 0].y > y);
}

static cld_status count_indexed(crossing_count *count, const cld__posed_shape *posed,
                                cld_work *work) {
    const cld__shape_bvh *bvh = &posed->ext->bvh;
    bool one_ring = !posed_has_rings(posed);
    cld__aabbf near =
        cld__aabbf_around(bounds_grow(bounds_at(count->point), count->pad), bvh->origin);
    cld__aabbf ray = {near.min_x, near.min_y, FLT_MAX, near.max_y};
    cld__shape_bvh_node pending[SHAPE_BVH_MAX_PENDING];
    pending[0] = shape_bvh_root(bvh);
    for (size_t left = 1; left > 0;) {
        cld__shape_bvh_node node = pending[--left];
        CLD_TRY(cld__spend(work, node.level > 1 ? 3 : 6));
        cld__aabbf_lanes boxes = shape_bvh_children(bvh, node);
        uint32_t on_ray = aabbf_lanes_overlap(boxes, 0, ray) |
                          aabbf_lanes_overlap(boxes, CLD__LANES, ray) << CLD__LANES;
        for (; on_ray != 0; on_ray &= on_ray - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(on_ray);
            cld__shape_bvh_node child = shape_bvh_child(node, lane);
            if (child.level == 0) {
                size_t edge = shape_bvh_item(bvh, child.index);
                count_edge(count, posed->points[edge], posed->points[posed_edge_end(posed, edge)]);
            } else if (one_ring && boxes.min_x[lane] > near.max_x) {
                count->odd ^= edge_run_is_odd(posed, child, count->point.y);
            } else {
                pending[left++] = child;
            }
        }
    }
    return CLD_OK;
}

cld_status cld__point_in_polygon(const cld__posed_shape *posed, cld_vec point, cld_work *work,
                                 cld__tristate *result) {
    crossing_count count = {.point = posed_to_local(posed, point), .pad = 4 * posed->pad};
    if (posed->ext != NULL) {
        CLD_TRY(count_indexed(&count, posed, work));
    } else {
        CLD_TRY(cld__spend(work, 1 + posed->count / 4));
        cld_vec last = posed->points[posed->count - 1];
        for (size_t i = 0; i < posed->count; i++) {
            count_edge(&count, last, posed->points[i]);
            last = posed->points[i];
        }
    }
    *result = count.unsure ? TRI_UNSURE : (cld__tristate)count.odd;
    return CLD_OK;
}

typedef struct exact_count {
    cld__shape_query query;
    bool odd;
} exact_count;

static cld_status count_exactly(cld__shape_query *query, const cld__convex_piece *edge) {
    ((exact_count *)query)->odd ^=
        cld__passes_right_of(edge->points[0], edge->points[1], query->box.min);
    return cld__spend(query->work,
                      cld__orient_steps(edge->points[0], edge->points[1], query->box.min));
}

cld_status cld__interior_contains(const cld__posed_shape *posed, cld_vec point, cld_work *work,
                                  bool *holds) {
    cld__tristate result = TRI_NO;
    if (bounds_overlap(posed->bounds, bounds_at(point))) {
        CLD_TRY(cld__point_in_polygon(posed, point, work, &result));
    }
    *holds = result == TRI_YES;
    if (result == TRI_UNSURE) {
        exact_count count = {.query = {.box = bounds_at(point),
                                       .moving = true,
                                       .by = {2 * (posed->bounds.max.x - point.x), 0},
                                       .limit = 1,
                                       .work = work,
                                       .on_piece = count_exactly}};
        CLD_TRY(cld__query_pieces(&count.query, posed));
        *holds = count.odd;
    }
    return CLD_OK;
}
