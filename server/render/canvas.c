#include "server/render/canvas.h"

#include <math.h>

#include "server/base/number.h"
#include "server/base/text.h"

/* In pixels. The least width is what a caption needs. */
enum { LEAST_WIDTH = 640, LEAST_HEIGHT = 240, MARGIN = 40 };

/* Paths are cut off this many pixels from the picture's corner: far out of sight, and well inside
 * the range of any viewer's arithmetic. */
#define CLIP_REACH 4000.0

/* The smallest view, as a share of its distance from the origin, that doubles still resolve into a
 * pixel's worth of detail. */
#define LEAST_RELATIVE_SPAN 1e-12

/* The view of a world that is a single point. */
#define POINT_SPAN 2.0

/* How far an arc may stray from the chord that is drawn for it, in pixels. */
#define FLATNESS 0.05

/* Of a sans-serif letter, as a share of the font size. Most wide characters take three bytes. */
#define NARROW_LETTER 0.58
#define WIDE_LETTER 1.0

enum { STEPS_PER_NUMBER = 7, STEPS_PER_ARC = 4 };

cld_bounds svg_bounds_union(cld_bounds a, cld_bounds b) {
    return (cld_bounds){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y)},
                        {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y)}};
}

cld_bounds svg_bounds_around(cld_bounds bounds, cld_vec centre, double radius) {
    return svg_bounds_union(bounds, (cld_bounds){{centre.x - radius, centre.y - radius},
                                                 {centre.x + radius, centre.y + radius}});
}

cld_vec svg_bounds_centre(cld_bounds bounds) {
    return (cld_vec){(bounds.min.x + bounds.max.x) / 2, (bounds.min.y + bounds.max.y) / 2};
}

void canvas_fit(canvas *page, cld_bounds wanted, bool padded) {
    cld_vec centre = svg_bounds_centre(wanted);
    cld_vec size = {wanted.max.x - wanted.min.x, wanted.max.y - wanted.min.y};
    double span = fmax(size.x, size.y) > 0 ? fmax(size.x, size.y) : POINT_SPAN;
    span = fmax(span, fmax(fabs(centre.x), fabs(centre.y)) * LEAST_RELATIVE_SPAN);
    double margins = padded ? 2 * MARGIN : 0;
    page->scale = (SVG_LONGEST_SIDE - margins) / span;
    page->width = fmax(round(size.x * page->scale + margins), LEAST_WIDTH);
    page->height = fmax(round(size.y * page->scale + margins), LEAST_HEIGHT);
    cld_vec half = {page->width / 2 / page->scale, page->height / 2 / page->scale};
    page->frame = (cld_bounds){{centre.x - half.x, centre.y - half.y},
                               {centre.x + half.x, centre.y + half.y}};
}

bool canvas_ok(const canvas *page) {
    return page->status == CLD_OK && page->out->state == BUFFER_OK;
}

bool canvas_check(canvas *page, cld_status status) {
    if (page->status == CLD_OK) {
        page->status = status;
    }
    return canvas_ok(page);
}

bool canvas_spend(canvas *page, size_t steps) {
    return canvas_check(page, spend_steps(page->work, steps));
}

cld_shape *canvas_shape(canvas *page, cld_shape_def def) {
    cld_shape *shape = NULL;
    cld_allocator *scratch = page->work != NULL ? page->work->scratch : NULL;
    canvas_check(page, cld_shape_create(&def, scratch, page->work, &shape));
    return shape;
}

cld_vec canvas_pixel(const canvas *page, cld_vec point) {
    double down = page->y_down ? point.y - page->frame.min.y : page->frame.max.y - point.y;
    return (cld_vec){(point.x - page->frame.min.x) * page->scale, down * page->scale};
}

bool canvas_holds(const canvas *page, cld_vec pixel) {
    return pixel.x >= 0 && pixel.x <= page->width && pixel.y >= 0 && pixel.y <= page->height;
}

void canvas_markup(canvas *page, const char *markup, const double *numbers, size_t count) {
    const char *mark = NULL;
    for (size_t i = 0; i < count && (mark = strchr(markup, '@')) != NULL; i++) {
        char digits[NUMBER_MAX_LENGTH];
        buffer_add(page->out, markup, (size_t)(mark - markup));
        buffer_add(page->out, digits, number_format(rint(numbers[i] * 100) / 100, digits));
        canvas_spend(page, STEPS_PER_NUMBER);
        markup = mark + 1;
    }
    buffer_add_text(page->out, markup);
}

/* XML has no way to write U+FFFE, U+FFFF or most control characters, not even as references. */
static bool fits_xml(const char *character, size_t length) {
    return length > 0 && !utf8_is_control(character) &&
           strncmp(character, "\xEF\xBF\xBE", 3) != 0 && strncmp(character, "\xEF\xBF\xBF", 3) != 0;
}

