#include "core/seam/outer_surface.h"

/* A normal is outward if a step along it gains this fraction of its length in clearance: 2.5°. */
#define STRAIGHT_OUT (1 - 0x1p-10)

/* Samples around a point. A notch narrower than two sample angles can be mistaken for a seam. */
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
    /* 25 is coprime to 64: large steps still visit every direction, and find open space sooner. */
    cld_vec step = cld__rotation(2 * M_PI * 25 / DIRECTIONS_AROUND);
    cld_vec spoke = {16 * skin, 0};
    *buried = true;
    for (int i = 0; i < DIRECTIONS_AROUND && *buried; i++) {
        CLD_TRY(cld__intersect_point(posed, vec_add(point, spoke), skin / 2, work, buried));
        spoke = vec_rotate(spoke, step);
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

typedef struct piece_sampler {
    cld__shape_query walk;
    const cld__posed_shape *filled;
    double size;
} piece_sampler;

/* Samples the middle of the piece and, for a polygon's edge, a point just inside that polygon. */
static cld_status sample_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    const piece_sampler *self = (piece_sampler *)walk;
    cld_vec sum = {0, 0};
    for (size_t i = 1; i < piece->count; i++) {
        sum = vec_add(sum, vec_sub(piece->points[i], piece->points[0]));
    }
    cld_vec middle = vec_mul_add(piece->points[0], sum, 1 / (double)piece->count);
    double near =
        max_d(piece_magnitude(piece), posed_magnitude(self->filled, self->filled->bounds));
    double skin = tolerance_for(near, 0, self->size).skin;
    CLD_TRY(cld__is_deep_inside(self->filled, middle, skin, walk->work, &walk->done));
    for (int side = -1; side <= 1 && !walk->done && posed_has_interior(piece->posed); side += 2) {
        cld_vec beside = vec_mul_add(middle, vec_left(vec_unit(sum)), 4 * side * skin);
        CLD_TRY(cld__is_deep_inside(self->filled, beside, skin, walk->work, &walk->done));
        if (walk->done) {
            CLD_TRY(cld__is_deep_inside(piece->posed, beside, skin, walk->work, &walk->done));
        }
    }
    return CLD_OK;
}

typedef struct interior_search {
    cld__pair_query pairing;
    double size;
} interior_search;

static cld_status sample_shape(interior_search *self, const cld__posed_shape *filled,
                               const cld__posed_shape *other) {
    if (self->pairing.done || !posed_has_interior(filled)) {
        return CLD_OK;
    }
    piece_sampler samples = {
        {.box = filled->bounds, .work = self->pairing.work, .on_piece = sample_piece},
        filled,
        self->size};
    CLD_TRY(cld__query_pieces(&samples.walk, other));
    self->pairing.done = samples.walk.done;
    return CLD_OK;
}

static cld_status sample_both(cld__pair_query *pairing, const cld__posed_shape *a,
                              const cld__posed_shape *b) {
    CLD_TRY(sample_shape((interior_search *)pairing, a, b));
    return sample_shape((interior_search *)pairing, b, a);
}

cld_status cld__interiors_overlap(const cld__posed_shape *a, const cld__posed_shape *b, double size,
                                  cld_work *work, bool *overlap) {
    interior_search search = {{.work = work, .on_shapes = sample_both}, size};
    if (!posed_is_single_convex(a) || !posed_is_single_convex(b)) {
        CLD_TRY(cld__query_pairs(&search.pairing, a, b));
    }
    *overlap = search.pairing.done;
    return CLD_OK;
}
