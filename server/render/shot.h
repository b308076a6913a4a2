/* Draws a shot's path and first contact, and writes its caption. */
#ifndef SERVER_RENDER_SHOT_H
#define SERVER_RENDER_SHOT_H

#include "server/render/labels.h"
#include "server/render/svg.h"

#define SVG_SHOT_COLOUR "#d92d20"

/* The first contact of the shot in a view; its `name` is NULL when there is none. */
cld_hit svg_shot_trace(canvas *page, const svg_shot *shot, cld_view view);

/* Widens `bounds` to include the origin and the contact, and the far end if it is near. */
cld_bounds svg_shot_widen(const svg_shot *shot, const cld_hit *contact, cld_bounds bounds);

void svg_shot_draw(canvas *page, const svg_shot *shot, const cld_hit *contact, label_space *space);

/* Adds text such as: wall at (3, 4) */
void svg_shot_describe(canvas *page, const cld_hit *contact);

#endif
