/* The geometry of objects, and of tiles as they are flipped and scaled. */
#include <math.h>

#include "server/base/text.h"
#include "server/tiled/model.h"

/* A polygon with n corners on a circle is within 1 - cos(pi / n) of it: 0.096% of the radius. A
 * multiple of 4 puts corners on the axes, so that the bounds are exact. */
enum { CURVE_CORNERS = 72 };

/* In pixels. 0.1 + 15.9 must meet the next tile at 16, whatever the rounding. It is far below the
 * six digits that Tiled saves. */
#define ROUNDING_SLACK 1e-9

/* Rectangles on this grid add up with cell positions without rounding. */
#define EXACT_STEPS_PER_PIXEL 256.0

/* Takes (1, 0) to `origin` + `x_axis`, and (0, 1) to `origin` + `y_axis`. */
typedef struct affine {
    cld_vec x_axis, y_axis, origin;
} affine;

static const affine identity = {{1, 0}, {0, 1}, {0, 0}};

static cld_vec direct(const affine *map, cld_vec v) {
    return (cld_vec){map->x_axis.x * v.x + map->y_axis.x * v.y,
                     map->x_axis.y * v.x + map->y_axis.y * v.y};
}

static cld_vec apply(const affine *map, cld_vec point) {
    cld_vec moved = direct(map, point);
    return (cld_vec){map->origin.x + moved.x, map->origin.y + moved.y};
}

/* Whole quarter turns come out as the doubles that core takes for exact. */
static double radians(double degrees) {
    return (fabs(degrees) > 360 ? fmod(degrees, 360) : degrees) / 90 * M_PI_2;
}

static cld_vec direction(double degrees) {
    cld_vec unit = {cos(radians(degrees)), sin(radians(degrees))};
    return fmod(degrees, 90) == 0 ? (cld_vec){round(unit.x), round(unit.y)} : unit;
}

/* From an object's own coordinates to where `outer` puts its parent's. */
static affine place(const affine *outer, const tiled_object *object) {
    cld_vec turn = direction(object->degrees);
    return (affine){direct(outer, turn), direct(outer, (cld_vec){-turn.y, turn.x}),
                    apply(outer, object->position)};
}

static double length_of(cld_vec v) {
    return hypot(v.x, v.y);
}

static double settle(double value) {
    return fabs(value - round(value)) < ROUNDING_SLACK ? round(value) : value;
}

static cld_vec settle_point(cld_vec point) {
    return (cld_vec){settle(point.x), settle(point.y)};
}

static bool is_exact(cld_vec point) {
    return fmod(point.x * EXACT_STEPS_PER_PIXEL, 1) == 0 &&
           fmod(point.y * EXACT_STEPS_PER_PIXEL, 1) == 0;
}

static cld_vec centre_of(const tiled_object *object) {
    return (cld_vec){object->size.x / 2, object->size.y / 2};
}

/* A capsule or a circle: all within the radius that it returns of the segment between `ends`. */
static double find_spine(const tiled_object *object, cld_vec ends[2]) {
    cld_vec centre = centre_of(object);
    double radius = fmin(fabs(centre.x), fabs(centre.y));
    cld_vec reach = {fabs(centre.x) - radius, fabs(centre.y) - radius};
    ends[0] = (cld_vec){centre.x - reach.x, centre.y - reach.y};
    ends[1] = (cld_vec){centre.x + reach.x, centre.y + reach.y};
    return radius;
}

