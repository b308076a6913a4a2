/* The public mover: checks the arguments, and runs the phases of a slide in order. */
#include "core/mover/ride.h"
#include "core/query/collector.h"
#include "core/world/world.h"

enum { SLIDE_STEPS = 30, MOVE_STEPS = 25 };

/* Ground is never quite vertical, since the sideways part of a move is kept in full along it. */
#define STEEPEST_GROUND_COSINE 0.01

/* Close the filter whatever the status. */
static cld_status set_up(cld__slide_setup *setup, const cld_world *world,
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

/* The positions, relative to its start, that an ordinary move can visit. */
static cld_bounds reach_of(const cld__mover *mover, cld_vec by, double snap) {
    double size = mover->space.size, length = vec_norm1(by);
    cld_bounds reach = bounds_between(ORIGIN, length <= 2 * size ? by : ORIGIN);
    reach = bounds_join(reach, bounds_between(vec_scale(mover->up, min_d(mover->step, size)),
                                              vec_scale(mover->up, -min_d(snap, size))));
    return bounds_grow(reach, min_d(length, size) + 4 * mover->space.slop);
}

static cld_status run_phases(const cld__slide_setup *setup, cld__mover *mover, const cld_move *move,
                             const cld__ride *ride) {
    cld__space *space = &mover->space;
    bool grounded = false;
    if (setup->carry) {
        cld__ride own;
        CLD_TRY(ride == NULL ? cld__find_ride(setup, mover, &own) : CLD_OK);
        CLD_TRY(cld__take_ride(setup, mover, ride != NULL ? ride : &own, &grounded));
    }
    cld_vec by = move->claim ? vec_sub(move->to, mover->position) : vec_flush(move->by);
    double snap = mover_has_up(mover) && !move->claim ? setup->options->snap : 0;
    space->drop = move->drop;
    space->reach = reach_of(mover, by, snap);
    CLD_TRY(cld__push_out(mover));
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

/* Adds to the result's contacts. `ride` is NULL unless it has been found already. */
static cld_status slide_body(const cld__slide_setup *setup, const cld_body *body,
                             const cld_move *move, const cld__ride *ride,
                             cld_slide_result *result) {
    if (!cld__body_valid(body) ||
        !(move->claim ? vec_in_range(move->to) && move->max >= 0 : vec_in_range(move->by))) {
        return CLD_INVALID;
    }
    CLD_TRY(cld__spend(setup->work, SLIDE_STEPS));
    result->stuck = false;
    result->ground = (cld_slide_contact){0};

    cld__mover mover;
    cld_vec start = {body->pose.x, body->pose.y};
    cld_status status = cld__mover_open(&mover, setup, move->name, body, result);
    status = status == CLD_OK ? run_phases(setup, &mover, move, ride) : status;
    cld__space_close(&mover.space);

    cld_vec end = result->stuck ? start : vec_flush(mover.position);
    result->pose = (cld_pose){end.x, end.y, body->pose.angle};
    result->shortfall = move->claim ? vec_length(vec_sub(move->to, end)) : 0;
    return status == CLD_OK && !vec_in_range(end) ? CLD_INVALID : status;
}

cld_status cld_slide(const cld_world *world, const cld_body *body, const cld_move *move,
                     const cld_slide_options *options, cld_work *work, cld_slide_result *result) {
    cld__slide_setup setup;
    cld_status status = set_up(&setup, world, options, work);
    result->contact_count = 0;
    status = status == CLD_OK ? slide_body(&setup, body, move, NULL, result) : status;
    cld__filter_close(&setup.filter);
    return status;
}

/* `rides` is NULL, or has room for each move's. */
static cld_status slide_each(const cld__slide_setup *setup, cld_world *world,
                             const cld_slide_batch *batch, cld__ride *rides) {
    for (size_t i = 0; i < batch->count; i++) {
        batch->results[i].contact_count = 0;
    }
    CLD_TRY(rides != NULL ? cld__ride_together(setup, world, batch, rides) : CLD_OK);
    for (size_t i = 0; i < batch->count; i++) {
        const cld_move *move = &batch->moves[i];
        cld_view now = cld_world_now(world);
        cld_body body;
        CLD_TRY(cld__spend(setup->work, MOVE_STEPS));
        CLD_TRY(cld_view_body(&now, move->name, &body) ? CLD_OK : CLD_NOT_FOUND);
        CLD_TRY(
            slide_body(setup, &body, move, rides != NULL ? &rides[i] : NULL, &batch->results[i]));
        CLD_TRY(cld_world_move(world, move->name, batch->results[i].pose));
    }
    return batch->commit != NULL ? batch->commit(batch->user) : CLD_OK;
}

static cld_status slide_all_or_none(const cld__slide_setup *setup, cld_world *world,
                                    const cld_slide_batch *batch) {
    if (batch->count <= 1 && batch->commit == NULL) {
        return slide_each(setup, world, batch, NULL);
    }
    size_t size = setup->carry && batch->count > 1 ? batch->count * sizeof(cld__ride) : 0;
    cld__ride *rides = size > 0 ? cld__allocate(cld__scratch(setup->work), size) : NULL;
    if (size > 0 && rides == NULL) {
        return CLD_NO_MEMORY;
    }
    cld__snapshot saved = cld__snapshot_share(&world->present);
    cld_status status = slide_each(setup, world, batch, rides);
    cld__free(cld__scratch(setup->work), rides, size);
    if (status == CLD_OK) {
        cld__snapshot_release(&saved, NULL);
    } else {
        cld__snapshot_replace(&world->present, saved);
    }
    return status;
}

cld_status cld_world_slide(cld_world *world, const cld_slide_batch *batch,
                           const cld_slide_options *options, cld_work *work) {
    cld__slide_setup setup;
    cld_status status = set_up(&setup, world, options, work);
    status = status == CLD_OK ? slide_all_or_none(&setup, world, batch) : status;
    cld__filter_close(&setup.filter);
    return status;
}
