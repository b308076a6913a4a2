/* Judging a claimed hit. Everything in it is a client's claim. */
#include "core/query/collider_seams.h"
#include "core/seam/exposed_normal.h"
#include "core/shot/rewind_guard.h"

/* Two surfaces that are flush are met at the same `t`, though the two may be computed a few
 * roundings apart. This bounds that error, relative to the coordinates. */
static const double SAME_PLACE = 0x1p-46;

typedef struct claim {
    cld__shot_context context;
    cld__rewind_guard guard;
    cld__filter targets;
    cld_verdict *verdict;
    cld__candidate target; /* in the past, as is its body */
    cld_body body;
    cld_vec by;
} claim;

/* Where the shot counts as meeting the target. */
typedef struct contact {
    cld_hit hit;
    cld_vec spot;     /* on the target */
    bool off_path;    /* the spot is reached by a radius or a margin, or is behind the muzzle */
    bool point_blank; /* it is behind the muzzle */
} contact;

static double distance_between(cld_vec a, cld_vec b) {
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static cld_vec lerp(cld_vec from, cld_vec to, double fraction) {
    return (cld_vec){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}

/* The rounding error of a `t` along this segment. */
static double t_tolerance(cld_vec from, cld_vec to) {
    double length = distance_between(from, to);
    double scale = fabs(from.x) + fabs(from.y) + fabs(to.x) + fabs(to.y);
    return length > 0 ? min_d(SAME_PLACE * scale / length, 1) : 0;
}

static cld_body circle_at_muzzle(const claim *job, const cld_shape *circle) {
    return cld_body_make(circle, (cld_pose){job->context.shot.from.x, job->context.shot.from.y, 0},
                         CLD_FIT_EXACT);
}

/* Casts a circle along the shot's path, to its first touch of the target. */
static cld_status cast_circle(const claim *job, double radius, cld_impact *impact) {
    cld_shape *circle = NULL;
    CLD_TRY(cld_shape_create(&(cld_shape_def){.type = CLD_CIRCLE, .radius = radius},
                             cld__scratch(job->context.work), job->context.work, &circle));
    cld_body body = circle_at_muzzle(job, circle);
    cld_status status =
        cld_sweep(&body, job->by, &job->body, CLD_STOP_AT_TOUCH, 1, job->context.work, impact);
    cld_shape_release(circle);
    return status;
}

/* Along a flat side, or past two corners, many places are equally close. The first is the contact,
 * or a wall that the shot reaches only afterwards would block it. */
static cld_status take_first_approach(const claim *job, cld_gap *gap) {
    cld_vec from = job->context.shot.from, to = job->context.shot.to;
    double length = distance_between(from, to);
    double tolerance = t_tolerance(from, to) * length;
    if (length == 0 || !vec_in_range(job->by) || !cld__length_valid(gap->distance + tolerance)) {
        return CLD_OK;
    }
    cld_impact first;
    CLD_TRY(cast_circle(job, gap->distance + tolerance, &first));
    /* The circle is too big by the tolerance, so it meets even a lone closest point this much
     * early. */
    cld_bounds bounds = cld_body_bounds(&job->body);
    double early = 4 * sqrt(tolerance * (gap->distance + distance_between(bounds.min, bounds.max)));
    if (!first.hit || first.t * length + early >= distance_between(from, gap->on_a)) {
        return CLD_OK;
    }
    double along = (first.point.x - from.x) * job->by.x + (first.point.y - from.y) * job->by.y;
    cld_vec abreast = lerp(from, to, first.inside ? 0 : max_d(along / length / length, 0));
    return cld_closest_point(&job->body, abreast, NULL, job->context.work, gap);
}

static contact contact_by_margin(const claim *job, const cld_gap *gap) {
    const cld_shot *shot = &job->context.shot;
    double length = distance_between(shot->from, shot->to);
    double across = distance_between(gap->on_b, gap->on_a);
    cld_hit hit = {.name = cld__candidate_name(&job->target),
                   .part = gap->part_b,
                   .data = gap->data_b,
                   .point = gap->on_a};
    hit.t = length > 0 ? min_d(distance_between(shot->from, gap->on_a) / length, 1) : 0;
    if (across > 0) {
        hit.point = lerp(gap->on_a, gap->on_b, min_d(shot->radius / across, 1));
        hit.normal =
            (cld_vec){(gap->on_a.x - gap->on_b.x) / across, (gap->on_a.y - gap->on_b.y) / across};
    }
    return (contact){hit, gap->on_b, true};
}

/* The path begins at the eye, so a muzzle that pokes past a shield can't choose the part behind. */
static cld_status find_point_blank(const claim *job, const contact *ahead, contact *met) {
    cld__shot_path muzzle = cld__muzzle_path(&job->context);
    cld__shot_impact first;
    CLD_TRY(cld__shot_cast(&muzzle, &job->body, 1, job->context.work, &first));
    if (!first.impact.hit || (ahead->hit.inside && ahead->hit.part == first.impact.part)) {
        return CLD_OK;
    }
    cld_hit hit = cld__hit_of(cld__candidate_name(&job->target), &first.impact);
    hit.t = 0;
    *met = (contact){hit, hit.point, true, true};
    return cld_point_in(&job->body, muzzle.to, 0, job->context.work, &met->hit.inside);
}

/* Finds the contacts beyond the muzzle and behind it, or leaves their names NULL. With neither, it
 * gives the verdict its distance. */
static cld_status find_contact(const claim *job, contact *met, contact *point_blank) {
    const cld__shot_context *context = &job->context;
    const cld_shot *shot = &context->shot;
    *met = (contact){0};
    point_blank->hit.name = NULL;
    bool at_self = job->target.id == context->then.blockers.exempt[0];
    cld__shot_impact first;
    CLD_TRY(cld__shot_cast(&context->path, &job->body, 1, context->work, &first));
    if (first.impact.hit && !at_self) {
        CLD_TRY(first.at_vertex
                    ? cld__expose_in_body(&job->body, NULL, job->by, context->work, &first.impact)
                    : CLD_OK);
        *met = (contact){cld__hit_of(cld__candidate_name(&job->target), &first.impact),
                         first.impact.point, first.beside};
    }
    CLD_TRY(context->has_reach && !at_self ? find_point_blank(job, met, point_blank) : CLD_OK);
    if (first.impact.hit || point_blank->hit.name != NULL) {
        return CLD_OK;
    }
    cld_gap gap;
    CLD_TRY(cld__segment_distance(shot->from, shot->to, &job->body, context->work, &gap));
    double distance = max_d(gap.distance - shot->radius, 0);
    if (!at_self && shot->margin > 0 && distance <= shot->margin) {
        CLD_TRY(take_first_approach(job, &gap));
        *met = contact_by_margin(job, &gap);
    } else {
        job->verdict->distance = distance;
    }
    return CLD_OK;
}

typedef struct blocker_search {
    claim *job;
    double tie_t; /* from here on, a hit is level with the contact */
    cld__blocker first;
} blocker_search;

static cld_status try_blocker(void *user, const cld__candidate *found, const cld__shot_impact *hit,
                              double *max_t) {
    blocker_search *search = user;
    claim *job = search->job;
    bool passed = false;
    if (hit->impact.t >= search->tie_t && job->context.shot.targets.count > 0) {
        CLD_TRY(cld__filter_test(&job->targets, cld__candidate_def(found), &passed));
    }
    CLD_TRY(passed ? CLD_OK : cld__guard_skips(&job->guard, found, 0, &passed));
    if (!passed) {
        cld__keep_first(&search->first, found, hit);
        *max_t = min_d(*max_t, search->first.rank);
    }
    return CLD_OK;
}

static cld_status search_path(claim *job, const cld__shot_path *path, double t,
                              cld__blocker *blocker) {
    double tolerance = t_tolerance(path->from, path->to);
    blocker_search search = {job, t - tolerance};
    CLD_TRY(
        cld__each_blocker(&job->context.then.blockers, path, t + tolerance, try_blocker, &search));
    *blocker = search.first;
    cld_hit *hit = &blocker->hit;
    if (hit->name == NULL || !blocker->at_vertex) {
        return CLD_OK;
    }
    const cld__blockers *blockers = &job->context.then.blockers;
    cld_body body = cld__slice_body(blockers->slice, &blocker->found);
    cld_impact impact = {true, hit->inside, hit->t, hit->point, hit->normal};
    CLD_TRY(cld__expose_normal(blockers, &body, NULL, vec_sub(path->to, path->from), &impact));
    hit->normal = impact.normal;
    return CLD_OK;
}

/* Checks the path up to the contact, then the way from there to the target, and then that rewinding
 * has not put the shooter on the target's side of something. */
static cld_status find_blocker(claim *job, const contact *met, cld__blocker *blocker) {
    const cld__shot_path *path = &job->context.path;
    blocker->hit.name = NULL;
    job->guard.count = 0;
    CLD_TRY(met->point_blank ? CLD_OK : search_path(job, path, met->hit.t, blocker));
    if (blocker->hit.name == NULL && met->off_path) {
        cld__shot_path side_ray = cld__side_ray(path, met->hit.t, met->spot);
        CLD_TRY(search_path(job, &side_ray, 1, blocker));
        blocker->hit.t = met->hit.t;
    }
    if (blocker->hit.name == NULL) {
        CLD_TRY(cld__guard_check(&job->guard, &job->target, &job->body, met->spot, blocker));
        blocker->hit.t = blocker->hit.name != NULL ? blocker->hit.t * met->hit.t : 0;
    }
    return CLD_OK;
}

static cld_status try_contact(claim *job, const contact *met) {
    const cld_shot *shot = &job->context.shot;
    cld_verdict *verdict = job->verdict;
    if (!met->point_blank && distance_between(shot->from, met->hit.point) > shot->range) {
        verdict->reason = CLD_OUT_OF_RANGE;
        verdict->hit = (cld_hit){0};
        return CLD_OK;
    }
    cld__blocker blocker;
    CLD_TRY(find_blocker(job, met, &blocker));
    verdict->reason = blocker.hit.name != NULL ? CLD_BLOCKED : CLD_HIT;
    verdict->hit = blocker.hit.name != NULL ? blocker.hit : met->hit;
    return CLD_OK;
}

/* Either contact makes the hit good, but the one behind the muzzle says where it was. */
static cld_status trace(claim *job) {
    const cld_shot *shot = &job->context.shot;
    cld_verdict *verdict = job->verdict;
    job->body = cld__slice_body(&job->context.then.slice, &job->target);
    job->by = vec_sub(shot->to, shot->from);
    verdict->pose = job->body.pose;
    contact ahead, behind;
    CLD_TRY(cld__shot_aim(&job->context, shot->to));
    CLD_TRY(find_contact(job, &ahead, &behind));
    verdict->reason = CLD_MISS;
    CLD_TRY(behind.hit.name != NULL ? try_contact(job, &behind) : CLD_OK);
    CLD_TRY(ahead.hit.name != NULL && verdict->reason != CLD_HIT ? try_contact(job, &ahead)
                                                                 : CLD_OK);
    if (verdict->reason == CLD_HIT && behind.hit.name != NULL) {
        verdict->hit = behind.hit;
    }
    return CLD_OK;
}

static cld_status judge(claim *job) {
    cld__shot_context *context = &job->context;
    cld_verdict *verdict = job->verdict;
    if (!cld__slice_find(&context->then.slice, context->shot.target, &job->target)) {
        verdict->reason = CLD_NO_TARGET;
        return CLD_OK;
    }
    verdict->gone = cld__is_gone(&context->now.slice, &job->target);
    bool targetable = false, valid = false;
    CLD_TRY(cld__filter_test(&job->targets, cld__candidate_def(&job->target), &targetable));
    if (!targetable || cld__candidate_is_marker(&job->target)) {
        verdict->reason = CLD_BAD_TARGET;
        return CLD_OK;
    }
    cld__candidate now;
    context->then.blockers.exempt[1] = job->target.id;
    if (cld__slice_follow(&context->now.slice, &job->target, &now) ||
        cld__slice_find(&context->now.slice, context->shot.target, &now)) {
        context->now.blockers.exempt[1] = now.id;
    }
    cld__blocker blocker;
    CLD_TRY(cld__check_origin(context, &valid, &blocker));
    if (!valid) {
        verdict->reason = CLD_BAD_ORIGIN;
        verdict->hit = blocker.hit.name != NULL ? blocker.hit : (cld_hit){0};
        return CLD_OK;
    }
    return trace(job);
}

static cld_status open_and_judge(claim *job) {
    const cld__shot_context *context = &job->context;
    job->guard = (cld__rewind_guard){.context = context};
    cld_status status = cld__filter_open(
        &job->targets, &(cld_filter){.tags = context->shot.targets}, context->work);
    if (status == CLD_OK) {
        status = judge(job);
    }
    cld__filter_close(&job->targets);
    cld__guard_free(&job->guard);
    return status;
}

cld_status cld_validate_hit(const cld_world *world, const cld_shot *shot, cld_work *work,
                            cld_verdict *verdict) {
    /* Until the end, the verdict is one that refuses. */
    *verdict = (cld_verdict){.reason = CLD_TOO_OLD};
    if (shot->target == NULL) {
        return CLD_INVALID;
    }
    claim job;
    job.verdict = verdict;
    cld_reason reason = CLD_TOO_OLD;
    cld_status status = cld__shot_open(&job.context, world, shot, work, &reason);
    if (status == CLD_OK && reason == CLD_HIT) {
        status = open_and_judge(&job);
    } else if (status == CLD_OK) {
        verdict->reason = reason;
    }
    cld__shot_close(&job.context);
    return status;
}
