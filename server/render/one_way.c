#include "server/render/one_way.h"

#include <collide/hull.h>

#include "server/render/cull.h"

/* In pixels. */
enum { ARROW_HEIGHT = 6, ARROW_HALF_WIDTH = 4 };

enum { PARTS_PER_STEP = 4 };

/* An edge whose normal is within about 89 degrees of the direction faces it. */
#define MIN_FACING 0.02

/* One shape, with the pose of the compound that it is in. */
typedef struct piece {
    canvas *page;
    const cld_body *outer;
    cld_body body;
    cld_vec direction; /* a unit vector in the compound's frame */
} piece;

bool svg_has_one_way_part(canvas *page, const cld_shape *shape) {
    cld_shape_def def = cld_shape_describe(shape);
    size_t i = 0;
    while (i < def.part_count && vec_equal(def.parts[i].one_way, ORIGIN)) {
        i++;
    }
    return canvas_spend(page, i / PARTS_PER_STEP) && i < def.part_count;
}

static cld_vec pixel_of(const piece *item, cld_vec point) {
    return canvas_pixel(item->page, body_to_world(item->outer, point));
}

static void draw_arrow(const piece *item, cld_vec base) {
    canvas *page = item->page;
    cld_vec at = pixel_of(item, base);
    cld_vec out = vec_rotate(item->direction, item->outer->turn);
    out.y = page->y_down ? out.y : -out.y;
    path_move(page, vec_mul_add(at, vec_left(out), ARROW_HALF_WIDTH));
    path_line(page, vec_mul_add(at, out, ARROW_HEIGHT));
    path_line(page, vec_mul_add(at, vec_right(out), ARROW_HALF_WIDTH));
    path_close(page);
}

/* Draws the edges of a chain that face the direction, and an arrowhead on the longest. `winding` is
 * 1 or -1 for a ring, by the sign of its area, and 0 for a polyline, which has two sides. */
static void draw_chain(const piece *item, const cld_body *frame, const cld_vec *points,
                       size_t count, double winding) {
    cld_vec middle = body_to_world(frame, points[0]);
    double longest = 0;
    buffer_add_text(item->page->out, "<path d=\"");
    for (size_t i = winding == 0; i < count && canvas_spend(item->page, 1); i++) {
        cld_vec from = body_to_world(frame, points[previous_around(i, count)]);
        cld_vec to = body_to_world(frame, points[i]);
        cld_vec edge = vec_sub(to, from);
        double facing = vec_dot(vec_right(edge), item->direction);
        facing = winding == 0 ? fabs(facing) : facing * winding;
        if (facing > MIN_FACING * vec_length(edge)) {
            path_move(item->page, pixel_of(item, from));
            path_line(item->page, pixel_of(item, to));
            middle = facing > longest ? vec_middle(from, to) : middle;
            longest = max_d(longest, facing);
        }
    }
    draw_arrow(item, middle);
    buffer_add_text(item->page->out, "\"/>");
}

static double winding_of(const cld_vec *points, size_t count) {
    double area = 0;
    for (size_t i = 2; i < count; i++) {
        area += vec_cross(vec_sub(points[i - 1], points[0]), vec_sub(points[i], points[0]));
    }
    return area < 0 ? -1 : 1;
}

/* Polygons and polylines are drawn by their own edges, and other shapes by their convex hulls. */
static void draw_piece(const piece *item) {
    cld_shape_def def = cld_shape_describe(item->body.shape);
    if (def.type == CLD_POLYLINE || def.type == CLD_POLYGON) {
        size_t count = def.ring_count > 0 ? def.ring_sizes[0] : def.point_count;
        draw_chain(item, &item->body, def.points, count,
                   def.type == CLD_POLYGON ? winding_of(def.points, count) : 0);
        return;
    }
    cld_outline outline = {0};
    if (canvas_check(item->page, cld_outline_of(&item->body, 1, item->page->work, &outline))) {
        draw_chain(item, &(cld_body){.turn = {1, 0}}, outline.hull, outline.count, 1);
    }
    cld_outline_free(&outline);
}

/* A part's own direction overrides its collider's. */
static void draw_part(canvas *page, const cld_body *body, const cld_part *part, cld_vec one_way) {
    piece item = {page, body, cld_body_make(part->shape, part->pose, CLD_FIT_EXACT), one_way};
    if (!vec_equal(part->one_way, ORIGIN)) {
        item.direction = vec_rotate(part->one_way, item.body.turn);
    }
    if (!vec_equal(item.direction, ORIGIN)) {
        item.direction = vec_unit(item.direction);
        draw_piece(&item);
    }
}

void svg_draw_one_way(canvas *page, const cld_body *body, cld_vec one_way) {
    if (cld_shape_describe(body->shape).type != CLD_COMPOUND) {
        draw_part(page, body, &(cld_part){.shape = (cld_shape *)body->shape}, one_way);
        return;
    }
    part_culler culler = culler_make(page, body);
    for (const cld_part *part = culler_next(&culler); part != NULL; part = culler_next(&culler)) {
        draw_part(page, body, part, one_way);
    }
}
