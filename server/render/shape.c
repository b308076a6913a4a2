#include "server/render/shape.h"

#include <math.h>

#include "server/render/cull.h"

/* In pixels: the dot drawn for a point, and the size below which any shape becomes one. */
#define DOT_RADIUS 3.0
#define MIN_VISIBLE 1.0

/* XML readers refuse very long attributes, so pieces start a new path after this many bytes. */
enum { PATH_BYTES = 256 * 1024 };

enum { STEPS_PER_BLOCK = 6, STEPS_PER_PATH = 6 };

/* Draws one body. Convex pieces all wind one way and share a path, so that they fill as their
 * union does, with no hairline at the seams between tiles. */
typedef struct path_writer {
    canvas *page;
    const cld_body *body;
    const cld_body *part; /* of a compound, posed inside it; or NULL */
    const char *label;    /* the title of the open group, or NULL */
    double cell;          /* of the mask being drawn */
    size_t path_start;    /* where the open path began in the output, or 0 */
} path_writer;

static cld_vec pixel_of(const path_writer *writer, cld_vec point) {
    point = writer->part != NULL ? body_to_world(writer->part, point) : point;
    return canvas_pixel(writer->page,
                        writer->body != NULL ? body_to_world(writer->body, point) : point);
}

static void end_path(path_writer *writer, const char *attributes) {
    if (writer->path_start != 0) {
        buffer_add_byte(writer->page->out, '"');
        buffer_add_text(writer->page->out, attributes);
        buffer_add_text(writer->page->out, "/>");
        writer->path_start = 0;
    }
}

static void continue_path(path_writer *writer) {
    buffer *out = writer->page->out;
    if (out->length - writer->path_start > PATH_BYTES) {
        end_path(writer, "");
    }
    if (writer->path_start == 0) {
        canvas_spend(writer->page, STEPS_PER_PATH);
        buffer_add_text(out, "<path d=\"");
        writer->path_start = out->length;
    }
}

static void add_capsule(path_writer *writer, cld_vec from, cld_vec to, double radius) {
    canvas *page = writer->page;
    double length = hypot(to.x - from.x, to.y - from.y);
    cld_vec offset = {radius, 0};
    if (length > 0) {
        offset = (cld_vec){(to.y - from.y) / length * radius, (from.x - to.x) / length * radius};
    }
    continue_path(writer);
    path_move(page, (cld_vec){to.x + offset.x, to.y + offset.y});
    path_semicircle(page, to, offset);
    if (length > 0) {
        path_line(page, (cld_vec){from.x - offset.x, from.y - offset.y});
    }
    path_semicircle(page, from, (cld_vec){-offset.x, -offset.y});
    path_close(page);
}

static void add_dot(path_writer *writer, cld_vec pixel) {
    add_capsule(writer, pixel, pixel, DOT_RADIUS);
}

static void add_chain(path_writer *writer, const cld_vec *points, size_t count) {
    continue_path(writer);
    path_move(writer->page, pixel_of(writer, points[0]));
    for (size_t i = 1; i < count && canvas_ok(writer->page); i++) {
        path_line(writer->page, pixel_of(writer, points[i]));
    }
}

/* 1 or -1 for a triangle or a convex quadrilateral, by its winding order; 0 for any other. */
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

static void add_simple(path_writer *writer, const cld_vec *points, size_t count) {
    bool clockwise = (simple_winding(points, count) > 0) == writer->page->y_down;
    cld_vec ordered[4];
    for (size_t i = 0; i < count; i++) {
        ordered[i] = points[clockwise ? i : count - 1 - i];
    }
    add_chain(writer, ordered, count);
    path_close(writer->page);
}

static void add_rect(path_writer *writer, cld_vec a, cld_vec b) {
    add_simple(writer, (cld_vec[]){a, {b.x, a.y}, b, {a.x, b.y}}, 4);
}

/* Whether a shape can share a path with others. */
static bool can_join(const cld_shape_def *def) {
    if (def->type == CLD_POLYGON) {
        return def->ring_count <= 1 && simple_winding(def->points, def->point_count) != 0;
    }
    return def->type != CLD_POLYLINE && def->type != CLD_HULL;
}

static void add_polygon(path_writer *writer, const cld_shape_def *def) {
    const cld_vec *points = def->points;
    end_path(writer, "");
    for (size_t ring = 0; ring == 0 || ring < def->ring_count; ring++) {
        size_t count = def->ring_count > 0 ? def->ring_sizes[ring] : def->point_count;
        /* The rings must stay in one path, however long. */
        writer->path_start = ring > 0 ? writer->page->out->length : 0;
        add_chain(writer, points, count);
        path_close(writer->page);
        points += count;
    }
    end_path(writer, " fill-rule=\"evenodd\"");
}

