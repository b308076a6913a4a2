/* A shot whose target is not known: what does each pellet hit? */
#include "core/shot/projectile_cast.h"
#include "core/shot/rewind_guard.h"

enum { PELLET_STEPS = 8, HIT_STEPS = 50 };

/* An interval of a pellet's path that is inside one collider. */
typedef struct interval {
    cld__blocker entry;
    cld_body body; /* at the time of the entry */
    double exit_t; /* INFINITY if the path ends in it */
    cld_vec by;    /* `exit_t` is a fraction of this */
} interval;

typedef struct shoot_job {
    cld__shot_context context;
    const cld_shoot_options *options;
    cld_shots *shots;
    cld__rewind_guard guard;
    /* What the muzzle is in or past, now and in the past. A name is NULL for nothing. The
     * rank of `touched_then` is negative, since it comes before the path. */
    cld__blocker touched_now, touched_then;

    interval *intervals; /* of one pellet, nearest first */
    size_t count, capacity;
    double max_t; /* nothing later is wanted */
} shoot_job;

void cld_shots_free(cld_shots *shots) {
    cld__free(shots->allocator, shots->items, shots->capacity * sizeof *shots->items);
    *shots = (cld_shots){.reason = CLD_TOO_OLD};
}

static bool comes_before(const interval *a, const interval *b) {
    return a->entry.rank < b->entry.rank ||
           (a->entry.rank == b->entry.rank && strcmp(a->entry.hit.name, b->entry.hit.name) < 0);
}

static bool extend_interval(shoot_job *job, const cld__crossing *next) {
    for (size_t i = job->count; i-- > 0;) {
        interval *known = &job->intervals[i];
        if (known->entry.found.id == next->found.id) {
            bool joined = next->resumes <= 1 && known->exit_t >= next->resumes;
            known->exit_t = joined ? next->exit_t : known->exit_t;
            return joined;
        }
    }
    return false;
}

static cld_status insert_interval(shoot_job *job, size_t place, const interval *next) {
    cld_work *work = job->context.work;
    CLD_TRY(cld__spend(work, 2 + job->count / 2));
    interval *all = cld__reserve(cld__scratch(work), job->intervals, &job->capacity, job->count + 1,
                                 sizeof *all);
    if (all == NULL) {
        return CLD_NO_MEMORY;
    }
    job->intervals = all;
    memmove(all + place + 1, all + place, (job->count++ - place) * sizeof *all);
    all[place] = *next;
    if (job->count > job->options->pierce) {
        job->count = job->options->pierce + 1;
        job->max_t = all[job->count - 1].entry.rank;
    }
    return CLD_OK;
}

static cld_status add_interval(shoot_job *job, const interval *next) {
    size_t place = job->count;
    while (place > 0 && comes_before(next, &job->intervals[place - 1])) {
        place--;
    }
    return insert_interval(job, place, next);
}

/* A projectile is followed a piece at a time. So that each exit is found, whatever the order of the
 * search, it is followed until it is out of all that it pierced, even beyond its last hit. */
static double last_needed(const shoot_job *job) {
    double last = job->max_t;
    for (size_t i = 0; job->options->flies && i < job->count && i < job->options->pierce; i++) {
        last = job->intervals[i].exit_t <= 1 ? max_d(last, job->intervals[i].exit_t) : last;
    }
    return last;
}

/* A projectile that is already under way has nothing to do with where the shooter is. */
static bool leaves_shooter(const shoot_job *job) {
    return job->context.has_reach || !job->options->flies;
}

/* For a collider, from any slice, that the pellet meets at `t`. */
static cld_status is_skipped(shoot_job *job, const cld__candidate *found, double t, bool *skipped) {
    cld__candidate then;
    *skipped = false;
    return leaves_shooter(job) && found->id != job->touched_now.found.id &&
                   cld__slice_follow(&job->context.then.slice, found, &then)
               ? cld__guard_skips(&job->guard, &then, t, skipped)
               : CLD_OK;
}

static cld_status on_crossing(void *user, const cld__crossing *crossing, double *max_t) {
    shoot_job *job = user;
    cld__shot_context *context = &job->context;
    bool skipped = false;
    double t = min_d(crossing->hit.impact.t, cld__impact_rank(&crossing->hit));
    CLD_TRY(is_skipped(job, &crossing->found, t, &skipped));
    CLD_TRY(cld__spend(context->work, job->count / 4));
    if (!skipped && !extend_interval(job, crossing)) {
        CLD_TRY(add_interval(job, &(interval){cld__blocker_of(&crossing->found, &crossing->hit),
                                              crossing->body, crossing->exit_t,
                                              vec_sub(context->path.to, context->path.from)}));
    }
    *max_t = last_needed(job);
    return CLD_OK;
}

