/* Tag colours, line styles, the legend and the coordinate grid. */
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
    STYLE_MARKER,
    STYLE_ONE_WAY,
    STYLE_FIT, /* what a collider collides as, where that is not its geometry */
    STYLE_NOW, /* the present, in a picture of the past */
    STYLE_HULL,
    STYLE_RECT,
    STYLE_CIRCLE,
    STYLE_COUNT
} svg_style;

/* All zeros is an empty legend. */
typedef struct svg_legend {
    const char *tags[SVG_COLOUR_COUNT]; /* the tag that has each colour */
    bool styles[STYLE_COUNT];           /* which are in the picture */
} svg_legend;

/* The colour of a tag, or of none for NULL. Tags differ in colour while there are enough. */
svg_colour svg_tag_colour(svg_legend *legend, const char *tag);

/* Writes the definitions that the styles in use refer to. */
void svg_define_styles(const svg_legend *legend, canvas *page);

/* Opens a group whose shapes have this style and colour. */
void svg_open_group(canvas *page, svg_style style, svg_colour colour);

/* Lays the legend out from `top` down, and gives its height. It is drawn only with `draw`. */
double svg_legend_layout(const svg_legend *legend, canvas *page, double top, bool draw);

void svg_draw_grid(canvas *page);

#endif
