/* Low-level SVG output. Coordinates are converted to pixels here, in doubles: viewers compute in
 * floats or in fixed point, and would garble a world that is tiny, huge or far from the origin. */
#ifndef SERVER_RENDER_CANVAS_H
#define SERVER_RENDER_CANVAS_H

#include <collide/shape.h>

#include "core/base/aabb.h"
#include "server/base/buffer.h"

#define SVG_BACKGROUND "#fbfaf7"
#define SVG_TEXT_COLOUR "#23272f"
#define SVG_MUTED_COLOUR "#7b808a"

enum { SVG_LONGEST_SIDE = 960, SVG_FONT_SIZE = 12 }; /* in pixels */

typedef struct canvas {
    buffer *out;
    cld_work *work;
    cld_status status; /* the first failure; later ones are ignored */
    cld_bounds frame;  /* the visible region of the world */
    double scale;      /* pixels per world unit */
    double width, height;
    bool y_down;
    cld_vec pen, start; /* of the path being written, in pixels and unclipped */
} canvas;

static inline cld_bounds bounds_add_circle(cld_bounds bounds, cld_vec centre, double radius) {
    return bounds_join(bounds, bounds_grow(bounds_at(centre), radius));
}

/* Sets the frame, scale and size to show `wanted`, with a margin if `padded`. */
void canvas_fit(canvas *page, cld_bounds wanted, bool padded);

/* Each returns false once anything has failed. */
bool canvas_ok(const canvas *page);
bool canvas_check(canvas *page, cld_status status);
bool canvas_spend(canvas *page, size_t steps);

/* A temporary shape, or NULL. The caller releases it. */
cld_shape *canvas_shape(canvas *page, cld_shape_def def);

cld_vec canvas_pixel(const canvas *page, cld_vec point);
bool canvas_holds(const canvas *page, cld_vec pixel);

/* Adds markup in which each `@` stands for the next of the numbers. */
void canvas_markup(canvas *page, const char *markup, const double *numbers, size_t count);
#define CANVAS_MARKUP(page, markup, ...)                                                           \
    canvas_markup(page, markup, (double[]){__VA_ARGS__},                                           \
                  sizeof((double[]){__VA_ARGS__}) / sizeof(double))

/* Adds any bytes as XML text. */
void canvas_text(canvas *page, const char *text);
/* Estimated width of the text in pixels. */
double canvas_text_width(const char *text);

/* Path data, from pixels that may be any distance outside the picture. */
void path_move(canvas *page, cld_vec pixel);
void path_line(canvas *page, cld_vec pixel);
void path_close(canvas *page);
/* Half a circle, clockwise on the page, from `centre` + `spoke`, where the pen is. */
void path_semicircle(canvas *page, cld_vec centre, cld_vec offset);

#endif
