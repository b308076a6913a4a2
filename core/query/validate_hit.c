/* Judging a shot. Everything in it is a client's claim. */
#include "core/query/line_of_sight.h"
#include "core/world/world.h"
#include <collide/hull.h>
#include <collide/shot.h>

enum { SHOT_STEPS = 20 };

/* A wall that is flush with the target is met at the same `t`, though the two may be computed a few
 * roundings apart. The doubt, as a share of the coordinates, goes against the shooter. */
static const double SAME_PLACE = 0x1p-46;

typedef struct trial {
    cld_shot shot;
    const cld_world *world;
    cld_work *work;
    cld_verdict *verdict;
    cld__time_slice slice;
    cld__blockers blockers;
    cld_body shooter; /* as it is now */
    const char *target_name;
    cld_body target;
    cld__world_cast cast;
} trial;

/* Where the shot counts as meeting the target. */
typedef struct contact {
    cld_hit hit;
    bool by_margin;
    cld_vec on_path, on_target; /* the ends of the gap that the margin bridges */
} contact;

cld_shot cld_shot_make(const char *target, cld_vec from, cld_vec to) {
    return (cld_shot){.target = target,
                      .from = from,
                      .to = to,
                      .max_rewind = INFINITY,
                      .reach = INFINITY,
                      .range = INFINITY};
}

static bool shot_valid(const cld_shot *shot) {
    return shot->target != NULL && vec_in_range(shot->from) && vec_in_range(shot->to) &&
           !(shot->rewind && isnan(shot->at)) && shot->max_rewind >= 0 && shot->range >= 0 &&
           (shot->reach == INFINITY || (cld__length_valid(shot->reach) && shot->shooter != NULL)) &&
           cld__length_valid(shot->radius) && cld__length_valid(shot->margin);
}

