#include "server/render/labels.h"

#include <math.h>

/* In pixels: a line of text, its baseline from its middle, and its distance from a shape. */
enum { LINE_HEIGHT = 12, BASELINE = 4, GAP = 4 };

enum { STEPS_PER_TRY = 8 };

/* The grid cells that a box covers. All four limits are inclusive. */
typedef struct cell_range {
    size_t left, top, right, bottom;
} cell_range;

static size_t cell_at(double pixel, double limit) {
    return (size_t)(fmin(fmax(pixel, 0), limit) / LABEL_CELL_SIZE);
}

static cell_range cells_under(const canvas *page, cld_bounds box) {
    return (cell_range){cell_at(box.min.x, page->width), cell_at(box.min.y, page->height),
                        cell_at(box.max.x, page->width), cell_at(box.max.y, page->height)};
}

void label_space_take(label_space *space, const canvas *page, cld_bounds pixels) {
    cell_range under = cells_under(page, pixels);
    for (size_t row = under.top; row <= under.bottom; row++) {
        memset(&space->taken[row][under.left], true, under.right - under.left + 1);
    }
}

static bool is_free(const label_space *space, const canvas *page, cld_bounds box) {
    cell_range under = cells_under(page, box);
    for (size_t row = under.top; row <= under.bottom; row++) {
        if (memchr(&space->taken[row][under.left], true, under.right - under.left + 1) != NULL) {
            return false;
        }
    }
    return true;
}

/* Clamps `middle` so that a label of half-size `half` stays inside the picture. */
static double keep_inside(double middle, double half, double limit) {
    return fmax(fmin(middle, limit - half - GAP), half + GAP);
}

void label_place(label_space *space, canvas *page, cld_vec anchor, cld_bounds bounds,
                 const char *name, const char *suffix) {
    cld_vec half = {(canvas_text_width(name) + canvas_text_width(suffix)) / 2, LINE_HEIGHT / 2.0};
    cld_vec at = canvas_pixel(page, anchor);
    cld_vec a = canvas_pixel(page, bounds.min);
    cld_vec b = canvas_pixel(page, bounds.max);
    double top = fmin(a.y, b.y);
    double bottom = fmax(a.y, b.y);
    /* A name goes on its shape unless it would hide it. */
    bool small = b.x - a.x < 2 * half.x + 2 * GAP && bottom - top < 6 * LINE_HEIGHT;
    const cld_vec on[] = {at,
                          {at.x, at.y - LINE_HEIGHT - GAP},
                          {at.x, at.y + LINE_HEIGHT + GAP},
                          {at.x, at.y - 2 * (LINE_HEIGHT + GAP)}};
    const cld_vec beside[] = {{at.x, top - half.y - GAP},
                              {at.x, bottom + half.y + GAP},
                              {b.x + half.x + GAP, at.y},
                              {a.x - half.x - GAP, at.y}};
    for (size_t i = 0; i < sizeof on / sizeof *on && canvas_spend(page, STEPS_PER_TRY); i++) {
        cld_vec middle = small ? beside[i] : on[i];
        middle = (cld_vec){keep_inside(middle.x, half.x, page->width),
                           keep_inside(middle.y, half.y, page->height)};
        cld_bounds box = {{middle.x - half.x, middle.y - half.y},
                          {middle.x + half.x, middle.y + half.y}};
        if (is_free(space, page, box)) {
            label_space_take(space, page, box);
            CANVAS_MARKUP(page, "<text x=\"@\" y=\"@\">", middle.x, middle.y + BASELINE);
            canvas_text(page, name);
            canvas_text(page, suffix);
            buffer_add_text(page->out, "</text>\n");
            return;
        }
    }
    space->omitted++;
}
