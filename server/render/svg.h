/* Renders a world as an SVG document. */
#ifndef SERVER_RENDER_SVG_H
#define SERVER_RENDER_SVG_H

#include <collide/search.h>

#include "server/base/buffer.h"

typedef enum svg_extra {
    SVG_SHOW_HULL = 1,
    SVG_SHOW_RECT = 2,
    SVG_SHOW_CIRCLE = 4,
    SVG_SHOW_NAMES = 8,
} svg_extra;

typedef struct svg_shot {
    cld_vec from, to;
    double radius;       /* 0 for a ray */
    const char *shooter; /* or NULL; never hit */
    cld_filter filter;   /* chooses what the shot can hit */
} svg_shot;

typedef struct svg_scene {
    cld_view view;
    bool y_down;
    unsigned show;           /* svg_extra flags */
    const cld_bounds *frame; /* NULL to fit everything */
    const svg_shot *shot;    /* or NULL */
} svg_scene;

/* Adds an SVG document to `out`. Fails with too-costly, too-large or out-of-memory. */
bool svg_render(const svg_scene *scene, cld_work *work, buffer *out, error_info *err);

#endif
