#include "server/render/shape.h"

#include <math.h>

#include "server/render/cull.h"

/* In pixels: how a point is drawn, and so anything too small to be seen. */
#define DOT_RADIUS 3.0
#define LEAST_VISIBLE 1.0

/* XML readers refuse very long attributes, so pieces start a new path after this many bytes. */
enum { PATH_BYTES = 256 * 1024 };

enum { STEPS_PER_BLOCK = 6, STEPS_PER_PATH = 6 };

/* Draws one body. Convex pieces all wind one way and share a path, so that they fill as their
 * union does, with no hairline at the seams between tiles. */
typedef struct tracer {
    canvas *page;
    const cld_body *body;
    const cld_body *part; /* of a compound, posed inside it; or NULL */
    double cell;          /* of the mask being drawn */
    size_t path_start;    /* where the open path began in the output, or 0 */
} tracer;

static cld_vec pixel_of(const tracer *trace, cld_vec point) {
    point = trace->part != NULL ? posed(trace->part, point) : point;
    return canvas_pixel(trace->page, trace->body != NULL ? posed(trace->body, point) : point);
}

static void end_path(tracer *trace, const char *attributes) {
    if (trace->path_start != 0) {
        buffer_add_byte(trace->page->out, '"');
        buffer_add_text(trace->page->out, attributes);
        buffer_add_text(trace->page->out, "/>");
        trace->path_start = 0;
    }
}

static void continue_path(tracer *trace) {
    buffer *out = trace->page->out;
    if (out->length - trace->path_start > PATH_BYTES) {
        end_path(trace, "");
    }
    if (trace->path_start == 0) {
        canvas_spend(trace->page, STEPS_PER_PATH);
        buffer_add_text(out, "<path d=\"");
        trace->path_start = out->length;
    }
}

static void add_capsule(tracer *trace, cld_vec from, cld_vec to, double radius) {
    canvas *page = trace->page;
    double length = hypot(to.x - from.x, to.y - from.y);
    cld_vec spoke = {radius, 0};
    if (length > 0) {
        spoke = (cld_vec){(to.y - from.y) / length * radius, (from.x - to.x) / length * radius};
    }
    continue_path(trace);
    path_move(page, (cld_vec){to.x + spoke.x, to.y + spoke.y});
    path_half_turn(page, to, spoke);
    if (length > 0) {
        path_line(page, (cld_vec){from.x - spoke.x, from.y - spoke.y});
    }
    path_half_turn(page, from, (cld_vec){-spoke.x, -spoke.y});
    path_close(page);
}

static void add_dot(tracer *trace, cld_vec pixel) {
    add_capsule(trace, pixel, pixel, DOT_RADIUS);
}

static void add_chain(tracer *trace, const cld_vec *points, size_t count) {
    continue_path(trace);
    path_move(trace->page, pixel_of(trace, points[0]));
    for (size_t i = 1; i < count && canvas_ok(trace->page); i++) {
        path_line(trace->page, pixel_of(trace, points[i]));
    }
}

/* 1 or -1 for a triangle or a convex quadrilateral, by the way that it winds; 0 for any other. */
static int simple_winding(const cld_vec *points, size_t count) {
    int turns = 0;
    for (size_t i = 0; count <= 4 && i < count; i++) {
        cld_vec a = points[i];
        cld_vec b = points[(i + 1) % count];
        cld_vec c = points[(i + 2) % count];
        turns += (b.x - a.x) * (c.y - b.y) >= (b.y - a.y) * (c.x - b.x) ? 1 : -1;
    }
    return turns / (int)count;
}

static void add_simple(tracer *trace, const cld_vec *points, size_t count) {
    bool clockwise = (simple_winding(points, count) > 0) == trace->page->y_down;
    cld_vec ordered[4];
    for (size_t i = 0; i < count; i++) {
        ordered[i] = points[clockwise ? i : count - 1 - i];
    }
    add_chain(trace, ordered, count);
    path_close(trace->page);
}

static void add_rect(tracer *trace, cld_vec a, cld_vec b) {
    add_simple(trace, (cld_vec[]){a, {b.x, a.y}, b, {a.x, b.y}}, 4);
}

/* Whether a shape can share a path with others. */
static bool can_join(const cld_shape_def *def) {
    if (def->type == CLD_POLYGON) {
        return def->ring_count <= 1 && simple_winding(def->points, def->point_count) != 0;
    }
    return def->type != CLD_POLYLINE && def->type != CLD_HULL;
}

static void add_polygon(tracer *trace, const cld_shape_def *def) {
    const cld_vec *points = def->points;
    end_path(trace, "");
    for (size_t ring = 0; ring == 0 || ring < def->ring_count; ring++) {
        size_t count = def->ring_count > 0 ? def->ring_sizes[ring] : def->point_count;
        /* The rings must stay in one path, however long. */
        trace->path_start = ring > 0 ? trace->page->out->length : 0;
        add_chain(trace, points, count);
        path_close(trace->page);
        points += count;
    }
    end_path(trace, " fill-rule=\"evenodd\"");
}

