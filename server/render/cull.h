/* What is in sight of a body, and where its name belongs. */
#ifndef SERVER_RENDER_CULL_H
#define SERVER_RENDER_CULL_H

#include "server/render/canvas.h"

static inline cld_vec posed(const cld_body *body, cld_vec point) {
    return (cld_vec){body->pose.x + (body->turn.x * point.x - body->turn.y * point.y),
                     body->pose.y + (body->turn.y * point.x + body->turn.x * point.y)};
}

enum { RECENT_SHAPES = 61 }; /* a prime, since addresses are multiples of 16 */

/* Throws out most parts that are out of sight by their poses alone, so that a close-up of a layer
 * of a million parts fits in a request. */
typedef struct sieve {
    canvas *page;
    const cld_part *next, *end;
    cld_vec centre; /* of the picture, in the compound's coordinates */
    double radius;
    struct {
        const cld_shape *shape;
        double reach; /* from its origin */
    } recent[RECENT_SHAPES];
} sieve;

sieve sieve_make(canvas *page, const cld_body *compound);
/* The next part that may be in sight, or NULL. */
const cld_part *sieve_next(sieve *sift);

/* A point in the world that is on the body, or in the middle of it. */
cld_vec svg_anchor(canvas *page, const cld_body *body);

#endif
