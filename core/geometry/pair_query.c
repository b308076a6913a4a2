/* Finds nearby pairs of pieces: queries the smaller shape, then the larger for each piece found. */
#include "core/geometry/shape_query.h"

/* Above this many items, it pays to cull the smaller shape's BVH nodes against the larger shape. */
enum { MAX_UNCULLED = 64 };

typedef struct side_query {
    cld__shape_query query;
    cld__pair_query *pairs;
    bool over_a;                    /* this query is on a, not b */
    const cld__posed_shape *posed;  /* the shape to query next, or to pair with */
    const cld__convex_piece *piece; /* the piece to pair with */
} side_query;

static side_query start_side(cld__pair_query *pairs, bool over_a, cld_bounds other) {
    return (side_query){.query = {.box = bounds_cover(other, pairs->slack),
                                  .moving = pairs->moving,
                                  .by = over_a ? pairs->by : vec_negate(pairs->by),
                                  .limit = pairs->limit,
                                  .work = pairs->work},
                        .pairs = pairs,
                        .over_a = over_a};
}

static cld_status sync_limits(side_query *self, cld_status status) {
    self->query.limit = self->pairs->limit;
    self->query.done = self->pairs->done;
    return status;
}

static cld_status pair_shape(cld__shape_query *query, const cld__posed_shape *posed) {
    side_query *self = (side_query *)query;
    const cld__posed_shape *a = self->over_a ? posed : self->posed;
    const cld__posed_shape *b = self->over_a ? self->posed : posed;
    return sync_limits(self, self->pairs->on_shapes(self->pairs, a, b));
}

static cld_status pair_piece(cld__shape_query *query, const cld__convex_piece *piece) {
    side_query *self = (side_query *)query;
    const cld__convex_piece *a = self->over_a ? piece : self->piece;
    const cld__convex_piece *b = self->over_a ? self->piece : piece;
    return sync_limits(self, self->pairs->on_pieces(self->pairs, a, b));
}

static cld_status query_from_shape(cld__shape_query *query, const cld__posed_shape *posed) {
    side_query *self = (side_query *)query;
    side_query inner = start_side(self->pairs, !self->over_a, posed->bounds);
    inner.query.on_shape = pair_shape;
    inner.posed = posed;
    return sync_limits(self, cld__query_shape(&inner.query, self->posed));
}

static cld_status query_from_piece(cld__shape_query *query, const cld__convex_piece *piece) {
    side_query *self = (side_query *)query;
    side_query inner = start_side(self->pairs, !self->over_a, piece->bounds);
    inner.query.on_piece = pair_piece;
    inner.piece = piece;
    return sync_limits(self, cld__query_shape(&inner.query, self->posed));
}

static cld_status stop_at_shape(cld__shape_query *query, const cld__posed_shape *posed) {
    (void)posed;
    query->done = true;
    return CLD_OK;
}

static cld_status stop_at_piece(cld__shape_query *query, const cld__convex_piece *piece) {
    return stop_at_shape(query, piece->posed);
}

/* Culls a node that no part of the other shape is near. If the budget runs out here the node is
 * kept, so that the next step reports it. */
static double cull_node(cld__shape_query *query, cld_bounds bounds) {
    side_query *self = (side_query *)query;
    side_query inner = start_side(self->pairs, !self->over_a, bounds);
    inner.query.on_shape = self->pairs->on_shapes != NULL ? stop_at_shape : NULL;
    inner.query.on_piece = stop_at_piece;
    if (cld__query_shape(&inner.query, self->posed) == CLD_OK && !inner.query.done) {
        return INFINITY;
    }
    cld_vec gap = vec_sub(bounds_center(bounds), self->posed->circle.center);
    return query->moving ? vec_dot(gap, query->by) : vec_dot(gap, gap);
}

static size_t item_count(const cld__posed_shape *posed) {
    if (posed->ext != NULL) {
        return posed->ext->bvh.count;
    }
    return posed_is_single_convex(posed) ? 1 : posed->count;
}

cld_status cld__query_pairs(cld__pair_query *pairs, const cld__posed_shape *a,
                            const cld__posed_shape *b) {
    bool over_a = item_count(a) < item_count(b);
    const cld__posed_shape *smaller = over_a ? a : b;
    const cld__posed_shape *larger = over_a ? b : a;
    side_query outer = start_side(pairs, over_a, larger->bounds);
    outer.posed = larger;
    outer.query.rank = item_count(smaller) > MAX_UNCULLED ? cull_node : NULL;
    outer.query.on_shape = pairs->on_shapes != NULL ? query_from_shape : NULL;
    outer.query.on_piece = query_from_piece;
    return cld__query_shape(&outer.query, smaller);
}
