#include "core/geometry/shape_query.h"

#include <assert.h>

#include "core/base/slabs.h"

/* The query in the space of one shape's BVH. */
typedef struct local_query {
    cld__aabbf box;
    cld__slabs slabs; /* if it is moving */
} local_query;

/* A BVH node whose children are being visited. */
typedef struct open_node {
    /* Ranks by a lower bound on the squared distance, or on the fraction of the translation. */
    float keys[SHAPE_BVH_WIDTH];
    float ranks[SHAPE_BVH_WIDTH]; /* by the query's `rank`, if it has one */
    cld__shape_bvh_node node;
    float next; /* the rank of the next child to visit */
} open_node;

/* Whether the ray from (0, 0) through `by` has the corner on its left, or nearly. */
static inline bool may_be_left(cld_vec by, double x, double y) {
    return by.x * y - by.y * x >= -POSE_ROUNDING * fabs(by.x * y) - DBL_MIN;
}

/* Whether the query reaches a world-space AABB. For a moving box this is the separating axis test,
 * on both axes and the path's normal. */
static inline bool reaches(const cld__shape_query *query, cld_bounds bounds) {
    cld_vec min = vec_sub(bounds.min, query->box.max);
    cld_vec max = vec_sub(bounds.max, query->box.min);
    if (!query->moving) {
        cld_vec gap = {max_d(max_d(min.x, -max.x), 0), max_d(max_d(min.y, -max.y), 0)};
        return vec_dot(gap, gap) <= query->limit * query->limit * (1 + POSE_ROUNDING);
    }
    cld_vec by = query->by;
    cld_vec end = vec_scale(by, min_d(query->limit, 1) * (1 + POSE_ROUNDING));
    return bounds_overlap((cld_bounds){min, max}, bounds_between(ORIGIN, end)) &&
           may_be_left(by, by.y > 0 ? min.x : max.x, by.x > 0 ? max.y : min.y) &&
           may_be_left(vec_negate(by), by.y > 0 ? max.x : min.x, by.x > 0 ? min.y : max.y);
}

KERNEL local_query localize(const cld__shape_query *query, const cld__posed_shape *posed) {
    double size = bounds_magnitude(query->box) + vec_norm1(query->by);
    cld_vec rotation = posed->combined.rotation;
    cld_bounds box = bounds_around(posed_to_local(posed, bounds_center(query->box)),
                                   rotated_half_extents(bounds_half(query->box), rotation));
    box = bounds_grow(box, 2 * (posed->pad + POSE_ROUNDING * size));
    local_query local = {cld__aabbf_around(box, posed->ext->bvh.origin)};
    if (query->moving) {
        local.slabs = slabs_make(local.box, vec_inv_rotate(query->by, rotation));
    }
    return local;
}

static inline float key_limit(const cld__shape_query *query) {
    return aabbf_limit(query->moving ? min_d(query->limit, 1) : query->limit * query->limit);
}

/* The world-space AABB of a BVH node. */
static cld_bounds node_bounds(const cld__posed_shape *posed, cld__shape_bvh_node node) {
    cld_bounds bounds = cld__shape_bvh_bounds(&posed->ext->bvh, node);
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

static cld_status visit_shape(cld__shape_query *query, const cld__posed_shape *posed);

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
    if (query->every_point && query->rank != NULL &&
        query->rank(query, member.bounds) == INFINITY) {
        return CLD_OK;
    }
    return visit_shape(query, &member);
}

/* Fills in `keys`, and returns the least. */
static inline float key_children(const cld__shape_query *query, cld__aabbf_lanes boxes,
                                 const local_query *local, float limit, float *keys) {
    if (query->moving) {
        return slabs_rank_portable(&local->slabs, boxes.min_x, SHAPE_BVH_WIDTH, limit, keys);
    }
#pragma GCC unroll 2
    for (uint32_t i = 0; i < SHAPE_BVH_WIDTH; i += CLD__LANES) {
        cld__floats squared = aabbf_lanes_distance(boxes, i, local->box);
        cld__floats lanes = rank_lanes(squared + FLT_MIN, i, squared <= limit);
        memcpy(keys + i, &lanes, sizeof lanes);
    }
    return rank_after(keys, SHAPE_BVH_WIDTH, 0);
}

