/* Intersection tests, cheapest first: AABBs and bounding circles, the separating axis test,
 * containment, and then edge against edge. */
#include "core/narrowphase/intersect.h"

#include "core/narrowphase/circle_polygon.h"
#include "core/narrowphase/convex_filter.h"
#include "core/narrowphase/separating_axis.h"

#include <stdlib.h>

typedef struct intersect_search {
    cld__pair_query pairs;
    cld__witness *witness; /* or NULL */
} intersect_search;

static bool are_far_apart(const cld__posed_shape *a, const cld__posed_shape *b, double margin) {
    return circles_are_apart(a->circle, b->circle, margin) ||
           !bounds_overlap(bounds_cover(a->bounds, margin), b->bounds);
}

static bool is_disc(const cld__posed_shape *posed) {
    return posed->count == 1 && !posed_is_approximate(posed);
}

static cld__tristate filter_pair(const cld__posed_shape *a, const cld__posed_shape *b,
                                 double margin) {
    if (is_disc(a) && is_disc(b)) {
        return (cld__tristate)cld__points_within(posed_vertex(a, 0), posed_vertex(b, 0),
                                                 &(cld__reach){a->radius, b->radius, margin});
    }
    if (are_far_apart(a, b, margin)) {
        return TRI_NO;
    }
    if (margin > 0 || !sides_fit_lanes(a->sides) || !sides_fit_lanes(b->sides)) {
        return cld__filter_within(a, b, margin);
    }
    cld__convex first = convex_of_posed(a);
    cld__convex second = convex_of_posed(b);
    return cld__sat_test(&first, &second, NULL);
}

static cld_status test_pieces(cld__pair_query *pairs, const cld__convex_piece *a,
                              const cld__convex_piece *b) {
    cld__witness *witness = ((intersect_search *)pairs)->witness;
    return cld__pieces_intersect(a, b, pairs->limit, pairs->work, &pairs->done,
                                 witness != NULL ? &witness->point : NULL);
}

typedef struct ring_search {
    cld__shape_query query;
    const cld__posed_shape *polygon;
    cld_vec vertex;
} ring_search;

static cld_status try_ring(cld__shape_query *query, const cld__convex_piece *edge) {
    ring_search *self = (ring_search *)query;
    if (posed_edge_end(edge->posed, edge->edge) > edge->edge) {
        return CLD_OK; /* test each ring once, at its last edge */
    }
    self->vertex = edge->points[0];
    return cld__interior_contains(self->polygon, self->vertex, query->work, &query->done);
}

/* Whether `outer` contains a ring of `inner`. A ring that crosses no edge of `outer` is wholly
 * inside or outside it, so one vertex decides. */
static cld_status contains_a_ring(const cld__posed_shape *outer, const cld__posed_shape *inner,
                                  cld_work *work, bool *holds, cld_vec *vertex) {
    if (*holds || !posed_has_interior(outer)) {
        return CLD_OK;
    }
    if (!posed_has_rings(inner)) {
        *vertex = posed_vertex(inner, 0);
        return cld__interior_contains(outer, *vertex, work, holds);
    }
    ring_search search = {.query = {.box = outer->bounds, .work = work, .on_piece = try_ring},
                          .polygon = outer};
    CLD_TRY(cld__query_shape(&search.query, inner));
    *holds = search.query.done;
    *vertex = search.vertex;
    return CLD_OK;
}

/* Tests two non-composite shapes, treating approximate ones as if they were exact. */
static cld_status intersect_as_given(const cld__posed_shape *a, const cld__posed_shape *b,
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
    CLD_TRY(contains_a_ring(a, b, work, touch, point != NULL ? point : &unwanted));
    CLD_TRY(contains_a_ring(b, a, work, touch, point != NULL ? point : &unwanted));
    if (!*touch) {
        intersect_search search = {{.limit = margin, .work = work, .on_pieces = test_pieces},
                                   witness};
        CLD_TRY(cld__query_pairs(&search.pairs, a, b));
        *touch = search.pairs.done;
    }
    return CLD_OK;
}

static cld_status make_exact_if_needed(cld__posed_shape *posed, cld_work *work, cld_shape **shape) {
    if (posed_is_approximate(posed)) {
        CLD_TRY(cld__make_exact(posed, work, shape));
        cld__posed_unposed(posed, *shape);
    }
    return CLD_OK;
}

static cld_status intersect_exact_forms(cld__posed_shape a, cld__posed_shape b, double margin,
                                        cld_work *work, bool *touch, cld__witness *witness) {
    cld_shape *shape_a = NULL;
    cld_shape *shape_b = NULL;
    cld_status status = make_exact_if_needed(&a, work, &shape_a);
    status = status == CLD_OK ? make_exact_if_needed(&b, work, &shape_b) : status;
    status = status == CLD_OK ? intersect_as_given(&a, &b, margin, work, touch, witness) : status;
    cld_shape_release(shape_a);
    cld_shape_release(shape_b);
    return status;
}

/* An inner bound of an approximate shape, or NULL. A rotated block can extend beyond its exact
 * form, so it is inset by the rounding error. */
static const cld__posed_shape *inner_bound(const cld__posed_shape *posed, cld__posed_shape *inset,
                                           cld_vec corners[4]) {
    if (posed->block == NULL) {
        return posed;
    }
    bounds_corners(bounds_grow(block_bounds(*posed->block, posed->cell), -4 * posed->pad), corners);
    *inset = *posed;
    inset->points = corners;
    return posed->cell > 16 * posed->pad ? inset : NULL;
}

/* Inner and outer bounds decide everything but near misses, and only those build the exact shapes.
 * */
