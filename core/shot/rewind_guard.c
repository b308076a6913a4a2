#include "core/shot/rewind_guard.h"

#include "core/query/eye.h"
#include "core/shot/visibility_graph.h"

enum { TICK_STEPS = 4 };

/* What can be walked around within this many of the shooter's radii is no barrier. */
enum { DETOUR_RADII = 8 };

void cld__guard_free(cld__rewind_guard *guard) {
    cld__free(cld__scratch(guard->context->work), guard->passers,
              guard->capacity * sizeof *guard->passers);
    cld_shape_release(guard->point);
}

/* Goes to the start of the next tick, and from the newest to the present. False after that. */
static bool advance(const cld__shot_context *context, cld__time_slice *slice, bool *present) {
    if (*present) {
        return false;
    }
    *present = !cld__slice_next_step(context->world, slice);
    if (*present) {
        *slice = context->now.slice;
    }
    return true;
}

static cld_status eye_as_body(cld__rewind_guard *guard, cld_body *body) {
    const cld__shot_context *context = guard->context;
    if (guard->point == NULL) {
        CLD_TRY(cld_shape_create(&(cld_shape_def){.type = CLD_POINT}, cld__scratch(context->work),
                                 context->work, &guard->point));
    }
    *body =
        cld_body_make(guard->point, (cld_pose){context->eye.x, context->eye.y, 0}, CLD_FIT_EXACT);
    return CLD_OK;
}

static cld_status passes_eye(cld__rewind_guard *guard, const cld__motion *motion, bool *passes) {
    const cld__shot_context *context = guard->context;
    *passes = false;
    if (!bounds_overlap(cld__swept_bounds(motion), bounds_at(context->eye)) ||
        !vec_in_range(context->eye)) {
        return cld__spend(context->work, TICK_STEPS);
    }
    cld__motion eye;
    CLD_TRY(eye_as_body(guard, &eye.start));
    eye.end = eye.start.pose;
    return cld__motions_touch(&eye, motion, context->work, passes);
}

static cld_status stood_still(const cld__shot_context *context, const cld__candidate *then,
                              bool *still) {
    return cld__stood_still(context->world, &context->then.slice, then, context->work, still);
}

/* A teleport, or a move since the newest tick, counts as passing everything in between. */
static cld_status has_been_at_eye(cld__rewind_guard *guard, const cld__candidate *then, bool *has) {
    const cld__shot_context *context = guard->context;
    *has = false;
    bool still = false;
    CLD_TRY(stood_still(context, then, &still));
    if (still) {
        return CLD_OK;
    }
    cld__time_slice slice = context->then.slice;
    cld_body body = cld__slice_body(&slice, then);
    for (bool exists = true, present = false; exists && !*has;) {
        cld__candidate next;
        exists = advance(context, &slice, &present) && cld__slice_follow(&slice, then, &next);
        cld_body later = exists ? cld__slice_body(&slice, &next) : body;
        CLD_TRY(passes_eye(guard, &(cld__motion){body, later.pose}, has));
        body = later;
    }
    return CLD_OK;
}

static cld__passer *find_passer(const cld__rewind_guard *guard, uint32_t id) {
    for (size_t i = 0; i < guard->count; i++) {
        if (guard->passers[i].then.id == id) {
            return &guard->passers[i];
        }
    }
    return NULL;
}

static bool was_skipped(const cld__rewind_guard *guard, size_t index) {
    return guard->passers[index].passage == CLD__SKIPPED && guard->passers[index].t <= guard->max_t;
}

static bool any_skipped(const cld__rewind_guard *guard) {
    for (size_t i = 0; i < guard->count; i++) {
        if (was_skipped(guard, i)) {
            return true;
        }
    }
    return false;
}

