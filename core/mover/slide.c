/* The public mover: checks the arguments, and runs the phases of a slide in order. */
#include "core/mover/mover.h"
#include "core/narrowphase/tolerance.h"
#include "core/query/collector.h"
#include "core/world/world.h"

enum { SLIDE_STEPS = 30, MOVE_STEPS = 25 };

/* Ground is never quite vertical, since the sideways part of a move is kept in full along it. */
#define STEEPEST_GROUND_COSINE 0.01

/* What the moves of a batch share. */
typedef struct slide_setup {
    const cld_world *world;
    const cld_slide_options *options;
    cld__filter filter;
    cld_vec up;
    double ground_cosine;
    bool carry;
    cld__time_slice last_tick; /* with `carry` */
    cld_work *work;
} slide_setup;

/* Close the filter whatever the status. */
static cld_status set_up(slide_setup *setup, const cld_world *world,
                         const cld_slide_options *options, cld_work *work) {
    setup->world = world;
    setup->options = options;
    setup->work = work;
    CLD_TRY(cld__filter_open(&setup->filter, &options->filter, work));
    if (!cld__length_valid(options->max_push) || !vec_in_range(options->up) ||
        !(options->max_slope >= 0 && options->max_slope <= M_PI / 2) ||
        !cld__length_valid(options->step) || !cld__length_valid(options->snap)) {
        return CLD_INVALID;
    }
    bool has_up = !vec_equal(vec_flush(options->up), ORIGIN);
    setup->up = has_up ? vec_unit(options->up) : ORIGIN;
    /* A slope of exactly `max_slope` is ground, however its normal rounds. */
    double cosine = options->max_slope > 0 ? cos(options->max_slope) : cos(CLD_DEFAULT_MAX_SLOPE);
    setup->ground_cosine = max_d(cosine - 1e-9, STEEPEST_GROUND_COSINE);
    int64_t oldest = 0, newest = 0;
    setup->carry = has_up && options->carry && cld_world_ticks(world, &oldest, &newest) &&
                   cld__slice_of(&(cld_view){world, true, (double)newest}, &setup->last_tick);
    return CLD_OK;
}

static cld_status push_out(const slide_setup *setup, cld__mover *mover) {
    cld__space *space = &mover->space;
    double magnitude = bounds_magnitude(bounds_at(mover->position));
    double own = space->diameter > 0 ? space->diameter : DECIMAL_ROUNDING + FLT_EPSILON * magnitude;
    double asked = setup->options->max_push > 0 ? setup->options->max_push : own;
    double rounding = 2 * space->slop + 4 * tolerance_for(magnitude, 0, space->size).skin;
    cld__push_rules rules = {max_d(asked, rounding), mover->up, mover->ground_cosine, true};
    bool *stuck = &mover->result->stuck;
    CLD_TRY(cld__depenetrate(space, &rules, &mover->position, stuck));
    if (*stuck && !space->drop) {
        /* A one-way platform gives way, rather than trap a mover under a ceiling. */
        space->drop = true;
        cld__space_forget(space);
        CLD_TRY(cld__depenetrate(space, &rules, &mover->position, stuck));
    }
    return CLD_OK;
}

/* Finds what the mover stood on in the world of the last tick, and how far the point of contact has
 * moved since. `*carrier` stays NULL unless it has. */
static cld_status find_ride(const slide_setup *setup, cld__mover *mover, const char **carrier,
                            cld_vec *by) {
    cld__space *space = &mover->space;
    cld__time_slice now = space->slice;
    space->slice = setup->last_tick;
    CLD_TRY(cld__space_probe(space, mover->position, 0));
    cld__surface ground = cld__find_ground(mover, space->slop);
    space->slice = now;
    cld__space_forget(space);
    cld__candidate before, after;
    if (ground.obstacle == NULL ||
        !cld__slice_find(&setup->last_tick, ground.obstacle->name, &before) ||
        !cld__slice_follow(&now, &before, &after) || !cld__candidate_is_solid(&after)) {
        return CLD_OK;
    }
    cld_body was = cld__slice_body(&setup->last_tick, &before), is = cld__slice_body(&now, &after);
    *by = cld__displacement(&was, &is, cld__describe_contact(mover, ground).point);
    *carrier = vec_equal(*by, ORIGIN) ? NULL : cld__candidate_name(&after);
    return CLD_OK;
}

