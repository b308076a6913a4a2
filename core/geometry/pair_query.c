/* Pairs of pieces: a walk over the smaller figure, with a walk over the larger for each piece. */
#include "core/geometry/shape_query.h"

/* With more items than this, it pays to ask of each branch whether the other figure is near. */
enum { MOST_UNSCREENED = 64 };

typedef struct pair_walk {
    cld__walk walk;
    cld__pairing *pairing;
    bool over_a;               /* this walk is over a, not b */
    const cld__figure *figure; /* from the other side: what to walk next, or to pair with */
    const cld__piece *piece;   /* from the other side */
} pair_walk;

static pair_walk start_walk(cld__pairing *pairing, bool over_a, cld_bounds other) {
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

static cld_status pair_figure(cld__walk *walk, const cld__figure *figure) {
    pair_walk *self = (pair_walk *)walk;
    const cld__figure *a = self->over_a ? figure : self->figure;
    const cld__figure *b = self->over_a ? self->figure : figure;
    return follow_pairing(self, self->pairing->on_figures(self->pairing, a, b));
}

static cld_status pair_piece(cld__walk *walk, const cld__piece *piece) {
    pair_walk *self = (pair_walk *)walk;
    const cld__piece *a = self->over_a ? piece : self->piece;
    const cld__piece *b = self->over_a ? self->piece : piece;
    return follow_pairing(self, self->pairing->on_pieces(self->pairing, a, b));
}

static cld_status walk_from_figure(cld__walk *walk, const cld__figure *figure) {
    pair_walk *self = (pair_walk *)walk;
    pair_walk inner = start_walk(self->pairing, !self->over_a, figure->bounds);
    inner.walk.on_figure = pair_figure;
    inner.figure = figure;
    return follow_pairing(self, cld__walk_figure(&inner.walk, self->figure));
}

static cld_status walk_from_piece(cld__walk *walk, const cld__piece *piece) {
    pair_walk *self = (pair_walk *)walk;
    pair_walk inner = start_walk(self->pairing, !self->over_a, piece->bounds);
    inner.walk.on_piece = pair_piece;
    inner.piece = piece;
    return follow_pairing(self, cld__walk_figure(&inner.walk, self->figure));
}

static cld_status stop_at_figure(cld__walk *walk, const cld__figure *figure) {
    (void)figure;
    walk->done = true;
    return CLD_OK;
}

static cld_status stop_at_piece(cld__walk *walk, const cld__piece *piece) {
    return stop_at_figure(walk, piece->figure);
}

/* Skips a branch that nothing of the other figure is near. A budget that runs out here is noticed
 * at the next step, since the branch is then kept. */
static double screen_branch(cld__walk *walk, cld_bounds bounds) {
    pair_walk *self = (pair_walk *)walk;
    pair_walk inner = start_walk(self->pairing, !self->over_a, bounds);
    inner.walk.on_figure = self->pairing->on_figures != NULL ? stop_at_figure : NULL;
    inner.walk.on_piece = stop_at_piece;
    if (cld__walk_figure(&inner.walk, self->figure) == CLD_OK && !inner.walk.done) {
        return INFINITY;
    }
    cld_vec gap = vec_sub(bounds_center(bounds), self->figure->circle.center);
    return walk->moving ? vec_dot(gap, walk->by) : vec_dot(gap, gap);
}

static size_t item_count(const cld__figure *figure) {
    if (figure->annex != NULL) {
        return figure->annex->tree.count;
    }
    return figure_is_whole(figure) ? 1 : figure->count;
}

cld_status cld__walk_pairs(cld__pairing *pairing, const cld__figure *a, const cld__figure *b) {
    bool over_a = item_count(a) < item_count(b);
    const cld__figure *smaller = over_a ? a : b;
    const cld__figure *larger = over_a ? b : a;
    pair_walk outer = start_walk(pairing, over_a, larger->bounds);
    outer.figure = larger;
    outer.walk.rank = item_count(smaller) > MOST_UNSCREENED ? screen_branch : NULL;
    outer.walk.on_figure = pairing->on_figures != NULL ? walk_from_figure : NULL;
    outer.walk.on_piece = walk_from_piece;
    return cld__walk_figure(&outer.walk, smaller);
}
