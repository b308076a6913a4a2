/* Whether figures meet, tried from cheap to dear: boxes and circles, the separating axis test,
 * containment, and then edge against edge. */
#include "core/narrowphase/intersect.h"

#include "core/narrowphase/circle_polygon.h"
#include "core/narrowphase/separating_axis.h"

typedef struct meeting {
    cld__pairing pairing;
    cld__witness *witness; /* or NULL */
} meeting;

static bool are_far_apart(const cld__figure *a, const cld__figure *b, double margin) {
    return circles_are_apart(a->circle, b->circle, margin) ||
           !bounds_overlap(bounds_cover(a->bounds, margin), b->bounds);
}

static bool is_disc(const cld__figure *figure) {
    return figure->count == 1 && !figure_is_loose(figure);
}

static cld__verdict judge_quickly(const cld__figure *a, const cld__figure *b, double margin) {
    if (is_disc(a) && is_disc(b)) {
        return (cld__verdict)cld__points_within(figure_vertex(a, 0), figure_vertex(b, 0),
                                                &(cld__reach){a->radius, b->radius, margin});
    }
    if (are_far_apart(a, b, margin)) {
        return VERDICT_NO;
    }
    if (!sides_fit_lanes(a->sides) || !sides_fit_lanes(b->sides)) {
        return VERDICT_UNSURE;
    }
    cld__convex first = convex_of_figure(a);
    cld__convex second = convex_of_figure(b);
    cld__verdict verdict = cld__axes_verdict(&first, &second, NULL);
    return verdict == VERDICT_NO && margin > 0 ? VERDICT_UNSURE : verdict;
}

static cld_status meet_pieces(cld__pairing *pairing, const cld__piece *a, const cld__piece *b) {
    cld__witness *witness = ((meeting *)pairing)->witness;
    return cld__pieces_touch(a, b, pairing->limit, pairing->work, &pairing->done,
                             witness != NULL ? &witness->point : NULL);
}

typedef struct ring_search {
    cld__walk walk;
    const cld__figure *fill;
    cld_vec vertex;
} ring_search;

static cld_status try_ring(cld__walk *walk, const cld__piece *edge) {
    ring_search *self = (ring_search *)walk;
    if (figure_edge_end(edge->figure, edge->edge) > edge->edge) {
        return CLD_OK; /* one edge of each ring is enough: its last */
    }
    self->vertex = edge->points[0];
    return cld__fill_holds(self->fill, self->vertex, walk->work, &walk->done);
}

/* A ring that meets no edge of `outer` is wholly in or out, so one of its vertices tells. */
static cld_status holds_a_ring(const cld__figure *outer, const cld__figure *inner, cld_work *work,
                               bool *holds, cld_vec *vertex) {
    if (*holds || !figure_has_fill(outer)) {
        return CLD_OK;
    }
    if (!figure_has_rings(inner)) {
        *vertex = figure_vertex(inner, 0);
        return cld__fill_holds(outer, *vertex, work, holds);
    }
    ring_search search = {.walk = {.box = outer->bounds, .work = work, .on_piece = try_ring},
                          .fill = outer};
    CLD_TRY(cld__walk_figure(&search.walk, inner));
    *holds = search.walk.done;
    *vertex = search.vertex;
    return CLD_OK;
}

/* For figures that are not composite, each taken as it is even if loose. */
static cld_status touch_as_given(const cld__figure *a, const cld__figure *b, double margin,
                                 cld_work *work, bool *touch, cld__witness *witness) {
    cld_vec unwanted;
    cld_vec *point = witness != NULL ? &witness->point : NULL;
    if (figure_is_whole(a) && figure_is_whole(b)) {
        cld_vec room_a[FEW_POINTS];
        cld_vec room_b[FEW_POINTS];
        cld__piece piece_a = cld__whole_piece(a, room_a);
        cld__piece piece_b = cld__whole_piece(b, room_b);
        return cld__pieces_touch(&piece_a, &piece_b, margin, work, touch, point);
    }
    *touch = false;
    CLD_TRY(holds_a_ring(a, b, work, touch, point != NULL ? point : &unwanted));
    CLD_TRY(holds_a_ring(b, a, work, touch, point != NULL ? point : &unwanted));
    if (!*touch) {
        meeting search = {{.limit = margin, .work = work, .on_pieces = meet_pieces}, witness};
        CLD_TRY(cld__walk_pairs(&search.pairing, a, b));
        *touch = search.pairing.done;
    }
    return CLD_OK;
}

static cld_status tighten_if_loose(cld__figure *figure, cld_work *work, cld_shape **shape) {
    if (figure_is_loose(figure)) {
        CLD_TRY(cld__tighten(figure, work, shape));
        cld__figure_unposed(figure, *shape);
    }
    return CLD_OK;
}