/* A mover that has moved since the last tick, and stands on its carrier as that is now, took the
 * ride in an earlier slide. */
static cld_status check_ridden(const slide_setup *setup, cld__mover *mover, const char *carrier,
                               bool *ridden) {
    cld__space *space = &mover->space;
    cld__candidate before, after;
    *ridden = false;
    if (space->self == NULL || !cld__slice_find(&space->slice, space->self, &after) ||
        !cld__slice_follow(&setup->last_tick, &after, &before)) {
        return CLD_OK;
    }
    cld_pose was = cld__slice_body(&setup->last_tick, &before).pose;
    cld_pose is = cld__slice_body(&space->slice, &after).pose;
    if (vec_length((cld_vec){is.x - was.x, is.y - was.y}) > space->slop) {
        CLD_TRY(cld__space_probe(space, mover->position, 0));
        cld__surface ground = cld__find_ground(mover, space->slop);
        *ridden = ground.obstacle != NULL && ground.obstacle->distance >= -2 * space->slop &&
                  strcmp(ground.obstacle->name, carrier) == 0;
        cld__space_forget(space);
    }
    return CLD_OK;
}

/* The carrier has already moved, so it doesn't block the ride. */
static cld_status ride(const slide_setup *setup, cld__mover *mover, bool *carried) {
    cld__space *space = &mover->space;
    cld_vec by = ORIGIN;
    const char *carrier = NULL;
    CLD_TRY(find_ride(setup, mover, &carrier, &by));
    bool ridden = false;
    CLD_TRY(carrier != NULL ? check_ridden(setup, mover, carrier, &ridden) : CLD_OK);
    space->last_tick = &setup->last_tick;
    *carried = carrier != NULL && !ridden;
    if (*carried) {
        space->carrier = carrier;
        CLD_TRY(push_out(setup, mover));
        CLD_TRY(mover->result->stuck ? CLD_OK : cld__walk(mover, by, 0, false));
        space->carrier = NULL;
        cld__space_forget(space);
    }
    return CLD_OK;
}

/* The positions, relative to its start, that an ordinary move can visit. */
static cld_bounds reach_of(const cld__mover *mover, cld_vec by, double snap) {
    double size = mover->space.size, length = vec_norm1(by);
    cld_bounds reach = bounds_between(ORIGIN, length <= 2 * size ? by : ORIGIN);
    reach = bounds_join(reach, bounds_between(vec_scale(mover->up, min_d(mover->step, size)),
                                              vec_scale(mover->up, -min_d(snap, size))));
    return bounds_grow(reach, min_d(length, size) + 4 * mover->space.slop);
}

static cld_status run_phases(const slide_setup *setup, cld__mover *mover, const cld_move *move) {
    cld__space *space = &mover->space;
    bool grounded = false;
    CLD_TRY(setup->carry ? ride(setup, mover, &grounded) : CLD_OK);
    cld_vec by = move->claim ? vec_sub(move->to, mover->position) : vec_flush(move->by);
    double snap = mover_has_up(mover) && !move->claim ? setup->options->snap : 0;
    space->drop = move->drop;
    space->reach = reach_of(mover, by, snap);
    CLD_TRY(push_out(setup, mover));
    if (mover->result->stuck) {
        return CLD_OK;
    }
    if (mover_has_up(mover) && !grounded) {
        CLD_TRY(cld__space_probe(space, mover->position, 0));
        grounded = cld__find_ground(mover, space->slop).obstacle != NULL;
    }
    CLD_TRY(move->claim ? cld__follow_claim(mover, vec_flush(move->to), move->max)
                        : cld__walk(mover, by, snap, grounded));
    if (mover_has_up(mover)) {
        /* Rounding must not lift a mover off the ground, but one that falls must truly land. */
        bool stayed = move->claim || (grounded && !mover_rises(mover, by));
        CLD_TRY(cld__space_probe(space, mover->position, 0));
        cld__surface ground = cld__find_ground(mover, stayed ? space->slop : 0);
        if (ground.obstacle != NULL) {
            mover->result->ground = cld__describe_contact(mover, ground);
        }
    }
    return CLD_OK;
}

