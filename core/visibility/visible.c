/* cld_visible: finds the targets once, and then each viewer's field of view. */
#include "core/visibility/field_of_view.h"

#include "core/query/collector.h"
#include "core/query/eye.h"
#include "core/visibility/occlusion.h"

#include <collide/visibility.h>
#include <stdlib.h>
#include <string.h>

enum {
    PEEK_POINTS = 8,
    PEEK_CLEARANCE = 8, /* in skins: a peek point exactly on a thin wall would see both sides */
    SORT_STEPS = 8,
    /* The blockers are cached once viewers see this many targets each, on average. */
    CROWDED_SIGHTINGS = 4,
    /* The rays of one sighting cost as much as scanning, or gathering, this many cached pieces. */
    SCANS_A_SIGHTING = 64,
    GATHERS_A_SIGHTING = 4,
};

typedef struct viewer {
    uint32_t id; /* CLD__NO_ID for a point */
    cld_vec eye;
    cld__arc directions;
} viewer;

typedef struct visibility_job {
    const cld_visibility *query;
    cld_work *work;
    cld__time_slice slice;
    cld__filter target_filter, blocker_filter;
    viewer *viewers;
    cld__target *targets; /* in byte order of name */
    size_t target_count, target_capacity;
    cld_sighting *sightings; /* one viewer's, for each target: its name is NULL until it is seen */
    cld__occludee *candidates;
    cld__fov fov;
    cld_bounds region; /* holds every line of sight to a target */
    cld__occluders cache;
    size_t sighting_count; /* of all viewers so far */
} visibility_job;

cld_visibility cld_visibility_make(const cld_viewer *viewers, size_t viewer_count,
                                   cld_names targets) {
    return (cld_visibility){.viewers = viewers,
                            .viewer_count = viewer_count,
                            .targets = targets,
                            .within = INFINITY,
                            .spread = INFINITY};
}

static bool query_is_valid(const cld_visibility *query) {
    return query->targets.count > 0 && query->within >= 0 && query->spread >= 0 &&
           cld__length_valid(query->margin) && cld__length_valid(query->peek) &&
           (query->eye == NULL || vec_in_range(*query->eye));
}

static cld__arc cone_directions(cld_vec facing, double spread) {
    if (spread >= M_PI) {
        return (cld__arc){0, FULL_TURN};
    }
    /* A cone of no width is a ray, and one just short of a full turn must not become one. */
    cld_vec rotation = cld__rotation(clamp(spread, 64 * DBL_EPSILON, M_PI - 64 * DBL_EPSILON));
    return (cld__arc){pseudo_angle(vec_inv_rotate(facing, rotation)),
                      pseudo_angle(vec_rotate(facing, rotation))};
}

static cld_status locate_viewer(const visibility_job *job, const cld_viewer *given, viewer *found) {
    *found = (viewer){CLD__NO_ID, vec_flush(given->point), {0, FULL_TURN}};
    if (given->name == NULL) {
        return vec_in_range(given->point) ? CLD_OK : CLD_INVALID;
    }
    cld__candidate candidate;
    if (!cld__slice_find(&job->slice, given->name, &candidate)) {
        return CLD_NOT_FOUND;
    }
    cld_body body = cld__slice_body(&job->slice, &candidate);
    found->id = candidate.id;
    found->directions = cone_directions(body.turn, job->query->spread);
    return cld__eye(&body, job->query->eye, job->work, &found->eye);
}

static cld_status add_target(void *user, const cld__candidate *candidate) {
    visibility_job *job = user;
    bool wanted = false;
    CLD_TRY(cld__filter_test(&job->target_filter, cld__candidate_def(candidate), &wanted));
    if (!wanted) {
        return CLD_OK;
    }
    cld__target *targets =
        cld__reserve(cld__scratch(job->work), job->targets, &job->target_capacity,
                     job->target_count + 1, sizeof *targets);
    if (targets == NULL) {
        return CLD_NO_MEMORY;
    }
    job->targets = targets;
    cld__target *target = &targets[job->target_count++];
    *target = (cld__target){cld__candidate_name(candidate), candidate->id,
                            cld__slice_body(&job->slice, candidate)};
    target->bounds = bounds_grow(cld_body_bounds(&target->body), job->query->margin);
    job->region = bounds_join(job->region, target->bounds);
    if (job->query->blockers.count > 0) {
        CLD_TRY(
            cld__filter_test(&job->blocker_filter, cld__candidate_def(candidate), &target->blocks));
    }
    job->fov.targets = target->blocks ? &job->target_filter : job->fov.targets;
    CLD_TRY(cld__eye(&target->body, NULL, job->work, &target->eye));
    if (vec_in_range(target->eye)) {
        CLD_TRY(cld_point_in(&target->body, target->eye, 0, job->work, &target->holds_eye));
    }
    return cld__spend(job->work, SORT_STEPS + 2 * cld__halvings(job->target_count));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const cld__target *)a)->name, ((const cld__target *)b)->name);
}