/* Writes the corners of a polygon for an ellipse or a capsule, and returns their number. */
static size_t trace_curve(const tiled_object *object, cld_vec corners[CURVE_CORNERS + 2]) {
    cld_vec centre = centre_of(object);
    size_t count = 0;
    if (object->type == OBJECT_ELLIPSE) {
        for (; count < CURVE_CORNERS; count++) {
            cld_vec unit = direction((double)count * 360 / CURVE_CORNERS);
            corners[count] = (cld_vec){centre.x * (1 + unit.x), centre.y * (1 + unit.y)};
        }
        return count;
    }
    cld_vec ends[2];
    double radius = find_spine(object, ends);
    double start = ends[0].x != ends[1].x ? 90 : 180;
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i <= CURVE_CORNERS / 2; i++) {
            cld_vec unit = direction(start + 180.0 * end + 360.0 * i / CURVE_CORNERS);
            corners[count++] =
                (cld_vec){ends[end].x + radius * unit.x, ends[end].y + radius * unit.y};
        }
    }
    return count;
}

/* The shape of an object in its own coordinates. Round ones become polygons with `as_polygon`. */
static cld_shape_def describe(const tiled_object *object, bool as_polygon,
                              cld_vec room[CURVE_CORNERS + 2]) {
    cld_shape_def def = {.type = CLD_POLYGON, .points = room};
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
            def.point_count = trace_curve(object, room);
            return def;
        }
        def.radius = find_spine(object, room);
        def.type = object->type == OBJECT_ELLIPSE ? CLD_CIRCLE : CLD_CAPSULE;
        def.point_count = def.type == CLD_CAPSULE ? 2 : 0;
        return def;
    default:
        room[0] = (cld_vec){0, 0};
        room[1] = (cld_vec){size.x, 0};
        room[2] = size;
        room[3] = (cld_vec){0, size.y};
        def.point_count = 4;
        return as_polygon ? def
                          : (cld_shape_def){.type = CLD_RECT, .width = size.x, .height = size.y};
    }
}

bool tiled_is_approximated(const tiled_object *object) {
    return object->type == OBJECT_ELLIPSE && fabs(object->size.x) != fabs(object->size.y);
}

/* Whether a collision shape has to be a polygon once `own` has placed it. */
static bool needs_polygon(const tiled_object *object, const affine *outer, const affine *own) {
    bool upright = fmod(object->degrees, 90) == 0;
    bool even = length_of(outer->x_axis) == length_of(outer->y_axis);
    switch (object->type) {
    case OBJECT_ELLIPSE:
        if (even || !upright) {
            return !even || tiled_is_approximated(object);
        }
        return length_of(own->x_axis) * fabs(object->size.x) !=
               length_of(own->y_axis) * fabs(object->size.y);
    case OBJECT_CAPSULE:
        return !even;
    default:
        return !upright || !is_exact(settle_point(own->origin)) ||
               !is_exact(settle_point(apply(own, object->size)));
    }
}

/* Mirrors and scales can't be poses, so they go into the points. So does the position: a corner
 * then has one value in the tile, and meets its neighbour's exactly wherever the tile is put. */
static bool add_part(tiled_map *map, const tiled_cell *cell, const tiled_object *object,
                     const affine *outer, buffer *parts) {
    affine own = place(outer, object);
    cld_vec room[CURVE_CORNERS + 2];
    cld_shape_def def = describe(object, needs_polygon(object, outer, &own), room);
    cld_vec *points = import_alloc(map->ctx, def.point_count, sizeof *points);
    if (points == NULL) {
        return false;
    }
    for (size_t i = 0; i < def.point_count; i++) {
        points[i] = settle_point(apply(&own, def.points[i]));
    }
    def.points = points;
    cld_vec origin = def.point_count > 0 ? (cld_vec){0, 0} : settle_point(own.origin);
    if (def.type == CLD_RECT) {
        cld_vec far = settle_point(apply(&own, object->size));
        def.width = fabs(far.x - origin.x);
        def.height = fabs(far.y - origin.y);
        origin = (cld_vec){fmin(origin.x, far.x), fmin(origin.y, far.y)};
    } else if (def.type == CLD_CIRCLE) {
        origin = apply(&own, centre_of(object));
        def.radius = settle(length_of(own.x_axis) * fabs(object->size.x) / 2);
    } else if (def.type == CLD_CAPSULE) {
        def.radius *= length_of(outer->x_axis);
    } else if ((object->type == OBJECT_ELLIPSE || object->type == OBJECT_CAPSULE) &&
               !cell->tile->warned_of_oval) {
        cell->tile->warned_of_oval = true;
        report_warning(&map->ctx->report, 0,
                       "tileset \"%.255s\", tile %u: an oval collision shape becomes a polygon, "
                       "within 0.1%% of its longer radius",
                       cell->tileset->name, cell->id);
    }
    cld_part part = {.shape = import_shape(map->ctx, &def),
                     .pose = {origin.x, origin.y, 0},
                     .label = text_is_name(object->name) ? object->name : NULL};
    return part.shape != NULL && import_add_part(map->ctx, parts, part);
}

