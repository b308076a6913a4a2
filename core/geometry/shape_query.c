#include "core/geometry/shape_query.h"

#include <assert.h>

/* A walk's box and motion, in the frame of the boxes that they are compared with. */
typedef struct probe {
    cld_bounds box;
    cld_vec by;
} probe;

typedef struct branch {
    cld__shape_bvh_node node;
    double key, rank;
} branch;

/* Narrows [*enter, *leave] to the shares of `by` that lie from `least` to `most`. */
static inline void clip_axis(double least, double most, double by, double *enter, double *leave) {
    if (by != 0) {
        *enter = max_d(*enter, (by > 0 ? least : most) / by);
        *leave = min_d(*leave, (by > 0 ? most : least) / by);
    } else if (least > 0 || most < 0) {
        *leave = -1;
    }
}

/* The squared gap, or the share of the way, to the bounds. INFINITY when they are never met. */
static inline double key_of(const cld__shape_query *query, const probe *from, cld_bounds bounds) {
    cld_vec least = vec_sub(bounds.min, from->box.max);
    cld_vec most = vec_sub(bounds.max, from->box.min);
    if (!query->moving) {
        cld_vec gap = {max_d(max_d(least.x, -most.x), 0), max_d(max_d(least.y, -most.y), 0)};
        return vec_dot(gap, gap);
    }
    double enter = 0;
    double leave = 1;
    clip_axis(least.x, most.x, from->by.x, &enter, &leave);
    clip_axis(least.y, most.y, from->by.y, &enter, &leave);
    return enter <= leave * (1 + POSE_ROUNDING) ? enter : INFINITY;
}

static inline bool is_wanted(const cld__shape_query *query, double key) {
    double limit = query->moving ? query->limit : query->limit * query->limit;
    return key < INFINITY && key <= limit * (1 + POSE_ROUNDING);
}

static inline bool reaches(const cld__shape_query *query, cld_bounds bounds) {
    return is_wanted(query, key_of(query, &(probe){query->box, query->by}, bounds));
}

static probe unpose_probe(const cld__shape_query *query, const cld__posed_shape *posed) {
    double size = bounds_magnitude(query->box) + vec_norm1(query->by);
    cld_bounds box =
        bounds_around(posed_to_local(posed, bounds_center(query->box)),
                      rotated_half_extents(bounds_half(query->box), posed->combined.rotation));
    return (probe){bounds_grow(box, 2 * (posed->pad + POSE_ROUNDING * size)),
                   vec_inv_rotate(query->by, posed->combined.rotation)};
}

static cld_bounds pose_bounds(const cld__posed_shape *posed, cld_bounds bounds) {
    cld_bounds moved =
        bounds_around(transform_apply(&posed->combined, bounds_center(bounds)),
                      rotated_half_extents(bounds_half(bounds), posed->combined.rotation));
    return bounds_grow(moved, posed->pad);
}

cld__convex_piece cld__single_piece(const cld__posed_shape *posed, cld_vec room[MAX_PIECE_POINTS]) {
    assert(posed_is_single_convex(posed) && posed->count <= MAX_PIECE_POINTS);
    cld_vec point_set[MAX_PIECE_POINTS];
    size_t count = posed->count;
    bool wraps = posed->kind == SHAPE_POINT_SET && count > 2;
    cld_vec *vertices = wraps ? point_set : room;
    for (size_t i = 0; i < count; i++) {
        vertices[i] = posed_vertex(posed, i);
    }
    count = wraps ? cld__small_hull(point_set, count, room) : count;
    cld_bounds bounds = bounds_cover(bounds_of(room, count), posed->radius);
    return (cld__convex_piece){room, count, posed->radius, bounds, posed, 0};
}

static cld_status visit_edge(cld__shape_query *query, const cld__posed_shape *posed, size_t edge,
                             cld_vec start, cld_vec end) {
    CLD_TRY(cld__spend(query->work, 1));
    cld_vec ends[2] = {start, end};
    cld__convex_piece piece = {ends, 2, 0, bounds_between(start, end), posed, edge};
    return reaches(query, piece.bounds) ? query->on_piece(query, &piece) : CLD_OK;
}

