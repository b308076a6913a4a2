#include "server/render/legend.h"

#include <math.h>

/* In pixels. */
enum { INSET = 12, ROW_HEIGHT = 22, SWATCH = 12, ENTRY_GAP = 18, MIN_GRID_STEP = 70 };

/* There is no red: that is the shot's. */
static const svg_colour colours[SVG_COLOUR_COUNT] = {
    {"#f1b6d6", "#a8407b"}, {"#d3b8a3", "#7a5436"}, {"#a5d6a7", "#2f7d3a"},
    {"#cdb4e6", "#6f45a0"}, {"#92d8d3", "#17787a"}, {"#f6c58b", "#b36412"},
    {"#9dc1ea", "#2b62a3"}, {"#efdf85", "#8f7a0c"}, {"#b1b6ee", "#4349ad"},
};
static const svg_colour untagged = {"#ccd0d6", "#555c68"};

static const struct {
    const char *meaning;
    const char *fill; /* NULL for the tag's colour */
    const char *attributes;
} styles[STYLE_COUNT] = {
    /* Half of a stroke is under the fill, and so is all of it where two pieces meet. */
    [STYLE_SOLID] = {NULL, NULL, "stroke-width=\"2\" paint-order=\"stroke\" opacity=\".88\""},
    [STYLE_SENSOR] = {"sensor", NULL,
                      "fill-opacity=\".25\" stroke-width=\"1.5\" stroke-dasharray=\"7 4\""},
    [STYLE_MARKER] = {"marker", "url(#hatch)", "stroke-width=\"1.2\""},
    [STYLE_ONE_WAY] = {"one-way side", SVG_TEXT_COLOUR, "stroke-width=\"2.5\""},
    [STYLE_FIT] = {"collides as", NULL, "fill-opacity=\".35\""},
    [STYLE_NOW] = {"now", "none",
                   "stroke-width=\"1.8\" stroke-dasharray=\".1 4\" stroke-linecap=\"round\""},
    [STYLE_HULL] = {"hull", "none", "stroke-dasharray=\"10 3 2 3\""},
    [STYLE_RECT] = {"box", "none", "stroke-dasharray=\"3 3\""},
    [STYLE_CIRCLE] = {"circle", "none", "stroke-opacity=\".55\""},
};

svg_colour svg_tag_colour(svg_legend *legend, const char *tag) {
    if (tag == NULL) {
        return untagged;
    }
    /* Starting from a hash keeps a tag's colour from one picture to the next, mostly. */
    uint32_t hash = 0;
    for (const char *letter = tag; *letter != '\0'; letter++) {
        hash = hash * 31 + (unsigned char)*letter;
    }
    for (size_t i = 0; i < SVG_COLOUR_COUNT; i++) {
        size_t slot = (hash % SVG_COLOUR_COUNT + i) % SVG_COLOUR_COUNT;
        if (legend->tags[slot] == NULL || strcmp(legend->tags[slot], tag) == 0) {
            legend->tags[slot] = tag;
            return colours[slot];
        }
    }
    return colours[hash % SVG_COLOUR_COUNT];
}

void svg_define_styles(const svg_legend *legend, canvas *page) {
    if (legend->styles[STYLE_MARKER]) {
        buffer_add_text(page->out,
                        "<defs><pattern id=\"hatch\" width=\"5\" height=\"5\" "
                        "patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">"
                        "<path d=\"M1 0V5\" stroke=\"" SVG_MUTED_COLOUR "\" stroke-opacity=\".6\"/>"
                        "</pattern></defs>\n");
    }
}

void svg_open_group(canvas *page, svg_style style, svg_colour colour) {
    buffer_printf(page->out, "<g fill=\"%s\" stroke=\"%s\" %s>",
                  styles[style].fill != NULL ? styles[style].fill : colour.fill,
                  style == STYLE_ONE_WAY ? SVG_TEXT_COLOUR : colour.stroke,
                  styles[style].attributes);
}

