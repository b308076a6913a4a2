#include "core/query/sides.h"

#include "core/query/detour.h"
#include "core/query/eye.h"

enum { TICK_STEPS = 4 };

/* What can be walked around within this many of the shooter's radii is no barrier. */
enum { DETOUR_RADII = 8 };

void cld__sides_free(cld__sides *sides) {
    cld__free(cld__scratch(sides->trial->work), sides->passers,
              sides->capacity * sizeof *sides->passers);
    cld_shape_release(sides->point);
}

/* Goes to the start of the next tick, and from the newest to the present. False after that. */
static bool advance(const cld__trial *trial, cld__time_slice *slice, bool *present) {
    if (*present) {
        return false;
    }
    *present = !cld__slice_next_step(trial->world, slice);
    if (*present) {
        *slice = trial->now.slice;
    }
    return true;
}

static cld_status eye_as_body(cld__sides *sides, cld_body *body) {
    const cld__trial *trial = sides->trial;
    if (sides->point == NULL) {
        CLD_TRY(cld_shape_create(&(cld_shape_def){.type = CLD_POINT}, cld__scratch(trial->work),
                                 trial->work, &sides->point));
    }
    *body = cld_body_make(sides->point, (cld_pose){trial->eye.x, trial->eye.y, 0}, CLD_FIT_EXACT);
    return CLD_OK;
}

static cld_status passes_eye(cld__sides *sides, const cld__motion *motion, bool *passes) {
    const cld__trial *trial = sides->trial;
    *passes = false;
    if (!bounds_overlap(cld__swept_bounds(motion), bounds_at(trial->eye)) ||
        !vec_in_range(trial->eye)) {
        return cld__spend(trial->work, TICK_STEPS);
    }
    cld__motion eye;
    CLD_TRY(eye_as_body(sides, &eye.start));
    eye.end = eye.start.pose;
    return cld__motions_touch(&eye, motion, trial->work, passes);
}

static cld_status stood_still(const cld__trial *trial, const cld__candidate *then, bool *still) {
    return cld__stood_still(trial->world, &trial->then.slice, then, trial->work, still);
}

/* A teleport, or a move since the newest tick, counts as passing everything in between. */
static cld_status has_been_at_eye(cld__sides *sides, const cld__candidate *then, bool *has) {
    const cld__trial *trial = sides->trial;
    *has = false;
    bool still = false;
    CLD_TRY(stood_still(trial, then, &still));
    if (still) {
        return CLD_OK;
    }
    cld__time_slice slice = trial->then.slice;
    cld_body body = cld__slice_body(&slice, then);
    for (bool exists = true, present = false; exists && !*has;) {
        cld__candidate next;
        exists = advance(trial, &slice, &present) && cld__slice_follow(&slice, then, &next);
        cld_body later = exists ? cld__slice_body(&slice, &next) : body;
        CLD_TRY(passes_eye(sides, &(cld__motion){body, later.pose}, has));
        body = later;
    }
    return CLD_OK;
}

static cld__passer *find_passer(const cld__sides *sides, uint32_t id) {
    for (size_t i = 0; i < sides->count; i++) {
        if (sides->passers[i].then.id == id) {
            return &sides->passers[i];
        }
    }
    return NULL;
}

static bool any_excused(const cld__sides *sides) {
    for (size_t i = 0; i < sides->count; i++) {
        if (sides->passers[i].passage == CLD__EXCUSED) {
            return true;
        }
    }
    return false;
}

static cld_status add_passer(cld__sides *sides, const cld__candidate *then, cld__passage passage) {
    CLD_TRY(cld__spend(sides->trial->work, 1 + sides->count / 8));
    cld__passer *known = find_passer(sides, then->id);
    if (known != NULL) {
        known->passage = passage > known->passage ? passage : known->passage;
        return CLD_OK;
    }
    cld__passer *passers = cld__reserve(cld__scratch(sides->trial->work), sides->passers,
                                        &sides->capacity, sides->count + 1, sizeof *passers);
    if (passers == NULL) {
        return CLD_NO_MEMORY;
    }
    sides->passers = passers;
    passers[sides->count++] = (cld__passer){*then, passage};
    return CLD_OK;
}

cld_status cld__sides_excuse(cld__sides *sides, const cld__candidate *then, bool *excused) {
    const cld_shot *shot = &sides->trial->shot;
    *excused = false;
    if (shot->rewind && shot->shooter != NULL) {
        CLD_TRY(has_been_at_eye(sides, then, excused));
    }
    return *excused ? add_passer(sides, then, CLD__EXCUSED) : CLD_OK;
}

