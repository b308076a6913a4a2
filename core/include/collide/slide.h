/* A kinematic character mover: moves a body as far as the world lets it, sliding along what it
 * meets. docs/movement.md gives the rules. The same inputs give the same result in a client and in
 * the daemon, so a client can predict its own movement. */
#ifndef COLLIDE_SLIDE_H
#define COLLIDE_SLIDE_H

#include <collide/search.h>

#define CLD_DEFAULT_MAX_SLOPE 0.8
#define CLD_MAX_SLIDE_CONTACTS 8

/* All zeros gives top-down movement that every solid blocks. */
typedef struct cld_slide_options {
    cld_filter filter; /* what blocks */
    double max_push;   /* how far a mover is pushed out of a blocker; 0 means its own diameter */
    cld_vec up;        /* of any length. Zero means that nothing is ground, and ignores the rest */
    double max_slope;  /* of ground, in radians up to pi / 2; 0 means CLD_DEFAULT_MAX_SLOPE */
    double step;       /* the highest ledge that a mover on the ground climbs */
    double snap;       /* how far a mover is pulled down to stay on the ground */
    bool carry;        /* first follow what the mover stood on at the last tick */
} cld_slide_options;

typedef struct cld_move {
    const char *name; /* the mover, which never blocks itself */
    cld_vec by;
    /* Checks a client's claim instead: heads for the position `to`, along a path of at most `max`,
     * which may be INFINITY. */
    bool claim;
    cld_vec to;
    double max;
    bool drop; /* pass through one-way things */
} cld_move;

/* A surface that the mover met. Its text lasts until that collider is replaced or deleted. */
typedef struct cld_slide_contact {
    const char *name;
    const char *part, *data; /* the label and data of its part, or NULL */
    cld_vec point, normal;
} cld_slide_contact;

typedef struct cld_slide_result {
    cld_pose pose;            /* where the mover ends; it never turns */
    double shortfall;         /* of a claim: the distance from there to `to` */
    bool stuck;               /* it is in a blocker with no free place in reach, and has stayed */
    cld_slide_contact ground; /* what it ends on; the name is NULL if there is nothing */
    size_t contact_count;
    cld_slide_contact contacts[CLD_MAX_SLIDE_CONTACTS]; /* the first that stopped or turned it */
} cld_slide_result;

/* Where `body` would end in the world's present. Changes nothing. The move's name may be NULL.
 * Gives CLD_INVALID also if it would end beyond CLD_MAX_NUMBER. */
CLD_API cld_status cld_slide(const cld_world *world, const cld_body *body, const cld_move *move,
                             const cld_slide_options *options, cld_work *work,
                             cld_slide_result *result);

typedef struct cld_slide_batch {
    const cld_move *moves;
    cld_slide_result *results; /* one for each move */
    size_t count;
    /* Optional. Called once every pose is set, for instance to journal them. Any status other than
     * CLD_OK undoes the batch, and is returned. */
    cld_status (*commit)(void *user);
    void *user;
} cld_slide_batch;

/* Slides colliders of the world and sets their poses, all or none. They move in the order given,
 * each seeing those before it; the daemon's order is by name. With `carry`, all first ride
 * together. */
CLD_API cld_status cld_world_slide(cld_world *world, const cld_slide_batch *batch,
                                   const cld_slide_options *options, cld_work *work);

#endif
