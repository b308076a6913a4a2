/* Readies a mover for a slide or a ride. */
#include "core/mover/mover.h"

#include "core/narrowphase/tolerance.h"

/* Sets it field by field, to leave the space's memory untouched. */
cld_status cld__mover_open(cld__mover *mover, const cld__slide_setup *setup, const char *name,
                           const cld_body *body, cld_slide_result *result) {
    mover->position = (cld_vec){body->pose.x, body->pose.y};
    mover->up = setup->up;
    mover->ground_cosine = setup->ground_cosine;
    mover->step = mover_has_up(mover) ? setup->options->step : 0;
    mover->max_push = setup->options->max_push;
    mover->result = result;
    mover->space.slice = cld__slice_now(setup->world);
    mover->space.filter = &setup->filter;
    mover->space.self = name;
    return cld__space_open(&mover->space, body, setup->work);
}

cld_status cld__push_out(cld__mover *mover) {
    cld__space *space = &mover->space;
    double magnitude = bounds_magnitude(bounds_at(mover->position));
    double own = space->diameter > 0 ? space->diameter : DECIMAL_ROUNDING + FLT_EPSILON * magnitude;
    double asked = mover->max_push > 0 ? mover->max_push : own;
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