static cld_status touch_tightened(cld__figure a, cld__figure b, double margin, cld_work *work,
                                  bool *touch, cld__witness *witness) {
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
static const cld__figure *surely_within(const cld__figure *figure, cld__figure *inset,
                                        cld_vec corners[4]) {
    if (figure->block == NULL) {
        return figure;
    }
    bounds_corners(bounds_grow(block_bounds(*figure->block, figure->cell), -4 * figure->pad),
                   corners);
    *inset = *figure;
    inset->points = corners;
    return figure->cell > 16 * figure->pad ? inset : NULL;
}

/* Loose figures settle all but near misses, and only those pay for the exact ones. */
static cld_status touch_loosely(const cld__figure *a, const cld__figure *b, double margin,
                                cld_work *work, bool *touch, cld__witness *witness) {
    cld__figure insets[2];
    cld_vec corners[2][4];
    const cld__figure *core_a = surely_within(a, &insets[0], corners[0]);
    const cld__figure *core_b = surely_within(b, &insets[1], corners[1]);
    *touch = false;
    if (core_a != NULL && core_b != NULL) {
        CLD_TRY(touch_as_given(core_a, core_b, margin, work, touch, witness));
    }
    if (*touch) {
        return CLD_OK;
    }
    double doubt = 2 * (a->pad + b->pad) + POSE_ROUNDING * margin;
    CLD_TRY(touch_as_given(a, b, margin + doubt, work, touch, NULL));
    return *touch ? touch_tightened(*a, *b, margin, work, touch, witness) : CLD_OK;
}

static cld_status touch_simple(const cld__figure *a, const cld__figure *b, double margin,
                               cld_work *work, bool *touch, cld__witness *witness) {
    CLD_TRY(cld__spend(work, 4));
    cld__verdict verdict = judge_quickly(a, b, margin);
    if (verdict == VERDICT_NO || (verdict == VERDICT_YES && witness == NULL)) {
        *touch = verdict == VERDICT_YES;
        return CLD_OK;
    }
    if (witness != NULL) {
        witness->part_a = a->label;
        witness->part_b = b->label;
    }
    return figure_is_loose(a) || figure_is_loose(b)
               ? touch_loosely(a, b, margin, work, touch, witness)
               : touch_as_given(a, b, margin, work, touch, witness);
}

static cld_status meet_figures(cld__pairing *pairing, const cld__figure *a, const cld__figure *b) {
    return touch_simple(a, b, pairing->limit, pairing->work, &pairing->done,
                        ((meeting *)pairing)->witness);
}

cld_status cld__touch(const cld__figure *a, const cld__figure *b, double margin, cld_work *work,
                      bool *touch, cld__witness *witness) {
    if (!figure_is_composite(a) && !figure_is_composite(b)) {
        return touch_simple(a, b, margin, work, touch, witness);
    }
    meeting search = {{.limit = margin, .work = work, .on_figures = meet_figures}, witness};
    CLD_TRY(cld__walk_pairs(&search.pairing, a, b));
    *touch = search.pairing.done;
    return CLD_OK;
}

cld_status cld__touch_point(const cld__figure *figure, cld_vec point, double margin, cld_work *work,
                            bool *touch) {
    cld__verdict verdict = VERDICT_UNSURE;
    if (!bounds_overlap(bounds_cover(figure->bounds, margin), bounds_at(point))) {
        verdict = VERDICT_NO;
    } else if (margin == 0 && figure->radius == 0 &&
               (figure->form == FORM_CONVEX || figure->form == FORM_AREA || figure->sides != 0)) {
        CLD_TRY(cld__locate_roughly(figure, point, work, &verdict));
    }
    if (verdict != VERDICT_UNSURE) {
        *touch = verdict == VERDICT_YES;
        return CLD_OK;
    }
    cld__figure dot;
    cld__figure_of_points(&dot, &point, 1, 0);
    return cld__touch(figure, &dot, margin, work, touch, NULL);
}

cld_status cld__part_at(const cld__figure *figure, cld_vec point, cld_work *work, bool *inside,
                        const char **part) {
    *part = NULL;
    if (figure->form != FORM_PARTS) {
        return cld__touch_point(figure, point, 0, work, inside);
    }
    cld__figure dot;
    cld__figure_of_points(&dot, &point, 1, 0);
    cld__witness where;
    CLD_TRY(cld__touch(figure, &dot, 0, work, inside, &where));
    *part = *inside ? where.part_a : NULL;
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
    return cld__touch_point(&fitted.figure, vec_flush(point), margin, work, inside);
}

cld_status cld_collide(const cld_body *a, const cld_body *b, double margin, cld_work *work,
                       bool *collide) {
    CLD_TRY(check_margin(&margin));
    cld__verdict verdict =
        margin == 0 ? cld__axes_verdict_of_bodies(a, b, work, NULL) : VERDICT_UNSURE;
    if (verdict == VERDICT_UNSURE) {
        verdict = cld__disc_verdict(a, b, margin, work);
    }
    if (verdict != VERDICT_UNSURE) {
        *collide = verdict == VERDICT_YES;
        return CLD_OK;
    }
    cld__fitted first;
    cld__fitted second;
    CLD_TRY(cld__fit(a, work, &first));
    CLD_TRY(cld__fit(b, work, &second));
    return cld__touch(&first.figure, &second.figure, margin, work, collide, NULL);
}

typedef struct part_search {
    cld__pairing pairing;
    const char *label;
    size_t part;
} part_search;

static cld_status try_part(cld__pairing *pairing, const cld__figure *a, const cld__figure *b) {
    part_search *self = (part_search *)pairing;
    bool touch = false;
    if (b->label != NULL && b->part < self->part) {
        CLD_TRY(touch_simple(a, b, pairing->limit, pairing->work, &touch, NULL));
    }
    if (touch) {
        self->label = b->label;
        self->part = b->part;
    }
    return CLD_OK;
}

cld_status cld_touched_part(const cld_body *a, const cld_body *b, double margin, cld_work *work,
                            const char **part) {
    CLD_TRY(check_margin(&margin));
    if (!body_is_valid(a) || !body_is_valid(b)) {
        return CLD_INVALID;
    }
    part_search search = {{.limit = margin, .work = work, .on_figures = try_part}, NULL, SIZE_MAX};
    if (b->fit == CLD_FIT_EXACT && b->shape->annexed && b->shape->annex->labels != NULL) {
        cld__fitted first;
        cld__fitted second;
        CLD_TRY(cld__fit(a, work, &first));
        CLD_TRY(cld__fit(b, work, &second));
        CLD_TRY(cld__walk_pairs(&search.pairing, &first.figure, &second.figure));
    }
    *part = search.label;
    return CLD_OK;
}
