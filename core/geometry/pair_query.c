/* Pairs of pieces: a walk over the smaller figure, with a walk over the larger for each piece. */
#include "core/geometry/shape_query.h"

/* With more items than this, it pays to ask of each branch whether the other figure is near. */
enum { MOST_UNSCREENED = 64 };

typedef struct pair_walk {
    cld__shape_query walk;
    cld__pair_query *pairing;
    bool over_a;                    /* this walk is over a, not b */
    const cld__posed_shape *posed;  /* from the other side: what to walk next, or to pair with */
    const cld__convex_piece *piece; /* from the other side */
} pair_walk;

static pair_walk start_walk(cld__pair_query *pairing, bool over_a, cld_bounds other) {
    return (pair_walk){.walk = {.box = bounds_cover(other, pairing->slack),
                                .moving = pairing->moving,
                                .by = over_a ? pairing->by : vec_negate(pairing->by),
                                .limit = pairing->limit,
                                .work = pairing->work},
                       .pairing = pairing,
                       .over_a = over_a};
}

static cld_status follow_pairing(pair_walk *self, cld_status status) {
    self->walk.limit = self->pairing->limit;
    self->walk.done = self->pairing->done;
    return status;
}

static cld_status pair_figure(cld__shape_query *walk, const cld__posed_shape *posed) {
    pair_walk *self = (pair_walk *)walk;
    const cld__posed_shape *a = self->over_a ? posed : self->posed;
    const cld__posed_shape *b = self->over_a ? self->posed : posed;
    return follow_pairing(self, self->pairing->on_shapes(self->pairing, a, b));
}

static cld_status pair_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    pair_walk *self = (pair_walk *)walk;
    const cld__convex_piece *a = self->over_a ? piece : self->piece;
    const cld__convex_piece *b = self->over_a ? self->piece : piece;
    return follow_pairing(self, self->pairing->on_pieces(self->pairing, a, b));
}

static cld_status walk_from_figure(cld__shape_query *walk, const cld__posed_shape *posed) {
    pair_walk *self = (pair_walk *)walk;
    pair_walk inner = start_walk(self->pairing, !self->over_a, posed->bounds);
    inner.walk.on_shape = pair_figure;
    inner.posed = posed;
    return follow_pairing(self, cld__query_shape(&inner.walk, self->posed));
}

static cld_status walk_from_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    pair_walk *self = (pair_walk *)walk;
    pair_walk inner = start_walk(self->pairing, !self->over_a, piece->bounds);
    inner.walk.on_piece = pair_piece;
    inner.piece = piece;
    return follow_pairing(self, cld__query_shape(&inner.walk, self->posed));
}

static cld_status stop_at_figure(cld__shape_query *walk, const cld__posed_shape *posed) {
    (void)posed;
    walk->done = true;
    return CLD_OK;
}

static cld_status stop_at_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    return stop_at_figure(walk, piece->posed);
}

/* Skips a branch that nothing of the other figure is near. A budget that runs out here is noticed
 * at the next step, since the branch is then kept. */
static double screen_branch(cld__shape_query *walk, cld_bounds bounds) {
    pair_walk *self = (pair_walk *)walk;
    pair_walk inner = start_walk(self->pairing, !self->over_a, bounds);
    inner.walk.on_shape = self->pairing->on_shapes != NULL ? stop_at_figure : NULL;
    inner.walk.on_piece = stop_at_piece;
    if (cld__query_shape(&inner.walk, self->posed) == CLD_OK && !inner.walk.done) {
        return INFINITY;
    }
    cld_vec gap = vec_sub(bounds_center(bounds), self->posed->circle.center);
    return walk->moving ? vec_dot(gap, walk->by) : vec_dot(gap, gap);
}

static size_t item_count(const cld__posed_shape *posed) {
    if (posed->ext != NULL) {
        return posed->ext->bvh.count;
    }
    return posed_is_single_convex(posed) ? 1 : posed->count;
}

cld_status cld__query_pairs(cld__pair_query *pairing, const cld__posed_shape *a,
                            const cld__posed_shape *b) {
    bool over_a = item_count(a) < item_count(b);
    const cld__posed_shape *smaller = over_a ? a : b;
    const cld__posed_shape *larger = over_a ? b : a;
    pair_walk outer = start_walk(pairing, over_a, larger->bounds);
    outer.posed = larger;
    outer.walk.rank = item_count(smaller) > MOST_UNSCREENED ? screen_branch : NULL;
    outer.walk.on_shape = pairing->on_shapes != NULL ? walk_from_figure : NULL;
    outer.walk.on_piece = walk_from_piece;
    return cld__query_shape(&outer.walk, smaller);
}
