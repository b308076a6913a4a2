#include "core/geometry/shape_query.h"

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
static inline double key_of(const cld__shape_query *walk, const probe *from, cld_bounds bounds) {
    cld_vec least = vec_sub(bounds.min, from->box.max);
    cld_vec most = vec_sub(bounds.max, from->box.min);
    if (!walk->moving) {
        cld_vec gap = {max_d(max_d(least.x, -most.x), 0), max_d(max_d(least.y, -most.y), 0)};
        return vec_dot(gap, gap);
    }
    double enter = 0;
    double leave = 1;
    clip_axis(least.x, most.x, from->by.x, &enter, &leave);
    clip_axis(least.y, most.y, from->by.y, &enter, &leave);
    return enter <= leave * (1 + POSE_ROUNDING) ? enter : INFINITY;
}

static inline bool is_wanted(const cld__shape_query *walk, double key) {
    double limit = walk->moving ? walk->limit : walk->limit * walk->limit;
    return key < INFINITY && key <= limit * (1 + POSE_ROUNDING);
}

static inline bool reaches(const cld__shape_query *walk, cld_bounds bounds) {
    return is_wanted(walk, key_of(walk, &(probe){walk->box, walk->by}, bounds));
}

static probe unpose_probe(const cld__shape_query *walk, const cld__posed_shape *posed) {
    double size = bounds_magnitude(walk->box) + vec_norm1(walk->by);
    cld_bounds box = bounds_around(posed_to_local(posed, bounds_center(walk->box)),
                                   rotated_half_extents(bounds_half(walk->box), posed->whole.turn));
    return (probe){bounds_grow(box, 2 * (posed->pad + POSE_ROUNDING * size)),
                   vec_inv_rotate(walk->by, posed->whole.turn)};
}

static cld_bounds pose_bounds(const cld__posed_shape *posed, cld_bounds bounds) {
    cld_bounds moved = bounds_around(transform_apply(&posed->whole, bounds_center(bounds)),
                                     rotated_half_extents(bounds_half(bounds), posed->whole.turn));
    return bounds_grow(moved, posed->pad);
}

cld__convex_piece cld__single_piece(const cld__posed_shape *posed, cld_vec room[MAX_PIECE_POINTS]) {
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

static cld_status visit_edge(cld__shape_query *walk, const cld__posed_shape *posed, size_t edge,
                             cld_vec start, cld_vec end) {
    CLD_TRY(cld__spend(walk->work, 1));
    cld_vec ends[2] = {start, end};
    cld__convex_piece piece = {ends, 2, 0, bounds_between(start, end), posed, edge};
    return reaches(walk, piece.bounds) ? walk->on_piece(walk, &piece) : CLD_OK;
}

static cld_status visit_item(cld__shape_query *walk, const cld__posed_shape *posed, size_t item) {
    if (!posed_is_composite(posed)) {
        return visit_edge(walk, posed, item, posed_vertex(posed, item),
                          posed_vertex(posed, posed_edge_end(posed, item)));
    }
    CLD_TRY(cld__spend(walk->work, 3));
    cld__posed_shape member;
    cld_vec corners[4];
    if (posed->kind == SHAPE_COMPOUND) {
        cld__posed_of_part(&member, posed, item);
    } else {
        cld__posed_of_block(&member, posed, item, corners);
    }
    if (walk->every_point && walk->rank(walk, member.bounds) == INFINITY) {
        return CLD_OK;
    }
    return cld__query_shape(walk, &member);
}

static cld_status visit_leaf(cld__shape_query *walk, const cld__posed_shape *posed, uint32_t leaf) {
    const cld__shape_bvh *bvh = &posed->ext->bvh;
    size_t end = shape_bvh_place(bvh, 0, leaf + 1);
    for (size_t place = shape_bvh_place(bvh, 0, leaf); place < end && !walk->done; place++) {
        CLD_TRY(visit_item(walk, posed, shape_bvh_item(bvh, place)));
    }
    return CLD_OK;
}

/* Lists the children that are wanted, the best last. Returns how many. */
static size_t open_branch(cld__shape_query *walk, const cld__posed_shape *posed, const probe *from,
                          cld__shape_bvh_node node, branch *children) {
    const cld_bounds *boxes = shape_bvh_children(&posed->ext->bvh, node);
    size_t count = 0;
    for (uint32_t i = 0; i < SHAPE_BVH_BRANCHES && boxes[i].min.x < INFINITY; i++) {
        double key = key_of(walk, from, boxes[i]);
        if (!is_wanted(walk, key)) {
            continue;
        }
        double rank = walk->rank != NULL ? walk->rank(walk, pose_bounds(posed, boxes[i])) : key;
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

static cld_status descend(cld__shape_query *walk, const cld__posed_shape *posed) {
    CLD_TRY(cld__spend(walk->work, 4));
    probe from = unpose_probe(walk, posed);
    branch pending[SHAPE_BVH_MOST_PENDING];
    pending[0] = (branch){.node = {posed->ext->bvh.levels, 0}};
    size_t count = 1;
    while (count > 0 && !walk->done) {
        branch next = pending[--count];
        if (!is_wanted(walk, next.key)) {
            continue;
        }
        if (next.node.level == 0) {
            CLD_TRY(visit_leaf(walk, posed, next.node.index));
        } else {
            CLD_TRY(cld__spend(walk->work, walk->rank != NULL ? 8 : 4));
            count += open_branch(walk, posed, &from, next.node, pending + count);
        }
    }
    return CLD_OK;
}

static cld_status visit_rim(cld__shape_query *walk, const cld__posed_shape *posed) {
    for (size_t i = 0; i < posed_rim_count(posed) && !walk->done; i++) {
        cld_vec corner = cld__rim_corner(posed, i);
        CLD_TRY(visit_edge(walk, posed, i, corner, corner));
    }
    return CLD_OK;
}

cld_status cld__query_pieces(cld__shape_query *walk, const cld__posed_shape *posed) {
    if (posed->ext != NULL) {
        return descend(walk, posed);
    }
    if (posed_is_single_convex(posed)) {
        CLD_TRY(
            cld__spend(walk->work, 1 + posed->count / (posed->kind == SHAPE_POINT_SET ? 1 : 4)));
        cld_vec room[MAX_PIECE_POINTS];
        cld__convex_piece piece = cld__single_piece(posed, room);
        return walk->on_piece(walk, &piece);
    }
    for (size_t edge = 0; edge < posed_edge_count(posed) && !walk->done; edge++) {
        CLD_TRY(visit_item(walk, posed, edge));
    }
    return CLD_OK;
}

/* This calls itself only as deep as shapes nest: compound, mask, block. */
cld_status cld__query_shape(cld__shape_query *walk, const cld__posed_shape *posed) {
    if (!reaches(walk, posed->bounds)) {
        return CLD_OK;
    }
    if (posed_is_composite(posed)) {
        return descend(walk, posed);
    }
    if (walk->every_point && posed->block != NULL) {
        return visit_rim(walk, posed);
    }
    if (walk->every_point && posed->hull_of != NULL) {
        cld__posed_shape source = *posed;
        cld__posed_reshape(&source, posed->hull_of);
        return descend(walk, &source);
    }
    return walk->on_shape != NULL ? walk->on_shape(walk, posed) : cld__query_pieces(walk, posed);
}
