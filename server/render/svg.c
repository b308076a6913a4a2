#include "server/render/svg.h"

#include <collide/tick.h>
#include <math.h>
#include <stdio.h>

#include "server/render/cull.h"
#include "server/render/legend.h"
#include "server/render/one_way.h"
#include "server/render/scene.h"
#include "server/render/shape.h"
#include "server/render/shot.h"

/* In pixels. */
enum { CAPTION_INSET = 12, CAPTION_LINE = 20 };

enum { UUID_LENGTH = 36 };

enum { STEPS_PER_GROUP = 30, STEPS_PER_PAGE = 3000 };

typedef struct picture {
    const svg_scene *scene;
    canvas page;
    const svg_item *items;
    size_t count;
    cld_hit contact, present_contact; /* of the shot: in the view, and now */
    svg_legend legend;
    label_space labels;
} picture;

static bool has_extras(const svg_scene *scene) {
    return (scene->show & (SVG_SHOW_HULL | SVG_SHOW_RECT | SVG_SHOW_CIRCLE)) != 0;
}

/* The caller frees the outline, also on failure. */
static bool find_outline(canvas *page, const svg_item *item, cld_outline *outline) {
    *outline = (cld_outline){0};
    return canvas_check(page, cld_outline_of(&item->body, 1, page->work, outline));
}

static cld_bounds drawn_bounds(picture *drawing, const svg_item *item) {
    cld_bounds bounds = item->bounds;
    if ((drawing->scene->show & SVG_SHOW_CIRCLE) != 0) {
        cld_outline outline;
        if (find_outline(&drawing->page, item, &outline)) {
            bounds = bounds_add_circle(bounds, outline.circle.center, outline.circle.radius);
        }
        cld_outline_free(&outline);
    }
    return bounds;
}

static void frame_everything(picture *drawing) {
    cld_bounds bounds = bounds_none();
    for (size_t i = 0; i < drawing->count && canvas_ok(&drawing->page); i++) {
        bounds = bounds_join(bounds, drawn_bounds(drawing, &drawing->items[i]));
    }
    if (drawing->scene->shot != NULL) {
        bounds = svg_shot_widen(drawing->scene->shot, &drawing->contact, bounds);
    }
    canvas_fit(&drawing->page, bounds.min.x <= bounds.max.x ? bounds : (cld_bounds){0}, true);
}

static void open_group(picture *drawing, const svg_item *item, svg_style style) {
    canvas_spend(&drawing->page, STEPS_PER_GROUP);
    svg_open_group(&drawing->page, style, svg_tag_colour(&drawing->legend, item->tag));
}

static void draw_fit(picture *drawing, const svg_item *item, const cld_outline *outline,
                     cld_fit fit, svg_style style) {
    open_group(drawing, item, style);
    svg_draw_fit(&drawing->page, outline, fit);
    buffer_add_text(drawing->page.out, "</g>");
}

static void draw_extras(picture *drawing, const svg_item *item, const cld_outline *outline) {
    unsigned show = drawing->scene->show;
    if ((show & SVG_SHOW_CIRCLE) != 0) {
        draw_fit(drawing, item, outline, CLD_FIT_CIRCLE, STYLE_CIRCLE);
    }
    if ((show & SVG_SHOW_RECT) != 0) {
        draw_fit(drawing, item, outline, CLD_FIT_RECT, STYLE_RECT);
    }
    if ((show & SVG_SHOW_HULL) != 0) {
        draw_fit(drawing, item, outline, CLD_FIT_HULL, STYLE_HULL);
    }
}

/* A line from where a collider was to where it is, with a dot at the present end. */
static void draw_trail(canvas *page, const svg_item *item) {
    cld_vec here = canvas_pixel(page, bounds_center(item->bounds));
    cld_vec there = canvas_pixel(page, item->other);
    buffer_add_text(page->out, "<path fill=\"none\" stroke=\"" SVG_MUTED_COLOUR "\" d=\"");
    path_move(page, here);
    path_line(page, there);
    buffer_add_text(page->out, "\"/>");
    if (item->history == ITEM_PRESENT && canvas_holds(page, here)) {
        CANVAS_MARKUP(page, "<circle cx=\"@\" cy=\"@\" r=\"2\" fill=\"" SVG_MUTED_COLOUR "\"/>",
                      here.x, here.y);
    }
}

static const char *suffix_of(const svg_item *item) {
    static const char *const suffixes[] = {[ITEM_UNCHANGED] = "",
                                           [ITEM_PAST] = "",
                                           [ITEM_DELETED] = " (gone now)",
                                           [ITEM_PRESENT] = " (now)",
                                           [ITEM_ADDED] = " (only now)"};
    return suffixes[item->history];
}

