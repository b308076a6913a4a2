#include "core/geometry/posed_shape.h"

cld_vec cld__turn(double angle) {
    if (angle == 0) {
        return (cld_vec){1, 0};
    }
    cld_vec turn = {cos(angle), sin(angle)};
    /* The smaller of the two is the distance to a quarter turn: is any other double nearer? */
    double miss = lesser(fabs(turn.x), fabs(turn.y));
    double size = fabs(angle);
    if (miss > size * DBL_EPSILON || miss > (nextafter(size, INFINITY) - size) / 2) {
        return turn;
    }
    return fabs(turn.x) < fabs(turn.y) ? (cld_vec){0, copysign(1, turn.y)}
                                       : (cld_vec){copysign(1, turn.x), 0};
}

cld_body cld_body_make(const cld_shape *shape, cld_pose pose, cld_fit fit) {
    pose =
        (cld_pose){cld__flush_tiny(pose.x), cld__flush_tiny(pose.y), cld__flush_tiny(pose.angle)};
    return (cld_body){shape, pose, cld__turn(pose.angle), fit};
}

/* The box around a posed box, cut down to that around its circle. */
static cld_bounds posed_bounds(cld_circle circle, cld_vec half, cld_vec turn, double pad) {
    half = half_turned(half, turn);
    return bounds_around(circle.center, (cld_vec){lesser(half.x + pad, circle.radius),
                                                  lesser(half.y + pad, circle.radius)});
}

cld_bounds cld_body_bounds(const cld_body *body) {
    const cld_shape *shape = body->shape;
    cld__frame frame = body_frame(body);
    double pad = body_padding(body);
    cld_circle circle = body_circle(body);
    if (body->fit != CLD_FIT_CIRCLE || shape->type == CLD_CIRCLE) {
        return posed_bounds(circle, (cld_vec){shape->half_x, shape->half_y}, frame.turn, pad);
    }
    if (shape->annexed) {
        circle = shape->annex->circle;
        return bounds_grow(bounds_at(frame_apply(&frame, circle.center)), circle.radius + 4 * pad);
    }
    /* The smallest circle, of radius r, lies within sqrt(R^2 - r^2) of the centre of any other of
     * radius R, so it reaches no farther than R * sqrt(2). */
    return bounds_grow(bounds_at(circle.center), 1.5 * (circle.radius + pad));
}

/* Sets what follows from the frames, given an unposed box and circle with one centre. */
static void locate(cld__figure *figure, cld_vec center, cld_vec half, double reach) {
    double shifts = vec_size(figure->outer.shift);
    shifts += figure->nested ? vec_size(figure->inner.shift) : 0;
    figure->pad = pose_padding(center, reach, shifts);
    figure->circle = (cld_circle){frame_apply(&figure->whole, center), reach + figure->pad};
    figure->bounds = posed_bounds(figure->circle, half, figure->whole.turn, figure->pad);
}

static void set_ring(cld__figure *figure, const cld_vec *points, size_t count, double radius) {
    figure->form = FORM_CONVEX;
    figure->sides = 0;
    figure->points = points;
    figure->count = count;
    figure->radius = radius;
    figure->annex = NULL;
    figure->hull_of = NULL;
    figure->block = NULL;
}

static void set_frame(cld__figure *figure, cld__frame frame) {
    figure->nested = false;
    figure->inner = figure->outer = figure->whole = frame;
    figure->cell = 0;
    figure->label = NULL;
    figure->part = 0;
}

void cld__figure_reshape(cld__figure *figure, const cld_shape *shape) {
    set_ring(figure, shape->points, shape->count, shape_radius(shape));
    figure->form = (cld__form)shape->form;
    figure->sides = (int)shape->sides;
    figure->annex = shape_annex(shape);
    locate(figure, shape_center(shape), (cld_vec){shape->half_x, shape->half_y}, shape->reach);
}