void canvas_text(canvas *page, const char *text) {
    canvas_spend(page, strlen(text));
    while (*text != '\0') {
        size_t length = utf8_length(text);
        if (!fits_xml(text, length)) {
            buffer_add_text(page->out, "\xEF\xBF\xBD");
        } else if (*text == '&') {
            buffer_add_text(page->out, "&amp;");
        } else if (*text == '<' || *text == '>') {
            buffer_add_text(page->out, *text == '<' ? "&lt;" : "&gt;");
        } else {
            buffer_add(page->out, text, length);
        }
        text += length > 0 ? length : 1;
    }
}

double canvas_text_width(const char *text) {
    double letters = 0;
    while (*text != '\0') {
        size_t length = utf8_length(text);
        letters += length > 2 ? WIDE_LETTER : NARROW_LETTER;
        text += length > 0 ? length : 1;
    }
    return letters * SVG_FONT_SIZE;
}

static bool within_reach(cld_vec pixel, double radius) {
    return fabs(pixel.x) + radius <= CLIP_REACH && fabs(pixel.y) + radius <= CLIP_REACH;
}

static double clamp(double value) {
    return value < -CLIP_REACH ? -CLIP_REACH : value > CLIP_REACH ? CLIP_REACH : value;
}

static void add_point(canvas *page, const char *command, cld_vec pixel) {
    CANVAS_MARKUP(page, command, clamp(pixel.x), clamp(pixel.y));
}

void path_move(canvas *page, cld_vec pixel) {
    add_point(page, "M@ @", pixel);
    page->pen = page->start = pixel;
}

/* Splits a line wherever it crosses one of the four limits, from `limit` on, and presses the pieces
 * onto the box that they make. Nothing changes inside the box, for a fill or for a stroke. */
static void add_clipped(canvas *page, cld_vec from, cld_vec to, int limit) {
    if (limit == 4) {
        add_point(page, "L@ @", to);
        return;
    }
    bool on_x = limit < 2;
    double edge = limit % 2 == 0 ? -CLIP_REACH : CLIP_REACH;
    double before = (on_x ? from.x : from.y) - edge;
    double after = (on_x ? to.x : to.y) - edge;
    if (before * after < 0) {
        /* Measured from the nearer end, where doubles are finer. */
        cld_vec near = fabs(before) < fabs(after) ? from : to;
        double share = (fabs(before) < fabs(after) ? before : after) / (before - after);
        cld_vec crossing = {on_x ? edge : near.x + share * (to.x - from.x),
                            on_x ? near.y + share * (to.y - from.y) : edge};
        add_clipped(page, from, crossing, limit + 1);
        from = crossing;
    }
    add_clipped(page, from, to, limit + 1);
}

void path_line(canvas *page, cld_vec pixel) {
    add_clipped(page, page->pen, pixel, 0);
    page->pen = pixel;
}

void path_close(canvas *page) {
    if (!within_reach(page->pen, 0) || !within_reach(page->start, 0)) {
        path_line(page, page->start);
    }
    buffer_add_byte(page->out, 'Z');
}

static cld_vec sum(cld_vec a, cld_vec b) {
    return (cld_vec){a.x + b.x, a.y + b.y};
}

/* Draws at most a quarter of a huge circle in chords, which are short only where they show. */
static void add_chords(canvas *page, cld_vec centre, cld_vec first, cld_vec last) {
    double radius = hypot(first.x, first.y);
    double half_chord = hypot(last.x - first.x, last.y - first.y) / 2;
    double bulge = half_chord * half_chord / radius; /* or less */
    cld_vec from = sum(centre, first);
    cld_vec to = sum(centre, last);
    bool shows = fmin(from.x, to.x) - bulge <= page->width && fmax(from.x, to.x) + bulge >= 0 &&
                 fmin(from.y, to.y) - bulge <= page->height && fmax(from.y, to.y) + bulge >= 0;
    if (!canvas_spend(page, STEPS_PER_ARC) || !shows || bulge <= FLATNESS ||
        half_chord <= radius * LEAST_RELATIVE_SPAN) {
        path_line(page, to);
        return;
    }
    cld_vec middle = sum(first, last);
    double stretch = radius / hypot(middle.x, middle.y);
    middle = (cld_vec){middle.x * stretch, middle.y * stretch};
    add_chords(page, centre, first, middle);
    add_chords(page, centre, middle, last);
}

void path_half_turn(canvas *page, cld_vec centre, cld_vec spoke) {
    double radius = hypot(spoke.x, spoke.y);
    /* In quarters: rounding the ends of a half would move its middle a long way. */
    for (int quarter = 0; quarter < 2; quarter++) {
        cld_vec next = {-spoke.y, spoke.x};
        if (within_reach(centre, radius)) {
            page->pen = sum(centre, next);
            CANVAS_MARKUP(page, "A@ @ 0 0 1 @ @", radius, radius, page->pen.x, page->pen.y);
        } else {
            add_chords(page, centre, spoke, next);
        }
        spoke = next;
    }
}
