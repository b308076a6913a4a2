#include "core/visibility/field_of_view.h"

#include "core/geometry/outline.h"
#include "core/narrowphase/tolerance.h"

#include <string.h>

enum { CULL_STEPS = 2, BEGIN_STEPS = 10, SLIVER_SKINS = 1024 };

/* Closing cracks shades a skin's width of a target that stands on a floor. */
static const double FULLY_EXPOSED = 1 - 1e-7;

/* An AABB as seen from the eye. */
typedef struct polar_bounds {
    cld__arc parts[2];
    size_t count;
    double near_squared, far_squared;
} polar_bounds;

/* The skin is added because features are widened, and ties decided, by up to that much. */
static inline polar_bounds polar_bounds_of(cld_vec eye, cld_bounds aabb) {
    double skin = tolerance_for(bounds_magnitude(aabb) + vec_norm1(eye), 0, 0).skin;
    aabb = bounds_grow((cld_bounds){vec_sub(aabb.min, eye), vec_sub(aabb.max, eye)}, skin);
    cld_vec near = {max_d(max_d(aabb.min.x, -aabb.max.x), 0),
                    max_d(max_d(aabb.min.y, -aabb.max.y), 0)};
    cld_vec far = {max_d(-aabb.min.x, aabb.max.x), max_d(-aabb.min.y, aabb.max.y)};
    polar_bounds polar = {.near_squared = vec_dot(near, near), .far_squared = vec_dot(far, far)};
    polar.count = arc_unwrap(cld__aabb_arc(aabb), polar.parts);
    return polar;
}

static inline int sector_at(double angle) {
    return (int)min_d(angle * (FOV_SECTORS / FULL_TURN), FOV_SECTORS - 1);
}

void cld__fov_begin(cld__fov *fov, cld_vec eye) {
    fov->eye = eye;
    fov->farthest = 0;
    fov->enclosing_count = 0;
    memset(fov->wanted, 0, sizeof fov->wanted);
}

void cld__fov_include(cld__fov *fov, cld_bounds aabb) {
    polar_bounds polar = polar_bounds_of(fov->eye, aabb);
    float far = (float)(polar.far_squared * (1 + FLT_EPSILON)) + FLT_MIN; /* rounded up */
    fov->farthest = max_d(fov->farthest, far);
    for (const cld__arc *part = polar.parts; part < polar.parts + polar.count; part++) {
        for (int i = sector_at(part->from), last = sector_at(part->to); i <= last; i++) {
            fov->wanted[i] = fov->wanted[i] > far ? fov->wanted[i] : far;
        }
    }
}

static bool has_target_beyond(const cld__fov *fov, cld__arc arc, double squared_distance) {
    for (int i = sector_at(arc.from), last = sector_at(arc.to); i <= last; i++) {
        if (fov->wanted[i] > squared_distance) {
            return true;
        }
    }
    return false;
}

/* Whether nothing in the AABB can be seen, or can hide a target that might be. */
static bool is_culled(const cld__fov *fov, cld_bounds aabb) {
    polar_bounds polar = polar_bounds_of(fov->eye, aabb);
    const cld__visibility_polygon *polygon = &fov->polygon;
    for (const cld__arc *part = polar.parts; part < polar.parts + polar.count; part++) {
        const cld__span *span = polygon->spans + cld__polygon_span_at(polygon, part->from);
        do {
            cld__arc shared = {max_d(part->from, span[0].from), min_d(part->to, span[1].from)};
            if (span->far_squared >= polar.near_squared &&
                has_target_beyond(fov, shared, polar.near_squared)) {
                return false;
            }
        } while ((++span)->from < part->to);
    }
    return true;
}

/* A traversal of one body's pieces, nearest first. */
typedef struct piece_query {
    cld__shape_query base;
    cld__fov *fov;
    cld__owner owner;
    double size;    /* of a target */
    bool may_doubt; /* the target blocks, and has shown at most a sliver */
    bool measure;   /* go on after a target is first seen */
} piece_query;

static bool skip_node(cld__shape_query *base, cld_bounds aabb) {
    return is_culled(((piece_query *)base)->fov, aabb);
}

static cld_status query_pieces(piece_query *query, const cld_body *body) {
    cld__fitted fitted;
    query->base.box = bounds_at(query->fov->eye);
    query->base.limit = INFINITY;
    query->base.work = query->fov->blockers.work;
    query->base.skip = query->measure ? NULL : skip_node;
    CLD_TRY(cld__fit(body, query->base.work, &fitted));
    query->size = posed_size(&fitted.posed);
    return cld__query_shape(&query->base, &fitted.posed);
}

