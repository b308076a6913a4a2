#include "core/geometry/posed_shape.h"

cld_vec cld__rotation(double angle) {
    if (angle == 0) {
        return (cld_vec){1, 0};
    }
    cld_vec rotation = {cos(angle), sin(angle)};
    /* The smaller component is the distance to the nearest multiple of pi/2. Snap to that multiple
     * if no other double is nearer to it. */
    double miss = min_d(fabs(rotation.x), fabs(rotation.y));
    double size = fabs(angle);
    if (miss > size * DBL_EPSILON || miss > (nextafter(size, INFINITY) - size) / 2) {
        return rotation;
    }
    return fabs(rotation.x) < fabs(rotation.y) ? (cld_vec){0, copysign(1, rotation.y)}
                                               : (cld_vec){copysign(1, rotation.x), 0};
}

cld_body cld_body_make(const cld_shape *shape, cld_pose pose, cld_fit fit) {
    pose =
        (cld_pose){cld__flush_tiny(pose.x), cld__flush_tiny(pose.y), cld__flush_tiny(pose.angle)};
    return (cld_body){shape, pose, cld__rotation(pose.angle), fit};
}

/* The AABB of a rotated box, clipped to the AABB of its bounding circle. */
static cld_bounds posed_bounds(cld_circle circle, cld_vec half, cld_vec rotation, double pad) {
    half = rotated_half_extents(half, rotation);
    return bounds_around(circle.center, (cld_vec){min_d(half.x + pad, circle.radius),
                                                  min_d(half.y + pad, circle.radius)});
}

cld_bounds cld_body_bounds(const cld_body *body) {
    const cld_shape *shape = body->shape;
    cld__transform transform = body_transform(body);
    double pad = body_padding(body);
    cld_circle circle = body_circle(body);
    if (body->fit != CLD_FIT_CIRCLE || shape->type == CLD_CIRCLE) {
        return posed_bounds(circle, (cld_vec){shape->half_x, shape->half_y}, transform.rotation,
                            pad);
    }
    if (shape->has_ext) {
        circle = shape->ext->circle;
        return bounds_grow(bounds_at(transform_apply(&transform, circle.center)),
                           circle.radius + 4 * pad);
    }
    /* The smallest circle, of radius r, lies within sqrt(R^2 - r^2) of the centre of any other of
     * radius R, so it reaches no farther than R * sqrt(2). */
    return bounds_grow(bounds_at(circle.center), 1.5 * (circle.radius + pad));
}

/* Computes the padding, bounding circle and AABB from a concentric local box and circle. */
static void set_bounds(cld__posed_shape *posed, cld_vec center, cld_vec half, double reach) {
    double shifts = vec_norm1(posed->outer.position);
    shifts += posed->nested ? vec_norm1(posed->inner.position) : 0;
    posed->pad = pose_padding(center, reach, shifts);
    posed->circle = (cld_circle){transform_apply(&posed->combined, center), reach + posed->pad};
    posed->bounds = posed_bounds(posed->circle, half, posed->combined.rotation, posed->pad);
}

static void set_ring(cld__posed_shape *posed, const cld_vec *points, size_t count, double radius) {
    posed->kind = SHAPE_CONVEX;
    posed->sides = 0;
    posed->points = points;
    posed->count = count;
    posed->radius = radius;
    posed->ext = NULL;
    posed->hull_of = NULL;
    posed->block = NULL;
}

/* Transforms are passed as two vectors, which stay in registers. A struct is assembled in memory,
 * and copying it straight afterwards stalls the processor. */
static inline void set_transform(cld__posed_shape *posed, cld_vec position, cld_vec rotation) {
    posed->nested = false;
    posed->inner = (cld__transform){position, rotation};
    posed->outer = (cld__transform){position, rotation};
    posed->combined = (cld__transform){position, rotation};
    posed->cell = 0;
    posed->source = cld__no_part();
    posed->part = 0;
}

void cld__posed_reshape(cld__posed_shape *posed, const cld_shape *shape) {
    set_ring(posed, shape->points, shape->count, shape_radius(shape));
    posed->kind = (cld__shape_kind)shape->kind;
    posed->sides = (int)shape->sides;
    posed->ext = shape_ext(shape);
    set_bounds(posed, shape_center(shape), (cld_vec){shape->half_x, shape->half_y}, shape->reach);
}