/* How far from an eye a target can be, and count. No posed coordinate comes near the limit. */
static double reach_of(const cld_visibility *query) {
    return min_d(query->within, 64 * CLD_MAX_NUMBER) + query->margin + query->peek;
}

static cld_status find_viewers_and_targets(visibility_job *job) {
    cld_bounds eyes = bounds_none();
    for (size_t i = 0; i < job->query->viewer_count; i++) {
        CLD_TRY(locate_viewer(job, &job->query->viewers[i], &job->viewers[i]));
        eyes = bounds_join(eyes, bounds_at(job->viewers[i].eye));
    }
    job->region = bounds_cover(eyes, job->query->peek);
    cld__bvh_query_input region =
        cld__aabb_query(bounds_cover(eyes, reach_of(job->query)), cld__slice_origin(&job->slice));
    CLD_TRY(cld__slice_query(&job->slice, CLD__SOLIDS, &region, job->work, add_target, job));
    if (job->target_count > 1) {
        qsort(job->targets, job->target_count, sizeof *job->targets, compare_names);
    }
    return CLD_OK;
}

static bool is_in_arc(cld__arc arc, cld_vec direction) {
    double angle = pseudo_angle(direction);
    return arc.from <= arc.to ? angle >= arc.from && angle <= arc.to
                              : angle >= arc.from || angle <= arc.to;
}

/* Gives the candidate the points of its target that are in the viewer's range and cone. */
static void aim(const visibility_job *job, const viewer *who, cld_vec eye,
                cld__occludee *candidate) {
    const cld__target *target = &job->targets[candidate->index];
    cld_vec offset = vec_sub(target->eye, eye);
    double square = vec_dot(offset, offset), radius = target->inner_radius;
    double range = job->query->within * job->query->within;
    bool all_round = who->directions.to - who->directions.from == FULL_TURN;
    if (target->holds_eye && square > 0 && square < range &&
        (all_round || is_in_arc(who->directions, offset))) {
        candidate->point = &target->eye;
        candidate->radius = all_round && square + 2 * radius * radius < range ? radius : 0;
    }
}

/* Lists the targets in range of a point that the viewer has yet to see. */
static size_t list_candidates(visibility_job *job, const viewer *who, cld_vec eye, bool measure) {
    double reach = reach_of(job->query) * (1 + POSE_ROUNDING);
    size_t count = 0;
    for (uint32_t i = 0; i < job->target_count; i++) {
        const cld__target *target = &job->targets[i];
        cld_vec gap = {max_d(max_d(target->bounds.min.x - eye.x, eye.x - target->bounds.max.x), 0),
                       max_d(max_d(target->bounds.min.y - eye.y, eye.y - target->bounds.max.y), 0)};
        if (vec_dot(gap, gap) <= reach * reach && job->sightings[i].name == NULL &&
            target->id != who->id) {
            cld__occludee *added = &job->candidates[count++];
            *added = (cld__occludee){vec_sub(bounds_center(target->bounds), eye),
                                     bounds_half(target->bounds), .id = target->id, .index = i};
            if (!measure) {
                aim(job, who, eye, added);
            }
        }
    }
    return count;
}

/* `*cache` stays NULL unless the cached blockers serve for this eye and its candidates. */
static cld_status select_blockers(visibility_job *job, cld_vec eye, size_t count,
                                  const cld__occluders **cache) {
    if (!job->cache.complete || count == 0) {
        return CLD_OK;
    }
    cld_bounds region = bounds_at(ORIGIN);
    for (const cld__occludee *next = job->candidates; next < job->candidates + count; next++) {
        region = bounds_join(region, bounds_around(next->center, next->half));
    }
    bool usable = false;
    CLD_TRY(cld__occluders_select(&job->cache, &job->fov.blockers, eye, region, &usable));
    *cache = usable ? &job->cache : NULL;
    return CLD_OK;
}

