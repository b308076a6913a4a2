#include "core/query/trial.h"

#include "core/query/collector.h"
#include "core/query/eye.h"
#include "core/world/world.h"

enum { SHOT_STEPS = 20 };

/* How far the line to the muzzle may bend around what it grazes, as a fraction of its length. */
static const double BEND = 0x1p-16;

cld_shot cld_shot_make(const char *target, cld_vec from, cld_vec to) {
    return (cld_shot){.target = target,
                      .from = from,
                      .to = to,
                      .max_rewind = INFINITY,
                      .reach = INFINITY,
                      .range = INFINITY};
}

static bool shot_valid(const cld_shot *shot) {
    return vec_in_range(shot->from) && vec_in_range(shot->to) &&
           !(shot->rewind && isnan(shot->at)) && shot->max_rewind >= 0 && shot->range >= 0 &&
           (shot->reach == INFINITY || (cld__length_valid(shot->reach) && shot->shooter != NULL)) &&
           (shot->eye == NULL || (vec_in_range(*shot->eye) && shot->shooter != NULL)) &&
           cld__length_valid(shot->radius) && cld__length_valid(shot->margin);
}

static bool too_old(const cld_world *world, const cld_shot *shot) {
    return shot->rewind && cld__has_ticked(world) &&
           (double)world->history.newest - shot->at > shot->max_rewind;
}

/* The shooter's earlier life, if it has been deleted and put since, is exempt too. */
static cld_status find_shooter(cld__trial *trial, cld_reason *reason) {
    const char *name = trial->shot.shooter;
    if (!cld__slice_find(&trial->now.slice, name, &trial->shooter)) {
        *reason = CLD_NO_SHOOTER;
        return CLD_OK;
    }
    trial->now.blockers.exempt[0] = trial->shooter.id;
    cld__candidate then;
    if (cld__slice_follow(&trial->then.slice, &trial->shooter, &then) ||
        cld__slice_find(&trial->then.slice, name, &then)) {
        trial->then.blockers.exempt[0] = then.id;
    }
    cld_body body = cld__slice_body(&trial->now.slice, &trial->shooter);
    return cld__eye(&body, trial->shot.eye, trial->work, &trial->eye);
}

cld_status cld__trial_open(cld__trial *trial, const cld_world *world, const cld_shot *shot,
                           cld_work *work, cld_reason *reason) {
    *reason = CLD_TOO_OLD;
    CLD_TRY(cld__filter_open(&trial->filter, &shot->filter, work));
    CLD_TRY(shot_valid(shot) ? cld__spend(work, SHOT_STEPS) : CLD_INVALID);
    if (too_old(world, shot)) {
        return CLD_OK;
    }
    if (!cld__slice_of(&(cld_view){world, shot->rewind, shot->at}, &trial->then.slice)) {
        return CLD_OUT_OF_HISTORY;
    }
    cld__slice_prefetch(&trial->then.slice);
    trial->now.slice = cld__slice_now(world);
    trial->then.blockers =
        (cld__blockers){&trial->then.slice, &trial->filter, {CLD__NO_ID, CLD__NO_ID}, work};
    trial->now.blockers =
        (cld__blockers){&trial->now.slice, &trial->filter, {CLD__NO_ID, CLD__NO_ID}, work};
    trial->world = world;
    trial->work = work;
    trial->guarded = shot->reach != INFINITY;
    trial->shot = *shot;
    trial->shot.from = vec_flush(shot->from);
    trial->shot.to = vec_flush(shot->to);
    trial->shot.reach = cld__flush_tiny(shot->reach);
    trial->shot.radius = cld__flush_tiny(shot->radius);
    trial->shot.margin = cld__flush_tiny(shot->margin);
    trial->path = (cld__path){
        .from = trial->shot.from, .radius = trial->shot.radius, .leaving = trial->leaving};
    *reason = CLD_HIT;
    return shot->shooter != NULL ? find_shooter(trial, reason) : CLD_OK;
}

void cld__trial_close(cld__trial *trial) {
    cld__filter_close(&trial->filter);
}

/* A line that only grazes a corner, or runs along a floor, is clear when bent slightly to one side.
 * One in a crack is not. */
static cld_status try_bending(cld__trial *trial, bool *clear) {
    cld_vec eye = trial->eye, from = trial->shot.from;
    for (int side = -1; side <= 1 && !*clear; side += 2) {
        cld_vec bend = vec_flush(
            vec_mul_add(vec_middle(eye, from), vec_left(vec_sub(from, eye)), side * BEND));
        bool blocked = false;
        CLD_TRY(cld__gap_blocked(&trial->now.blockers, eye, bend, &blocked));
        if (!blocked) {
            cld__path rest = {.from = bend, .to = from, .open_end = true};
            CLD_TRY(cld__path_blocked(&trial->now.blockers, &rest, &blocked));
        }
        *clear = !blocked;
        trial->path.back = vec_sub(bend, from);
    }
    return CLD_OK;
}

cld_status cld__check_origin(cld__trial *trial, bool *sound, cld__blocker *blocker) {
    blocker->hit.name = NULL;
    *sound = true;
    if (!trial->guarded) {
        return CLD_OK;
    }
    cld_body shooter = cld__slice_body(&trial->now.slice, &trial->shooter);
    CLD_TRY(cld_point_in(&shooter, trial->shot.from, trial->shot.reach, trial->work, sound));
    if (!*sound) {
        return CLD_OK;
    }
    cld__path muzzle = cld__muzzle_path(trial);
    CLD_TRY(cld__first_blocker(&trial->now.blockers, &muzzle, blocker));
    trial->path.back = vec_sub(muzzle.from, muzzle.to);
    *sound = blocker->hit.name == NULL;
    blocker->hit.t = 0;
    return try_bending(trial, sound);
}

static cld_status add_leaving(void *user, const cld__candidate *found) {
    cld__trial *trial = user;
    cld__blockers blockers = trial->then.blockers;
    blockers.exempt[1] = CLD__NO_ID;
    bool can = false;
    CLD_TRY(cld__can_block(&blockers, found, &can));
    if (!can) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(&trial->then.slice, found);
    return cld__path_add_leaving(&trial->path, &body, trial->work);
}

cld_status cld__trial_aim(cld__trial *trial, cld_vec to) {
    cld__path *path = &trial->path;
    path->to = to;
    path->leaving_count = 0;
    path->starts_touching = false;
    if (path->radius == 0) {
        return CLD_OK;
    }
    cld__bvh_query_input query =
        cld__aabb_query(bounds_grow(bounds_at(path->from), cld__path_padding(path)),
                        cld__slice_origin(&trial->then.slice));
    return cld__slice_query(&trial->then.slice, CLD__SOLIDS, &query, trial->work, add_leaving,
                            trial);
}