static double distance_between(cld_vec a, cld_vec b) {
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static cld_vec part_way(cld_vec from, cld_vec to, double fraction) {
    return (cld_vec){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}

/* The share of the way from one point to another that rounding leaves in doubt. */
static double doubt_along(cld_vec from, cld_vec to) {
    double length = distance_between(from, to);
    double scale = fabs(from.x) + fabs(from.y) + fabs(to.x) + fabs(to.y);
    return length > 0 ? min_d(SAME_PLACE * scale / length, 1) : 0;
}

static cld_status check_origin(const trial *job, bool *sound) {
    *sound = true;
    if (job->shot.reach == INFINITY) {
        return CLD_OK;
    }
    cld_body shooter = job->shooter;
    CLD_TRY(cld_point_in(&shooter, job->shot.from, job->shot.reach, job->work, sound));
    if (*sound) {
        cld_bounds bounds;
        bool blocked = false;
        CLD_TRY(cld_body_extent(&shooter, job->work, &bounds));
        cld_vec center = part_way(bounds.min, bounds.max, 0.5);
        CLD_TRY(cld__sight_blocked(&job->blockers, center, job->shot.from, true, &blocked));
        *sound = !blocked;
    }
    return CLD_OK;
}

static cld_status closest_approach(const trial *job, cld_gap *gap) {
    cld_vec ends[2] = {job->shot.from, job->shot.to};
    cld_shape *path = NULL;
    CLD_TRY(
        cld_shape_create(&(cld_shape_def){.type = CLD_CAPSULE, .points = ends, .point_count = 2},
                         cld__scratch(job->work), job->work, &path));
    cld_body body = cld_body_make(path, (cld_pose){0}, CLD_FIT_EXACT);
    cld_status status = cld_distance(&body, &job->target, job->work, gap);
    cld_shape_release(path);
    return status;
}

static cld_body ball_at_origin(const trial *job, const cld_shape *ball) {
    return cld_body_make(ball, (cld_pose){job->shot.from.x, job->shot.from.y, 0}, CLD_FIT_EXACT);
}

/* A ball of this radius along the shot's path, to its first touch of the target. */
static cld_status roll_ball(const trial *job, double radius, cld_impact *impact) {
    cld_shape *ball = NULL;
    CLD_TRY(cld_shape_create(&(cld_shape_def){.type = CLD_CIRCLE, .radius = radius},
                             cld__scratch(job->work), job->work, &ball));
    cld_body body = ball_at_origin(job, ball);
    cld_status status =
        cld_sweep(&body, job->cast.by, &job->target, CLD_STOP_AT_TOUCH, 1, job->work, impact);
    cld_shape_release(ball);
    return status;
}

/* Along a flat side, or past two corners, many places are equally close. The first is the contact,
 * or a wall that the shot reaches only afterwards would block it. */
static cld_status take_first_approach(const trial *job, cld_gap *gap) {
    cld_vec from = job->shot.from, to = job->shot.to;
    double length = distance_between(from, to);
    double doubt = doubt_along(from, to) * length;
    if (length == 0 || !vec_in_range(job->cast.by) || !cld__length_valid(gap->distance + doubt)) {
        return CLD_OK;
    }
    cld_impact first;
    CLD_TRY(roll_ball(job, gap->distance + doubt, &first));
    /* The ball is too big by the doubt, so it meets even a lone closest point this much early. */
    cld_bounds bounds = cld_body_bounds(&job->target);
    double early = 4 * sqrt(doubt * (gap->distance + distance_between(bounds.min, bounds.max)));
    if (!first.hit || first.t * length + early >= distance_between(from, gap->on_a)) {
        return CLD_OK;
    }
    double along =
        (first.point.x - from.x) * job->cast.by.x + (first.point.y - from.y) * job->cast.by.y;
    cld_vec abreast = part_way(from, to, first.inside ? 0 : max_d(along / length / length, 0));
    return cld_closest_point(&job->target, abreast, NULL, job->work, gap);
}

static contact contact_by_margin(const trial *job, const cld_gap *gap) {
    const cld_shot *shot = &job->shot;
    double length = distance_between(shot->from, shot->to);
    double across = distance_between(gap->on_b, gap->on_a);
    cld_hit hit = {
        .name = job->target_name, .part = gap->part_b, .data = gap->data_b, .point = gap->on_a};
    hit.t = length > 0 ? min_d(distance_between(shot->from, gap->on_a) / length, 1) : 0;
    if (across > 0) {
        hit.point = part_way(gap->on_a, gap->on_b, min_d(shot->radius / across, 1));
        hit.normal =
            (cld_vec){(gap->on_a.x - gap->on_b.x) / across, (gap->on_a.y - gap->on_b.y) / across};
    }
    return (contact){hit, true, vec_flush(gap->on_a), gap->on_b};
}

/* Leaves the contact's name NULL for a miss, and gives the verdict its distance. */
static cld_status find_contact(const trial *job, contact *met) {
    *met = (contact){0};
    bool at_self = job->blockers.exempt[0] == job->blockers.exempt[1];
    cld_impact impact;
    CLD_TRY(cld__world_cast_against(&job->cast, &job->target, 1, job->work, &impact));
    if (impact.hit) {
        met->hit = cld__hit_of(at_self ? NULL : job->target_name, &impact);
        return CLD_OK;
    }
    cld_gap gap;
    CLD_TRY(closest_approach(job, &gap));
    double distance = max_d(gap.distance - job->shot.radius, 0);
    if (!at_self && job->shot.margin > 0 && distance <= job->shot.margin) {
        CLD_TRY(take_first_approach(job, &gap));
        *met = contact_by_margin(job, &gap);
    } else {
        job->verdict->distance = distance;
    }
    return CLD_OK;
}

/* A margin doesn't reach through a wall, even one with no thickness that the target leans on. */
static cld_status find_blocker(const trial *job, const contact *met, cld_hit *blocker) {
    double max_t = met->hit.t + doubt_along(job->shot.from, job->shot.to);
    CLD_TRY(cld__first_blocker(&job->blockers, &job->cast, max_t, blocker));
    if (blocker->name == NULL && met->by_margin) {
        double stretch = 1 + doubt_along(met->on_path, met->on_target);
        cld__world_cast bridge = cld__world_cast_ray(
            met->on_path, vec_flush(part_way(met->on_path, met->on_target, stretch)));
        CLD_TRY(cld__first_blocker(&job->blockers, &bridge, 1, blocker));
        blocker->t = met->hit.t;
    }
    return CLD_OK;
}

static cld_status follow(const trial *job) {
    cld_verdict *verdict = job->verdict;
    contact met;
    CLD_TRY(find_contact(job, &met));
    if (met.hit.name == NULL) {
        verdict->reason = CLD_MISS;
    } else if (distance_between(job->shot.from, met.hit.point) > job->shot.range) {
        verdict->reason = CLD_OUT_OF_RANGE;
    } else {
        cld_hit blocker;
        CLD_TRY(find_blocker(job, &met, &blocker));
        verdict->reason = blocker.name != NULL ? CLD_BLOCKED : CLD_HIT;
        verdict->hit = blocker.name != NULL ? blocker : met.hit;
    }
    return CLD_OK;
}

static cld_status fire(trial *job) {
    bool sound = false;
    CLD_TRY(check_origin(job, &sound));
    if (!sound) {
        job->verdict->reason = CLD_BAD_ORIGIN;
        return CLD_OK;
    }
    job->verdict->pose = job->target.pose;
    job->cast = cld__world_cast_ray(job->shot.from, job->shot.to);
    if (job->shot.radius == 0) {
        return follow(job);
    }
    cld_shape *ball = NULL;
    CLD_TRY(cld_shape_create(&(cld_shape_def){.type = CLD_CIRCLE, .radius = job->shot.radius},
                             cld__scratch(job->work), job->work, &ball));
    cld_body projectile = ball_at_origin(job, ball);
    job->cast.mover = &projectile;
    job->cast.stop = CLD_STOP_AT_TOUCH;
    cld_status status = follow(job);
    job->cast.mover = NULL;
    cld_shape_release(ball);
    return status;
}

/* Most bodies have the id now that they had then, and that spares a second lookup. */
static bool find_then(const trial *job, const char *name, const cld__candidate *now,
                      cld__candidate *found) {
    return (now != NULL && cld__slice_follow(&job->slice, now, found)) ||
           cld__slice_find(&job->slice, name, found);
}

/* Finds the shooter and the target, or gives the verdict its reason. */
static bool identify(trial *job) {
    const cld_shot *shot = &job->shot;
    cld__slice_prefetch(&job->slice);
    cld__time_slice now = cld__slice_now(job->world);
    cld__candidate target, shooter, target_now, shooter_now;
    bool has_target = cld__slice_find(&now, shot->target, &target_now);
    bool has_shooter = cld__slice_find(&now, shot->shooter, &shooter_now);
    bool there = find_then(job, shot->target, has_target ? &target_now : NULL, &target);
    job->verdict->gone = there && !(has_target && target.id == target_now.id &&
                                    cld__candidate_continues(&target, &target_now));
    if (shot->shooter != NULL && !has_shooter) {
        job->verdict->reason = CLD_NO_SHOOTER;
        return false;
    }
    if (!there) {
        job->verdict->reason = CLD_NO_TARGET;
        return false;
    }
    job->blockers.exempt[0] = target.id;
    job->blockers.exempt[1] = CLD__NO_ID;
    if (has_shooter) {
        job->shooter = cld__slice_body(&now, &shooter_now);
        if (find_then(job, shot->shooter, &shooter_now, &shooter)) {
            job->blockers.exempt[1] = shooter.id;
        }
    }
    job->target_name = cld__candidate_name(&target);
    job->target = cld__slice_body(&job->slice, &target);
    return true;
}

static bool too_old(const cld_world *world, const cld_shot *shot) {
    return shot->rewind && cld__has_ticked(world) &&
           (double)world->history.newest - shot->at > shot->max_rewind;
}

cld_status cld_validate_hit(const cld_world *world, const cld_shot *shot, cld_work *work,
                            cld_verdict *verdict) {
    /* Until the end, the verdict is one that refuses. */
    *verdict = (cld_verdict){.reason = CLD_TOO_OLD};
    CLD_TRY(shot_valid(shot) ? cld__spend(work, SHOT_STEPS) : CLD_INVALID);
    if (too_old(world, shot)) {
        return CLD_OK;
    }
    trial job = {.shot = *shot, .world = world, .work = work, .verdict = verdict};
    job.shot.from = vec_flush(shot->from);
    job.shot.to = vec_flush(shot->to);
    job.shot.reach = cld__flush_tiny(shot->reach);
    job.shot.radius = cld__flush_tiny(shot->radius);
    job.shot.margin = cld__flush_tiny(shot->margin);
    if (!cld__slice_of(&(cld_view){world, shot->rewind, shot->at}, &job.slice)) {
        return CLD_OUT_OF_HISTORY;
    }
    if (!identify(&job)) {
        return CLD_OK;
    }
    cld__filter filter;
    cld_status status = cld__filter_open(&filter, &shot->filter, work);
    job.blockers.slice = &job.slice;
    job.blockers.filter = &filter;
    job.blockers.work = work;
    if (status == CLD_OK) {
        status = fire(&job);
    }
    cld__filter_close(&filter);
    return status;
}