static cld_status add_passer(cld__rewind_guard *guard, const cld__candidate *then,
                             cld__passage passage) {
    CLD_TRY(cld__spend(guard->context->work, 1 + guard->count / 8));
    cld__passer *known = find_passer(guard, then->id);
    if (known != NULL) {
        known->passage = passage > known->passage ? passage : known->passage;
        return CLD_OK;
    }
    cld__passer *passers = cld__reserve(cld__scratch(guard->context->work), guard->passers,
                                        &guard->capacity, guard->count + 1, sizeof *passers);
    if (passers == NULL) {
        return CLD_NO_MEMORY;
    }
    guard->passers = passers;
    passers[guard->count++] = (cld__passer){*then, passage, INFINITY};
    return CLD_OK;
}

cld_status cld__guard_skips(cld__rewind_guard *guard, const cld__candidate *then, double t,
                            bool *skipped) {
    const cld_shot *shot = &guard->context->shot;
    *skipped = false;
    if (shot->rewind && shot->shooter != NULL) {
        CLD_TRY(has_been_at_eye(guard, then, skipped));
    }
    if (*skipped) {
        CLD_TRY(add_passer(guard, then, CLD__SKIPPED));
        cld__passer *passer = find_passer(guard, then->id);
        passer->t = min_d(passer->t, t);
    }
    return CLD_OK;
}

cld_status cld__guard_first_skipped(const cld__rewind_guard *guard, const cld__shot_path *path,
                                    cld__blocker *blocker) {
    const cld__shot_context *context = guard->context;
    cld__blockers present = context->now.blockers;
    present.exempt[1] = CLD__NO_ID;
    blocker->hit.name = NULL;
    for (size_t i = 0; i < guard->count; i++) {
        cld__candidate now;
        bool can = false;
        if (was_skipped(guard, i) &&
            cld__slice_follow(&context->now.slice, &guard->passers[i].then, &now) &&
            cld__candidate_is_solid(&now)) {
            CLD_TRY(cld__can_block(&present, &now, &can));
        }
        if (can) {
            cld_body body = cld__slice_body(&context->now.slice, &now);
            cld__shot_impact hit;
            CLD_TRY(cld__shot_cast(path, &body, 1, context->work, &hit));
            cld__keep_first(blocker, &now, &hit);
        }
    }
    return CLD_OK;
}

/* ---- Proving that no barrier parted the shooter from the target ---- */

typedef struct barrier_search {
    cld__rewind_guard *guard;
    const cld__candidate *target;
    cld_vec spot;       /* in the target's frame */
    cld__blockers then; /* all but the shooter and the target */
    /* The present or, if the target has been deleted, its last tick; and the way to the spot there.
     */
    cld__time_slice latest;
    cld__shot_path line;
} barrier_search;

/* The shot's blockers in a slice, which are all but the shooter and the target. */
static cld__blockers blockers_in(const barrier_search *job, const cld__time_slice *slice) {
    const cld__shot_context *context = job->guard->context;
    cld__blockers blockers = context->now.blockers;
    blockers.slice = slice;
    blockers.exempt[0] = blockers.exempt[1] = CLD__NO_ID;
    cld__candidate found;
    if (cld__slice_follow(slice, &context->shooter, &found)) {
        blockers.exempt[0] = found.id;
    }
    if (cld__slice_follow(slice, job->target, &found)) {
        blockers.exempt[1] = found.id;
    }
    return blockers;
}

static cld_status eye_in(const cld__shot_context *context, const cld__time_slice *slice,
                         cld_vec *eye, bool *exists) {
    cld__candidate shooter;
    *exists = cld__slice_follow(slice, &context->shooter, &shooter);
    if (!*exists) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(slice, &shooter);
    return cld__eye(&body, context->shot.eye, context->work, eye);
}

/* The target may have another shape in that slice. */
static cld_status spot_in(const barrier_search *job, const cld__time_slice *slice, cld_vec *spot,
                          bool *exists) {
    cld__candidate target;
    *exists = cld__slice_follow(slice, job->target, &target);
    if (!*exists) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(slice, &target);
    cld__transform transform = body_transform(&body);
    cld_gap gap;
    CLD_TRY(cld_closest_point(&body, transform_apply(&transform, job->spot), NULL,
                              job->guard->context->work, &gap));
    *spot = vec_flush(gap.on_b);
    return CLD_OK;
}

