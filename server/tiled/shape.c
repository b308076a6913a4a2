/* The geometry of objects, and of tiles as they are flipped, scaled and projected. */
#include <math.h>

#include "server/base/text.h"
#include "server/tiled/model.h"

/* A polygon with n corners on a circle is within 1 - cos(pi / n) of it: 0.096% of the radius. A
 * multiple of 4 puts corners on the axes, so that the bounds are exact. */
enum { CURVE_CORNERS = 72 };

/* In pixels. 0.1 + 15.9 must meet the next tile at 16, whatever the rounding. It is far below the
 * six digits that Tiled saves. */
#define SNAP_TOLERANCE 1e-9

/* Rectangles on this grid add up with cell positions without rounding. */
#define EXACT_STEPS_PER_PIXEL 256.0

/* Multiples of 90 degrees give the doubles that core treats as exact quarter turns. */
static double radians(double degrees) {
    return (fabs(degrees) > 360 ? fmod(degrees, 360) : degrees) / 90 * M_PI_2;
}

static cld_vec rotation_of(double degrees) {
    cld_vec unit = {cos(radians(degrees)), sin(radians(degrees))};
    return fmod(degrees, 90) == 0 ? (cld_vec){round(unit.x), round(unit.y)} : unit;
}

/* From an object's own coordinates to its parent's pixels. The rotation applies on screen, after
 * the projection. */
static affine object_transform(const affine *projection, const tiled_object *object) {
    affine own = affine_compose(affine_rotation(rotation_of(object->degrees)), *projection);
    own.origin = affine_point(projection, object->position);
    return own;
}

static double length_of(cld_vec v) {
    return hypot(v.x, v.y);
}

static double snap(double value) {
    return fabs(value - round(value)) < SNAP_TOLERANCE ? round(value) : value;
}

static cld_vec snap_point(cld_vec point) {
    return (cld_vec){snap(point.x), snap(point.y)};
}

static bool is_exact(cld_vec point) {
    return fmod(point.x * EXACT_STEPS_PER_PIXEL, 1) == 0 &&
           fmod(point.y * EXACT_STEPS_PER_PIXEL, 1) == 0;
}

static cld_vec center_of(const tiled_object *object) {
    return (cld_vec){object->size.x / 2, object->size.y / 2};
}

/* Writes the segment at the core of a capsule or circle, and returns the radius. */
static double capsule_axis(const tiled_object *object, cld_vec ends[2]) {
    cld_vec center = center_of(object);
    double radius = fmin(fabs(center.x), fabs(center.y));
    cld_vec reach = {fabs(center.x) - radius, fabs(center.y) - radius};
    ends[0] = (cld_vec){center.x - reach.x, center.y - reach.y};
    ends[1] = (cld_vec){center.x + reach.x, center.y + reach.y};
    return radius;
}

/* Writes the corners of a polygon for an ellipse or a capsule, and returns their number. */
static size_t flatten_curve(const tiled_object *object, cld_vec corners[CURVE_CORNERS + 2]) {
    cld_vec center = center_of(object);
    size_t count = 0;
    if (object->type == OBJECT_ELLIPSE) {
        for (; count < CURVE_CORNERS; count++) {
            cld_vec unit = rotation_of((double)count * 360 / CURVE_CORNERS);
            corners[count] = (cld_vec){center.x * (1 + unit.x), center.y * (1 + unit.y)};
        }
        return count;
    }
    cld_vec ends[2];
    double radius = capsule_axis(object, ends);
    double start = ends[0].x != ends[1].x ? 90 : 180;
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i <= CURVE_CORNERS / 2; i++) {
            cld_vec unit = rotation_of(start + 180.0 * end + 360.0 * i / CURVE_CORNERS);
            corners[count++] =
                (cld_vec){ends[end].x + radius * unit.x, ends[end].y + radius * unit.y};
        }
    }
    return count;
}

