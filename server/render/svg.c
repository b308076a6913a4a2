#include "server/render/svg.h"

#include <collide/tick.h>
#include <math.h>

#include "server/render/cull.h"
#include "server/render/legend.h"
#include "server/render/scene.h"
#include "server/render/shape.h"
#include "server/render/shot.h"

/* In pixels. */
enum { CAPTION_INSET = 12, CAPTION_LINE = 20 };

enum { STEPS_PER_GROUP = 30, STEPS_PER_PAGE = 3000 };

typedef struct picture {
    const svg_scene *scene;
    canvas page;
    const svg_actor *actors;
    size_t count;
    cld_hit contact, present_contact; /* of the shot: in the view, and now */
    svg_key key;
    label_space labels;
} picture;

static bool has_extras(const svg_scene *scene) {
    return (scene->show & (SVG_SHOW_HULL | SVG_SHOW_RECT | SVG_SHOW_CIRCLE)) != 0;
}

/* Free it whatever the result. */
static bool find_outline(canvas *page, const svg_actor *actor, cld_outline *outline) {
    *outline = (cld_outline){0};
    return canvas_check(page, cld_outline_of(&actor->body, 1, page->work, outline));
}

static cld_bounds drawn_bounds(picture *drawing, const svg_actor *actor) {
    cld_bounds bounds = actor->bounds;
    if ((drawing->scene->show & SVG_SHOW_CIRCLE) != 0) {
        cld_outline outline;
        if (find_outline(&drawing->page, actor, &outline)) {
            bounds = svg_bounds_around(bounds, outline.circle.center, outline.circle.radius);
        }
        cld_outline_free(&outline);
    }
    return bounds;
}

static void frame_everything(picture *drawing) {
    cld_bounds bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < drawing->count && canvas_ok(&drawing->page); i++) {
        bounds = svg_bounds_union(bounds, drawn_bounds(drawing, &drawing->actors[i]));
    }
    if (drawing->scene->shot != NULL) {
        bounds = svg_shot_widen(drawing->scene->shot, &drawing->contact, bounds);
    }
    canvas_fit(&drawing->page, bounds.min.x <= bounds.max.x ? bounds : (cld_bounds){0}, true);
}

static void open_group(picture *drawing, const svg_actor *actor, svg_style style) {
    canvas_spend(&drawing->page, STEPS_PER_GROUP);
    svg_open_group(&drawing->page, style, svg_key_colour(&drawing->key, actor->tag));
}

static void draw_fit(picture *drawing, const svg_actor *actor, const cld_outline *outline,
                     cld_fit fit, svg_style style) {
    open_group(drawing, actor, style);
    svg_draw_fit(&drawing->page, outline, fit);
    buffer_add_text(drawing->page.out, "</g>");
}

static void draw_extras(picture *drawing, const svg_actor *actor, const cld_outline *outline) {
    unsigned show = drawing->scene->show;
    if ((show & SVG_SHOW_CIRCLE) != 0) {
        draw_fit(drawing, actor, outline, CLD_FIT_CIRCLE, STYLE_CIRCLE);
    }
    if ((show & SVG_SHOW_RECT) != 0) {
        draw_fit(drawing, actor, outline, CLD_FIT_RECT, STYLE_RECT);
    }
    if ((show & SVG_SHOW_HULL) != 0) {
        draw_fit(drawing, actor, outline, CLD_FIT_HULL, STYLE_HULL);
    }
}

/* A line from where a collider was to where it is, with a dot at the present end. */
static void draw_trail(canvas *page, const svg_actor *actor) {
    cld_vec here = canvas_pixel(page, svg_bounds_centre(actor->bounds));
    cld_vec there = canvas_pixel(page, actor->other);
    buffer_add_text(page->out, "<path fill=\"none\" stroke=\"" SVG_FAINT_INK "\" d=\"");
    path_move(page, here);
    path_line(page, there);
    buffer_add_text(page->out, "\"/>");
    if (actor->role == ROLE_NOW && canvas_holds(page, here)) {
        CANVAS_MARKUP(page, "<circle cx=\"@\" cy=\"@\" r=\"2\" fill=\"" SVG_FAINT_INK "\"/>",
                      here.x, here.y);
    }
}

static const char *suffix_of(const svg_actor *actor) {
    static const char *const suffixes[] = {[ROLE_STILL] = "",
                                           [ROLE_THEN] = "",
                                           [ROLE_GONE] = " (gone now)",
                                           [ROLE_NOW] = " (now)",
                                           [ROLE_ARRIVED] = " (only now)"};
    return suffixes[actor->role];
}

static void draw_actor(picture *drawing, const svg_actor *actor) {
    canvas *page = &drawing->page;
    bool present = svg_is_present(actor);
    bool fitted = actor->body.fit != CLD_FIT_EXACT;
    bool extras = has_extras(drawing->scene) && !present;
    cld_outline outline = {0};
    if ((!fitted && !extras) || find_outline(page, actor, &outline)) {
        buffer_add_text(page->out, "<g><title>");
        canvas_text(page, actor->name);
        buffer_add_text(page->out, suffix_of(actor));
        buffer_add_text(page->out, "</title>");
        if (fitted) {
            draw_fit(drawing, actor, &outline, actor->body.fit, present ? STYLE_NOW : STYLE_FIT);
        }
        open_group(drawing, actor,
                   present         ? STYLE_NOW
                   : actor->sensor ? STYLE_SENSOR
                                   : STYLE_SOLID);
        svg_draw_geometry(page, &actor->body);
        buffer_add_text(page->out, "</g>");
        if (extras) {
            draw_extras(drawing, actor, &outline);
        }
        /* The past end draws the trail only when the present one is out of sight. */
        if (actor->role == ROLE_NOW ||
            (actor->role == ROLE_THEN && !canvas_holds(page, canvas_pixel(page, actor->other)))) {
            draw_trail(page, actor);
        }
        buffer_add_text(page->out, "</g>\n");
    }
    cld_outline_free(&outline);
}

