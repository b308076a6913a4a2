#include "server/render/shot.h"

#include <math.h>

#include "server/render/shape.h"

/* In pixels. */
enum { MUZZLE_RADIUS = 4, CONTACT_RADIUS = 6, ARROW_LENGTH = 11, ARROW_HALF_WIDTH = 4 };

static cld_status trace_ray(const cld_search *search, const svg_shot *shot, cld_hit *first) {
    cld_hits hits = {0};
    cld_status status = cld_search_ray(search, shot->from, shot->to, false, &hits);
    if (hits.count > 0) {
        *first = hits.items[0];
    }
    cld_hits_free(&hits);
    return status;
}

/* Not cld_search_sweep, which ignores grazing contacts that count for a shot. */
static cld_status cast_circle(cld_search search, const svg_shot *shot, const cld_shape *circle,
                              const cld_shape *path, cld_hit *first) {
    cld_body mover =
        cld_body_make(circle, (cld_pose){shot->from.x, shot->from.y, 0}, CLD_FIT_EXACT);
    cld_body swept = cld_body_make(path, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
    cld_vec by = {shot->to.x - shot->from.x, shot->to.y - shot->from.y};
    cld_hits near = {0};
    search.limit = SIZE_MAX;
    cld_status status = cld_search_overlap(&search, &swept, 0, &near);
    for (size_t i = 0; i < near.count && status == CLD_OK; i++) {
        cld_collider other;
        cld_impact impact = {0};
        if (cld_view_get(&search.view, near.items[i].name, &other) && !other.sensor) {
            cld_body body = cld_body_make(other.shape, other.pose, other.fit);
            status = cld_sweep(&mover, by, &body, CLD_STOP_AT_TOUCH, 1, search.work, &impact);
        }
        if (impact.hit && (first->name == NULL || impact.t < first->t)) {
            *first = (cld_hit){.name = near.items[i].name,
                               .part = impact.part,
                               .t = impact.t,
                               .point = impact.point,
                               .inside = impact.inside};
        }
    }
    cld_hits_free(&near);
    return status;
}

cld_hit svg_shot_trace(canvas *page, const svg_shot *shot, cld_view view) {
    cld_search search = {.view = view,
                         .filter = shot->filter,
                         .self = shot->shooter,
                         .limit = 1,
                         .work = page->work};
    cld_hit first = {0};
    if (shot->radius == 0) {
        canvas_check(page, trace_ray(&search, shot, &first));
        return first;
    }
    cld_shape *circle =
        canvas_shape(page, (cld_shape_def){.type = CLD_CIRCLE, .radius = shot->radius});
    cld_shape *path =
        canvas_shape(page, (cld_shape_def){.type = CLD_CAPSULE,
                                           .radius = shot->radius,
                                           .points = (cld_vec[]){shot->from, shot->to},
                                           .point_count = 2});
    if (circle != NULL && path != NULL) {
        canvas_check(page, cast_circle(search, shot, circle, path, &first));
    }
    cld_shape_release(circle);
    cld_shape_release(path);
    return first;
}

static cld_vec along(const svg_shot *shot, double t) {
    return (cld_vec){shot->from.x + t * (shot->to.x - shot->from.x),
                     shot->from.y + t * (shot->to.y - shot->from.y)};
}

static double diagonal(cld_bounds bounds) {
    return hypot(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
}

cld_bounds svg_shot_widen(const svg_shot *shot, const cld_hit *contact, cld_bounds bounds) {
    bounds = bounds_add_circle(bounds, shot->from, shot->radius);
    if (contact->name != NULL) {
        bounds = bounds_add_circle(bounds, along(shot, contact->t), shot->radius);
    }
    /* Games aim at a point far beyond the level, which would shrink the level to a speck. */
    cld_bounds whole = bounds_add_circle(bounds, shot->to, shot->radius);
    bool alone = diagonal(bounds) <= 3 * shot->radius;
    return alone || diagonal(whole) <= 2 * diagonal(bounds) ? whole : bounds;
}

static void draw_line(canvas *page, cld_vec from, cld_vec to, const char *attributes) {
    buffer_add_text(page->out, "<path d=\"");
    path_move(page, from);
    path_line(page, to);
    buffer_printf(page->out, "\" fill=\"none\" %s/>", attributes);
}

static void draw_arrowhead(canvas *page, cld_vec from, cld_vec tip, const char *attributes) {
    double length = hypot(tip.x - from.x, tip.y - from.y);
    if (length < ARROW_LENGTH || !canvas_holds(page, tip)) {
        return;
    }
    cld_vec unit = {(tip.x - from.x) / length, (tip.y - from.y) / length};
    cld_vec base = {tip.x - ARROW_LENGTH * unit.x, tip.y - ARROW_LENGTH * unit.y};
    cld_vec side = {-ARROW_HALF_WIDTH * unit.y, ARROW_HALF_WIDTH * unit.x};
    CANVAS_MARKUP(page, "<path d=\"M@ @L@ @L@ @Z\" stroke=\"none\" ", tip.x, tip.y, base.x + side.x,
                  base.y + side.y, base.x - side.x, base.y - side.y);
    buffer_printf(page->out, "%s/>", attributes);
}

static void draw_mark(canvas *page, cld_vec at, double radius, const char *attributes,
                      label_space *space) {
    if (canvas_holds(page, at)) {
        CANVAS_MARKUP(page, "<circle cx=\"@\" cy=\"@\" r=\"@\" ", at.x, at.y, radius);
        buffer_printf(page->out, "%s/>", attributes);
        label_space_take(space, page, bounds_add_circle((cld_bounds){at, at}, at, radius));
    }
}

void svg_shot_draw(canvas *page, const svg_shot *shot, const cld_hit *contact, label_space *space) {
    bool stopped = contact->name != NULL;
    cld_vec stop = stopped ? along(shot, contact->t) : shot->to;
    cld_vec from = canvas_pixel(page, shot->from);
    cld_vec to = canvas_pixel(page, shot->to);
    buffer_add_text(page->out, "<g fill=\"" SVG_SHOT_COLOUR "\" stroke=\"" SVG_SHOT_COLOUR
                               "\"><title>shot</title>");
    if (shot->radius > 0) {
        buffer_add_text(page->out, "<g fill-opacity=\".12\" stroke-opacity=\".4\">");
        svg_draw_capsule(page, shot->from, stop, shot->radius);
        svg_draw_capsule(page, stop, stop, shot->radius);
        buffer_add_text(page->out, "</g>");
    }
    draw_line(page, from, canvas_pixel(page, stop), "stroke-width=\"2\"");
    if (stopped) {
        draw_line(page, canvas_pixel(page, stop), to, "stroke-dasharray=\"4 5\" opacity=\".55\"");
    }
    draw_arrowhead(page, from, to, stopped ? "opacity=\".55\"" : "");
    draw_mark(page, from, MUZZLE_RADIUS, "stroke=\"none\"", space);
    if (stopped) {
        cld_vec at = canvas_pixel(page, contact->point);
        draw_mark(page, at, CONTACT_RADIUS, "fill=\"#fff\" fill-opacity=\".7\" stroke-width=\"2\"",
                  space);
        draw_mark(page, at, CONTACT_RADIUS / 3.0, "stroke=\"none\"", space);
    }
    buffer_add_text(page->out, "</g>\n");
}

/* To the picture's own precision, so that rounding errors don't show. */
static double rounded(const canvas *page, double value) {
    double unit = pow(10, floor(log10(1 / page->scale)));
    return rint(value / unit) * unit + 0.0;
}

void svg_shot_describe(canvas *page, const cld_hit *contact) {
    if (contact->name == NULL) {
        buffer_add_text(page->out, "nothing");
        return;
    }
    buffer_add_text(page->out, "<tspan font-weight=\"bold\">");
    canvas_text(page, contact->name);
    buffer_add_text(page->out, "</tspan>");
    if (contact->part != NULL) {
        buffer_add_text(page->out, " (");
        canvas_text(page, contact->part);
        buffer_add_text(page->out, ")");
    }
    buffer_printf(page->out, " at (%.15g, %.15g)%s", rounded(page, contact->point.x),
                  rounded(page, contact->point.y), contact->inside ? ", where it starts" : "");
}
