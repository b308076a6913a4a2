/* Draws the solid side of one-way colliders and parts: a bold line with an arrowhead on it. */
#ifndef SERVER_RENDER_ONE_WAY_H
#define SERVER_RENDER_ONE_WAY_H

#include "server/render/canvas.h"

bool svg_has_one_way_part(canvas *page, const cld_shape *shape);

/* `one_way` is the collider's own direction, or zero. */
void svg_draw_one_way(canvas *page, const cld_body *body, cld_vec one_way);

#endif