/* Leaves in the candidates those that one ray each doesn't decide. */
static cld_status filter_targets(visibility_job *job, const cld__occluders *cache, cld_vec eye,
                                 size_t *undecided) {
    size_t count = *undecided;
    CLD_TRY(cld__cull_occluded(&job->fov.blockers, cache, eye, job->candidates, &count));
    *undecided = 0;
    for (const cld__occludee *next = job->candidates; next < job->candidates + count; next++) {
        if (next->clear) {
            job->sightings[next->index].name = job->targets[next->index].name;
        } else {
            job->candidates[(*undecided)++] = *next;
        }
    }
    return CLD_OK;
}

/* A look from one point: the viewer's eye, or a peek. */
typedef struct glance {
    const viewer *who;
    cld_vec eye;
    bool measure;
    const cld__occluders *cache; /* or NULL */
} glance;

/* Decides the candidates with one visibility polygon. Marks those left in doubt. */
static cld_status test_exactly(visibility_job *job, const glance *from, cld__occludee *list,
                               size_t count) {
    const cld_visibility *query = job->query;
    cld__fov *fov = &job->fov;
    CLD_TRY(cld__spend(job->work, 2 * count));
    cld__fov_begin(fov, from->eye);
    for (size_t i = 0; i < count; i++) {
        cld__fov_include(fov, job->targets[list[i].index].bounds);
    }
    CLD_TRY(cld__fov_build(fov, from->cache, from->who->directions, query->within + query->margin));
    for (size_t i = 0; i < count; i++) {
        const cld__target *target = &job->targets[list[i].index];
        bool seen = false;
        double exposure = 0;
        CLD_TRY(cld__fov_sees(fov, target, &seen, from->measure ? &exposure : NULL));
        list[i].doubtful = fov->doubtful;
        if (!seen && query->margin > 0) {
            CLD_TRY(cld__fov_passes_near(fov, target, query->margin, query->within, &seen));
        }
        job->sightings[list[i].index] = (cld_sighting){seen ? target->name : NULL, exposure};
    }
    return CLD_OK;
}

/* Tests a target against a polygon of the other blockers only. */
static cld_status resolve_doubt(visibility_job *job, glance from, cld__occludee *candidate) {
    cld__fov *fov = &job->fov;
    from.cache = NULL;
    fov->targets = NULL;
    fov->blockers.exempt[1] = candidate->id;
    cld_status status = test_exactly(job, &from, candidate, 1);
    fov->targets = &job->target_filter;
    fov->blockers.exempt[1] = CLD__NO_ID;
    return status;
}

static cld_status look_from(visibility_job *job, const viewer *who, cld_vec eye, bool measure) {
    glance from = {who, eye, measure};
    CLD_TRY(cld__spend(job->work, 1 + job->target_count / 2));
    size_t count = list_candidates(job, who, eye, measure);
    CLD_TRY(select_blockers(job, eye, count, &from.cache));
    CLD_TRY(filter_targets(job, from.cache, eye, &count));
    CLD_TRY(count > 0 ? test_exactly(job, &from, job->candidates, count) : CLD_OK);
    for (size_t i = 0; i < count; i++) {
        CLD_TRY(job->candidates[i].doubtful ? resolve_doubt(job, from, &job->candidates[i])
                                            : CLD_OK);
    }
    return CLD_OK;
}

static cld_status peek_around(visibility_job *job, const viewer *who) {
    double skin = tolerance_for(vec_norm1(who->eye) + job->query->peek, 0, 0).skin;
    for (int i = 0; i < PEEK_POINTS && job->query->peek > 0; i++) {
        cld_vec direction = cld__rotation(i * 2 * M_PI / PEEK_POINTS);
        cld__shot_path step = {.from = who->eye,
                               .to = vec_mul_add(who->eye, direction, job->query->peek),
                               .radius = PEEK_CLEARANCE * skin};
        bool blocked = false;
        CLD_TRY(cld__shot_blocked(&job->fov.blockers, &step, &blocked));
        if (!blocked) {
            CLD_TRY(look_from(job, who, step.to, false));
        }
    }
    return CLD_OK;
}

/* Leaves what the viewer sees at the start of the sightings. */
static cld_status look(visibility_job *job, const viewer *who, size_t *count) {
    memset(job->sightings, 0, job->target_count * sizeof *job->sightings);
    job->fov.blockers.exempt[0] = who->id;
    CLD_TRY(look_from(job, who, who->eye, job->query->exposure));
    CLD_TRY(peek_around(job, who));
    *count = 0;
    for (size_t i = 0; i < job->target_count; i++) {
        job->sightings[*count] = job->sightings[i];
        *count += job->sightings[i].name != NULL;
    }
    job->sighting_count += *count;
    return CLD_OK;
}