static svg_style style_of(const svg_item *item) {
    if (svg_is_present(item)) {
        return STYLE_NOW;
    }
    return item->sensor ? STYLE_SENSOR : item->marker ? STYLE_MARKER : STYLE_SOLID;
}

static void draw_item(picture *drawing, const svg_item *item) {
    canvas *page = &drawing->page;
    bool present = svg_is_present(item);
    bool fitted = item->body.fit != CLD_FIT_EXACT;
    bool extras = has_extras(drawing->scene) && !present;
    cld_outline outline = {0};
    if ((!fitted && !extras) || find_outline(page, item, &outline)) {
        buffer_add_text(page->out, "<g><title>");
        canvas_text(page, item->name);
        buffer_add_text(page->out, suffix_of(item));
        buffer_add_text(page->out, "</title>");
        if (fitted) {
            draw_fit(drawing, item, &outline, item->body.fit, present ? STYLE_NOW : STYLE_FIT);
        }
        open_group(drawing, item, style_of(item));
        svg_draw_geometry(page, &item->body);
        buffer_add_text(page->out, "</g>");
        if (item->has_one_way) {
            open_group(drawing, item, STYLE_ONE_WAY);
            svg_draw_one_way(page, &item->body, item->one_way);
            buffer_add_text(page->out, "</g>");
        }
        if (extras) {
            draw_extras(drawing, item, &outline);
        }
        /* The past end draws the trail only when the present one is off screen. */
        if (item->history == ITEM_PRESENT ||
            (item->history == ITEM_PAST && !canvas_holds(page, canvas_pixel(page, item->other)))) {
            draw_trail(page, item);
        }
        buffer_add_text(page->out, "</g>\n");
    }
    cld_outline_free(&outline);
}

/* LDtk names its entities so. */
static bool is_uuid(const char *name) {
    int length = 0;
    (void)sscanf(name, "%*8[0-9a-f]-%*4[0-9a-f]-%*4[0-9a-f]-%*4[0-9a-f]-%*12[0-9a-f]%n", &length);
    return length == UUID_LENGTH && name[length] == '\0';
}

static void label_item(picture *drawing, const svg_item *item) {
    canvas *page = &drawing->page;
    const char *text = item->tag != NULL && is_uuid(item->name) ? item->tag : item->name;
    label_place(&drawing->labels, page, svg_label_anchor(page, &item->body), item->bounds, text,
                suffix_of(item));
}

/* Small colliders are labelled first, since they have the fewest candidate positions. */
static void draw_names(picture *drawing) {
    buffer_add_text(drawing->page.out,
                    "<g text-anchor=\"middle\" stroke=\"" SVG_BACKGROUND "\" stroke-width=\"3\" "
                    "stroke-opacity=\".75\" paint-order=\"stroke\" pointer-events=\"none\">\n");
    for (int present = 0; present < 2; present++) {
        for (size_t i = drawing->count; i-- > 0 && canvas_ok(&drawing->page);) {
            if (svg_is_present(&drawing->items[i]) == (present == 1)) {
                label_item(drawing, &drawing->items[i]);
            }
        }
    }
    buffer_add_text(drawing->page.out, "</g>\n");
}

static void draw_world(picture *drawing, double top) {
    canvas *page = &drawing->page;
    CANVAS_MARKUP(page,
                  "<svg y=\"@\" width=\"@\" height=\"@\">\n"
                  "<rect width=\"100%\" height=\"100%\" fill=\"" SVG_BACKGROUND "\"/>\n",
                  top, page->width, page->height);
    svg_draw_grid(page);
    for (size_t i = 0; i < drawing->count && canvas_ok(page); i++) {
        draw_item(drawing, &drawing->items[i]);
    }
    if (drawing->scene->shot != NULL) {
        svg_shot_draw(page, drawing->scene->shot, &drawing->contact, &drawing->labels);
    }
    if ((drawing->scene->show & SVG_SHOW_NAMES) != 0) {
        draw_names(drawing);
    }
    buffer_add_text(page->out, "</svg>\n");
}

static void open_caption(canvas *page, int line, const char *colour) {
    buffer_printf(page->out, "<text x=\"%d\" y=\"%d\" font-size=\"13\" fill=\"%s\">", CAPTION_INSET,
                  line * CAPTION_LINE, colour);
}

