/* Whether figures meet, tried from cheap to dear: boxes and circles, the separating axis test,
 * containment, and then edge against edge. */
#include "core/narrowphase/intersect.h"

#include "core/narrowphase/circle_polygon.h"
#include "core/narrowphase/separating_axis.h"

typedef struct meeting {
    cld__pair_query pairing;
    cld__witness *witness; /* or NULL */
} meeting;

static bool are_far_apart(const cld__posed_shape *a, const cld__posed_shape *b, double margin) {
    return circles_are_apart(a->circle, b->circle, margin) ||
           !bounds_overlap(bounds_cover(a->bounds, margin), b->bounds);
}

static bool is_disc(const cld__posed_shape *posed) {
    return posed->count == 1 && !posed_is_approximate(posed);
}

static cld__tristate judge_quickly(const cld__posed_shape *a, const cld__posed_shape *b,
                                   double margin) {
    if (is_disc(a) && is_disc(b)) {
        return (cld__tristate)cld__points_within(posed_vertex(a, 0), posed_vertex(b, 0),
                                                 &(cld__reach){a->radius, b->radius, margin});
    }
    if (are_far_apart(a, b, margin)) {
        return TRI_NO;
    }
    if (!sides_fit_lanes(a->sides) || !sides_fit_lanes(b->sides)) {
        return TRI_UNSURE;
    }
    cld__convex first = convex_of_posed(a);
    cld__convex second = convex_of_posed(b);
    cld__tristate verdict = cld__sat_test(&first, &second, NULL);
    return verdict == TRI_NO && margin > 0 ? TRI_UNSURE : verdict;
}

static cld_status meet_pieces(cld__pair_query *pairing, const cld__convex_piece *a,
                              const cld__convex_piece *b) {
    cld__witness *witness = ((meeting *)pairing)->witness;
    return cld__pieces_intersect(a, b, pairing->limit, pairing->work, &pairing->done,
                                 witness != NULL ? &witness->point : NULL);
}

typedef struct ring_search {
    cld__shape_query walk;
    const cld__posed_shape *fill;
    cld_vec vertex;
} ring_search;

static cld_status try_ring(cld__shape_query *walk, const cld__convex_piece *edge) {
    ring_search *self = (ring_search *)walk;
    if (posed_edge_end(edge->posed, edge->edge) > edge->edge) {
        return CLD_OK; /* one edge of each ring is enough: its last */
    }
    self->vertex = edge->points[0];
    return cld__interior_contains(self->fill, self->vertex, walk->work, &walk->done);
}

/* A ring that meets no edge of `outer` is wholly in or out, so one of its vertices tells. */
static cld_status holds_a_ring(const cld__posed_shape *outer, const cld__posed_shape *inner,
                               cld_work *work, bool *holds, cld_vec *vertex) {
    if (*holds || !posed_has_interior(outer)) {
        return CLD_OK;
    }
    if (!posed_has_rings(inner)) {
        *vertex = posed_vertex(inner, 0);
        return cld__interior_contains(outer, *vertex, work, holds);
    }
    ring_search search = {.walk = {.box = outer->bounds, .work = work, .on_piece = try_ring},
                          .fill = outer};
    CLD_TRY(cld__query_shape(&search.walk, inner));
    *holds = search.walk.done;
    *vertex = search.vertex;
    return CLD_OK;
}

/* For figures that are not composite, each taken as it is even if loose. */
static cld_status touch_as_given(const cld__posed_shape *a, const cld__posed_shape *b,
                                 double margin, cld_work *work, bool *touch,
                                 cld__witness *witness) {
    cld_vec unwanted;
    cld_vec *point = witness != NULL ? &witness->point : NULL;
    if (posed_is_single_convex(a) && posed_is_single_convex(b)) {
        cld_vec room_a[MAX_PIECE_POINTS];
        cld_vec room_b[MAX_PIECE_POINTS];
        cld__convex_piece piece_a = cld__single_piece(a, room_a);
        cld__convex_piece piece_b = cld__single_piece(b, room_b);
        return cld__pieces_intersect(&piece_a, &piece_b, margin, work, touch, point);
    }
    *touch = false;
    CLD_TRY(holds_a_ring(a, b, work, touch, point != NULL ? point : &unwanted));
    CLD_TRY(holds_a_ring(b, a, work, touch, point != NULL ? point : &unwanted));
    if (!*touch) {
        meeting search = {{.limit = margin, .work = work, .on_pieces = meet_pieces}, witness};
        CLD_TRY(cld__query_pairs(&search.pairing, a, b));
        *touch = search.pairing.done;
    }
    return CLD_OK;
}

