#include "core/narrowphase/surface.h"

/* A normal counts as straight out if a step along it gets this share as far away: within 2.5°. */
#define STRAIGHT_OUT (1 - 0x1p-10)

/* A notch narrower than two of these steps can pass for a seam. */
enum { DIRECTIONS_AROUND = 64 };

cld_status cld__is_exposed(const cld__posed_shape *posed, cld_vec point, cld_vec normal,
                           cld__tolerance tolerance, cld_work *work, bool *exposed) {
    double step = 2 * tolerance.skin;
    bool covered = false;
    CLD_TRY(cld__intersect_point(posed, vec_mul_add(point, normal, step),
                                 step * STRAIGHT_OUT - 2 * tolerance.noise, work, &covered));
    *exposed = !covered;
    return CLD_OK;
}

cld_status cld__is_buried(const cld__posed_shape *posed, cld_vec point, double skin, cld_work *work,
                          bool *buried) {
    /* Long strides that still reach every direction find open space sooner. */
    cld_vec stride = cld__rotation(2 * M_PI * 25 / DIRECTIONS_AROUND);
    cld_vec spoke = {16 * skin, 0};
    *buried = true;
    for (int i = 0; i < DIRECTIONS_AROUND && *buried; i++) {
        CLD_TRY(cld__intersect_point(posed, vec_add(point, spoke), skin / 2, work, buried));
        spoke = vec_rotate(spoke, stride);
    }
    return CLD_OK;
}

static cld_status stop_at_near_edge(cld__shape_query *walk, const cld__convex_piece *edge) {
    walk->done = cld__segment_within(edge->points[0], edge->points[1], walk->box.min,
                                     &(cld__reach){walk->limit, 0, 0});
    return cld__spend(walk->work, 1);
}

cld_status cld__is_deep_inside(const cld__posed_shape *posed, cld_vec point, double skin,
                               cld_work *work, bool *deep) {
    CLD_TRY(cld__interior_contains(posed, point, work, deep));
    if (*deep) {
        cld__shape_query walk = {
            .box = bounds_at(point), .limit = skin, .work = work, .on_piece = stop_at_near_edge};
        CLD_TRY(cld__query_pieces(&walk, posed));
        *deep = !walk.done;
    }
    return CLD_OK;
}

typedef struct sampling {
    cld__shape_query walk;
    const cld__posed_shape *fill;
    double size;
} sampling;

/* Tries the middle of the piece; for an edge of a fill, a point of that fill just beside it. */
static cld_status sample_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    const sampling *self = (sampling *)walk;
    cld_vec sum = {0, 0};
    for (size_t i = 1; i < piece->count; i++) {
        sum = vec_add(sum, vec_sub(piece->points[i], piece->points[0]));
    }
    cld_vec middle = vec_mul_add(piece->points[0], sum, 1 / (double)piece->count);
    double near = max_d(piece_magnitude(piece), posed_magnitude(self->fill, self->fill->bounds));
    double skin = tolerance_for(near, 0, self->size).skin;
    CLD_TRY(cld__is_deep_inside(self->fill, middle, skin, walk->work, &walk->done));
    for (int side = -1; side <= 1 && !walk->done && posed_has_interior(piece->posed); side += 2) {
        cld_vec beside = vec_mul_add(middle, vec_left(vec_unit(sum)), 4 * side * skin);
        CLD_TRY(cld__is_deep_inside(self->fill, beside, skin, walk->work, &walk->done));
        if (walk->done) {
            CLD_TRY(cld__is_deep_inside(piece->posed, beside, skin, walk->work, &walk->done));
        }
    }
    return CLD_OK;
}

typedef struct fill_search {
    cld__pair_query pairing;
    double size;
} fill_search;

static cld_status sample_figure(fill_search *self, const cld__posed_shape *fill,
                                const cld__posed_shape *other) {
    if (self->pairing.done || !posed_has_interior(fill)) {
        return CLD_OK;
    }
    sampling samples = {{.box = fill->bounds, .work = self->pairing.work, .on_piece = sample_piece},
                        fill,
                        self->size};
    CLD_TRY(cld__query_pieces(&samples.walk, other));
    self->pairing.done = samples.walk.done;
    return CLD_OK;
}

static cld_status sample_both(cld__pair_query *pairing, const cld__posed_shape *a,
                              const cld__posed_shape *b) {
    CLD_TRY(sample_figure((fill_search *)pairing, a, b));
    return sample_figure((fill_search *)pairing, b, a);
}

cld_status cld__interiors_overlap(const cld__posed_shape *a, const cld__posed_shape *b, double size,
                                  cld_work *work, bool *share) {
    fill_search search = {{.work = work, .on_shapes = sample_both}, size};
    if (!posed_is_single_convex(a) || !posed_is_single_convex(b)) {
        CLD_TRY(cld__query_pairs(&search.pairing, a, b));
    }
    *share = search.pairing.done;
    return CLD_OK;
}
