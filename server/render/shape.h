/* Shapes as SVG paths. They take their colours from the group that they are drawn in. */
#ifndef SERVER_RENDER_SHAPE_H
#define SERVER_RENDER_SHAPE_H

#include <collide/hull.h>

#include "server/render/canvas.h"

/* The body's geometry, whatever its fit. */
void svg_draw_geometry(canvas *page, const cld_body *body);

/* The hull, box or circle of an outline. */
void svg_draw_fit(canvas *page, const cld_outline *outline, cld_fit fit);

/* All within `radius` of a segment in the world. */
void svg_draw_capsule(canvas *page, cld_vec from, cld_vec to, double radius);

#endif