/* Fills in `ranks`, and returns the least. Leaves keep the order of their keys. */
static float rank_children(cld__shape_query *query, const cld__posed_shape *posed,
                           open_node *open) {
    memcpy(open->ranks, open->keys, sizeof open->ranks);
    for (uint32_t lane = 0; lane < SHAPE_BVH_WIDTH && open->node.level > 1; lane++) {
        if (!isnan(open->keys[lane])) {
            double value =
                query->rank(query, node_bounds(posed, shape_bvh_child(open->node, lane)));
            open->ranks[lane] = value < INFINITY ? rank_make(value, lane) : NAN;
        }
    }
    return rank_after(open->ranks, SHAPE_BVH_WIDTH, -INFINITY);
}

/* Finds the next child within `limit`, closing the nodes that have none. */
static inline bool take_next(open_node *stack, size_t *depth, bool ranked, float limit,
                             cld__shape_bvh_node *child) {
    while (*depth > 0) {
        open_node *top = &stack[*depth - 1];
        float rank = top->next;
        if (ranked ? rank == INFINITY : rank_exceeds(rank, limit)) {
            --*depth;
            continue;
        }
        top->next = rank_after(ranked ? top->ranks : top->keys, SHAPE_BVH_WIDTH, rank);
        if (!ranked || !rank_exceeds(top->keys[rank_lane(rank)], limit)) {
            *child = shape_bvh_child(top->node, rank_lane(rank));
            return true;
        }
    }
    return false;
}

/* The traversal of `descend`, for a cast with no `rank` or `skip`. */
TARGET_AVX2 static cld_status descend_cast(cld__shape_query *query, const cld__posed_shape *posed) {
    const cld__shape_bvh *bvh = &posed->ext->bvh;
    const local_query local = localize(query, posed);
    float limit = key_limit(query);
    open_node stack[SHAPE_BVH_MAX_LEVELS];
    open_node *top = stack;
    for (cld__shape_bvh_node node = shape_bvh_root(bvh);; top++) {
        CLD_TRY(cld__spend(query->work, 3));
        top->node = node;
        float rank = slabs_rank_avx2(&local.slabs, shape_bvh_children(bvh, node).min_x,
                                     SHAPE_BVH_WIDTH, limit, top->keys);
        for (;;) {
            while (rank_exceeds(rank, limit)) {
                if (top == stack) {
                    return CLD_OK;
                }
                rank = (--top)->next;
            }
            top->next = rank_after(top->keys, SHAPE_BVH_WIDTH, rank);
            node = shape_bvh_child(top->node, rank_lane(rank));
            if (node.level > 0) {
                break;
            }
            CLD_TRY(visit_item(query, posed, shape_bvh_item(bvh, node.index)));
            if (query->done) {
                return CLD_OK;
            }
            limit = key_limit(query);
            rank = top->next;
        }
    }
}

/* Depth-first traversal of the shape's BVH. */
static cld_status descend(cld__shape_query *query, const cld__posed_shape *posed) {
    CLD_TRY(cld__spend(query->work, 3));
    if (query->moving && query->rank == NULL && query->skip == NULL && !query->done &&
        cld__has_avx2()) {
        return descend_cast(query, posed);
    }
    const cld__shape_bvh *bvh = &posed->ext->bvh;
    local_query local = localize(query, posed);
    float limit = key_limit(query);
    bool ranked = query->rank != NULL;
    open_node stack[SHAPE_BVH_MAX_LEVELS];
    size_t depth = 0;
    for (cld__shape_bvh_node node = shape_bvh_root(bvh); !query->done;) {
        bool wanted = query->skip == NULL || !query->skip(query, node_bounds(posed, node));
        if (wanted && node.level == 0) {
            CLD_TRY(visit_item(query, posed, shape_bvh_item(bvh, node.index)));
            limit = key_limit(query);
        } else if (wanted) {
            CLD_TRY(cld__spend(query->work, ranked && node.level > 1 ? 12 : 3));
            open_node *open = &stack[depth++];
            open->node = node;
            open->next =
                key_children(query, shape_bvh_children(bvh, node), &local, limit, open->keys);
            open->next = ranked ? rank_children(query, posed, open) : open->next;
        }
        if (!take_next(stack, &depth, ranked, limit, &node)) {
            break;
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

/* Recurses only as deep as shapes nest: compound, mask, block. */
static cld_status visit_shape(cld__shape_query *query, const cld__posed_shape *posed) {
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

cld_status cld__query_shape(cld__shape_query *query, const cld__posed_shape *posed) {
    return reaches(query, posed->bounds) ? visit_shape(query, posed) : CLD_OK;
}
