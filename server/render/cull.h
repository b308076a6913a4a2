/* Viewport culling of a compound's parts, and the point where a body's label goes. */
#ifndef SERVER_RENDER_CULL_H
#define SERVER_RENDER_CULL_H

#include "server/render/canvas.h"

static inline cld_vec body_to_world(const cld_body *body, cld_vec point) {
    return vec_add((cld_vec){body->pose.x, body->pose.y}, vec_rotate(point, body->turn));
}

enum { SHAPE_CACHE_SIZE = 61 }; /* a prime, since addresses are multiples of 16 */

/* Iterates over a compound's parts, rejecting most off-screen ones by position and bounding radius,
 * so that a close-up of a layer of a million parts fits in the work budget. */
typedef struct part_culler {
    canvas *page;
    const cld_part *next, *end;
    cld_vec centre; /* of the picture, in the compound's coordinates */
    double radius;
    struct {
        const cld_shape *shape;
        double reach; /* bounding radius about the shape's origin */
    } cache[SHAPE_CACHE_SIZE];
} part_culler;

part_culler culler_make(canvas *page, const cld_body *compound);
/* The next part that may be visible, or NULL. */
const cld_part *culler_next(part_culler *culler);

/* A point in the world that is on the body, or in the middle of it. */
cld_vec svg_label_anchor(canvas *page, const cld_body *body);

#endif