/* The shape of an object in its own coordinates. Round ones become polygons with `as_polygon`. */
static cld_shape_def describe(const tiled_object *object, bool as_polygon,
                              cld_vec storage[CURVE_CORNERS + 2]) {
    cld_shape_def def = {.type = CLD_POLYGON, .points = storage};
    cld_vec size = object->size;
    switch (object->type) {
    case OBJECT_POINT:
        return (cld_shape_def){.type = CLD_POINT};
    case OBJECT_POLYGON:
    case OBJECT_POLYLINE:
        /* A chain of one point is the polygon of that point. */
        if (object->type == OBJECT_POLYLINE && object->point_count > 1) {
            def.type = CLD_POLYLINE;
        }
        def.points = object->points;
        def.point_count = object->point_count;
        return def;
    case OBJECT_ELLIPSE:
    case OBJECT_CAPSULE:
        if (as_polygon) {
            def.point_count = flatten_curve(object, storage);
            return def;
        }
        def.radius = capsule_axis(object, storage);
        def.type = object->type == OBJECT_ELLIPSE ? CLD_CIRCLE : CLD_CAPSULE;
        def.point_count = def.type == CLD_CAPSULE ? 2 : 0;
        return def;
    default:
        storage[0] = (cld_vec){0, 0};
        storage[1] = (cld_vec){size.x, 0};
        storage[2] = size;
        storage[3] = (cld_vec){0, size.y};
        def.point_count = 4;
        return as_polygon ? def
                          : (cld_shape_def){.type = CLD_RECT, .width = size.x, .height = size.y};
    }
}

static bool is_round(const tiled_object *object) {
    return object->type == OBJECT_ELLIPSE || object->type == OBJECT_CAPSULE;
}

static bool is_oval(const tiled_object *object) {
    return object->type == OBJECT_ELLIPSE && fabs(object->size.x) != fabs(object->size.y);
}

bool tiled_is_approximated(const tiled_map *map, const tiled_object *object) {
    return map->grid.orientation == ISOMETRIC ? is_round(object) : is_oval(object);
}

/* Whether a collision shape has to be a polygon once `own` has transformed it. */
static bool needs_polygon(const tiled_object *object, const affine *outer, const affine *own) {
    bool upright = affine_keeps_axes(own);
    bool even = length_of(outer->x_axis) == length_of(outer->y_axis);
    switch (object->type) {
    case OBJECT_ELLIPSE:
        if (even || !upright) {
            return !even || is_oval(object);
        }
        return length_of(own->x_axis) * fabs(object->size.x) !=
               length_of(own->y_axis) * fabs(object->size.y);
    case OBJECT_CAPSULE:
        return !even;
    default:
        return !upright || !is_exact(snap_point(own->origin)) ||
               !is_exact(snap_point(affine_point(own, object->size)));
    }
}

static bool transform_points(tiled_map *map, const affine *transform, cld_shape_def *def) {
    cld_vec *points = import_alloc(map->ctx, def->point_count, sizeof *points);
    for (size_t i = 0; points != NULL && i < def->point_count; i++) {
        points[i] = snap_point(affine_point(transform, def->points[i]));
    }
    def->points = points;
    return points != NULL;
}

/* Collision shapes on an isometric grid are drawn on one cell, at the image's bottom left. */
static affine shape_projection(const tiled_cell *cell) {
    affine projection = tiled_isometric_projection(cell->tileset->isometric_cell, 1);
    projection.origin.y = cell->tile->size.y - cell->tileset->isometric_cell.y;
    return projection;
}

static void report_oval(tiled_map *map, const tiled_cell *cell) {
    if (!cell->tile->reported_oval) {
        cell->tile->reported_oval = true;
        report_info(&map->ctx->report,
                    "tileset " QUOTED ", tile %u: an oval collision shape becomes a polygon, "
                    "within 0.1%% of its longer radius",
                    cell->tileset->name, cell->id);
    }
}

/* A pose can't mirror or scale, so the transform is applied to the points. So is the position: a
 * corner then has one value in the tile, and meets its neighbour's exactly in every cell. */
bool tiled_tile_part(tiled_map *map, const tiled_cell *cell, const tiled_object *shape,
                     const affine *transform, cld_part *part) {
    tiled_object image = {.name = "", .size = cell->tile->size};
    const tiled_object *object = shape != NULL ? shape : &image;
    bool projected = shape != NULL && cell->tileset->isometric_cell.x > 0;
    affine projection = projected ? shape_projection(cell) : affine_scale(1, 1);
    affine own = affine_compose(*transform, object_transform(&projection, object));
    cld_vec storage[CURVE_CORNERS + 2];
    cld_shape_def def =
        describe(object, projected || needs_polygon(object, transform, &own), storage);
    if (!transform_points(map, &own, &def)) {
        return false;
    }
    cld_vec origin = def.point_count > 0 ? ORIGIN : snap_point(own.origin);
    if (def.type == CLD_RECT) {
        cld_vec far = snap_point(affine_point(&own, object->size));
        def.width = fabs(far.x - origin.x);
        def.height = fabs(far.y - origin.y);
        origin = (cld_vec){fmin(origin.x, far.x), fmin(origin.y, far.y)};
    } else if (def.type == CLD_CIRCLE) {
        origin = affine_point(&own, center_of(object));
        def.radius = snap(length_of(own.x_axis) * fabs(object->size.x) / 2);
    } else if (def.type == CLD_CAPSULE) {
        def.radius *= length_of(transform->x_axis);
    } else if (is_round(object)) {
        report_oval(map, cell);
    }
    const char *label = text_is_name(object->name) ? object->name : cell->tile->class_name;
    *part = (cld_part){.shape = import_shape(map->ctx, &def),
                       .pose = {origin.x, origin.y, 0},
                       .label = text_is_name(label) ? label : NULL};
    return part->shape != NULL;
}