static cld_status tighten_if_loose(cld__posed_shape *posed, cld_work *work, cld_shape **shape) {
    if (posed_is_approximate(posed)) {
        CLD_TRY(cld__make_exact(posed, work, shape));
        cld__posed_unposed(posed, *shape);
    }
    return CLD_OK;
}

static cld_status touch_tightened(cld__posed_shape a, cld__posed_shape b, double margin,
                                  cld_work *work, bool *touch, cld__witness *witness) {
    cld_shape *shape_a = NULL;
    cld_shape *shape_b = NULL;
    cld_status status = tighten_if_loose(&a, work, &shape_a);
    status = status == CLD_OK ? tighten_if_loose(&b, work, &shape_b) : status;
    status = status == CLD_OK ? touch_as_given(&a, &b, margin, work, touch, witness) : status;
    cld_shape_release(shape_a);
    cld_shape_release(shape_b);
    return status;
}

/* A loose block may stick out of what it stands for, unless this much is taken off each side. */
static const cld__posed_shape *surely_within(const cld__posed_shape *posed, cld__posed_shape *inset,
                                             cld_vec corners[4]) {
    if (posed->block == NULL) {
        return posed;
    }
    bounds_corners(bounds_grow(block_bounds(*posed->block, posed->cell), -4 * posed->pad), corners);
    *inset = *posed;
    inset->points = corners;
    return posed->cell > 16 * posed->pad ? inset : NULL;
}

/* Loose figures settle all but near misses, and only those pay for the exact ones. */
static cld_status touch_loosely(const cld__posed_shape *a, const cld__posed_shape *b, double margin,
                                cld_work *work, bool *touch, cld__witness *witness) {
    cld__posed_shape insets[2];
    cld_vec corners[2][4];
    const cld__posed_shape *core_a = surely_within(a, &insets[0], corners[0]);
    const cld__posed_shape *core_b = surely_within(b, &insets[1], corners[1]);
    *touch = false;
    if (core_a != NULL && core_b != NULL) {
        CLD_TRY(touch_as_given(core_a, core_b, margin, work, touch, witness));
    }
    if (*touch) {
        return CLD_OK;
    }
    double error_bound = 2 * (a->pad + b->pad) + POSE_ROUNDING * margin;
    CLD_TRY(touch_as_given(a, b, margin + error_bound, work, touch, NULL));
    return *touch ? touch_tightened(*a, *b, margin, work, touch, witness) : CLD_OK;
}

static cld_status touch_simple(const cld__posed_shape *a, const cld__posed_shape *b, double margin,
                               cld_work *work, bool *touch, cld__witness *witness) {
    CLD_TRY(cld__spend(work, 4));
    cld__tristate verdict = judge_quickly(a, b, margin);
    if (verdict == TRI_NO || (verdict == TRI_YES && witness == NULL)) {
        *touch = verdict == TRI_YES;
        return CLD_OK;
    }
    if (witness != NULL) {
        witness->part_a = a->source;
        witness->part_b = b->source;
    }
    return posed_is_approximate(a) || posed_is_approximate(b)
               ? touch_loosely(a, b, margin, work, touch, witness)
               : touch_as_given(a, b, margin, work, touch, witness);
}

static cld_status meet_figures(cld__pair_query *pairing, const cld__posed_shape *a,
                               const cld__posed_shape *b) {
    return touch_simple(a, b, pairing->limit, pairing->work, &pairing->done,
                        ((meeting *)pairing)->witness);
}

cld_status cld__intersect(const cld__posed_shape *a, const cld__posed_shape *b, double margin,
                          cld_work *work, bool *touch, cld__witness *witness) {
    if (!posed_is_composite(a) && !posed_is_composite(b)) {
        return touch_simple(a, b, margin, work, touch, witness);
    }
    meeting search = {{.limit = margin, .work = work, .on_shapes = meet_figures}, witness};
    CLD_TRY(cld__query_pairs(&search.pairing, a, b));
    *touch = search.pairing.done;
    return CLD_OK;
}

