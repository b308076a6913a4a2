/* Collide and slide, with steps and snapping. At each contact the move that was asked for is
 * deflected afresh, for the time that is left, so the mover can't oscillate in a corner. */
#include "core/mover/mover.h"

/* As a fraction of the mover's size. Far from the origin, a float's rounding is too coarse. */
#define HIGHEST_LIP (1.0 / 128)

/* Casts down from `*point` by up to `distance`, and gives the ground there, if any. */
static cld_status land(cld__mover *mover, cld_vec *point, double distance, cld__surface *ground) {
    double t = 0;
    CLD_TRY(cld__space_cast(&mover->space, point, vec_scale(mover->up, -distance), &t));
    CLD_TRY(cld__space_probe(&mover->space, *point, 0));
    *ground = cld__find_ground(mover, 0);
    return CLD_OK;
}

typedef struct step_attempt {
    cld_vec forward;
    double highest; /* that the ledge may be, along `up` */
    double t;       /* the fraction of `forward` that was travelled; 0 if the step failed */
} step_attempt;

/* Up, forward and down. The mover moves only if that ends on ground. */
static cld_status try_step(cld__mover *mover, double raise, step_attempt *step) {
    cld__space *space = &mover->space;
    cld_vec point = mover->position;
    double raised = 0, advanced = 0;
    CLD_TRY(cld__space_cast(space, &point, vec_scale(mover->up, raise), &raised));
    CLD_TRY(cld__space_cast(space, &point, step->forward, &advanced));
    cld__surface ground = {0};
    CLD_TRY(advanced > 0 ? land(mover, &point, raised * raise + space->slop, &ground) : CLD_OK);
    if (ground.obstacle != NULL && vec_dot(cld__describe_contact(mover, ground).point, mover->up) <=
                                       step->highest + ground.obstacle->tolerance) {
        mover->position = point;
        step->t = advanced;
    }
    return CLD_OK;
}

/* How far the mover must rise to clear the obstacles that block it. */
static double height_to_clear(const cld__mover *mover, cld_vec by) {
    const cld__space *space = &mover->space;
    double top = -INFINITY;
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        if (obstacle_touches(obstacle) && !cld__obstacle_allows(obstacle, space->point, by)) {
            top = max_d(top, cld__obstacle_extent(obstacle, mover->up));
        }
    }
    return top - vec_dot(space->point, mover->up);
}

/* Climbs a ledge that takes some of the sideways part of `by` away. `*t` is the fraction of that
 * part which the step covered, or 0. */
static cld_status climb(cld__mover *mover, cld_vec by, const cld__deflection *deflection,
                        double *t) {
    const cld__space *space = &mover->space;
    cld_vec right = vec_right(mover->up);
    double wanted = component_along(by, right);
    *t = 0;
    if (mover->step == 0 || wanted == 0 || mover_rises(mover, by) ||
        deflection->footing != FOOTING_NONE) {
        return CLD_OK;
    }
    cld__surface ground = cld__find_ground(mover, space->slop);
    if (ground.obstacle == NULL) {
        return CLD_OK;
    }
    /* A short advance keeps the mover over the ledge, however narrow that is. */
    double fraction = min_d(max_d(space->size / 4, mover->step / 4) / fabs(wanted), 1);
    double floor = vec_dot(cld__describe_contact(mover, ground).point, mover->up);
    step_attempt step = {vec_scale(right, wanted * fraction), floor + mover->step};
    /* Rising no more than is needed fits under a lintel. */
    double needed = height_to_clear(mover, step.forward);
    if (needed > 0 && needed < mover->step) {
        CLD_TRY(try_step(mover, needed, &step));
    }
    CLD_TRY(step.t == 0 ? try_step(mover, mover->step, &step) : CLD_OK);
    *t = step.t * fraction;
    return CLD_OK;
}

/* The sideways shift that clears a blocking corner which only rounding put in the way, or zero. */
static cld_vec shift_past_lip(const cld__mover *mover, const cld__obstacle *obstacle, cld_vec by) {
    const cld__space *space = &mover->space;
    if (!obstacle_touches(obstacle) || obstacle_is_round(obstacle) || obstacle->normal_count > 1 ||
        vec_dot(obstacle->normals[0], by) >= min_d(vec_dot(obstacle->normals[1], by), 0) ||
        vec_dot(obstacle->normals[0], mover->up) >= mover->ground_cosine) {
        return ORIGIN;
    }
    /* The shift ends on the corner, or the mover could fall back onto the same face. */
    cld_vec along = vec_left(obstacle->normals[0]);
    double sine = vec_dot(along, obstacle->normals[1]);
    double height = -face_offset(&obstacle->shape, obstacle->faces[1], space->point) / fabs(sine);
    bool is_lip =
        height <= min_d(2 * space->slop, HIGHEST_LIP * space->size) && height < vec_length(by);
    return is_lip ? vec_scale(along, copysign(height, sine)) : ORIGIN;
}