/* Replaces `hit` by a blocker that the line to it meets first, and isn't just beside it. Of two
 * things that touch, a wall with no thickness hides what leans on it, and a graze of that
 * doesn't hide the wall. */
static cld_status find_what_hides(cld__blockers blockers, const cld__shot_path *line,
                                  cld__blocker *hit, bool *hidden) {
    cld__blocker first;
    blockers.exempt[1] = hit->found.id;
    CLD_TRY(cld__first_blocker(&blockers, line, &first));
    *hidden = first.hit.name != NULL && first.bare && !hit->bare;
    if (first.hit.name != NULL && !*hidden && !(hit->bare && first.beside && !first.bare)) {
        cld_body body = cld__slice_body(blockers.slice, &hit->found);
        cld__shot_impact own;
        CLD_TRY(cld__shot_cast(line, &body, 1, blockers.work, &own));
        double lead =
            (min_d(own.earliest, 1) - first.hit.t) * vec_length(vec_sub(line->to, line->from));
        *hidden =
            lead > cld_sight_tolerance(&body, line->from) + cld__shot_padding(line) * hit->bare;
    }
    *hit = *hidden ? first : *hit;
    return CLD_OK;
}

static cld_status keep_first_exit(void *user, const cld__shot_impact *entry, double exit_t) {
    (void)entry;
    double *first = user;
    *first = min_d(*first, exit_t);
    return CLD_OK;
}

/* Inserts a blocker of the present, or what now stands before it. It may be off the pellet's path,
 * so its exit is found along the line from the muzzle through its entry. */
static cld_status insert_present(shoot_job *job, size_t place, cld__blocker blocker) {
    const cld__shot_context *context = &job->context;
    cld__shot_path line = cld__side_ray(&context->path, 0, blocker.hit.point);
    double t = blocker.hit.t;
    bool hidden = false;
    CLD_TRY(find_what_hides(context->now.blockers, &line, &blocker, &hidden));
    blocker.hit.t *= hidden ? t : 1;
    blocker.hit.t = max_d(blocker.hit.t, place > 0 ? job->intervals[place - 1].entry.hit.t : 0);
    interval next = {blocker, cld__slice_body(&context->now.slice, &blocker.found), INFINITY};
    cld_vec by = vec_sub(context->path.to, line.from), ahead = vec_sub(line.to, line.from);
    next.by = vec_equal(ahead, ORIGIN) ? by : vec_scale(vec_unit(ahead), vec_length(by));
    line.to = vec_flush(vec_add(line.from, next.by));
    if (place < job->options->pierce && vec_in_range(line.to)) {
        CLD_TRY(cld__shot_cast_intervals(&line, &next.body, context->work, keep_first_exit,
                                         &next.exit_t));
    }
    job->count = next.exit_t <= 1 ? job->count : place;
    return insert_interval(job, place, &next);
}

/* Puts before this hit, or after the last one, what rewinding has taken out of the way. */
static cld_status check_rewind(shoot_job *job, size_t place) {
    cld__blocker blocker;
    if (place < job->count) {
        const interval *next = &job->intervals[place];
        job->guard.max_t = max_d(next->entry.hit.t, next->entry.rank);
        CLD_TRY(cld__guard_check(&job->guard, &next->entry.found, &next->body,
                                 next->entry.hit.point, &blocker));
        blocker.hit.t = blocker.hit.name != NULL ? blocker.hit.t * next->entry.hit.t : 0;
    } else {
        job->guard.max_t = 1;
        CLD_TRY(cld__guard_first_skipped(&job->guard, &job->context.path, &blocker));
        const interval *last = place > 0 ? &job->intervals[place - 1] : NULL;
        if (blocker.hit.name != NULL && last != NULL &&
            (last->exit_t > 1 || blocker.hit.t < last->entry.hit.t)) {
            return CLD_OK;
        }
    }
    return blocker.hit.name != NULL ? insert_present(job, place, blocker) : CLD_OK;
}

/* The world when the pellet is at `t`. */
static cld__time_slice slice_at(const shoot_job *job, double t) {
    const cld__shot_context *context = &job->context;
    double at = context->shot.at, until = job->options->until;
    cld__time_slice slice;
    cld_view view = {context->world, true, min_d(at + (until - at) * t, until)};
    return job->options->flies && cld__slice_of(&view, &slice) ? slice : context->then.slice;
}

/* A circle that starts in a thin wall doesn't reach its far side. Nor does a muzzle that is on it,
 * or a projectile that is slow to leave it. */