cld_status cld__intersect_point(const cld__posed_shape *posed, cld_vec point, double margin,
                                cld_work *work, bool *touch) {
    cld__tristate verdict = TRI_UNSURE;
    if (!bounds_overlap(bounds_cover(posed->bounds, margin), bounds_at(point))) {
        verdict = TRI_NO;
    } else if (margin == 0 && posed->radius == 0 &&
               (posed->kind == SHAPE_CONVEX || posed->kind == SHAPE_RINGS || posed->sides != 0)) {
        CLD_TRY(cld__point_in_polygon(posed, point, work, &verdict));
    }
    if (verdict != TRI_UNSURE) {
        *touch = verdict == TRI_YES;
        return CLD_OK;
    }
    cld__posed_shape dot;
    cld__posed_of_points(&dot, &point, 1, 0);
    return cld__intersect(posed, &dot, margin, work, touch, NULL);
}

cld_status cld__part_at(const cld__posed_shape *posed, cld_vec point, cld_work *work, bool *inside,
                        const cld_part **part) {
    *part = cld__no_part();
    if (posed->kind != SHAPE_COMPOUND) {
        return cld__intersect_point(posed, point, 0, work, inside);
    }
    cld__posed_shape dot;
    cld__posed_of_points(&dot, &point, 1, 0);
    cld__witness where;
    CLD_TRY(cld__intersect(posed, &dot, 0, work, inside, &where));
    *part = *inside ? where.part_a : cld__no_part();
    return CLD_OK;
}

static cld_status check_margin(double *margin) {
    if (!(*margin >= 0 && cld__in_range(*margin))) {
        return CLD_INVALID;
    }
    *margin = cld__flush_tiny(*margin);
    return CLD_OK;
}

cld_status cld_point_in(const cld_body *body, cld_vec point, double margin, cld_work *work,
                        bool *inside) {
    CLD_TRY(check_margin(&margin));
    if (!query_point_is_valid(point)) {
        return CLD_INVALID;
    }
    cld__fitted fitted;
    CLD_TRY(cld__fit(body, work, &fitted));
    return cld__intersect_point(&fitted.posed, vec_flush(point), margin, work, inside);
}

cld_status cld_collide(const cld_body *a, const cld_body *b, double margin, cld_work *work,
                       bool *collide) {
    CLD_TRY(check_margin(&margin));
    cld__tristate verdict = margin == 0 ? cld__sat_test_of_bodies(a, b, work, NULL) : TRI_UNSURE;
    if (verdict == TRI_UNSURE) {
        verdict = cld__circle_polygon_test(a, b, margin, work);
    }
    if (verdict != TRI_UNSURE) {
        *collide = verdict == TRI_YES;
        return CLD_OK;
    }
    cld__fitted first;
    cld__fitted second;
    CLD_TRY(cld__fit(a, work, &first));
    CLD_TRY(cld__fit(b, work, &second));
    return cld__intersect(&first.posed, &second.posed, margin, work, collide, NULL);
}

typedef struct part_search {
    cld__pair_query pairing;
    const cld_part *best;
    size_t rank; /* labelled parts by index, then the others by index */
} part_search;

static cld_status try_part(cld__pair_query *pairing, const cld__posed_shape *a,
                           const cld__posed_shape *b) {
    part_search *self = (part_search *)pairing;
    bool touch = false;
    size_t rank = b->part + (b->source->label != NULL ? 0 : SIZE_MAX / 2);
    if ((b->source->label != NULL || b->source->data != NULL) && rank < self->rank) {
        CLD_TRY(touch_simple(a, b, pairing->limit, pairing->work, &touch, NULL));
    }
    if (touch) {
        self->best = b->source;
        self->rank = rank;
    }
    return CLD_OK;
}

cld_status cld__touched_part(const cld_body *a, const cld_body *b, double margin, cld_work *work,
                             const cld_part **part) {
    CLD_TRY(check_margin(&margin));
    if (!body_is_valid(a) || !body_is_valid(b)) {
        return CLD_INVALID;
    }
    part_search search = {
        {.limit = margin, .work = work, .on_shapes = try_part}, cld__no_part(), SIZE_MAX};
    if (b->fit == CLD_FIT_EXACT && b->shape->has_ext && b->shape->ext->text != NULL) {
        cld__fitted first;
        cld__fitted second;
        CLD_TRY(cld__fit(a, work, &first));
        CLD_TRY(cld__fit(b, work, &second));
        CLD_TRY(cld__query_pairs(&search.pairing, &first.posed, &second.posed));
    }
    *part = search.best;
    return CLD_OK;
}

cld_status cld_touched_part(const cld_body *a, const cld_body *b, double margin, cld_work *work,
                            const char **part) {
    const cld_part *touched = NULL;
    CLD_TRY(cld__touched_part(a, b, margin, work, &touched));
    *part = touched->label;
    return CLD_OK;
}