static void label_actor(picture *drawing, const svg_actor *actor) {
    canvas *page = &drawing->page;
    label_place(&drawing->labels, page, svg_anchor(page, &actor->body), actor->bounds, actor->name,
                suffix_of(actor));
}

/* The small are named first, since they have the fewest places to choose from. */
static void draw_names(picture *drawing) {
    buffer_add_text(drawing->page.out,
                    "<g text-anchor=\"middle\" stroke=\"" SVG_PAPER "\" stroke-width=\"3\" "
                    "stroke-opacity=\".75\" paint-order=\"stroke\" pointer-events=\"none\">\n");
    for (int present = 0; present < 2; present++) {
        for (size_t i = drawing->count; i-- > 0 && canvas_ok(&drawing->page);) {
            if (svg_is_present(&drawing->actors[i]) == (present == 1)) {
                label_actor(drawing, &drawing->actors[i]);
            }
        }
    }
    buffer_add_text(drawing->page.out, "</g>\n");
}

static void draw_world(picture *drawing, double top) {
    canvas *page = &drawing->page;
    CANVAS_MARKUP(page,
                  "<svg y=\"@\" width=\"@\" height=\"@\">\n"
                  "<rect width=\"100%\" height=\"100%\" fill=\"" SVG_PAPER "\"/>\n",
                  top, page->width, page->height);
    svg_draw_grid(page);
    for (size_t i = 0; i < drawing->count && canvas_ok(page); i++) {
        draw_actor(drawing, &drawing->actors[i]);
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
        count += !svg_is_present(&drawing->actors[i]);
    }
    open_caption(page, 1, SVG_INK);
    buffer_printf(page->out, "%zu collider%s", count, count == 1 ? "" : "s");
    int64_t oldest = 0;
    int64_t newest = 0;
    if (view->past && cld_world_ticks(view->world, &oldest, &newest)) {
        buffer_printf(page->out, " at tick %.16g; now is tick %lld", view->at, (long long)newest);
    }
    if (drawing->labels.crowded_out > 0) {
        buffer_printf(page->out, "; no room for %zu of the names", drawing->labels.crowded_out);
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
        const svg_actor *actor = &drawing->actors[i];
        svg_key_colour(&drawing->key, actor->tag);
        drawing->key.styles[STYLE_NOW] |= svg_is_present(actor);
        drawing->key.styles[STYLE_SENSOR] |= actor->sensor;
        drawing->key.styles[STYLE_FIT] |= actor->body.fit != CLD_FIT_EXACT;
    }
    drawing->key.styles[STYLE_HULL] = (scene->show & SVG_SHOW_HULL) != 0;
    drawing->key.styles[STYLE_RECT] = (scene->show & SVG_SHOW_RECT) != 0;
    drawing->key.styles[STYLE_CIRCLE] = (scene->show & SVG_SHOW_CIRCLE) != 0;
    double top = (scene->shot != NULL ? 2 : 1) * CAPTION_LINE + CAPTION_INSET;
    double bottom = top + page->height;
    double height = bottom + svg_key_legend(&drawing->key, page, bottom, false);
    CANVAS_MARKUP(page,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"@\" height=\"@\" "
                  "viewBox=\"0 0 @ @\" font-family=\"Helvetica, Arial, sans-serif\" "
                  "font-size=\"@\" fill=\"" SVG_INK "\" stroke-linejoin=\"round\">\n"
                  "<rect width=\"100%\" height=\"100%\" fill=\"#efede7\"/>\n",
                  page->width, height, page->width, height, SVG_FONT_SIZE);
    draw_world(drawing, top);
    draw_caption(drawing);
    svg_key_legend(&drawing->key, page, bottom, true);
    buffer_add_text(page->out, "</svg>\n");
}

bool svg_render(const svg_scene *scene, cld_work *work, buffer *out, error_info *err) {
    picture drawing = {.scene = scene, .page = {.out = out, .work = work, .y_down = scene->y_down}};
    canvas *page = &drawing.page;
    canvas_spend(page, STEPS_PER_PAGE);
    if (scene->frame != NULL) {
        canvas_fit(page, *scene->frame, false);
    }
    buffer actors = {0};
    svg_cast_gather(page, scene->view, scene->frame != NULL, &actors);
    drawing.actors = (const void *)actors.bytes;
    drawing.count = actors.length / sizeof(svg_actor);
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
    buffer_free(&actors);
    if (page->status == CLD_TOO_COSTLY) {
        return FAIL(err, ERROR_TOO_COSTLY,
                    "the picture takes more work than a request may; draw less of the world with "
                    "\"view\", or raise --max-work");
    }
    return succeeded(page->status, err) && buffer_check(out, err);
}