static cld_status check_side_ray(shoot_job *job, size_t place) {
    const cld__shot_context *context = &job->context;
    if (place == job->count || !(job->intervals[place].entry.beside || job->options->flies)) {
        return CLD_OK;
    }
    cld__blocker hit = job->intervals[place].entry;
    double t = hit.hit.t;
    cld__time_slice slice = slice_at(job, t);
    cld__blockers blockers = context->then.blockers;
    blockers.slice = &slice;
    cld__shot_path side_ray = cld__side_ray(&context->path, t, hit.hit.point);
    bool hidden = false, skipped = false;
    if (cld__slice_follow(&slice, &job->intervals[place].entry.found, &hit.found)) {
        CLD_TRY(find_what_hides(blockers, &side_ray, &hit, &hidden));
    }
    CLD_TRY(hidden ? is_skipped(job, &hit.found, t, &skipped) : CLD_OK);
    if (hidden && !skipped) {
        hit.hit.t = t;
        job->intervals[place] = (interval){hit, cld__slice_body(&slice, &hit.found), INFINITY};
        job->count = place + 1;
    }
    return CLD_OK;
}

static cld_status keep_hit(shoot_job *job, size_t pellet, size_t place) {
    const cld__shot_context *context = &job->context;
    const interval *next = &job->intervals[place];
    cld_shots *shots = job->shots;
    CLD_TRY(cld__spend(context->work, HIT_STEPS));
    cld_shot_hit *items = cld__reserve(shots->allocator, shots->items, &shots->capacity,
                                       shots->count + 1, sizeof *items);
    if (items == NULL) {
        return CLD_NO_MEMORY;
    }
    shots->items = items;
    cld_shot_hit *hit = &items[shots->count++];
    *hit =
        (cld_shot_hit){next->entry.hit, pellet, place < job->options->pierce && next->exit_t <= 1};
    hit->exit = hit->passed ? vec_mul_add(context->path.from, next->by, next->exit_t) : ORIGIN;
    hit->hit.gone = cld__is_gone(&context->now.slice, &next->entry.found);
    if (hit->hit.data == NULL) {
        hit->hit.data = cld__candidate_user_data(&next->entry.found)->data;
    }
    return CLD_OK;
}

/* The last `count` hits that were kept no longer block. */
static void set_pierced(shoot_job *job, size_t count) {
    cld__blockers *then = &job->context.then.blockers, *now = &job->context.now.blockers;
    then->pierced = now->pierced = count > 0 ? &job->shots->items[job->shots->count - count] : NULL;
    then->pierced_count = now->pierced_count = count;
}

static bool is_reached(const shoot_job *job, size_t place) {
    const cld__blocker *entry = &job->intervals[place].entry;
    if (place == 0 && job->touched_now.hit.name != NULL &&
        entry->found.id != job->touched_now.found.id) {
        return false;
    }
    return entry->rank < 0 ||
           vec_length(vec_sub(entry->hit.point, job->context.path.from)) <= job->context.shot.range;
}

/* Every hit has the guards that the first has, among what the pellet has not yet gone through. */
static cld_status check_and_keep_hits(shoot_job *job, size_t pellet) {
    for (size_t place = 0; place <= job->options->pierce; place++) {
        set_pierced(job, place);
        CLD_TRY(check_side_ray(job, place));
        CLD_TRY(leaves_shooter(job) ? check_rewind(job, place) : CLD_OK);
        if (place == job->count || !is_reached(job, place)) {
            break;
        }
        CLD_TRY(keep_hit(job, pellet, place));
    }
    return CLD_OK;
}

static cld_status fire_pellet(shoot_job *job, size_t pellet, cld_vec to) {
    cld__shot_context *context = &job->context;
    CLD_TRY(cld__spend(context->work, PELLET_STEPS));
    CLD_TRY(cld__shot_aim(context, vec_flush(to)));
    job->count = job->guard.count = 0;
    job->max_t = 1;
    if (job->touched_then.hit.name != NULL) {
        cld_body body = cld__slice_body(&context->then.slice, &job->touched_then.found);
        CLD_TRY(add_interval(job, &(interval){.entry = job->touched_then, .body = body}));
    }
    cld__projectile projectile = {.context = context,
                                  .until =
                                      job->options->flies ? job->options->until : context->shot.at,
                                  .exits = job->options->pierce > 0,
                                  .visit = on_crossing,
                                  .user = job};
    CLD_TRY(job->max_t >= 0 ? cld__projectile_cast(&projectile) : CLD_OK);
    cld_status status = check_and_keep_hits(job, pellet);
    set_pierced(job, 0);
    return status;
}