/* From a tile's pixels to where Tiled draws them: scaled about the middle of the box, then flipped
 * diagonally, which swaps the box's sides too, then horizontally and vertically. */
static affine place_tile(const tiled_cell *cell, cld_vec corner, cld_vec size) {
    cld_vec image = cell->tile->size;
    cld_vec scale = {size.x / image.x, size.y / image.y};
    if (cell->tileset->keep_aspect) {
        scale.x = scale.y = fmin(scale.x, scale.y);
    }
    double across = (cell->flips & FLIP_HORIZONTAL) != 0 ? -1 : 1;
    double down = (cell->flips & FLIP_VERTICAL) != 0 ? -1 : 1;
    affine map = {.x_axis = {across * scale.x, 0}, .y_axis = {0, down * scale.y}};
    if ((cell->flips & FLIP_DIAGONAL) != 0) {
        map = (affine){.x_axis = {0, down * scale.x}, .y_axis = {across * scale.y, 0}};
        size = (cld_vec){size.y, size.x};
    }
    cld_vec middle = direct(&map, (cld_vec){image.x / 2, image.y / 2});
    map.origin.x = corner.x + size.x / 2 + cell->tileset->offset.x * scale.x - middle.x;
    map.origin.y = corner.y - size.y / 2 + cell->tileset->offset.y * scale.y - middle.y;
    return map;
}

bool tiled_tile_parts(tiled_map *map, const tiled_cell *cell, cld_vec corner, cld_vec size,
                      buffer *parts) {
    const tiled_tile *tile = cell->tile;
    affine outer = place_tile(cell, corner, size);
    if (tile->shape_count == 0) {
        return add_part(map, cell, &(tiled_object){.name = "", .size = tile->size}, &outer, parts);
    }
    for (size_t i = 0; i < tile->shape_count; i++) {
        if (!add_part(map, cell, &tile->shapes[i], &outer, parts)) {
            return false;
        }
    }
    return true;
}

static bool tile_object_shape(tiled_map *map, const tiled_object *object, cld_part *part) {
    cld_vec anchor = object->cell.tileset->anchor;
    cld_vec corner = {-anchor.x * object->size.x, (1 - anchor.y) * object->size.y};
    buffer parts = {0};
    *part = (cld_part){.pose = {object->position.x, object->position.y, radians(object->degrees)}};
    if (tiled_tile_parts(map, &object->cell, corner, object->size, &parts)) {
        part->shape = import_compound(map->ctx, &parts);
    }
    buffer_free(&parts);
    return part->shape != NULL;
}

bool tiled_object_shape(tiled_map *map, const tiled_object *object, cld_part *part) {
    if (object->type == OBJECT_TILE) {
        return tile_object_shape(map, object, part);
    }
    cld_vec room[CURVE_CORNERS + 2];
    cld_shape_def def = describe(object, tiled_is_approximated(object), room);
    cld_vec origin = object->position;
    if (def.type == CLD_CIRCLE) {
        affine own = place(&identity, object);
        origin = apply(&own, centre_of(object));
    }
    *part = (cld_part){.shape = import_shape(map->ctx, &def),
                       .pose = {origin.x, origin.y, radians(object->degrees)}};
    return part->shape != NULL;
}