cld_status cld__sides_first_excused(const cld__sides *sides, const cld__path *path,
                                    cld__blocker *blocker) {
    const cld__trial *trial = sides->trial;
    blocker->hit.name = NULL;
    for (size_t i = 0; i < sides->count; i++) {
        cld__candidate now;
        if (sides->passers[i].passage == CLD__EXCUSED &&
            cld__slice_follow(&trial->now.slice, &sides->passers[i].then, &now) &&
            cld__candidate_is_solid(&now)) {
            cld_body body = cld__slice_body(&trial->now.slice, &now);
            cld__path_hit hit;
            CLD_TRY(cld__path_cast(path, &body, 1, trial->work, &hit));
            cld__keep_first(blocker, &now, &hit);
        }
    }
    return CLD_OK;
}

/* ---- Proving that no barrier parted the shooter from the target ---- */

typedef struct proof {
    cld__sides *sides;
    const cld__candidate *target;
    cld_vec spot;       /* in the target's frame */
    cld__blockers then; /* all but the shooter and the target */
} proof;

/* The trial's blockers in a slice, which are all but the shooter and the target. */
static cld__blockers blockers_in(const proof *job, const cld__time_slice *slice) {
    const cld__trial *trial = job->sides->trial;
    cld__blockers blockers = {slice, &trial->filter, {CLD__NO_ID, CLD__NO_ID}, trial->work};
    cld__candidate found;
    if (cld__slice_follow(slice, &trial->shooter, &found)) {
        blockers.exempt[0] = found.id;
    }
    if (cld__slice_follow(slice, job->target, &found)) {
        blockers.exempt[1] = found.id;
    }
    return blockers;
}

static cld_status eye_in(const cld__trial *trial, const cld__time_slice *slice, cld_vec *eye,
                         bool *exists) {
    cld__candidate shooter;
    *exists = cld__slice_follow(slice, &trial->shooter, &shooter);
    if (!*exists) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(slice, &shooter);
    return cld__eye(&body, trial->shot.eye, trial->work, eye);
}

/* The target may have another shape in that slice. */
static cld_status spot_in(const proof *job, const cld__time_slice *slice, cld_vec *spot,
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
                              job->sides->trial->work, &gap));
    *spot = vec_flush(gap.on_b);
    return CLD_OK;
}

/* Whether the eye had a way to the spot at `at`, at any tick since, or has one now. A way to `from`
 * at `at` is enough, if the shot was clear from there. */
static cld_status was_ever_joined(const proof *job, bool *joined) {
    const cld__trial *trial = job->sides->trial;
    cld_body shooter = cld__slice_body(&trial->now.slice, &trial->shooter);
    double leeway = DETOUR_RADII * body_circle(&shooter).radius;
    cld__time_slice slice = trial->then.slice;
    bool present = false, first = true;
    *joined = false;
    do {
        cld_vec eye, spot;
        bool has_eye = false, has_spot = false;
        CLD_TRY(eye_in(trial, &slice, &eye, &has_eye));
        CLD_TRY(spot_in(job, &slice, &spot, &has_spot));
        cld__blockers blockers = blockers_in(job, &slice);
        if (has_eye && first && !any_excused(job->sides)) {
            CLD_TRY(cld__find_detour(&blockers, eye, trial->shot.from, leeway, joined));
        }
        if (has_eye && has_spot && !*joined) {
            CLD_TRY(cld__find_detour(&blockers, eye, spot, leeway, joined));
        }
        first = false;
    } while (!*joined && advance(trial, &slice, &present));
    return CLD_OK;
}

static cld_status add_if_at_eye(void *user, const cld__candidate *found) {
    const proof *job = user;
    cld__candidate then;
    bool passed = false;
    if (cld__slice_follow(job->then.slice, found, &then) && cld__candidate_is_solid(&then)) {
        CLD_TRY(cld__can_block(&job->then, &then, &passed));
    }
    if (passed) {
        CLD_TRY(has_been_at_eye(job->sides, &then, &passed));
    }
    return passed ? add_passer(job->sides, &then, CLD__PASSED) : CLD_OK;
}

static cld_status add_if_moved(void *user, const cld__candidate *then, const cld__path_hit *hit,
                               double *max_t) {
    (void)hit;
    *max_t = 1;
    cld__sides *sides = user;
    bool still = false;
    CLD_TRY(stood_still(sides->trial, then, &still));
    return still ? CLD_OK : add_passer(sides, then, CLD__PASSED);
}

static cld_status add_if_jumped(void *user, const cld__candidate *then, const cld__path_hit *hit,
                                double *max_t) {
    (void)hit;
    *max_t = 1;
    cld__sides *sides = user;
    const cld__trial *trial = sides->trial;
    bool passed = false;
    CLD_TRY(has_been_at_eye(sides, then, &passed));
    if (passed) {
        return add_passer(sides, then, CLD__PASSED);
    }
    cld__time_slice newest;
    cld__candidate last;
    bool interpolated =
        !cld__is_gone(&trial->now.slice, then) &&
        cld__slice_of(&(cld_view){trial->world, true, trial->now.slice.start}, &newest) &&
        cld__slice_follow(&newest, then, &last);
    if (interpolated) {
        CLD_TRY(cld__stood_still(trial->world, &newest, &last, trial->work, &interpolated));
    }
    return interpolated ? CLD_OK : add_passer(sides, then, CLD__JUMPED_NEAR);
}

