/* What helps to read a picture: the colours of tags, the legend and the grid. */
#ifndef SERVER_RENDER_LEGEND_H
#define SERVER_RENDER_LEGEND_H

#include "server/render/canvas.h"

enum { SVG_COLOUR_COUNT = 9 };

typedef struct svg_colour {
    const char *fill, *stroke;
} svg_colour;

/* What a line style means. */
typedef enum svg_style {
    STYLE_SOLID,
    STYLE_SENSOR,
    STYLE_FIT, /* what a collider collides as, where that is not its geometry */
    STYLE_NOW, /* the present, in a picture of the past */
    STYLE_HULL,
    STYLE_RECT,
    STYLE_CIRCLE,
    STYLE_COUNT
} svg_style;

/* All zeros is a key with nothing in it yet. */
typedef struct svg_key {
    const char *tags[SVG_COLOUR_COUNT]; /* the tag that has each colour */
    bool styles[STYLE_COUNT];           /* which are in the picture */
} svg_key;

/* The colour of a tag, or of none for NULL. Tags differ in colour while there are enough. */
svg_colour svg_key_colour(svg_key *key, const char *tag);

/* Opens a group whose shapes have this style and colour. */
void svg_open_group(canvas *page, svg_style style, svg_colour colour);

/* Lays the legend out from `top` down, and gives its height. It is drawn only with `draw`. */
double svg_key_legend(const svg_key *key, canvas *page, double top, bool draw);

void svg_draw_grid(canvas *page);

#endif