/* The first waypoint has been reached. The others were tried from there, and could not be. */
typedef struct route {
    const cld__time_slice *slice;
    cld_vec waypoints[CLD__MAX_WAYPOINTS];
    size_t count;
} route;

static cld_status extend_route(const barrier_search *job, route *way, cld_vec to, bool *found) {
    const cld__shot_context *context = job->guard->context;
    cld_body shooter = cld__slice_body(&context->now.slice, &context->shooter);
    cld__blockers blockers = blockers_in(job, way->slice);
    way->count += way->count < CLD__MAX_WAYPOINTS;
    way->waypoints[way->count - 1] = to;
    CLD_TRY(cld__find_route(&blockers, way->waypoints, way->count,
                            DETOUR_RADII * body_circle(&shooter).radius, found));
    *way = *found ? (route){way->slice, {to}, 1} : *way;
    return CLD_OK;
}

/* Looks for a route to the spot in the world at `at`, along the way that the shooter has come
 * since. One to `from` is enough, if the shot was clear from there. */
static cld_status retrace_shooter(const barrier_search *job, bool *connected) {
    const cld__shot_context *context = job->guard->context;
    cld__time_slice slice = context->then.slice;
    route way = {&context->then.slice, .count = 1};
    cld_vec next;
    bool exists = false, found = false;
    *connected = false;
    CLD_TRY(eye_in(context, &slice, way.waypoints, &exists));
    if (!exists) {
        return CLD_OK;
    }
    for (bool present = false; advance(context, &slice, &present);) {
        CLD_TRY(eye_in(context, &slice, &next, &exists));
        CLD_TRY(exists ? extend_route(job, &way, next, &found) : CLD_OK);
    }
    CLD_TRY(extend_route(job, &way, context->shot.from, &found));
    *connected = found && !any_skipped(job->guard);
    CLD_TRY(spot_in(job, way.slice, &next, &exists));
    return exists && !*connected ? extend_route(job, &way, next, connected) : CLD_OK;
}

/* Whether the eye had a route to the spot at `at`, at any tick since, or has one now. */
static cld_status was_ever_connected(const barrier_search *job, bool *connected) {
    const cld__shot_context *context = job->guard->context;
    CLD_TRY(retrace_shooter(job, connected));
    cld__time_slice slice = context->then.slice;
    for (bool present = false, more = true; more && !*connected;
         more = advance(context, &slice, &present)) {
        route way = {&slice, .count = 1};
        cld_vec spot;
        bool has_eye = false, has_spot = false;
        CLD_TRY(eye_in(context, &slice, way.waypoints, &has_eye));
        CLD_TRY(spot_in(job, &slice, &spot, &has_spot));
        CLD_TRY(has_eye && has_spot ? extend_route(job, &way, spot, connected) : CLD_OK);
    }
    return CLD_OK;
}

static cld_status add_if_at_eye(void *user, const cld__candidate *found) {
    const barrier_search *job = user;
    cld__candidate then;
    bool passed = false;
    if (cld__slice_follow(job->then.slice, found, &then) && cld__candidate_is_solid(&then)) {
        CLD_TRY(cld__can_block(&job->then, &then, &passed));
    }
    if (passed) {
        CLD_TRY(has_been_at_eye(job->guard, &then, &passed));
    }
    return passed ? add_passer(job->guard, &then, CLD__PASSED) : CLD_OK;
}

static cld_status add_if_moved(void *user, const cld__candidate *then, const cld__shot_impact *hit,
                               double *max_t) {
    (void)hit;
    *max_t = 1;
    cld__rewind_guard *guard = user;
    bool still = false;
    CLD_TRY(stood_still(guard->context, then, &still));
    return still ? CLD_OK : add_passer(guard, then, CLD__PASSED);
}