void cld__posed_unposed(cld__posed_shape *posed, const cld_shape *shape) {
    set_transform(posed, ORIGIN, (cld_vec){1, 0});
    cld__posed_reshape(posed, shape);
}

static bool transform_is_origin_rotation(const cld__transform *transform) {
    return transform_keeps_axes(transform) && vec_norm1(transform->position) == 0;
}

static bool transform_is_lossless(const cld__transform *transform, bool on_grid) {
    return transform_is_origin_rotation(transform) ||
           (on_grid && transform_keeps_axes(transform) && cld__is_on_grid(transform->position));
}

bool cld__poses_losslessly(const cld__posed_shape *posed) {
    bool on_grid = posed->ext->on_grid;
    return transform_is_lossless(&posed->outer, on_grid) &&
           (!posed->nested || transform_is_lossless(&posed->inner, on_grid));
}

void cld__posed_take_hull(cld__posed_shape *posed, const cld_shape *shape) {
    if (!shape->has_ext) {
        posed->kind = SHAPE_POINT_SET;
        return;
    }
    bool approximate = !cld__poses_losslessly(posed);
    cld__posed_reshape(posed, shape->ext->hull);
    posed->hull_of = approximate ? shape : NULL;
}

/* Queries only ever need the hull of a large point set. */
static void set_shape(cld__posed_shape *posed, const cld_shape *shape) {
    cld__posed_reshape(posed, shape);
    if (shape->kind == SHAPE_POINT_SET && shape->has_ext) {
        cld__posed_take_hull(posed, shape);
    }
}

void cld__posed_of_body(cld__posed_shape *posed, const cld_body *body) {
    set_transform(posed, (cld_vec){body->pose.x, body->pose.y}, body->turn);
    set_shape(posed, body->shape);
}

static void set_bounds_from_box(cld__posed_shape *posed, cld_bounds bounds) {
    cld_vec half = bounds_half(bounds);
    set_bounds(posed, bounds_center(bounds), half, vec_length(half));
}

void cld__posed_of_points(cld__posed_shape *posed, const cld_vec *points, size_t count,
                          double radius) {
    set_transform(posed, ORIGIN, (cld_vec){1, 0});
    set_ring(posed, points, count, radius);
    set_bounds_from_box(posed, bounds_grow(bounds_of(points, count), radius));
}

void cld__posed_of_part(cld__posed_shape *posed, const cld__posed_shape *compound, size_t part) {
    const cld_part *given = &compound->ext->parts[part];
    set_transform(posed, compound->outer.position, compound->outer.rotation);
    posed->nested = true;
    posed->inner =
        (cld__transform){{given->pose.x, given->pose.y}, part_rotation(compound->ext, part)};
    posed->combined = (cld__transform){transform_apply(&posed->outer, posed->inner.position),
                                       vec_rotate(posed->inner.rotation, posed->outer.rotation)};
    posed->source = given;
    posed->part = part;
    set_shape(posed, given->shape);
}

void cld__posed_of_block(cld__posed_shape *posed, const cld__posed_shape *mask, size_t block,
                         cld_vec corners[4]) {
    const cld_block *cells = &mask->ext->blocks[block];
    cld_bounds bounds = block_bounds(*cells, mask->ext->cell);
    bounds_corners(bounds, corners);
    *posed = *mask;
    set_ring(posed, corners, 4, 0);
    posed->sides = 4;
    posed->cell = mask->ext->cell;
    bool turned = !transform_keeps_axes(&mask->outer) || !transform_keeps_axes(&mask->inner);
    posed->block = turned && (cells->columns > 1 || cells->rows > 1) ? cells : NULL;
    set_bounds_from_box(posed, bounds);
}

cld_vec cld__rim_corner(const cld__posed_shape *posed, size_t index) {
    const cld_block *block = posed->block;
    size_t half = posed_rim_count(posed) / 2;
    size_t along = index % half;
    size_t column = along < block->columns ? along : block->columns;
    size_t row = along - column;
    if (index % (2 * half) >= half) {
        column = block->columns - column;
        row = block->rows - row;
    }
    return posed_to_world(posed, (cld_vec){(double)(block->column + column) * posed->cell,
                                           (double)(block->row + row) * posed->cell});
}