typedef struct legend_cursor {
    canvas *page;
    bool draw;
    cld_vec next; /* the top left of the next entry */
} legend_cursor;

static void add_entry(legend_cursor *list, svg_style style, svg_colour colour, const char *text) {
    canvas *page = list->page;
    double width = 1.5 * SWATCH + canvas_text_width(text);
    if (list->next.x > INSET && list->next.x + width > page->width - INSET) {
        list->next = (cld_vec){INSET, list->next.y + ROW_HEIGHT};
    }
    cld_vec at = {list->next.x, list->next.y + (ROW_HEIGHT - SWATCH)};
    list->next.x += width + ENTRY_GAP;
    if (list->draw) {
        svg_open_group(page, style, colour);
        if (style == STYLE_ONE_WAY) {
            CANVAS_MARKUP(page, "<path d=\"M@ @H@M@ @L@ @L@ @Z\"/>", at.x, at.y + 9, at.x + SWATCH,
                          at.x + 3, at.y + 9, at.x + 6, at.y + 4, at.x + 9, at.y + 9);
        } else {
            CANVAS_MARKUP(page, "<rect x=\"@\" y=\"@\" width=\"@\" height=\"@\" rx=\"2\"/>", at.x,
                          at.y, SWATCH, SWATCH);
        }
        CANVAS_MARKUP(page, "</g><text x=\"@\" y=\"@\">", at.x + 1.5 * SWATCH, at.y + SWATCH - 2);
        canvas_text(page, text);
        buffer_add_text(page->out, "</text>\n");
    }
}

double svg_legend_layout(const svg_legend *legend, canvas *page, double top, bool draw) {
    legend_cursor list = {page, draw, {INSET, top}};
    for (size_t i = 0; i < SVG_COLOUR_COUNT; i++) {
        if (legend->tags[i] != NULL) {
            add_entry(&list, STYLE_SOLID, colours[i], legend->tags[i]);
        }
    }
    for (svg_style style = STYLE_SENSOR; style < STYLE_COUNT; style++) {
        if (legend->styles[style]) {
            add_entry(&list, style, untagged, styles[style].meaning);
        }
    }
    return list.next.x > INSET ? list.next.y - top + 2 * ROW_HEIGHT - SWATCH : 0;
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double min) {
    double power = pow(10, floor(log10(min)));
    return power * (min <= power ? 1 : min <= 2 * power ? 2 : min <= 5 * power ? 5 : 10);
}

static void draw_grid_lines(canvas *page, double step, bool vertical) {
    double low = vertical ? page->frame.min.x : page->frame.min.y;
    for (int i = 0; i <= SVG_LONGEST_SIDE / MIN_GRID_STEP; i++) {
        double value = (ceil(low / step) + i) * step + 0.0; /* adding 0 turns -0 into 0 */
        cld_vec at = canvas_pixel(page, (cld_vec){value, value});
        if (vertical ? at.x > page->width : at.y > page->height || at.y < 0) {
            continue;
        }
        if (vertical) {
            CANVAS_MARKUP(page, "<path d=\"M@ 0V@\" stroke=\"#e7e5df\"/><text x=\"@\" y=\"@\">",
                          at.x, page->height, at.x + 3, page->height - 4);
        } else {
            CANVAS_MARKUP(page, "<path d=\"M0 @H@\" stroke=\"#e7e5df\"/><text x=\"3\" y=\"@\">",
                          at.y, page->width, at.y - 3);
        }
        /* The corner is where the two rows of numbers would meet. */
        if (vertical || at.y < page->height - ROW_HEIGHT) {
            buffer_printf(page->out, "%.15g", value);
        }
        buffer_add_text(page->out, "</text>\n");
    }
}

void svg_draw_grid(canvas *page) {
    double step = round_step(MIN_GRID_STEP / page->scale);
    buffer_add_text(page->out, "<g font-size=\"10\" fill=\"" SVG_MUTED_COLOUR "\">\n");
    draw_grid_lines(page, step, true);
    draw_grid_lines(page, step, false);
    buffer_add_text(page->out, "</g>\n");
}