/* What has swept over the eye is found tick by tick. What has jumped over the shooter, or the
 * muzzle, lies between the past eye and the muzzle. */
static cld_status find_passers(proof *job, cld_vec past_eye) {
    const cld__trial *trial = job->sides->trial;
    cld__path legs[] = {{.from = past_eye, .to = trial->eye},
                        {.from = trial->eye, .to = trial->shot.from}};
    CLD_TRY(cld__each_blocker(&job->then, &legs[0], 1, add_if_jumped, job->sides));
    CLD_TRY(cld__each_blocker(&job->then, &legs[1], 1, add_if_moved, job->sides));
    cld__time_slice step;
    bool more = cld__slice_first_step(trial->world, trial->shot.at, &step);
    cld__bvh_query_input query =
        cld__aabb_query(bounds_at(trial->eye), cld__slice_origin(&trial->then.slice));
    for (; more; more = cld__slice_next_step(trial->world, &step)) {
        CLD_TRY(cld__spend(trial->work, TICK_STEPS));
        CLD_TRY(cld__slice_query(&step, CLD__SOLIDS, &query, trial->work, add_if_at_eye, job));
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
static cld_status may_be_barrier(const cld__blockers *now, const cld__path *line,
                                 const cld__passer *passer, bool *may) {
    cld__candidate found;
    *may = true;
    if (!cld__slice_follow(now->slice, &passer->then, &found)) {
        return CLD_OK;
    }
    neighbour_search job = {now, found.id, cld__slice_body(now->slice, &found)};
    cld__path_hit hit;
    CLD_TRY(cld__path_cast(line, &job.body, 1, now->work, &hit));
    cld_bounds bounds = cld__bounds_of(&job.body);
    job.skin = tolerance_for(bounds_magnitude(bounds), 0, 0).skin;
    job.found = hit.impact.hit && passer->passage != CLD__JUMPED_NEAR;
    cld__bvh_query_input query =
        cld__aabb_query(bounds_grow(bounds, job.skin), cld__slice_origin(now->slice));
    CLD_TRY(cld__slice_query(now->slice, CLD__SOLIDS, &query, now->work, try_neighbour, &job));
    *may = job.found;
    return CLD_OK;
}

/* `line` joins `from` to the spot as it is now. */
static cld_status find_barrier(proof *job, const cld__path *line, cld_vec past_eye,
                               cld__blocker *blocker) {
    const cld__trial *trial = job->sides->trial;
    cld__blockers now = blockers_in(job, &trial->now.slice);
    cld__blocker first;
    CLD_TRY(cld__first_blocker(&now, line, &first));
    if (first.hit.name == NULL) {
        return CLD_OK;
    }
    CLD_TRY(find_passers(job, past_eye));
    bool doubt = false, joined = false;
    for (size_t i = 0; i < job->sides->count && !doubt; i++) {
        CLD_TRY(may_be_barrier(&now, line, &job->sides->passers[i], &doubt));
    }
    if (doubt) {
        CLD_TRY(was_ever_joined(job, &joined));
        *blocker = joined ? *blocker : first;
    }
    return CLD_OK;
}

cld_status cld__sides_check(cld__sides *sides, const cld__candidate *target, const cld_body *body,
                            cld_vec spot, cld__blocker *blocker) {
    const cld__trial *trial = sides->trial;
    blocker->hit.name = NULL;
    if (!trial->shot.rewind || trial->shot.shooter == NULL) {
        return CLD_OK;
    }
    proof job = {sides, target, .then = trial->then.blockers};
    job.then.exempt[1] = target->id;
    cld_vec past_eye = trial->eye;
    bool doubt = any_excused(sides), exists = false;
    if (trial->guarded) {
        CLD_TRY(eye_in(trial, &trial->then.slice, &past_eye, &exists));
        doubt |= !exists;
        if (!doubt) {
            CLD_TRY(cld__gap_blocked(&job.then, past_eye, trial->shot.from, &doubt));
        }
    }
    if (!doubt) {
        return CLD_OK;
    }
    job.spot = vec_inv_rotate(vec_sub(spot, body_transform(body).position), body->turn);
    cld__path line = {.from = trial->shot.from, .to = vec_flush(spot), .back = trial->path.back};
    CLD_TRY(spot_in(&job, &trial->now.slice, &line.to, &exists));
    CLD_TRY(cld__sides_first_excused(sides, &line, blocker));
    return blocker->hit.name == NULL && trial->guarded
               ? find_barrier(&job, &line, past_eye, blocker)
               : CLD_OK;
}
