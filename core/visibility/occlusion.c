#include "core/visibility/occlusion.h"

#include "core/geometry/outline.h"
#include "core/narrowphase/intersect.h"

/* Ends a broad-phase query that has its answer. */
#define FINISHED CLD_NOT_FOUND

#define WELL_INSIDE 0.98

enum {
    SHADOW_CLEARANCE = 4, /* in skins */
    FREE_MISSES = 4,      /* rays that decide nothing, before the rest is left to the exact test */
    TESTS_A_STEP = 8,
    BOXES_A_STEP = 16,
};

/* What lies behind a segment, as three half-planes: dot(normal, x) > offset. */
typedef struct shadow {
    cld_vec normals[3];
    double offsets[3];
    double slack;
} shadow;

typedef struct culling {
    cld__shape_query ray;
    const cld__blockers *blockers;
    const cld__occluders *cache; /* or NULL */
    cld_vec eye;
    double padding; /* a ray is clear if no blocker is this near it */
    cld__occludee *list;
    size_t count, next; /* the ray is aimed at list[next] */
    uint32_t owner;
} culling;

typedef struct disc_search {
    cld__shape_query query;
    double radius;
} disc_search;

static cld_status try_disc(cld__shape_query *query, const cld__convex_piece *piece) {
    cld_vec center = query->box.min;
    double to_ring = INFINITY;
    size_t lefts = 0, rights = 0;
    for (size_t i = 0; i < piece_edge_count(piece); i++) {
        cld_vec a = vec_sub(piece->points[i], center),
                b = vec_sub(piece_edge_end(piece, i), center);
        to_ring = min_d(to_ring, vec_length(nearest_on_segment(ORIGIN, a, b)));
        lefts += vec_cross(a, b) > 0;
        rights += vec_cross(a, b) < 0;
    }
    bool inside = piece->count > 2 && (lefts == piece->count || rights == piece->count);
    double depth = piece->radius + (inside ? to_ring : -to_ring);
    double skin = tolerance_for(piece_magnitude(piece), 0, posed_size(piece->posed)).skin;
    disc_search *search = (disc_search *)query;
    search->radius = max_d(search->radius, WELL_INSIDE * depth - SHADOW_CLEARANCE * skin);
    return CLD_OK;
}

cld_status cld__inner_radius(const cld_body *body, cld_vec point, cld_work *work, double *radius) {
    disc_search search = {{.box = bounds_at(point), .work = work, .on_piece = try_disc}};
    cld__fitted fitted;
    CLD_TRY(cld__fit(body, work, &fitted));
    CLD_TRY(cld__query_shape(&search.query, &fitted.posed));
    *radius = search.radius;
    return CLD_OK;
}

/* The widest segment inside the piece, as seen from the eye, running counter-clockwise. */
static void silhouette(const cld__convex_piece *piece, cld_vec eye, cld_vec ends[2]) {
    ends[0] = ends[1] = vec_sub(piece->points[0], eye);
    if (piece->count == 1) {
        cld_vec aside = vec_scale(vec_left(vec_unit(ends[0])), piece->radius);
        ends[0] = vec_sub(ends[0], aside);
        ends[1] = vec_add(ends[1], aside);
    }
    for (size_t i = 1; i < piece->count; i++) {
        cld_vec point = vec_sub(piece->points[i], eye);
        ends[0] = vec_cross(ends[0], point) < 0 ? point : ends[0];
        ends[1] = vec_cross(ends[1], point) > 0 ? point : ends[1];
    }
}

/* False if the eye is too near the silhouette's line to be on one side of it. */
static bool cast_shadow(const cld__convex_piece *piece, cld_vec eye, shadow *cast) {
    cld_vec ends[2];
    silhouette(piece, eye, ends);
    double size = vec_norm1(ends[0]) + vec_norm1(ends[1]);
    double magnitude = piece_magnitude(piece) + vec_norm1(eye);
    double slack = SHADOW_CLEARANCE * tolerance_for(magnitude, 0, size).skin;
    double area = vec_cross(ends[0], ends[1]), least = slack * size;
    *cast = (shadow){{vec_left(ends[0]), vec_right(ends[1]), vec_right(vec_sub(ends[1], ends[0]))},
                     {least, least, area + least},
                     slack};
    return area > least;
}

static inline bool is_in_shadow(const shadow *cast, const cld__occludee *box) {
    /* The rounding of a normal counts for more the farther away the box is. */
    double slack = cast->slack * (vec_norm1(box->center) + vec_norm1(box->half));
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        cld_vec normal = cast->normals[i];
        double nearest = vec_dot(normal, box->center) -
                         (fabs(normal.x) * box->half.x + fabs(normal.y) * box->half.y);
        inside &= nearest > cast->offsets[i] + slack;
    }
    return inside;
}

static cld_status cull_shadow(culling *job, const shadow *cast) {
    size_t tested = job->count - job->next;
    job->count = job->next;
    for (size_t i = job->next; i < job->next + tested; i++) {
        job->list[job->count] = job->list[i];
        job->count += (job->list[i].id == job->owner) | !is_in_shadow(cast, &job->list[i]);
    }
    job->ray.done = true;
    return cld__spend(job->ray.work, 1 + tested / TESTS_A_STEP);
}

/* Whether the whole piece is to one side of the ray's line, by more than the padding. */
static inline bool is_aside(const culling *job, const cld__convex_piece *piece, cld_vec by) {
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < piece->count; i++) {
        double across = vec_cross(by, vec_sub(piece->points[i], job->eye));
        least = min_d(least, across);
        most = max_d(most, across);
    }
    double rounding = 4 * POSE_ROUNDING * (bounds_magnitude(piece->bounds) + vec_norm1(job->eye));
    return max_d(least, -most) > (piece->radius + job->padding + rounding) * vec_norm1(by);
}