static void draw_caption(picture *drawing) {
    canvas *page = &drawing->page;
    const cld_view *view = &drawing->scene->view;
    size_t count = 0;
    for (size_t i = 0; i < drawing->count; i++) {
        count += !svg_is_present(&drawing->items[i]);
    }
    open_caption(page, 1, SVG_TEXT_COLOUR);
    buffer_printf(page->out, "%zu collider%s", count, count == 1 ? "" : "s");
    int64_t oldest = 0;
    int64_t newest = 0;
    if (view->past && cld_world_ticks(view->world, &oldest, &newest)) {
        buffer_printf(page->out, " at tick %.16g; now is tick %lld", view->at, (long long)newest);
    }
    if (drawing->labels.omitted > 0) {
        buffer_printf(page->out, "; no room for %zu of the names", drawing->labels.omitted);
    }
    buffer_add_text(page->out, "</text>\n");
    if (drawing->scene->shot != NULL) {
        open_caption(page, 2, SVG_SHOT_COLOUR);
        buffer_add_text(page->out, "The shot touches ");
        svg_shot_describe(page, &drawing->contact);
        if (view->past) {
            buffer_add_text(page->out, ". Now it would touch ");
            svg_shot_describe(page, &drawing->present_contact);
        }
        buffer_add_text(page->out, ".</text>\n");
    }
}

static void draw_document(picture *drawing) {
    canvas *page = &drawing->page;
    const svg_scene *scene = drawing->scene;
    /* The document's height depends on the legend, which must be known before anything is drawn. */
    for (size_t i = 0; i < drawing->count; i++) {
        const svg_item *item = &drawing->items[i];
        svg_tag_colour(&drawing->legend, item->tag);
        drawing->legend.styles[STYLE_NOW] |= svg_is_present(item);
        drawing->legend.styles[STYLE_SENSOR] |= item->sensor;
        drawing->legend.styles[STYLE_MARKER] |= item->marker;
        drawing->legend.styles[STYLE_ONE_WAY] |= item->has_one_way;
        drawing->legend.styles[STYLE_FIT] |= item->body.fit != CLD_FIT_EXACT;
    }
    drawing->legend.styles[STYLE_HULL] = (scene->show & SVG_SHOW_HULL) != 0;
    drawing->legend.styles[STYLE_RECT] = (scene->show & SVG_SHOW_RECT) != 0;
    drawing->legend.styles[STYLE_CIRCLE] = (scene->show & SVG_SHOW_CIRCLE) != 0;
    double top = (scene->shot != NULL ? 2 : 1) * CAPTION_LINE + CAPTION_INSET;
    double bottom = top + page->height;
    double height = bottom + svg_legend_layout(&drawing->legend, page, bottom, false);
    CANVAS_MARKUP(page,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"@\" height=\"@\" "
                  "viewBox=\"0 0 @ @\" font-family=\"Helvetica, Arial, sans-serif\" "
                  "font-size=\"@\" fill=\"" SVG_TEXT_COLOUR "\" stroke-linejoin=\"round\">\n"
                  "<rect width=\"100%\" height=\"100%\" fill=\"#efede7\"/>\n",
                  page->width, height, page->width, height, SVG_FONT_SIZE);
    svg_define_styles(&drawing->legend, page);
    draw_world(drawing, top);
    draw_caption(drawing);
    svg_legend_layout(&drawing->legend, page, bottom, true);
    buffer_add_text(page->out, "</svg>\n");
}

bool svg_render(const svg_scene *scene, cld_work *work, buffer *out, error_info *err) {
    picture drawing = {.scene = scene, .page = {.out = out, .work = work, .y_down = scene->y_down}};
    canvas *page = &drawing.page;
    canvas_spend(page, STEPS_PER_PAGE);
    if (scene->frame != NULL) {
        canvas_fit(page, *scene->frame, false);
    }
    buffer items = {0};
    svg_collect_items(page, scene->view, scene->frame != NULL, &items);
    drawing.items = (const void *)items.bytes;
    drawing.count = items.length / sizeof(svg_item);
    if (scene->shot != NULL) {
        drawing.contact = svg_shot_trace(page, scene->shot, scene->view);
    }
    if (scene->shot != NULL && scene->view.past) {
        drawing.present_contact =
            svg_shot_trace(page, scene->shot, cld_world_now(scene->view.world));
    }
    if (scene->frame == NULL) {
        frame_everything(&drawing);
    }
    if (canvas_ok(page)) {
        draw_document(&drawing);
    }
    buffer_free(&items);
    if (page->status == CLD_TOO_COSTLY) {
        return FAIL(err, ERROR_TOO_COSTLY,
                    "the picture takes more work than a request may; draw less of the world with "
                    "\"view\", or raise --max-work");
    }
    return succeeded(page->status, err) && buffer_check(out, err);
}