/* Caches the blockers, if that will pay for the viewers after the first `done`. A failed attempt is
 * repeated only with twice the room. */
static cld_status consider_caching(visibility_job *job, size_t done) {
    if (job->cache.complete || job->sighting_count < CROWDED_SIGHTINGS * (done + 1)) {
        return CLD_OK;
    }
    double worth =
        min_d(SCANS_A_SIGHTING, GATHERS_A_SIGHTING * (double)(job->query->viewer_count - done));
    size_t most = (size_t)min_d(worth * (double)job->sighting_count / (double)done, MAX_OCCLUDERS);
    if (most > 2 * job->cache.count) {
        CLD_TRY(cld__occluders_gather(&job->cache, &job->fov.blockers, job->fov.targets,
                                      job->region, most));
    }
    for (size_t i = 0; job->cache.complete && i < job->target_count; i++) {
        cld__target *target = &job->targets[i];
        CLD_TRY(cld__inner_radius(&target->body, target->eye, job->work, &target->inner_radius));
    }
    return CLD_OK;
}

static cld_status visit_viewers(visibility_job *job, cld_sighting_visitor *visit, void *user) {
    size_t room = job->target_count + 1;
    size_t size = room * (sizeof *job->sightings + sizeof *job->candidates);
    job->sightings = cld__allocate(cld__scratch(job->work), size);
    if (job->sightings == NULL) {
        return CLD_NO_MEMORY;
    }
    job->candidates = (cld__occludee *)(job->sightings + room);
    job->fov.polygon.work = job->work;
    job->fov.blockers = (cld__blockers){.slice = &job->slice,
                                        .filter = &job->blocker_filter,
                                        .exempt = {CLD__NO_ID, CLD__NO_ID},
                                        .work = job->work};
    cld_status status = CLD_OK;
    for (size_t i = 0, count = 0; status == CLD_OK && i < job->query->viewer_count; i++) {
        status = consider_caching(job, i);
        status = status == CLD_OK ? look(job, &job->viewers[i], &count) : status;
        status = status == CLD_OK ? visit(user, i, job->sightings, count) : status;
    }
    cld__fov_free(&job->fov);
    cld__occluders_free(&job->cache, job->work);
    cld__free(cld__scratch(job->work), job->sightings, size);
    return status;
}

/* `not_blocking` has room for the tags of `without` and `targets`. */
static cld_status open_filters(visibility_job *job, const char **not_blocking) {
    const cld_visibility *query = job->query;
    size_t count = 0;
    for (size_t i = 0; i < query->without.count; i++) {
        not_blocking[count++] = query->without.items[i];
    }
    for (size_t i = 0; query->blockers.count == 0 && i < query->targets.count; i++) {
        not_blocking[count++] = query->targets.items[i];
    }
    CLD_TRY(cld__filter_open(&job->target_filter,
                             &(cld_filter){query->targets, query->without, query->ignore},
                             job->work));
    return cld__filter_open(&job->blocker_filter,
                            &(cld_filter){query->blockers, {not_blocking, count}, query->ignore},
                            job->work);
}

cld_status cld_visible(const cld_view *view, const cld_visibility *query, cld_work *work,
                       cld_sighting_visitor *visit, void *user) {
    CLD_TRY(query_is_valid(query) ? cld__spend(work, 4 * query->viewer_count) : CLD_INVALID);
    visibility_job job = {.query = query, .work = work};
    if (!cld__slice_of(view, &job.slice)) {
        return CLD_OUT_OF_HISTORY;
    }
    if (query->viewer_count == 0) {
        return CLD_OK;
    }
    size_t size = query->viewer_count * sizeof *job.viewers +
                  (query->without.count + query->targets.count) * sizeof(const char *);
    job.viewers = cld__allocate(cld__scratch(work), size);
    if (job.viewers == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_status status = open_filters(&job, (const char **)(job.viewers + query->viewer_count));
    status = status == CLD_OK ? find_viewers_and_targets(&job) : status;
    status = status == CLD_OK ? visit_viewers(&job, visit, user) : status;
    cld__free(cld__scratch(work), job.targets, job.target_capacity * sizeof *job.targets);
    cld__filter_close(&job.blocker_filter);
    cld__filter_close(&job.target_filter);
    cld__free(cld__scratch(work), job.viewers, size);
    return status;
}
