#include "server/render/canvas.h"

#include <math.h>

#include "server/base/number.h"
#include "server/base/text.h"

/* In pixels. The minimum width fits a caption. */
enum { MIN_WIDTH = 640, MIN_HEIGHT = 240, MARGIN = 40 };

/* Paths are clipped this many pixels from the picture's corner: far outside the viewport, and well
 * inside the numeric range of any SVG viewer. */
#define CLIP_LIMIT 4000.0

/* The smallest view, as a fraction of its distance from the origin, at which doubles still resolve
 * a pixel. */
#define MIN_RELATIVE_SPAN 1e-12

/* The view of a world that is a single point. */
#define POINT_SPAN 2.0

/* Maximum distance between an arc and the chord that approximates it, in pixels. */
#define FLATNESS 0.05

/* Width of a sans-serif letter, as a fraction of the font size. Most wide characters take three
 * bytes. */
#define NARROW_LETTER 0.58
#define WIDE_LETTER 1.0

enum { STEPS_PER_NUMBER = 7, STEPS_PER_ARC = 4 };

void canvas_fit(canvas *page, cld_bounds wanted, bool padded) {
    cld_vec centre = bounds_center(wanted);
    cld_vec size = {wanted.max.x - wanted.min.x, wanted.max.y - wanted.min.y};
    double least = fmax(fabs(centre.x), fabs(centre.y)) * MIN_RELATIVE_SPAN;
    /* Bounds are conservative, so even those of a point have some size. */
    bool is_point = fmax(size.x, size.y) <= (padded ? least : 0);
    double span = fmax(is_point ? POINT_SPAN : fmax(size.x, size.y), least);
    double margins = padded ? 2 * MARGIN : 0;
    page->scale = (SVG_LONGEST_SIDE - margins) / span;
    page->width = fmax(round(size.x * page->scale + margins), MIN_WIDTH);
    page->height = fmax(round(size.y * page->scale + margins), MIN_HEIGHT);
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

static bool within_clip_limit(cld_vec pixel, double radius) {
    return fabs(pixel.x) + radius <= CLIP_LIMIT && fabs(pixel.y) + radius <= CLIP_LIMIT;
}

static void add_point(canvas *page, const char *command, cld_vec pixel) {
    CANVAS_MARKUP(page, command, clamp(pixel.x, -CLIP_LIMIT, CLIP_LIMIT),
                  clamp(pixel.y, -CLIP_LIMIT, CLIP_LIMIT));
}

void path_move(canvas *page, cld_vec pixel) {
    add_point(page, "M@ @", pixel);
    page->pen = page->start = pixel;
}

/* Splits a line where it crosses a side of the clip box (sides `limit` to 3), and clamps the pieces
 * to the box. Fills and strokes inside the box are unaffected. */
static void add_clipped(canvas *page, cld_vec from, cld_vec to, int limit) {
    if (limit == 4) {
        add_point(page, "L@ @", to);
        return;
    }
    bool on_x = limit < 2;
    double edge = limit % 2 == 0 ? -CLIP_LIMIT : CLIP_LIMIT;
    double before = (on_x ? from.x : from.y) - edge;
    double after = (on_x ? to.x : to.y) - edge;
    if (before * after < 0) {
        /* Measured from the nearer end, for precision. */
        cld_vec near = fabs(before) < fabs(after) ? from : to;
        double fraction = (fabs(before) < fabs(after) ? before : after) / (before - after);
        cld_vec crossing = {on_x ? edge : near.x + fraction * (to.x - from.x),
                            on_x ? near.y + fraction * (to.y - from.y) : edge};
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
    if (!within_clip_limit(page->pen, 0) || !within_clip_limit(page->start, 0)) {
        path_line(page, page->start);
    }
    buffer_add_byte(page->out, 'Z');
}

/* Flattens up to a quarter of a huge circle by recursive subdivision, finely only where visible. */
static void add_chords(canvas *page, cld_vec centre, cld_vec first, cld_vec last) {
    double radius = hypot(first.x, first.y);
    double half_chord = hypot(last.x - first.x, last.y - first.y) / 2;
    double sagitta = half_chord * half_chord / radius; /* an upper bound */
    cld_vec from = vec_add(centre, first);
    cld_vec to = vec_add(centre, last);
    bool is_visible =
        fmin(from.x, to.x) - sagitta <= page->width && fmax(from.x, to.x) + sagitta >= 0 &&
        fmin(from.y, to.y) - sagitta <= page->height && fmax(from.y, to.y) + sagitta >= 0;
    if (!canvas_spend(page, STEPS_PER_ARC) || !is_visible || sagitta <= FLATNESS ||
        half_chord <= radius * MIN_RELATIVE_SPAN) {
        path_line(page, to);
        return;
    }
    cld_vec middle = vec_add(first, last);
    double stretch = radius / hypot(middle.x, middle.y);
    middle = (cld_vec){middle.x * stretch, middle.y * stretch};
    add_chords(page, centre, first, middle);
    add_chords(page, centre, middle, last);
}

void path_semicircle(canvas *page, cld_vec centre, cld_vec offset) {
    double radius = hypot(offset.x, offset.y);
    /* Two quarter arcs: rounding the end points of one half arc would move its middle a long way.
     */
    for (int quarter = 0; quarter < 2; quarter++) {
        cld_vec next = {-offset.y, offset.x};
        if (within_clip_limit(centre, radius)) {
            page->pen = vec_add(centre, next);
            CANVAS_MARKUP(page, "A@ @ 0 0 1 @ @", radius, radius, page->pen.x, page->pen.y);
        } else {
            add_chords(page, centre, offset, next);
        }
        offset = next;
    }
}