static cld_status visit_item(cld__shape_query *query, const cld__posed_shape *posed, size_t item) {
    if (!posed_is_composite(posed)) {
        return visit_edge(query, posed, item, posed_vertex(posed, item),
                          posed_vertex(posed, posed_edge_end(posed, item)));
    }
    CLD_TRY(cld__spend(query->work, 3));
    cld__posed_shape member;
    cld_vec corners[4];
    if (posed->kind == SHAPE_COMPOUND) {
        cld__posed_of_part(&member, posed, item);
    } else {
        cld__posed_of_block(&member, posed, item, corners);
    }
    if (query->every_point && query->rank(query, member.bounds) == INFINITY) {
        return CLD_OK;
    }
    return cld__query_shape(query, &member);
}

static cld_status visit_leaf(cld__shape_query *query, const cld__posed_shape *posed,
                             uint32_t leaf) {
    const cld__shape_bvh *bvh = &posed->ext->bvh;
    size_t end = shape_bvh_place(bvh, 0, leaf + 1);
    for (size_t place = shape_bvh_place(bvh, 0, leaf); place < end && !query->done; place++) {
        CLD_TRY(visit_item(query, posed, shape_bvh_item(bvh, place)));
    }
    return CLD_OK;
}

/* Lists the children that are wanted, the best last. Returns how many. */
static size_t open_branch(cld__shape_query *query, const cld__posed_shape *posed, const probe *from,
                          cld__shape_bvh_node node, branch *children) {
    const cld_bounds *boxes = shape_bvh_children(&posed->ext->bvh, node);
    size_t count = 0;
    for (uint32_t i = 0; i < SHAPE_BVH_BRANCHES && boxes[i].min.x < INFINITY; i++) {
        double key = key_of(query, from, boxes[i]);
        if (!is_wanted(query, key)) {
            continue;
        }
        double rank = query->rank != NULL ? query->rank(query, pose_bounds(posed, boxes[i])) : key;
        if (rank < INFINITY) {
            size_t at = count++;
            for (; at > 0 && children[at - 1].rank <= rank; at--) {
                children[at] = children[at - 1];
            }
            children[at] = (branch){shape_bvh_child(node, i), key, rank};
        }
    }
    return count;
}

static cld_status descend(cld__shape_query *query, const cld__posed_shape *posed) {
    CLD_TRY(cld__spend(query->work, 4));
    probe from = unpose_probe(query, posed);
    branch pending[SHAPE_BVH_MOST_PENDING];
    pending[0] = (branch){.node = {posed->ext->bvh.levels, 0}};
    size_t count = 1;
    while (count > 0 && !query->done) {
        branch next = pending[--count];
        if (!is_wanted(query, next.key)) {
            continue;
        }
        if (next.node.level == 0) {
            CLD_TRY(visit_leaf(query, posed, next.node.index));
        } else {
            CLD_TRY(cld__spend(query->work, query->rank != NULL ? 8 : 4));
            count += open_branch(query, posed, &from, next.node, pending + count);
        }
    }
    return CLD_OK;
}

static cld_status visit_rim(cld__shape_query *query, const cld__posed_shape *posed) {
    for (size_t i = 0; i < posed_rim_count(posed) && !query->done; i++) {
        cld_vec corner = cld__rim_corner(posed, i);
        CLD_TRY(visit_edge(query, posed, i, corner, corner));
    }
    return CLD_OK;
}

cld_status cld__query_pieces(cld__shape_query *query, const cld__posed_shape *posed) {
    if (posed->ext != NULL) {
        return descend(query, posed);
    }
    if (posed_is_single_convex(posed)) {
        CLD_TRY(
            cld__spend(query->work, 1 + posed->count / (posed->kind == SHAPE_POINT_SET ? 1 : 4)));
        cld_vec room[MAX_PIECE_POINTS];
        cld__convex_piece piece = cld__single_piece(posed, room);
        return query->on_piece(query, &piece);
    }
    for (size_t edge = 0; edge < posed_edge_count(posed) && !query->done; edge++) {
        CLD_TRY(visit_item(query, posed, edge));
    }
    return CLD_OK;
}

/* This calls itself only as deep as shapes nest: compound, mask, block. */
cld_status cld__query_shape(cld__shape_query *query, const cld__posed_shape *posed) {
    if (!reaches(query, posed->bounds)) {
        return CLD_OK;
    }
    if (posed_is_composite(posed)) {
        return descend(query, posed);
    }
    if (query->every_point && posed->block != NULL) {
        return visit_rim(query, posed);
    }
    if (query->every_point && posed->hull_of != NULL) {
        cld__posed_shape source = *posed;
        cld__posed_reshape(&source, posed->hull_of);
        return descend(query, &source);
    }
    return query->on_shape != NULL ? query->on_shape(query, posed)
                                   : cld__query_pieces(query, posed);
}
