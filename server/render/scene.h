/* The colliders that a picture shows, and how those of the past differ from the present. */
#ifndef SERVER_RENDER_SCENE_H
#define SERVER_RENDER_SCENE_H

#include <collide/search.h>

#include "server/render/canvas.h"

typedef enum svg_role {
    ROLE_STILL,   /* in the view, and the same now */
    ROLE_THEN,    /* in the view, and elsewhere or reshaped now */
    ROLE_GONE,    /* in the view, and deleted since */
    ROLE_NOW,     /* the present of a ROLE_THEN */
    ROLE_ARRIVED, /* there now, and not in the view */
} svg_role;

typedef struct svg_actor {
    const char *name;
    const char *tag; /* its last, which tends to say the most; or NULL */
    bool sensor;
    svg_role role;
    cld_body body;
    cld_bounds bounds;
    cld_vec other; /* the middle of its bounds at the other time: with ROLE_THEN and ROLE_NOW */
} svg_actor;

static inline bool svg_is_present(const svg_actor *actor) {
    return actor->role == ROLE_NOW || actor->role == ROLE_ARRIVED;
}

/* Fills an empty list with svg_actor, from the back of the picture to the front. With `framed`,
 * only what touches the page's frame is looked at. */
void svg_cast_gather(canvas *page, cld_view view, bool framed, buffer *actors);

#endif
