/* Fits: the hull, AABB or circle that a body collides as instead of its own geometry. */
#include "core/geometry/outline.h"

/* Finds a shape's extent in one axis direction. */
typedef struct extent_search {
    cld__shape_query query;
    cld_vec direction;
    cld_bounds found;
} extent_search;

static double extent_of(cld_bounds bounds, cld_vec direction) {
    return vec_dot(direction.x + direction.y > 0 ? bounds.max : bounds.min, direction);
}

static double rank_by_extent(cld__shape_query *query, cld_bounds bounds) {
    const extent_search *self = (extent_search *)query;
    double extent = extent_of(bounds, self->direction);
    return extent > extent_of(self->found, self->direction) ? -extent : INFINITY;
}

static cld_bounds tight_piece_bounds(const cld__convex_piece *piece) {
    cld_bounds core = bounds_of(piece->points, piece->count);
    return (cld_bounds){cld__circle_bounds(core.min, piece->radius).min,
                        cld__circle_bounds(core.max, piece->radius).max};
}

static cld_status extend(cld__shape_query *query, const cld__convex_piece *piece) {
    extent_search *self = (extent_search *)query;
    self->found = bounds_join(self->found, tight_piece_bounds(piece));
    return CLD_OK;
}

static double rank_alike(cld__shape_query *query, cld_bounds bounds) {
    (void)query, (void)bounds;
    return 0;
}

/* Whether visiting every piece is cheaper than four directed searches, as for a player's hitboxes.
 * */
static bool has_few_pieces(const cld__shape_ext *ext) {
    enum { FEW_PARTS = 8 };
    if (ext == NULL) {
        return true;
    }
    bool few = ext->part_count > 0 && ext->part_count <= FEW_PARTS;
    for (size_t i = 0; few && i < ext->part_count; i++) {
        few = !ext->parts[i].shape->has_ext;
    }
    return few;
}

static cld_status tight_bounds(const cld_shape *shape, const cld__posed_shape *posed,
                               cld_work *work, cld_bounds *bounds) {
    const cld__shape_ext *ext = shape_ext(shape);
    if (ext != NULL && !ext->round && transform_keeps_axes(&posed->outer)) {
        /* Rounding is monotonic, so an axis-preserving transform keeps the same extreme points. */
        *bounds = bounds_between(posed_to_world(posed, ext->box.min),
                                 posed_to_world(posed, ext->box.max));
        return CLD_OK;
    }
    bool few = has_few_pieces(ext);
    extent_search search = {.query = {.limit = INFINITY,
                                      .every_point = true,
                                      .work = work,
                                      .rank = few ? rank_alike : rank_by_extent,
                                      .on_piece = extend},
                            .direction = {1, 0},
                            .found = {{DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX}}};
    for (int side = 0; side < (few ? 1 : 4); side++) {
        CLD_TRY(cld__query_shape(&search.query, posed));
        search.direction = vec_left(search.direction);
    }
    *bounds = search.found;
    return CLD_OK;
}

cld_status cld_body_extent(const cld_body *body, cld_work *work, cld_bounds *bounds) {
    if (!body_is_valid(body)) {
        return CLD_INVALID;
    }
    cld__posed_shape posed;
    cld__posed_of_body(&posed, body);
    return tight_bounds(body->shape, &posed, work, bounds);
}

static cld_status fit_rect(const cld_shape *shape, cld_work *work, cld__fitted *fitted) {
    cld_bounds bounds;
    CLD_TRY(tight_bounds(shape, &fitted->posed, work, &bounds));
    bounds_corners(bounds, fitted->generated);
    cld__posed_of_points(&fitted->posed, fitted->generated, 4, 0);
    fitted->posed.sides = bounds.min.x < bounds.max.x && bounds.min.y < bounds.max.y ? 4 : 0;
    return CLD_OK;
}

static cld_status enclose_few(const cld__posed_shape *posed, cld_work *work, cld_circle *circle) {
    cld_vec points[MAX_PIECE_POINTS];
    cld_circle discs[2];
    bool round = posed->radius > 0;
    for (size_t i = 0; i < posed->count; i++) {
        points[i] = posed_vertex(posed, i);
        if (round) {
            discs[i] = (cld_circle){points[i], posed->radius};
        }
    }
    cld__point_set point_set = {points, round ? 0 : posed->count, discs, round ? posed->count : 0};
    return cld__enclose(&point_set, work, circle);
}

/* The precomputed enclosing circle, transformed, and padded if the transform may have rounded. */
static cld_circle pose_circle(const cld_shape *shape, const cld__posed_shape *posed) {
    cld__posed_shape source = *posed;
    cld__posed_reshape(&source, shape);
    cld_circle circle = shape->ext->circle;
    bool exact = cld__poses_losslessly(&source) &&
                 (cld__is_on_grid(circle.center) || vec_norm1(source.outer.position) == 0);
    return (cld_circle){posed_to_world(&source, circle.center),
                        circle.radius + (exact ? 0 : source.pad)};
}

static cld_status fit_circle(const cld_shape *shape, cld_work *work, cld__fitted *fitted) {
    cld_circle circle;
    if (shape->has_ext) {
        circle = pose_circle(shape, &fitted->posed);
    } else {
        CLD_TRY(enclose_few(&fitted->posed, work, &circle));
    }
    fitted->generated[0] = circle.center;
    cld__posed_of_points(&fitted->posed, fitted->generated, 1, circle.radius);
    return CLD_OK;
}

cld_status cld__fit(const cld_body *body, cld_work *work, cld__fitted *fitted) {
    if (!body_is_valid(body)) {
        return CLD_INVALID;
    }
    const cld_shape *shape = body->shape;
    cld__posed_of_body(&fitted->posed, body);
    if (body->fit == CLD_FIT_HULL && shape->kind != SHAPE_POINT_SET) {
        cld__posed_take_hull(&fitted->posed, shape);
    } else if (body->fit == CLD_FIT_RECT) {
        CLD_TRY(fit_rect(shape, work, fitted));
    } else if (body->fit == CLD_FIT_CIRCLE && shape->type != CLD_CIRCLE) {
        CLD_TRY(fit_circle(shape, work, fitted));
    }
    return cld__spend(work, 1);
}

static cld_status make_exact_block(const cld__posed_shape *posed, cld_work *work,
                                   cld_shape **shape) {
    size_t count = posed_rim_count(posed);
    CLD_TRY(cld__spend(work, 2 * count));
    cld_vec *rim = cld__allocate(cld__scratch(work), count * sizeof *rim);
    if (rim == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        rim[i] = cld__rim_corner(posed, i);
    }
    cld_status status = cld__ring_create(rim, count, cld__scratch(work), work, shape);
    cld__free(cld__scratch(work), rim, count * sizeof *rim);
    return status;
}

cld_status cld__make_exact(const cld__posed_shape *posed, cld_work *work, cld_shape **shape) {
    if (posed->block != NULL) {
        return make_exact_block(posed, work, shape);
    }
    cld_outline outline;
    CLD_TRY(cld__outline(posed, work, &outline));
    cld_status status =
        cld__ring_create(outline.hull, outline.count, cld__scratch(work), work, shape);
    cld_outline_free(&outline);
    return status;
}