void cld__figure_unposed(cld__figure *figure, const cld_shape *shape) {
    set_frame(figure, frame_identity());
    cld__figure_reshape(figure, shape);
}

static bool frame_is_still(const cld__frame *frame) {
    return frame_keeps_axes(frame) && vec_size(frame->shift) == 0;
}

static bool frame_is_lossless(const cld__frame *frame, bool on_grid) {
    return frame_is_still(frame) ||
           (on_grid && frame_keeps_axes(frame) && cld__is_on_grid(frame->shift));
}

bool cld__poses_losslessly(const cld__figure *figure) {
    bool on_grid = figure->annex->on_grid;
    return frame_is_lossless(&figure->outer, on_grid) &&
           (!figure->nested || frame_is_lossless(&figure->inner, on_grid));
}

void cld__figure_take_hull(cld__figure *figure, const cld_shape *shape) {
    if (!shape->annexed) {
        figure->form = FORM_CLOUD;
        return;
    }
    bool loose = !cld__poses_losslessly(figure);
    cld__figure_reshape(figure, shape->annex->hull);
    figure->hull_of = loose ? shape : NULL;
}

/* A large cloud is of use to queries only as its hull. */
static void set_shape(cld__figure *figure, const cld_shape *shape) {
    cld__figure_reshape(figure, shape);
    if (shape->form == FORM_CLOUD && shape->annexed) {
        cld__figure_take_hull(figure, shape);
    }
}

void cld__figure_of_body(cld__figure *figure, const cld_body *body) {
    set_frame(figure, body_frame(body));
    set_shape(figure, body->shape);
}

static void locate_bounds(cld__figure *figure, cld_bounds bounds) {
    cld_vec half = bounds_half(bounds);
    locate(figure, bounds_center(bounds), half, vec_length(half));
}

void cld__figure_of_points(cld__figure *figure, const cld_vec *points, size_t count,
                           double radius) {
    set_frame(figure, frame_identity());
    set_ring(figure, points, count, radius);
    locate_bounds(figure, bounds_grow(bounds_of(points, count), radius));
}

void cld__figure_of_part(cld__figure *figure, const cld__figure *compound, size_t part) {
    const cld_part *given = &compound->annex->parts[part];
    set_frame(figure, compound->outer);
    figure->nested = true;
    figure->inner = (cld__frame){{given->pose.x, given->pose.y}, compound->annex->turns[part]};
    figure->whole = (cld__frame){frame_apply(&figure->outer, figure->inner.shift),
                                 vec_turn(figure->inner.turn, figure->outer.turn)};
    figure->label = given->label;
    figure->part = part;
    set_shape(figure, given->shape);
}

void cld__figure_of_block(cld__figure *figure, const cld__figure *mask, size_t block,
                          cld_vec corners[4]) {
    const cld_block *cells = &mask->annex->blocks[block];
    cld_bounds bounds = block_bounds(*cells, mask->annex->cell);
    bounds_corners(bounds, corners);
    *figure = *mask;
    set_ring(figure, corners, 4, 0);
    figure->sides = 4;
    figure->cell = mask->annex->cell;
    bool turned = !frame_keeps_axes(&mask->outer) || !frame_keeps_axes(&mask->inner);
    figure->block = turned && (cells->columns > 1 || cells->rows > 1) ? cells : NULL;
    locate_bounds(figure, bounds);
}

cld_vec cld__rim_corner(const cld__figure *figure, size_t index) {
    const cld_block *block = figure->block;
    size_t half = figure_rim_count(figure) / 2;
    size_t along = index % half;
    size_t column = along < block->columns ? along : block->columns;
    size_t row = along - column;
    if (index % (2 * half) >= half) {
        column = block->columns - column;
        row = block->rows - row;
    }
    return figure_pose(figure, (cld_vec){(double)(block->column + column) * figure->cell,
                                         (double)(block->row + row) * figure->cell});
}
