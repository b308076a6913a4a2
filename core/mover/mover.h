/* A mover during one slide, and the phases of that slide. */
#ifndef CORE_MOVER_MOVER_H
#define CORE_MOVER_MOVER_H

#include "core/mover/depenetrate.h"

#include <collide/slide.h>

/* The most surfaces that one move follows in turn. The rest of the move is dropped. */
enum { MAX_SLIDE_LEGS = 64 };

/* What the moves of a batch share. */
typedef struct cld__slide_setup {
    const cld_world *world;
    const cld_slide_options *options;
    cld__filter filter;
    cld_vec up;
    double ground_cosine;
    bool carry;
    cld__time_slice last_tick; /* with `carry` */
    cld_work *work;
} cld__slide_setup;

typedef struct cld__mover {
    cld_vec position;
    cld_vec up; /* a unit vector, or zero */
    double ground_cosine;
    double step, max_push;
    cld_slide_result *result;
    cld__space space;
} cld__mover;

/* One normal of a probed obstacle. */
typedef struct cld__surface {
    const cld__obstacle *obstacle; /* NULL for no surface */
    size_t which;
} cld__surface;

static inline cld_vec surface_normal(cld__surface surface) {
    return surface.obstacle->normals[surface.which];
}

static inline bool mover_has_up(const cld__mover *mover) {
    return !vec_equal(mover->up, ORIGIN);
}

/* The part of a move along a unit axis, or 0 if rounding explains it. */
static inline double component_along(cld_vec by, cld_vec axis) {
    double along = vec_dot(by, axis);
    return fabs(along) > 0x1p-40 * vec_norm1(by) ? along : 0;
}

static inline bool mover_rises(const cld__mover *mover, cld_vec by) {
    return component_along(by, mover->up) > 0;
}

/* mover.c */

/* Close its space whatever the status. */
cld_status cld__mover_open(cld__mover *mover, const cld__slide_setup *setup, const char *name,
                           const cld_body *body, cld_slide_result *result);

/* Pushes it out of the blockers that it is in, or sets the result's `stuck`. */
cld_status cld__push_out(cld__mover *mover);

/* contact.c. These read the obstacles as last probed. */

typedef enum cld__footing {
    FOOTING_NONE,
    FOOTING_GROUND,
    FOOTING_LEDGE, /* the corner of a ledge within `step`, under a round or bevelled mover */
} cld__footing;

cld__footing cld__footing_on(const cld__mover *mover, cld__surface surface);

/* The most level surface that holds the mover up, across a gap of at most `gap`. */
cld__surface cld__find_ground(const cld__mover *mover, double gap);

cld_slide_contact cld__describe_contact(const cld__mover *mover, cld__surface surface);

/* Adds to the result the surfaces that block a move `by`. */
void cld__record_contacts(const cld__mover *mover, cld_vec by);

/* deflect.c */

typedef struct cld__deflection {
    bool blocked;
    cld_vec by;           /* the move to make instead; zero in a corner */
    cld__surface surface; /* that it follows, if any */
    cld__footing footing;
} cld__deflection;

/* Turns a move from the probed point along the surfaces that block it. With `gravity`, ground and
 * steep slopes follow their rules; without, every surface is frictionless. */
cld__deflection cld__deflect(const cld__mover *mover, cld_vec by, bool gravity);

/* walk.c: moves by `by`, sliding and climbing steps, then snaps down to the ground by up to `snap`
 * if the mover began on it. */
cld_status cld__walk(cld__mover *mover, cld_vec by, double snap, bool grounded);

/* claim.c: heads for `to`, along a path of at most `max`. */
cld_status cld__follow_claim(cld__mover *mover, cld_vec to, double max);

#endif
