#include "core/shot/shot_context.h"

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
static cld_status find_shooter(cld__shot_context *context, cld_reason *reason) {
    const char *name = context->shot.shooter;
    if (!cld__slice_find(&context->now.slice, name, &context->shooter)) {
        *reason = CLD_NO_SHOOTER;
        return CLD_OK;
    }
    context->now.blockers.exempt[0] = context->shooter.id;
    cld__candidate then;
    if (cld__slice_follow(&context->then.slice, &context->shooter, &then) ||
        cld__slice_find(&context->then.slice, name, &then)) {
        context->then.blockers.exempt[0] = then.id;
    }
    context->body = cld__slice_body(&context->now.slice, &context->shooter);
    return cld__eye(&context->body, context->shot.eye, context->work, &context->eye);
}

cld_status cld__shot_open(cld__shot_context *context, const cld_world *world, const cld_shot *shot,
                          cld_work *work, cld_reason *reason) {
    *reason = CLD_TOO_OLD;
    CLD_TRY(cld__filter_open(&context->filter, &shot->filter, work));
    CLD_TRY(shot_valid(shot) ? cld__spend(work, SHOT_STEPS) : CLD_INVALID);
    if (too_old(world, shot)) {
        return CLD_OK;
    }
    if (!cld__slice_of(&(cld_view){world, shot->rewind, shot->at}, &context->then.slice)) {
        return CLD_OUT_OF_HISTORY;
    }
    cld__slice_prefetch(&context->then.slice);
    context->now.slice = cld__slice_now(world);
    context->then.blockers =
        (cld__blockers){&context->then.slice, &context->filter, {CLD__NO_ID, CLD__NO_ID}, work};
    context->now.blockers =
        (cld__blockers){&context->now.slice, &context->filter, {CLD__NO_ID, CLD__NO_ID}, work};
    context->world = world;
    context->work = work;
    context->has_reach = shot->reach != INFINITY;
    context->shot = *shot;
    context->shot.from = vec_flush(shot->from);
    context->shot.to = vec_flush(shot->to);
    context->shot.reach = cld__flush_tiny(shot->reach);
    context->shot.radius = cld__flush_tiny(shot->radius);
    context->shot.margin = cld__flush_tiny(shot->margin);
    context->path = (cld__shot_path){
        .from = context->shot.from, .radius = context->shot.radius, .tangents = context->tangents};
    *reason = CLD_HIT;
    return shot->shooter != NULL ? find_shooter(context, reason) : CLD_OK;
}

void cld__shot_close(cld__shot_context *context) {
    cld__filter_close(&context->filter);
}

/* A line that only grazes a corner, or runs along a floor, is clear when bent slightly to one side.
 * One in a crack is not. */
static cld_status try_offset_lines(cld__shot_context *context, bool *clear) {
    cld_vec eye = context->eye, from = context->shot.from;
    for (int side = -1; side <= 1 && !*clear; side += 2) {
        cld_vec bend = vec_flush(
            vec_mul_add(vec_middle(eye, from), vec_left(vec_sub(from, eye)), side * BEND));
        bool blocked = false;
        CLD_TRY(cld__segment_blocked(&context->now.blockers, eye, bend, &blocked));
        if (!blocked) {
            cld__shot_path rest = {.from = bend, .to = from, .open_end = true};
            CLD_TRY(cld__shot_blocked(&context->now.blockers, &rest, &blocked));
        }
        *clear = !blocked;
        context->path.back = vec_sub(bend, from);
    }
    return CLD_OK;
}

cld_status cld__check_origin(cld__shot_context *context, bool *valid, cld__blocker *blocker) {
    blocker->hit.name = NULL;
    *valid = true;
    if (!context->has_reach) {
        return CLD_OK;
    }
    CLD_TRY(cld_point_in(&context->body, context->shot.from, context->shot.reach, context->work,
                         valid));
    if (!*valid) {
        return CLD_OK;
    }
    cld__shot_path muzzle = cld__muzzle_path(context);
    CLD_TRY(cld__first_blocker(&context->now.blockers, &muzzle, blocker));
    context->path.back = vec_sub(muzzle.from, muzzle.to);
    *valid = blocker->hit.name == NULL;
    blocker->hit.t = 0;
    return vec_equal(muzzle.from, muzzle.to) ? CLD_OK : try_offset_lines(context, valid);
}

static cld_status add_tangents(void *user, const cld__candidate *found) {
    cld__shot_context *context = user;
    cld__blockers blockers = context->then.blockers;
    blockers.exempt[1] = CLD__NO_ID;
    bool can = false;
    CLD_TRY(cld__can_block(&blockers, found, &can));
    if (!can) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(&context->then.slice, found);
    return cld__shot_add_tangents(&context->path, &body, context->work);
}

cld_status cld__shot_aim(cld__shot_context *context, cld_vec to) {
    cld__shot_path *path = &context->path;
    path->to = to;
    path->tangent_count = 0;
    path->starts_touching = false;
    if (path->radius == 0) {
        return CLD_OK;
    }
    cld__bvh_query_input query =
        cld__aabb_query(bounds_grow(bounds_at(path->from), cld__shot_padding(path)),
                        cld__slice_origin(&context->then.slice));
    return cld__slice_query(&context->then.slice, CLD__SOLIDS, &query, context->work, add_tangents,
                            context);
}
