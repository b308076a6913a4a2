#include "core/narrowphase/surface.h"

/* A normal counts as straight out if a step along it gets this share as far away: within 2.5°. */
#define STRAIGHT_OUT (1 - 0x1p-10)

/* A notch narrower than two of these steps can pass for a seam. */
enum { DIRECTIONS_AROUND = 64 };

cld_status cld__is_exposed(const cld__figure *figure, cld_vec point, cld_vec normal,
                           cld__tolerance tolerance, cld_work *work, bool *exposed) {
    double step = 2 * tolerance.skin;
    bool covered = false;
    CLD_TRY(cld__touch_point(figure, vec_step(point, normal, step),
                             step * STRAIGHT_OUT - 2 * tolerance.noise, work, &covered));
    *exposed = !covered;
    return CLD_OK;
}

cld_status cld__is_buried(const cld__figure *figure, cld_vec point, double skin, cld_work *work,
                          bool *buried) {
    /* Long strides that still reach every direction find open space sooner. */
    cld_vec stride = cld__turn(2 * M_PI * 25 / DIRECTIONS_AROUND);
    cld_vec spoke = {16 * skin, 0};
    *buried = true;
    for (int i = 0; i < DIRECTIONS_AROUND && *buried; i++) {
        CLD_TRY(cld__touch_point(figure, vec_add(point, spoke), skin / 2, work, buried));
        spoke = vec_turn(spoke, stride);
    }
    return CLD_OK;
}

static cld_status stop_at_near_edge(cld__walk *walk, const cld__piece *edge) {
    walk->done = cld__segment_within(edge->points[0], edge->points[1], walk->box.min,
                                     &(cld__reach){walk->limit, 0, 0});
    return cld__spend(walk->work, 1);
}

cld_status cld__is_deep_in_fill(const cld__figure *figure, cld_vec point, double skin,
                                cld_work *work, bool *deep) {
    CLD_TRY(cld__fill_holds(figure, point, work, deep));
    if (*deep) {
        cld__walk walk = {
            .box = bounds_at(point), .limit = skin, .work = work, .on_piece = stop_at_near_edge};
        CLD_TRY(cld__walk_pieces(&walk, figure));
        *deep = !walk.done;
    }
    return CLD_OK;
}

typedef struct sampling {
    cld__walk walk;
    const cld__figure *fill;
    double size;
} sampling;

/* Tries the middle of the piece; for an edge of a fill, a point of that fill just beside it. */
static cld_status sample_piece(cld__walk *walk, const cld__piece *piece) {
    const sampling *self = (sampling *)walk;
    cld_vec sum = {0, 0};
    for (size_t i = 1; i < piece->count; i++) {
        sum = vec_add(sum, vec_sub(piece->points[i], piece->points[0]));
    }
    cld_vec middle = vec_step(piece->points[0], sum, 1 / (double)piece->count);
    double near = greater(piece_magnitude(piece), figure_magnitude(self->fill, self->fill->bounds));
    double skin = tolerance_for(near, 0, self->size).skin;
    CLD_TRY(cld__is_deep_in_fill(self->fill, middle, skin, walk->work, &walk->done));
    for (int side = -1; side <= 1 && !walk->done && figure_has_fill(piece->figure); side += 2) {
        cld_vec beside = vec_step(middle, vec_left(vec_unit(sum)), 4 * side * skin);
        CLD_TRY(cld__is_deep_in_fill(self->fill, beside, skin, walk->work, &walk->done));
        if (walk->done) {
            CLD_TRY(cld__is_deep_in_fill(piece->figure, beside, skin, walk->work, &walk->done));
        }
    }
    return CLD_OK;
}

typedef struct fill_search {
    cld__pairing pairing;
    double size;
} fill_search;

static cld_status sample_figure(fill_search *self, const cld__figure *fill,
                                const cld__figure *other) {
    if (self->pairing.done || !figure_has_fill(fill)) {
        return CLD_OK;
    }
    sampling samples = {{.box = fill->bounds, .work = self->pairing.work, .on_piece = sample_piece},
                        fill,
                        self->size};
    CLD_TRY(cld__walk_pieces(&samples.walk, other));
    self->pairing.done = samples.walk.done;
    return CLD_OK;
}

static cld_status sample_both(cld__pairing *pairing, const cld__figure *a, const cld__figure *b) {
    CLD_TRY(sample_figure((fill_search *)pairing, a, b));
    return sample_figure((fill_search *)pairing, b, a);
}

cld_status cld__share_a_fill(const cld__figure *a, const cld__figure *b, double size,
                             cld_work *work, bool *share) {
    fill_search search = {{.work = work, .on_figures = sample_both}, size};
    if (!figure_is_whole(a) || !figure_is_whole(b)) {
        CLD_TRY(cld__walk_pairs(&search.pairing, a, b));
    }
    *share = search.pairing.done;
    return CLD_OK;
}