static cld_status add_if_jumped(void *user, const cld__candidate *then, const cld__shot_impact *hit,
                                double *max_t) {
    (void)hit;
    *max_t = 1;
    cld__rewind_guard *guard = user;
    const cld__shot_context *context = guard->context;
    bool passed = false;
    CLD_TRY(has_been_at_eye(guard, then, &passed));
    cld__candidate last;
    if (passed || !cld__slice_follow(&context->now.slice, then, &last) ||
        last.slot->shape != then->slot->shape) {
        return add_passer(guard, then, CLD__PASSED);
    }
    cld__time_slice newest;
    bool interpolated =
        !cld__is_gone(&context->now.slice, then) &&
        cld__slice_of(&(cld_view){context->world, true, context->now.slice.start}, &newest) &&
        cld__slice_follow(&newest, then, &last);
    if (interpolated) {
        CLD_TRY(cld__stood_still(context->world, &newest, &last, context->work, &interpolated));
    }
    return interpolated ? CLD_OK : add_passer(guard, then, CLD__JUMPED_NEAR);
}

static cld_status add_if_new_or_jumped(void *user, const cld__candidate *now,
                                       const cld__shot_impact *hit, double *max_t) {
    cld__rewind_guard *guard = user;
    cld__candidate then;
    return cld__slice_follow(&guard->context->then.slice, now, &then)
               ? add_if_jumped(guard, &then, hit, max_t)
               : add_passer(guard, now, CLD__PASSED);
}

/* What has swept over the eye is found tick by tick. What has jumped over the shooter or the
 * muzzle, or has changed shape around them, lies between the past eye and the muzzle. For a shooter
 * that is newer than `at`, it may be anything on the line to the target. */
static cld_status find_passers(barrier_search *job, const cld_vec *past_eye) {
    const cld__shot_context *context = job->guard->context;
    cld__shot_path leg = {.from = context->eye, .to = context->shot.from};
    CLD_TRY(cld__each_blocker(&job->then, &leg, 1, add_if_moved, job->guard));
    if (past_eye != NULL) {
        leg = (cld__shot_path){.from = *past_eye, .to = context->eye};
        CLD_TRY(cld__each_blocker(&job->then, &leg, 1, add_if_jumped, job->guard));
    } else {
        cld__blockers latest = blockers_in(job, &job->latest);
        CLD_TRY(cld__each_blocker(&latest, &job->line, 1, add_if_new_or_jumped, job->guard));
    }
    cld__time_slice step;
    bool more = cld__slice_first_step(context->world, context->shot.at, &step);
    cld__bvh_query_input query =
        cld__aabb_query(bounds_at(context->eye), cld__slice_origin(&context->then.slice));
    for (; more; more = cld__slice_next_step(context->world, &step)) {
        CLD_TRY(cld__spend(context->work, TICK_STEPS));
        CLD_TRY(cld__slice_query(&step, CLD__SOLIDS, &query, context->work, add_if_at_eye, job));
    }
    return CLD_OK;
}

typedef struct neighbour_search {
    const cld__blockers *blockers;
    uint32_t id;
    cld_body body;
    double skin;
    bool found;
} neighbour_search;

static cld_status try_neighbour(void *user, const cld__candidate *found) {
    neighbour_search *job = user;
    bool can = false;
    if (!job->found && found->id != job->id) {
        CLD_TRY(cld__can_block(job->blockers, found, &can));
    }
    if (!can) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(job->blockers->slice, found);
    return cld_collide(&job->body, &body, job->skin, job->blockers->work, &job->found);
}