static void add_hull(tracer *trace, const cld_shape *shape) {
    cld_body unposed = cld_body_make(shape, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
    cld_outline outline;
    cld_status status = cld_outline_of(&unposed, 1, trace->page->work, &outline);
    canvas_check(trace->page, status);
    if (status == CLD_OK) {
        add_polygon(trace, &(cld_shape_def){.points = outline.hull, .point_count = outline.count});
        cld_outline_free(&outline);
    }
}

/* Whether any of a box in the shape's own coordinates can be in the picture. */
static bool shows(const tracer *trace, cld_vec a, cld_vec b) {
    cld_vec centre = pixel_of(trace, (cld_vec){(a.x + b.x) / 2, (a.y + b.y) / 2});
    double reach = (fabs(b.x - a.x) + fabs(b.y - a.y)) / 2 * trace->page->scale;
    return centre.x + reach >= 0 && centre.x - reach <= trace->page->width &&
           centre.y + reach >= 0 && centre.y - reach <= trace->page->height;
}

static cld_status add_block(void *user, cld_block block) {
    tracer *trace = user;
    cld_vec first = {block.column * trace->cell, block.row * trace->cell};
    cld_vec last = {((double)block.column + block.columns) * trace->cell,
                    ((double)block.row + block.rows) * trace->cell};
    if (canvas_spend(trace->page, STEPS_PER_BLOCK) && shows(trace, first, last)) {
        add_rect(trace, first, last);
    }
    return trace->page->status;
}

static void add_shape(tracer *trace, const cld_shape *shape) {
    cld_shape_def def = cld_shape_describe(shape);
    canvas *page = trace->page;
    cld_vec origin = {0, 0};
    switch (def.type) {
    case CLD_CIRCLE:
        origin = pixel_of(trace, origin);
        add_capsule(trace, origin, origin, def.radius * page->scale);
        break;
    case CLD_CAPSULE:
        add_capsule(trace, pixel_of(trace, def.points[0]), pixel_of(trace, def.points[1]),
                    def.radius * page->scale);
        break;
    case CLD_RECT:
        add_rect(trace, origin, (cld_vec){def.width, def.height});
        break;
    case CLD_BOX:
        add_rect(trace, (cld_vec){-def.width / 2, -def.height / 2},
                 (cld_vec){def.width / 2, def.height / 2});
        break;
    case CLD_POLYLINE:
        end_path(trace, "");
        add_chain(trace, def.points, def.point_count);
        end_path(trace, " fill=\"none\" stroke-width=\"2.5\"");
        break;
    case CLD_POLYGON:
        if (can_join(&def)) {
            add_simple(trace, def.points, def.point_count);
        } else {
            add_polygon(trace, &def);
        }
        break;
    case CLD_HULL:
        add_hull(trace, shape);
        break;
    case CLD_MASK:
        trace->cell = def.cell;
        canvas_check(page, cld_grid_merge(&def.grid, page->work, add_block, trace));
        break;
    default:
        add_dot(trace, pixel_of(trace, origin));
        break;
    }
}

static void add_part(tracer *trace, const cld_part *part) {
    cld_body inner = cld_body_make(part->shape, part->pose, CLD_FIT_EXACT);
    cld_bounds bounds = cld_body_bounds(&inner);
    if (!shows(trace, bounds.min, bounds.max)) {
        return;
    }
    if (part->label != NULL) {
        end_path(trace, "");
        buffer_add_text(trace->page->out, "<g><title>");
        canvas_text(trace->page, part->label);
        buffer_add_text(trace->page->out, "</title>");
    }
    trace->part = &inner;
    add_shape(trace, part->shape);
    trace->part = NULL;
    if (part->label != NULL) {
        end_path(trace, "");
        buffer_add_text(trace->page->out, "</g>");
    }
}

/* Adds the parts that share a path, or else the rest. */
static void add_parts(tracer *trace, bool joined) {
    sieve sift = sieve_make(trace->page, trace->body);
    for (const cld_part *part = sieve_next(&sift); part != NULL; part = sieve_next(&sift)) {
        cld_shape_def shape = cld_shape_describe(part->shape);
        if ((part->label == NULL && can_join(&shape)) == joined) {
            add_part(trace, part);
        }
    }
}

void svg_draw_geometry(canvas *page, const cld_body *body) {
    tracer trace = {.page = page, .body = body};
    cld_shape_def def = cld_shape_describe(body->shape);
    cld_bounds bounds = cld_body_bounds(body);
    double size = fmax(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    if (size * page->scale < LEAST_VISIBLE) {
        add_dot(&trace, canvas_pixel(page, svg_bounds_centre(bounds)));
    } else if (def.type != CLD_COMPOUND) {
        add_shape(&trace, body->shape);
    } else {
        add_parts(&trace, true);
        add_parts(&trace, false);
    }
    end_path(&trace, "");
}

void svg_draw_capsule(canvas *page, cld_vec from, cld_vec to, double radius) {
    tracer trace = {.page = page};
    add_capsule(&trace, canvas_pixel(page, from), canvas_pixel(page, to), radius * page->scale);
    end_path(&trace, "");
}

void svg_draw_fit(canvas *page, const cld_outline *outline, cld_fit fit) {
    tracer trace = {.page = page};
    if (fit == CLD_FIT_CIRCLE) {
        svg_draw_capsule(page, outline->circle.center, outline->circle.center,
                         outline->circle.radius);
    } else if (fit == CLD_FIT_RECT) {
        add_rect(&trace, outline->bounds.min, outline->bounds.max);
    } else {
        add_polygon(&trace,
                    &(cld_shape_def){.points = outline->hull, .point_count = outline->count});
    }
    end_path(&trace, "");
}