/* Tiles that were meant to be level can differ by a float's rounding, and so can a mover and a gap
 * that it just fits. Shifts past such a lip if the way is then open. `*t` is the fraction of `by`
 * that the shift used up, or 0. */
static cld_status pass_lip(cld__mover *mover, cld_vec by, double *t) {
    cld__space *space = &mover->space;
    cld_vec shift = ORIGIN, normal = ORIGIN, point = mover->position;
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        cld_vec needed = shift_past_lip(mover, obstacle, by);
        /* The highest lip of those that the move meets most squarely. */
        if (!vec_equal(needed, ORIGIN) &&
            (vec_dot(obstacle->normals[0], normal) > SAME_NORMAL
                 ? vec_dot(needed, needed) > vec_dot(shift, shift)
                 : vec_dot(obstacle->normals[0], by) < vec_dot(normal, by))) {
            shift = needed;
            normal = obstacle->normals[0];
        }
    }
    *t = 0;
    if (vec_equal(shift, ORIGIN)) {
        return CLD_OK;
    }
    double shifted = 0, onward = 0;
    CLD_TRY(cld__space_cast(space, &point, shift, &shifted));
    CLD_TRY(cld__space_probe(space, point, 0));
    cld_vec end = point;
    CLD_TRY(cld__space_cast(space, &end, cld__deflect(mover, by, mover_has_up(mover)).by, &onward));
    if (vec_dot(vec_sub(end, point), by) > 2 * vec_length(shift) * vec_length(by)) {
        mover->position = point;
        *t = shifted * vec_length(shift) / vec_length(by);
    }
    return cld__space_probe(space, mover->position, 0);
}

/* One leg: a step, or a straight line to the next contact. `*t` is the fraction of `by` that it
 * used up, and `*rise` grows by the height that following the ground gained. */
static cld_status advance(cld__mover *mover, cld_vec by, double *t, double *rise) {
    CLD_TRY(cld__space_probe(&mover->space, mover->position, 0));
    cld__deflection deflection = cld__deflect(mover, by, mover_has_up(mover));
    if (deflection.blocked) {
        CLD_TRY(pass_lip(mover, by, t));
        if (*t > 0) {
            return CLD_OK;
        }
        CLD_TRY(climb(mover, by, &deflection, t));
        if (*t > 0) {
            cld__record_contacts(mover, vec_scale(mover->up, -mover->step));
            return CLD_OK;
        }
        CLD_TRY(cld__space_probe(&mover->space, mover->position, 0));
        cld__record_contacts(mover, by);
    }
    *t = 1;
    if (!vec_equal(deflection.by, ORIGIN)) {
        CLD_TRY(cld__space_cast(&mover->space, &mover->position, deflection.by, t));
    }
    if (deflection.footing == FOOTING_GROUND) {
        *rise += *t * max_d(vec_dot(deflection.by, mover->up), 0);
    }
    return CLD_OK;
}

static cld_status snap_down(cld__mover *mover, double distance) {
    CLD_TRY(cld__space_probe(&mover->space, mover->position, 0));
    if (cld__find_ground(mover, 0).obstacle != NULL) {
        return CLD_OK;
    }
    cld_vec point = mover->position;
    cld__surface ground;
    CLD_TRY(land(mover, &point, distance, &ground));
    if (ground.obstacle != NULL) {
        mover->position = point;
        cld__record_contacts(mover, vec_scale(mover->up, -distance));
    }
    return CLD_OK;
}

cld_status cld__walk(cld__mover *mover, cld_vec by, double snap, bool grounded) {
    double left = 1, rise = 0;
    for (int leg = 0; leg < MAX_SLIDE_LEGS && left > 0; leg++) {
        double t = 0;
        CLD_TRY(advance(mover, vec_scale(by, left), &t, &rise));
        left *= 1 - t;
    }
    /* A leg that follows a slope overshoots its crest, so the height that it gained is undone too.
     */
    double distance = mover_rises(mover, by) ? 0 : rise + (grounded ? snap : 0);
    return distance > 0 ? snap_down(mover, distance) : CLD_OK;
}