/* Tiled scales a tile to a box of `size` whose bottom left is `corner`, about the box's centre. It
 * then flips it diagonally, which swaps the box's sides too, then horizontally and vertically. On
 * a hexagonal map it flips first, and then rotates. */
static affine tile_transform(const tiled_map *map, const tiled_cell *cell, cld_vec corner,
                             cld_vec size) {
    cld_vec image = cell->tile->size;
    cld_vec scale = {size.x / image.x, size.y / image.y};
    if (cell->tileset->keep_aspect) {
        scale.x = scale.y = fmin(scale.x, scale.y);
    }
    double across = (cell->flips & FLIP_HORIZONTAL) != 0 ? -1 : 1;
    double down = (cell->flips & FLIP_VERTICAL) != 0 ? -1 : 1;
    bool diagonal = (cell->flips & FLIP_DIAGONAL) != 0;
    affine result = affine_scale(across * scale.x, down * scale.y);
    if (map->grid.orientation == HEXAGONAL) {
        double degrees = (diagonal ? 60 : 0) + ((cell->flips & ROTATE_120) != 0 ? 120 : 0);
        result = affine_compose(affine_rotation(rotation_of(degrees)), result);
    } else if (diagonal) {
        result = (affine){.x_axis = {0, down * scale.x}, .y_axis = {across * scale.y, 0}};
        size = (cld_vec){size.y, size.x};
    }
    cld_vec middle = affine_vector(&result, vec_scale(image, 0.5));
    result.origin.x = corner.x + size.x / 2 + cell->tileset->offset.x * scale.x - middle.x;
    result.origin.y = corner.y - size.y / 2 + cell->tileset->offset.y * scale.y - middle.y;
    return result;
}

affine tiled_cell_transform(const tiled_map *map, const tiled_cell *cell) {
    cld_vec size = cell->tileset->fit_grid ? map->grid.cell : cell->tile->size;
    return tile_transform(map, cell, (cld_vec){0, map->grid.cell.y}, size);
}

affine tiled_tile_object_transform(const tiled_map *map, const tiled_object *object) {
    cld_vec anchor = object->cell.tileset->anchor;
    cld_vec corner = {-anchor.x * object->size.x, (1 - anchor.y) * object->size.y};
    return tile_transform(map, &object->cell, corner, object->size);
}

cld_pose tiled_object_pose(const tiled_map *map, const tiled_object *object) {
    cld_vec position = affine_point(&map->grid.projection, object->position);
    return (cld_pose){position.x, position.y, radians(object->degrees)};
}

cld_vec tiled_object_up(const tiled_object *object) {
    return vec_inv_rotate(SCREEN_UP, rotation_of(object->degrees));
}

bool tiled_object_shape(tiled_map *map, const tiled_object *object, cld_part *part) {
    bool projected = map->grid.orientation == ISOMETRIC;
    affine linear = map->grid.projection;
    linear.origin = ORIGIN;
    cld_vec storage[CURVE_CORNERS + 2];
    cld_shape_def def = describe(object, projected || is_oval(object), storage);
    if (projected && !transform_points(map, &linear, &def)) {
        return false;
    }
    *part =
        (cld_part){.shape = import_shape(map->ctx, &def), .pose = tiled_object_pose(map, object)};
    if (def.type == CLD_CIRCLE) {
        affine own = object_transform(&map->grid.projection, object);
        cld_vec center = affine_point(&own, center_of(object));
        part->pose = (cld_pose){center.x, center.y, part->pose.angle};
    }
    return part->shape != NULL;
}