static cld_status slide_body(const slide_setup *setup, const cld_body *body, const cld_move *move,
                             cld_slide_result *result) {
    if (!cld__body_valid(body) ||
        !(move->claim ? vec_in_range(move->to) && move->max >= 0 : vec_in_range(move->by))) {
        return CLD_INVALID;
    }
    CLD_TRY(cld__spend(setup->work, SLIDE_STEPS));
    result->stuck = false;
    result->ground = (cld_slide_contact){0};
    result->contact_count = 0;

    /* Set field by field, to leave the space's memory untouched. */
    cld__mover mover;
    cld_vec start = {body->pose.x, body->pose.y};
    mover.position = start;
    mover.up = setup->up;
    mover.ground_cosine = setup->ground_cosine;
    mover.step = mover_has_up(&mover) ? setup->options->step : 0;
    mover.result = result;
    mover.space.slice = cld__slice_now(setup->world);
    mover.space.filter = &setup->filter;
    mover.space.self = move->name;
    cld_status status = cld__space_open(&mover.space, body, setup->work);
    status = status == CLD_OK ? run_phases(setup, &mover, move) : status;
    cld__space_close(&mover.space);

    cld_vec end = result->stuck ? start : vec_flush(mover.position);
    result->pose = (cld_pose){end.x, end.y, body->pose.angle};
    result->shortfall = move->claim ? vec_length(vec_sub(move->to, end)) : 0;
    return status == CLD_OK && !vec_in_range(end) ? CLD_INVALID : status;
}

cld_status cld_slide(const cld_world *world, const cld_body *body, const cld_move *move,
                     const cld_slide_options *options, cld_work *work, cld_slide_result *result) {
    slide_setup setup;
    cld_status status = set_up(&setup, world, options, work);
    status = status == CLD_OK ? slide_body(&setup, body, move, result) : status;
    cld__filter_close(&setup.filter);
    return status;
}

static cld_status slide_each(const slide_setup *setup, cld_world *world,
                             const cld_slide_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const cld_move *move = &batch->moves[i];
        cld_view now = cld_world_now(world);
        cld_body body;
        CLD_TRY(cld__spend(setup->work, MOVE_STEPS));
        CLD_TRY(cld_view_body(&now, move->name, &body) ? CLD_OK : CLD_NOT_FOUND);
        CLD_TRY(slide_body(setup, &body, move, &batch->results[i]));
        CLD_TRY(cld_world_move(world, move->name, batch->results[i].pose));
    }
    return batch->commit != NULL ? batch->commit(batch->user) : CLD_OK;
}

static cld_status slide_all_or_none(const slide_setup *setup, cld_world *world,
                                    const cld_slide_batch *batch) {
    if (batch->count <= 1 && batch->commit == NULL) {
        return slide_each(setup, world, batch);
    }
    cld__snapshot saved = cld__snapshot_share(&world->present);
    cld_status status = slide_each(setup, world, batch);
    if (status == CLD_OK) {
        cld__snapshot_release(&saved, NULL);
    } else {
        cld__snapshot_replace(&world->present, saved);
    }
    return status;
}

cld_status cld_world_slide(cld_world *world, const cld_slide_batch *batch,
                           const cld_slide_options *options, cld_work *work) {
    slide_setup setup;
    cld_status status = set_up(&setup, world, options, work);
    status = status == CLD_OK ? slide_all_or_none(&setup, world, batch) : status;
    cld__filter_close(&setup.filter);
    return status;
}