static cld_status ray_is_clear(const culling *job, const cld__convex_piece *piece, cld_vec end,
                               bool *clear) {
    cld_vec ends[2] = {job->eye, end};
    cld__convex_piece line = {ends, 2, 0, bounds_between(ends[0], ends[1]), piece->posed, 0};
    bool near = true;
    CLD_TRY(cld__pieces_intersect(piece, &line, job->padding, job->ray.work, &near, NULL));
    *clear = !near;
    return CLD_OK;
}

static cld_status try_piece(cld__shape_query *ray, const cld__convex_piece *piece) {
    culling *job = (culling *)ray;
    cld__occludee *target = &job->list[job->next];
    if (job->cache != NULL && is_aside(job, piece, ray->by)) {
        return CLD_OK;
    }
    shadow cast;
    if (cast_shadow(piece, job->eye, &cast)) {
        if (is_in_shadow(&cast, target)) {
            return cull_shadow(job, &cast);
        }
        target->clear = target->clear && !is_in_shadow(&cast, &(cld__occludee){.center = ray->by});
    }
    return target->clear ? ray_is_clear(job, piece, *target->point, &target->clear) : CLD_OK;
}

/* A ray that crosses no edge of a polygon may still be inside it. */
static cld_status try_shape(cld__shape_query *ray, const cld__posed_shape *posed) {
    culling *job = (culling *)ray;
    CLD_TRY(cld__query_pieces(ray, posed));
    if (!ray->done && job->list[job->next].clear && posed_has_interior(posed)) {
        bool inside = false;
        CLD_TRY(cld__interior_contains(posed, job->eye, ray->work, &inside));
        job->list[job->next].clear = !inside;
    }
    return CLD_OK;
}

static cld_status try_blocker(void *user, const cld__candidate *found) {
    culling *job = user;
    bool can = false;
    CLD_TRY(cld__can_block(job->blockers, found, &can));
    if (!can || found->id == job->list[job->next].id) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(job->blockers->slice, found);
    cld__fitted fitted;
    job->owner = found->id;
    CLD_TRY(cld__fit(&body, job->ray.work, &fitted));
    CLD_TRY(cld__query_shape(&job->ray, &fitted.posed));
    return job->ray.done ? FINISHED : CLD_OK;
}

/* Most targets that a shadow's edge crosses show one side of their inner disc. */
static bool shows_a_side(const culling *job, size_t found_count) {
    const cld__occludee *target = &job->list[job->next];
    cld_vec aside = vec_scale(vec_left(vec_unit(job->ray.by)), target->radius);
    bool clear = false;
    for (int side = -1; side <= 1 && !clear; side += 2) {
        cld_vec by = vec_mul_add(job->ray.by, aside, side);
        clear = true;
        for (size_t i = 0; i < found_count && clear; i++) {
            const cld__occluder *item = job->cache->found[i];
            clear = item->owner.id == target->id || is_aside(job, &item->piece, by);
        }
    }
    return clear;
}

static cld_status scan_cache(culling *job) {
    cld__occludee *target = &job->list[job->next];
    cld__occluder *const *found = job->cache->found;
    size_t count = cld__occluders_between(job->cache, target->center, target->half);
    CLD_TRY(cld__spend(job->ray.work, 3 + job->cache->selected_count / BOXES_A_STEP + 4 * count));
    for (size_t i = 0; i < count && !job->ray.done; i++) {
        job->owner = found[i]->owner.id;
        CLD_TRY(job->owner != target->id ? try_piece(&job->ray, &found[i]->piece) : CLD_OK);
    }
    if (job->ray.done || target->clear) {
        return CLD_OK;
    }
    target->clear = target->radius > 0 && shows_a_side(job, count);
    for (size_t i = 0; i < count && !target->clear; i++) {
        found[i]->needed = true;
    }
    return CLD_OK;
}

/* Sets `ray.done` if the next target was culled. */
static cld_status cast_ray(culling *job) {
    cld__occludee *target = &job->list[job->next];
    target->clear = target->point != NULL;
    job->ray.by = target->clear ? vec_sub(*target->point, job->eye) : target->center;
    job->ray.done = false;
    if (job->cache != NULL) {
        return scan_cache(job);
    }
    const cld__time_slice *slice = job->blockers->slice;
    cld__bvh_query_input query =
        cld__cast_query(job->ray.box, job->ray.by, cld__slice_origin(slice));
    cld_status status =
        cld__slice_query(slice, CLD__SOLIDS, &query, job->ray.work, try_blocker, job);
    return status == FINISHED ? CLD_OK : status;
}

cld_status cld__cull_occluded(const cld__blockers *blockers, const cld__occluders *cache,
                              cld_vec eye, cld__occludee *list, size_t *count) {
    double padding = 2 * cld__shot_padding(&(cld__shot_path){.from = eye});
    culling job = {.ray = {.box = bounds_grow(bounds_at(eye), padding),
                           .moving = true,
                           .limit = 1,
                           .work = blockers->work,
                           .on_shape = try_shape,
                           .on_piece = try_piece},
                   .blockers = blockers,
                   .cache = cache,
                   .eye = eye,
                   .padding = padding,
                   .list = list,
                   .count = *count};
    /* Each target that is decided pays for one more ray that decides nothing. */
    for (size_t clear = 0; job.next < job.count;) {
        if (cache == NULL && job.next - clear >= FREE_MISSES + clear + *count - job.count) {
            break;
        }
        CLD_TRY(cast_ray(&job));
        clear += !job.ray.done && list[job.next].clear;
        job.next += !job.ray.done;
    }
    *count = job.count;
    return CLD_OK;
}