/* A muzzle that is in a collider, or past a labelled part of it such as a shield, is a shot at that
 * collider from point-blank range. One that is past anything else has gone through a wall. */
static cld_status is_point_blank(const cld__shot_view *scene, cld_vec from, cld__blocker *blocker,
                                 bool *is) {
    cld_body body = cld__slice_body(&scene->slice, &blocker->found);
    CLD_TRY(cld_point_in(&body, from, 0, scene->blockers.work, &blocker->hit.inside));
    *is = blocker->hit.inside || blocker->hit.part != NULL;
    return CLD_OK;
}

static cld_status check_origin(shoot_job *job, bool *valid) {
    cld__shot_context *context = &job->context;
    cld__blocker blocker;
    CLD_TRY(cld__check_origin(context, valid, &blocker));
    if (*valid || blocker.hit.name == NULL) {
        return CLD_OK;
    }
    job->shots->blocker = blocker.hit;
    CLD_TRY(is_point_blank(&context->now, context->shot.from, &blocker, valid));
    if (*valid) {
        job->touched_now = blocker;
        context->now.blockers.exempt[1] = blocker.found.id;
        CLD_TRY(cld__check_origin(context, valid, &blocker));
    }
    return CLD_OK;
}

static cld_status try_point_blank(void *user, const cld__candidate *found,
                                  const cld__shot_impact *hit, double *max_t) {
    shoot_job *job = user;
    cld__blocker next = cld__blocker_of(found, hit);
    bool counts = false, skipped = false;
    CLD_TRY(is_point_blank(&job->context.then, job->context.shot.from, &next, &counts));
    CLD_TRY(counts ? is_skipped(job, found, 0, &skipped) : CLD_OK);
    if (counts && !skipped && hit->earliest <= *max_t) {
        job->touched_then = next;
        job->touched_then.hit.t = 0;
        job->touched_then.rank = -1;
        job->touched_then.beside = true;
        *max_t = hit->earliest;
    }
    return CLD_OK;
}

static cld_status fire(shoot_job *job) {
    cld__shot_context *context = &job->context;
    const cld_shoot_options *options = job->options;
    cld__time_slice end;
    if (options->flies && !cld__slice_of(&(cld_view){context->world, true, options->until}, &end)) {
        return CLD_OUT_OF_HISTORY;
    }
    bool valid = false;
    CLD_TRY(check_origin(job, &valid));
    if (valid && context->has_reach) {
        cld__shot_path muzzle = cld__muzzle_path(context);
        CLD_TRY(cld__each_blocker(&context->then.blockers, &muzzle, 1, try_point_blank, job));
    }
    const cld_vec *ends = options->pellets != NULL ? options->pellets : &context->shot.to;
    size_t count = options->pellets != NULL ? options->pellet_count : 1;
    for (size_t i = 0; valid && i < count; i++) {
        CLD_TRY(fire_pellet(job, i, ends[i]));
    }
    if (valid && (job->touched_now.hit.name == NULL || job->shots->count > 0)) {
        job->shots->blocker = (cld_hit){0};
    } else {
        job->shots->reason = CLD_BAD_ORIGIN;
    }
    return CLD_OK;
}

static bool options_valid(const cld_shot *shot, const cld_shoot_options *options) {
    bool valid = options->pierce < SIZE_MAX &&
                 (options->pellets != NULL || options->pellet_count == 0) &&
                 (!options->flies || (shot->rewind && options->until >= shot->at));
    for (size_t i = 0; valid && i < options->pellet_count; i++) {
        valid = vec_in_range(options->pellets[i]);
    }
    return valid;
}

cld_status cld_shoot(const cld_world *world, const cld_shot *shot, const cld_shoot_options *options,
                     cld_work *work, cld_shots *shots) {
    *shots = (cld_shots){.reason = CLD_TOO_OLD, .allocator = cld__scratch(work)};
    if (!options_valid(shot, options)) {
        return CLD_INVALID;
    }
    shoot_job job = {.options = options, .shots = shots, .touched_now.found.id = CLD__NO_ID};
    job.guard.context = &job.context;
    cld_status status = cld__shot_open(&job.context, world, shot, work, &shots->reason);
    if (status == CLD_OK && shots->reason == CLD_HIT) {
        status = fire(&job);
        cld__free(cld__scratch(work), job.intervals, job.capacity * sizeof *job.intervals);
        cld__guard_free(&job.guard);
    }
    cld__shot_close(&job.context);
    if (status != CLD_OK) {
        cld_shots_free(shots);
    }
    return status;
}