/* A passer that is off the line and touches no other blocker is no part of a barrier across it. */
static cld_status may_be_barrier(const cld__blockers *now, const cld__shot_path *line,
                                 const cld__passer *passer, bool *may) {
    cld__candidate found;
    *may = true;
    if (!cld__slice_follow(now->slice, &passer->then, &found)) {
        return CLD_OK;
    }
    neighbour_search job = {now, found.id, cld__slice_body(now->slice, &found)};
    cld__shot_impact hit;
    CLD_TRY(cld__shot_cast(line, &job.body, 1, now->work, &hit));
    cld_bounds bounds = cld__bounds_of(&job.body);
    job.skin = tolerance_for(bounds_magnitude(bounds), 0, 0).skin;
    job.found = hit.impact.hit && passer->passage != CLD__JUMPED_NEAR;
    cld__bvh_query_input query =
        cld__aabb_query(bounds_grow(bounds, job.skin), cld__slice_origin(now->slice));
    CLD_TRY(cld__slice_query(now->slice, CLD__SOLIDS, &query, now->work, try_neighbour, &job));
    *may = job.found;
    return CLD_OK;
}

/* A truck may have driven on since its passenger died, so a clear line now proves nothing. */
static cld_status go_to_last_tick(barrier_search *job) {
    const cld__shot_context *context = job->guard->context;
    cld__time_slice last = context->then.slice, next = last;
    cld__candidate target;
    for (bool present = false;
         advance(context, &next, &present) && cld__slice_follow(&next, job->target, &target);) {
        CLD_TRY(cld__spend(context->work, TICK_STEPS));
        last = next;
    }
    cld_vec eye;
    bool exists = false;
    CLD_TRY(eye_in(context, &last, &eye, &exists));
    if (!exists) {
        return CLD_OK;
    }
    job->latest = last;
    job->line = (cld__shot_path){.from = eye};
    return spot_in(job, &last, &job->line.to, &exists);
}

static cld_status find_barrier(barrier_search *job, const cld_vec *past_eye,
                               cld__blocker *blocker) {
    cld__blockers latest = blockers_in(job, &job->latest);
    cld__blocker first;
    CLD_TRY(cld__first_blocker(&latest, &job->line, &first));
    if (first.hit.name == NULL) {
        return CLD_OK;
    }
    CLD_TRY(find_passers(job, past_eye));
    bool suspect = false, connected = false;
    for (size_t i = 0; i < job->guard->count && !suspect; i++) {
        CLD_TRY(may_be_barrier(&latest, &job->line, &job->guard->passers[i], &suspect));
    }
    if (suspect) {
        CLD_TRY(was_ever_connected(job, &connected));
        *blocker = connected ? *blocker : first;
    }
    return CLD_OK;
}

cld_status cld__guard_check(cld__rewind_guard *guard, const cld__candidate *target,
                            const cld_body *body, cld_vec spot, cld__blocker *blocker) {
    const cld__shot_context *context = guard->context;
    blocker->hit.name = NULL;
    if (!context->shot.rewind || context->shot.shooter == NULL) {
        return CLD_OK;
    }
    barrier_search job = {guard, target, .then = context->then.blockers};
    job.then.exempt[1] = target->id;
    cld_vec past_eye = context->eye;
    bool suspect = any_skipped(guard), had_eye = false, exists = false;
    if (context->has_reach) {
        CLD_TRY(eye_in(context, &context->then.slice, &past_eye, &had_eye));
        suspect |= !had_eye;
        if (!suspect) {
            CLD_TRY(cld__segment_blocked(&job.then, past_eye, context->shot.from, &suspect));
        }
    }
    if (!suspect) {
        return CLD_OK;
    }
    job.spot = vec_inv_rotate(vec_sub(spot, body_transform(body).position), body->turn);
    job.latest = context->now.slice;
    job.line = (cld__shot_path){
        .from = context->shot.from, .to = vec_flush(spot), .back = context->path.back};
    CLD_TRY(spot_in(&job, &job.latest, &job.line.to, &exists));
    CLD_TRY(cld__guard_first_skipped(guard, &job.line, blocker));
    if (blocker->hit.name != NULL || !context->has_reach) {
        return CLD_OK;
    }
    CLD_TRY(exists ? CLD_OK : go_to_last_tick(&job));
    return find_barrier(&job, had_eye ? &past_eye : NULL, blocker);
}