static void add_hull(path_writer *writer, const cld_shape *shape) {
    cld_body unposed = cld_body_make(shape, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
    cld_outline outline;
    cld_status status = cld_outline_of(&unposed, 1, writer->page->work, &outline);
    canvas_check(writer->page, status);
    if (status == CLD_OK) {
        add_polygon(writer, &(cld_shape_def){.points = outline.hull, .point_count = outline.count});
        cld_outline_free(&outline);
    }
}

/* Whether any of a box in the shape's own coordinates can be in the picture. */
static bool is_visible(const path_writer *writer, cld_vec a, cld_vec b) {
    cld_vec centre = pixel_of(writer, (cld_vec){(a.x + b.x) / 2, (a.y + b.y) / 2});
    double reach = (fabs(b.x - a.x) + fabs(b.y - a.y)) / 2 * writer->page->scale;
    return centre.x + reach >= 0 && centre.x - reach <= writer->page->width &&
           centre.y + reach >= 0 && centre.y - reach <= writer->page->height;
}

static cld_status add_block(void *user, cld_block block) {
    path_writer *writer = user;
    cld_vec first = {block.column * writer->cell, block.row * writer->cell};
    cld_vec last = {((double)block.column + block.columns) * writer->cell,
                    ((double)block.row + block.rows) * writer->cell};
    if (canvas_spend(writer->page, STEPS_PER_BLOCK) && is_visible(writer, first, last)) {
        add_rect(writer, first, last);
    }
    return writer->page->status;
}

static void add_shape(path_writer *writer, const cld_shape *shape) {
    cld_shape_def def = cld_shape_describe(shape);
    canvas *page = writer->page;
    cld_vec origin = {0, 0};
    switch (def.type) {
    case CLD_CIRCLE:
        origin = pixel_of(writer, origin);
        add_capsule(writer, origin, origin, def.radius * page->scale);
        break;
    case CLD_CAPSULE:
        add_capsule(writer, pixel_of(writer, def.points[0]), pixel_of(writer, def.points[1]),
                    def.radius * page->scale);
        break;
    case CLD_RECT:
        add_rect(writer, origin, (cld_vec){def.width, def.height});
        break;
    case CLD_BOX:
        add_rect(writer, (cld_vec){-def.width / 2, -def.height / 2},
                 (cld_vec){def.width / 2, def.height / 2});
        break;
    case CLD_POLYLINE:
        end_path(writer, "");
        add_chain(writer, def.points, def.point_count);
        end_path(writer, " fill=\"none\" stroke-width=\"2.5\"");
        break;
    case CLD_POLYGON:
        if (can_join(&def)) {
            add_simple(writer, def.points, def.point_count);
        } else {
            add_polygon(writer, &def);
        }
        break;
    case CLD_HULL:
        add_hull(writer, shape);
        break;
    case CLD_MASK:
        writer->cell = def.cell;
        canvas_check(page, cld_grid_merge(&def.grid, page->work, add_block, writer));
        break;
    default:
        add_dot(writer, pixel_of(writer, origin));
        break;
    }
}

/* Consecutive parts with one label share a group and a path, as the cells of one class do. */
static void set_label(path_writer *writer, const char *label) {
    if (label == writer->label ||
        (label != NULL && writer->label != NULL && strcmp(label, writer->label) == 0)) {
        return;
    }
    end_path(writer, "");
    buffer_add_text(writer->page->out, writer->label != NULL ? "</g>" : "");
    if (label != NULL) {
        buffer_add_text(writer->page->out, "<g><title>");
        canvas_text(writer->page, label);
        buffer_add_text(writer->page->out, "</title>");
    }
    writer->label = label;
}

static void add_part(path_writer *writer, const cld_part *part) {
    cld_body inner = cld_body_make(part->shape, part->pose, CLD_FIT_EXACT);
    cld_bounds bounds = cld_body_bounds(&inner);
    if (!is_visible(writer, bounds.min, bounds.max)) {
        return;
    }
    set_label(writer, part->label);
    writer->part = &inner;
    add_shape(writer, part->shape);
    writer->part = NULL;
}

/* Adds the parts that share a path, or else the rest. */
static void add_parts(path_writer *writer, bool joined) {
    part_culler culler = culler_make(writer->page, writer->body);
    for (const cld_part *part = culler_next(&culler); part != NULL; part = culler_next(&culler)) {
        cld_shape_def shape = cld_shape_describe(part->shape);
        if ((part->label == NULL && can_join(&shape)) == joined) {
            add_part(writer, part);
        }
    }
}

void svg_draw_geometry(canvas *page, const cld_body *body) {
    path_writer writer = {.page = page, .body = body};
    cld_shape_def def = cld_shape_describe(body->shape);
    cld_bounds bounds = cld_body_bounds(body);
    double size = fmax(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    if (size * page->scale < MIN_VISIBLE) {
        add_dot(&writer, canvas_pixel(page, bounds_center(bounds)));
    } else if (def.type != CLD_COMPOUND) {
        add_shape(&writer, body->shape);
    } else {
        add_parts(&writer, true);
        add_parts(&writer, false);
        set_label(&writer, NULL);
    }
    end_path(&writer, "");
}

void svg_draw_capsule(canvas *page, cld_vec from, cld_vec to, double radius) {
    path_writer writer = {.page = page};
    add_capsule(&writer, canvas_pixel(page, from), canvas_pixel(page, to), radius * page->scale);
    end_path(&writer, "");
}

void svg_draw_fit(canvas *page, const cld_outline *outline, cld_fit fit) {
    path_writer writer = {.page = page};
    if (fit == CLD_FIT_CIRCLE) {
        svg_draw_capsule(page, outline->circle.center, outline->circle.center,
                         outline->circle.radius);
    } else if (fit == CLD_FIT_RECT) {
        add_rect(&writer, outline->bounds.min, outline->bounds.max);
    } else {
        add_polygon(&writer,
                    &(cld_shape_def){.points = outline->hull, .point_count = outline->count});
    }
    end_path(&writer, "");
}