static cld_status intersect_approximate(const cld__posed_shape *a, const cld__posed_shape *b,
                                        double margin, cld_work *work, bool *touch,
                                        cld__witness *witness) {
    cld__posed_shape insets[2];
    cld_vec corners[2][4];
    const cld__posed_shape *core_a = inner_bound(a, &insets[0], corners[0]);
    const cld__posed_shape *core_b = inner_bound(b, &insets[1], corners[1]);
    *touch = false;
    if (core_a != NULL && core_b != NULL) {
        CLD_TRY(intersect_as_given(core_a, core_b, margin, work, touch, witness));
    }
    if (*touch) {
        return CLD_OK;
    }
    double error_bound = 2 * (a->pad + b->pad) + POSE_ROUNDING * margin;
    CLD_TRY(intersect_as_given(a, b, margin + error_bound, work, touch, NULL));
    return *touch ? intersect_exact_forms(*a, *b, margin, work, touch, witness) : CLD_OK;
}

static cld_status intersect_simple(const cld__posed_shape *a, const cld__posed_shape *b,
                                   double margin, cld_work *work, bool *touch,
                                   cld__witness *witness) {
    CLD_TRY(cld__spend(work, 4));
    cld__tristate result = filter_pair(a, b, margin);
    if (result == TRI_NO || (result == TRI_YES && witness == NULL)) {
        *touch = result == TRI_YES;
        return CLD_OK;
    }
    if (witness != NULL) {
        witness->part_a = a->source;
        witness->part_b = b->source;
    }
    return posed_is_approximate(a) || posed_is_approximate(b)
               ? intersect_approximate(a, b, margin, work, touch, witness)
               : intersect_as_given(a, b, margin, work, touch, witness);
}

static cld_status test_shapes(cld__pair_query *pairs, const cld__posed_shape *a,
                              const cld__posed_shape *b) {
    return intersect_simple(a, b, pairs->limit, pairs->work, &pairs->done,
                            ((intersect_search *)pairs)->witness);
}

cld_status cld__intersect(const cld__posed_shape *a, const cld__posed_shape *b, double margin,
                          cld_work *work, bool *touch, cld__witness *witness) {
    if (!posed_is_composite(a) && !posed_is_composite(b)) {
        return intersect_simple(a, b, margin, work, touch, witness);
    }
    intersect_search search = {{.limit = margin, .work = work, .on_shapes = test_shapes}, witness};
    CLD_TRY(cld__query_pairs(&search.pairs, a, b));
    *touch = search.pairs.done;
    return CLD_OK;
}

/* Conservative: true only if the whole circle is certainly within `margin` of the point. */
static bool reaches_all_of(cld_vec point, double margin, cld_circle circle) {
    return (vec_length(vec_sub(point, circle.center)) + circle.radius) * (1 + POSE_ROUNDING) <
           margin;
}

static cld_status try_member(cld__shape_query *query, const cld__posed_shape *member) {
    CLD_TRY(cld__spend(query->work, 2));
    return cld__intersect_point(member, query->box.min, query->limit, query->work, &query->done);
}

cld_status cld__intersect_point(const cld__posed_shape *posed, cld_vec point, double margin,
                                cld_work *work, bool *touch) {
    cld__tristate result = TRI_UNSURE;
    if (!bounds_overlap(bounds_cover(posed->bounds, margin), bounds_at(point))) {
        result = TRI_NO;
    } else if (margin > 0 && reaches_all_of(point, margin, posed->circle)) {
        result = TRI_YES;
    } else if (posed_is_composite(posed)) {
        cld__shape_query query = {
            .box = bounds_at(point), .limit = margin, .work = work, .on_shape = try_member};
        CLD_TRY(cld__query_shape(&query, posed));
        result = query.done ? TRI_YES : TRI_NO;
    } else if (margin > 0 && posed->sides != 0) {
        CLD_TRY(cld__spend(work, (size_t)abs(posed->sides)));
        result = cld__point_near_polygon(posed, point, margin);
    } else if (margin == 0 && posed->radius == 0 &&
               (posed->kind == SHAPE_CONVEX || posed->kind == SHAPE_RINGS || posed->sides != 0)) {
        CLD_TRY(cld__point_in_polygon(posed, point, work, &result));
    }
    if (result != TRI_UNSURE) {
        *touch = result == TRI_YES;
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
    cld__tristate result = margin == 0 ? cld__sat_test_of_bodies(a, b, work, NULL) : TRI_UNSURE;
    if (result == TRI_UNSURE) {
        result = cld__circle_polygon_test(a, b, margin, work);
    }
    if (result != TRI_UNSURE) {
        *collide = result == TRI_YES;
        return CLD_OK;
    }
    cld__fitted first;
    cld__fitted second;
    CLD_TRY(cld__fit(a, work, &first));
    CLD_TRY(cld__fit(b, work, &second));
    return cld__intersect(&first.posed, &second.posed, margin, work, collide, NULL);
}

typedef struct part_search {
    cld__pair_query pairs;
    const cld_part *best;
    size_t rank; /* labelled parts by index, then the others by index */
} part_search;

static cld_status try_part(cld__pair_query *pairs, const cld__posed_shape *a,
                           const cld__posed_shape *b) {
    part_search *self = (part_search *)pairs;
    bool touch = false;
    size_t rank = b->part + (b->source->label != NULL ? 0 : SIZE_MAX / 2);
    if ((b->source->label != NULL || b->source->data != NULL) && rank < self->rank) {
        CLD_TRY(intersect_simple(a, b, pairs->limit, pairs->work, &touch, NULL));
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
        CLD_TRY(cld__query_pairs(&search.pairs, &first.posed, &second.posed));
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