static bool is_thin(const cld__convex_piece *piece) {
    return piece->count <= 2 && piece->radius == 0 && !posed_has_interior(piece->posed);
}

static cld_status add_piece(cld__fov *fov, const cld__convex_piece *piece, cld__owner owner) {
    cld__feature features[MAX_PIECE_POINTS];
    for (size_t i = cld__piece_features(piece, fov->eye, true, features); i-- > 0;) {
        features[i].owner = owner.id;
        features[i].target = is_thin(piece) ? NULL : owner.target;
        CLD_TRY(cld__polygon_add_blocker(&fov->polygon, &features[i]));
    }
    return CLD_OK;
}

static cld_status add_blocker_piece(cld__shape_query *base, const cld__convex_piece *piece) {
    piece_query *query = (piece_query *)base;
    return add_piece(query->fov, piece, query->owner);
}

static cld_status add_needed_pieces(cld__fov *fov, const cld__occluders *cache) {
    for (size_t i = 0; i < cache->selected_count; i++) {
        const cld__occluder *item = cache->selected[i];
        if (item->needed && !is_culled(fov, item->piece.bounds)) {
            CLD_TRY(add_piece(fov, &item->piece, item->owner));
        }
    }
    return CLD_OK;
}

static cld_status add_blocker(void *user, const cld__candidate *candidate) {
    cld__fov *fov = user;
    bool blocks = false, encloses = false;
    CLD_TRY(cld__can_block(&fov->blockers, candidate, &blocks));
    if (!blocks) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(fov->blockers.slice, candidate);
    cld_bounds aabb = cld_body_bounds(&body);
    CLD_TRY(cld__spend(fov->blockers.work, CULL_STEPS));
    if (bounds_overlap(aabb, bounds_at(fov->eye))) {
        CLD_TRY(cld_blocks_sight(&body, fov->eye, fov->eye, fov->blockers.work, &encloses));
    }
    if (encloses) {
        fov->enclosing_count++;
        fov->enclosing_id = candidate->id;
        return cld__polygon_reset(&fov->polygon, (cld__arc){0}, 0);
    }
    piece_query query = {.base.on_piece = add_blocker_piece, .fov = fov};
    CLD_TRY(cld__owner_of(candidate, fov->targets, &query.owner));
    return is_culled(fov, aabb) ? CLD_OK : query_pieces(&query, &body);
}

static bool skip_broad_phase_node(void *user, cld__aabbf box) {
    const cld__fov *fov = user;
    cld_vec origin = cld__slice_origin(fov->blockers.slice);
    return is_culled(fov, (cld_bounds){{origin.x + box.min_x, origin.y + box.min_y},
                                       {origin.x + box.max_x, origin.y + box.max_y}});
}

cld_status cld__fov_build(cld__fov *fov, const cld__occluders *cache, cld__arc directions,
                          double range) {
    const cld__blockers *blockers = &fov->blockers;
    CLD_TRY(cld__spend(blockers->work, BEGIN_STEPS));
    range = min_d(range, sqrt(fov->farthest));
    CLD_TRY(cld__polygon_reset(&fov->polygon, directions, range));
    if (cache != NULL) {
        return add_needed_pieces(fov, cache);
    }
    cld__bvh_query_input query =
        cld__nearest_query(fov->eye, NULL, cld__slice_origin(blockers->slice));
    query.skip = skip_broad_phase_node;
    query.skip_user = fov;
    cld__query_limit(&query, range);
    return cld__slice_query(blockers->slice, CLD__SOLIDS, &query, blockers->work, add_blocker, fov);
}

void cld__fov_free(cld__fov *fov) {
    cld__arcs_free(&fov->whole, fov->blockers.work);
    cld__arcs_free(&fov->open, fov->blockers.work);
    cld__polygon_free(&fov->polygon);
}

static bool is_sliver(const cld__fov *fov, const cld__convex_piece *piece, double skin) {
    double width = 0;
    for (size_t i = 0; i < fov->open.count; i++) {
        width += fov->open.items[i].to - fov->open.items[i].from;
    }
    return width * vec_norm1(vec_sub(piece->points[0], fov->eye)) < SLIVER_SKINS * skin;
}

static cld_status clip_target_piece(cld__shape_query *base, const cld__convex_piece *piece) {
    piece_query *query = (piece_query *)base;
    cld__fov *fov = query->fov;
    /* A body that is flush with a wall may be leaning on its far side, and is hidden. A point or a
     * line that lies on a surface is seen. */
    bool thin = is_thin(piece);
    double skin = tolerance_for(piece_magnitude(piece), 0, query->size).skin;
    cld__feature features[MAX_PIECE_POINTS];
    for (size_t i = cld__piece_features(piece, fov->eye, false, features); i-- > 0;) {
        features[i].owner = query->owner.id;
        CLD_TRY(cld__polygon_clip(&fov->polygon, &features[i], thin ? -skin : skin, &fov->open));
        cld__arc parts[2];
        for (size_t j = query->measure ? arc_unwrap(features[i].arc, parts) : 0; j-- > 0;) {
            CLD_TRY(cld__arcs_add(&fov->whole, parts[j], base->work));
        }
    }
    if (query->may_doubt && fov->open.count > 0) {
        CLD_TRY(cld__spend(base->work, fov->open.count / 8));
        query->may_doubt = fov->doubtful = is_sliver(fov, piece, skin);
    }
    base->done = fov->open.count > 0 && !fov->doubtful && !query->measure;
    return CLD_OK;
}

static cld_status measure_exposure(cld__fov *fov, double *exposure) {
    CLD_TRY(cld__spend(fov->blockers.work, 8 * (fov->open.count + fov->whole.count)));
    double open = cld__arcs_radians(&fov->open), whole = cld__arcs_radians(&fov->whole);
    *exposure = open >= whole * FULLY_EXPOSED ? 1 : open / whole;
    return CLD_OK;
}

cld_status cld__fov_sees(cld__fov *fov, const cld__target *target, bool *seen, double *exposure) {
    cld_work *work = fov->blockers.work;
    *seen = fov->doubtful = false;
    fov->open.count = fov->whole.count = 0;
    CLD_TRY(cld__spend(work, CULL_STEPS));
    if (fov->enclosing_count > (fov->enclosing_id == target->id ? 1 : 0) ||
        is_culled(fov, target->bounds)) {
        return CLD_OK;
    }
    if (bounds_overlap(target->bounds, bounds_at(fov->eye))) {
        double skin = cld_sight_tolerance(&target->body, fov->eye);
        CLD_TRY(cld_point_in(&target->body, fov->eye, 2 * skin, work, seen));
    }
    if (!*seen) {
        piece_query query = {.base.on_piece = clip_target_piece,
                             .fov = fov,
                             .owner.id = target->id,
                             .may_doubt = target->blocks && fov->targets != NULL,
                             .measure = exposure != NULL};
        CLD_TRY(query_pieces(&query, &target->body));
        *seen = fov->open.count > 0;
    }
    return *seen && exposure != NULL ? measure_exposure(fov, exposure) : CLD_OK;
}

static cld_status window_is_near(const cld__fov *fov, const cld_vec window[2],
                                 const cld__target *target, double margin, bool *near) {
    cld_vec ends[2] = {vec_add(fov->eye, window[0]), vec_add(fov->eye, window[1])};
    if (!bounds_overlap(bounds_between(ends[0], ends[1]), target->bounds)) {
        return CLD_OK;
    }
    cld_gap gap;
    CLD_TRY(cld__segment_distance(ends[0], ends[1], &target->body, fov->blockers.work, &gap));
    if (gap.distance > margin) {
        return CLD_OK;
    }
    cld__blockers others = fov->blockers;
    others.exempt[1] = target->id;
    bool blocked = false;
    cld__shot_path across = {.from = gap.on_a, .to = gap.on_b, .back = vec_sub(fov->eye, gap.on_a)};
    CLD_TRY(cld__shot_blocked(&others, &across, &blocked));
    *near = !blocked;
    return CLD_OK;
}

/* A clear gap from a hidden target enters the visibility polygon through one of its windows. */
cld_status cld__fov_passes_near(const cld__fov *fov, const cld__target *target, double margin,
                                double range, bool *near) {
    *near = false;
    if (is_culled(fov, target->bounds)) {
        return CLD_OK;
    }
    const cld__visibility_polygon *polygon = &fov->polygon;
    polar_bounds polar = polar_bounds_of(fov->eye, target->bounds);
    range = min_d(range, sqrt(polar.far_squared));
    for (const cld__arc *part = polar.parts; part < polar.parts + polar.count; part++) {
        size_t span = cld__polygon_span_at(polygon, part->from);
        for (; !*near && span < polygon->span_count && polygon->spans[span].from <= part->to;
             span++) {
            cld_vec window[2];
            CLD_TRY(cld__spend(fov->blockers.work, CULL_STEPS));
            if (cld__polygon_window(polygon, span, range, window)) {
                CLD_TRY(window_is_near(fov, window, target, margin, near));
            }
        }
    }
    return CLD_OK;
}
