/* Validation, creation, reference counting and comparison of shapes. */
#include "core/geometry/shape.h"

#include "core/geometry/predicates.h"

#include <assert.h>
#include <string.h>

/* BVHs index their items with 32 bits. */
#define MOST_ITEMS ((size_t)INT32_MAX)

static bool is_length(double value) {
    return value >= 0 && cld__in_range(value);
}

static bool has_valid_rings(const cld_shape_def *def) {
    if (def->ring_count == 0) {
        return true;
    }
    size_t left = def->point_count;
    for (size_t i = 0; def->ring_sizes != NULL && i < def->ring_count; i++) {
        if (def->ring_sizes[i] == 0 || def->ring_sizes[i] > left) {
            return false;
        }
        left -= def->ring_sizes[i];
    }
    return left == 0;
}

static bool has_valid_grid(const cld_shape_def *def) {
    const cld_grid *grid = &def->grid;
    return def->cell >= CLD_MIN_NUMBER && grid->bits != NULL && grid->columns > 0 &&
           grid->rows > 0 && grid->columns <= MOST_ITEMS / grid->rows &&
           cld__in_range((double)grid->columns * def->cell) &&
           cld__in_range((double)grid->rows * def->cell);
}

static bool has_valid_parts(const cld_shape_def *def) {
    if (def->parts == NULL || def->part_count == 0 || def->part_count > MOST_ITEMS) {
        return false;
    }
    for (size_t i = 0; i < def->part_count; i++) {
        const cld_part *part = &def->parts[i];
        if (part->shape == NULL || part->shape->type == CLD_COMPOUND ||
            !vec_in_range((cld_vec){part->pose.x, part->pose.y}) ||
            !cld__in_range(part->pose.angle) || !vec_in_range(part->one_way)) {
            return false;
        }
    }
    return true;
}

/* How many points the shape stores, or 0 when the definition is not valid. */
static size_t stored_points(const cld_shape_def *def) {
    switch (def->type) {
    case CLD_POINT:
        return 1;
    case CLD_CIRCLE:
        return is_length(def->radius) ? 1 : 0;
    case CLD_RECT:
    case CLD_BOX:
        return vec_in_range((cld_vec){def->width, def->height}) ? 4 : 0;
    case CLD_CAPSULE:
        return is_length(def->radius) && def->point_count == 2 ? 2 : 0;
    case CLD_POLYLINE:
        return def->point_count >= 2 ? def->point_count : 0;
    case CLD_POLYGON:
        return has_valid_rings(def) ? def->point_count : 0;
    case CLD_HULL:
        return def->point_count;
    case CLD_MASK:
        return has_valid_grid(def) ? 1 : 0;
    case CLD_COMPOUND:
        return has_valid_parts(def) ? 1 : 0;
    }
    return 0;
}

static bool has_given_points(cld_shape_type type) {
    return type == CLD_CAPSULE || type == CLD_POLYLINE || type == CLD_POLYGON || type == CLD_HULL;
}

static cld_shape *allocate_shape(cld_shape_type type, size_t count, cld_allocator *allocator) {
    cld_shape *shape = cld__allocate(allocator, shape_size(count));
    if (shape != NULL) {
        *shape = (cld_shape){.allocator = allocator,
                             .references = 1,
                             .count = (uint32_t)count,
                             .type = (uint8_t)type};
        shape->points[0] = ORIGIN;
    }
    return shape;
}

static void fill_points(cld_shape *shape, const cld_shape_def *def) {
    if (has_given_points(def->type)) {
        cld__copy_flushed(def->points, def->point_count, shape->points);
    } else if (def->type == CLD_RECT || def->type == CLD_BOX) {
        cld_vec size = vec_flush((cld_vec){def->width, def->height});
        bounds_corners(def->type == CLD_RECT ? (cld_bounds){{0, 0}, size}
                                             : bounds_around(ORIGIN, vec_scale(size, 0.5)),
                       shape->points);
    }
    if (def->type == CLD_CIRCLE || def->type == CLD_CAPSULE) {
        shape->radius = cld__flush_tiny(def->radius);
    }
}

/* Whether a ring is convex, allowing repeated and collinear points: it never turns both ways, and
 * its lexicographic direction reverses exactly twice. */
static bool is_convex(const cld_vec *ring, size_t count) {
    size_t last = count - 1;
    while (last > 0 && vec_equal(ring[last], ring[0])) {
        last--;
    }
    cld_vec before = ring[last];
    cld_vec vertex = ring[0];
    bool turns[3] = {false};
    size_t reversals = 0;
    size_t folds = 0;
    for (size_t i = 0; i <= last; i++) {
        cld_vec after = ring[next_around(i, last + 1)];
        if (!vec_equal(after, vertex)) {
            int side = cld__orient(before, vertex, after);
            bool reverses = vec_before(before, vertex) != vec_before(vertex, after);
            turns[side + 1] = true;
            reversals += reverses;
            folds += reverses && side == 0;
            before = vertex;
            vertex = after;
        }
    }
    return turns[0] || turns[2] ? turns[0] != turns[2] && reversals == 2 && folds == 0 : true;
}

static cld__shape_kind find_kind(const cld_shape *shape, size_t ring_count) {
    switch (shape->type) {
    case CLD_POLYLINE:
        return shape->count > 2 ? SHAPE_CHAIN : SHAPE_CONVEX;
    case CLD_POLYGON:
        return ring_count <= 1 && (shape->sides != 0 || is_convex(shape->points, shape->count))
                   ? SHAPE_CONVEX
                   : SHAPE_RINGS;
    case CLD_HULL:
        return SHAPE_POINT_SET;
    case CLD_MASK:
        return SHAPE_MASK;
    case CLD_COMPOUND:
        return SHAPE_COMPOUND;
    default:
        return SHAPE_CONVEX;
    }
}

static void classify(cld_shape *shape, size_t ring_count) {
    size_t sides = shape->count;
    if (sides <= MAX_PIECE_POINTS && ring_count <= 1 && shape->type != CLD_POLYLINE) {
        sides -= vec_equal(shape->points[0], shape->points[sides - 1]);
        shape->sides = (int8_t)(cld__strict_winding(shape->points, sides) * (int)sides);
    }
    shape->kind = (uint8_t)find_kind(shape, ring_count);
}

static float float_above(double value) {
    return (float)(value * (1 + 2 * FLT_EPSILON)) + FLT_MIN;
}

void cld__shape_measure(cld_shape *shape, const cld_vec *points, size_t count) {
    cld_bounds bounds = bounds_of(points, count);
    cld_vec offset = vec_sub(bounds_center(bounds), shape->points[0]);
    shape->center_x = (float)offset.x;
    shape->center_y = (float)offset.y;
    cld_vec center = shape_center(shape);
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        cld_vec spoke = vec_sub(points[i], center);
        farthest = max_d(farthest, vec_dot(spoke, spoke));
    }
    double radius = shape_radius(shape);
    shape->half_x = float_above(max_d(bounds.max.x - center.x, center.x - bounds.min.x) + radius);
    shape->half_y = float_above(max_d(bounds.max.y - center.y, center.y - bounds.min.y) + radius);
    shape->reach = float_above(sqrt(farthest) + radius);
}

static cld_status finish_shape(cld_shape *made, cld_status status, cld_shape **shape) {
    if (status == CLD_OK) {
        *shape = made;
    } else {
        cld_shape_release(made);
    }
    return status;
}

cld_status cld_shape_create(const cld_shape_def *def, cld_allocator *allocator, cld_work *work,
                            cld_shape **shape) {
    size_t count = stored_points(def);
    if (count == 0 || count > MOST_ITEMS) {
        return CLD_INVALID;
    }
    if (has_given_points(def->type)) {
        bool tiny = false;
        CLD_TRY(cld__check_points(def->points, count, work, &tiny));
    }
    CLD_TRY(cld__spend(work, 3 + count));
    cld_shape *made = allocate_shape(def->type, count, allocator);
    if (made == NULL) {
        return CLD_NO_MEMORY;
    }
    size_t ring_count = def->type == CLD_POLYGON ? def->ring_count : 0;
    fill_points(made, def);
    classify(made, ring_count);
    cld__shape_measure(made, made->points, count);
    bool small = count <= MAX_PIECE_POINTS && ring_count <= 1 && made->kind != SHAPE_MASK &&
                 made->kind != SHAPE_COMPOUND;
    return finish_shape(made, small ? CLD_OK : cld__shape_ext_build(made, def, work), shape);
}

cld_status cld__ring_create(const cld_vec *ring, size_t count, cld_allocator *allocator,
                            cld_work *work, cld_shape **shape) {
    CLD_TRY(cld__spend(work, 3 + count));
    cld_shape *made = allocate_shape(CLD_POLYGON, count, allocator);
    if (made == NULL) {
        return CLD_NO_MEMORY;
    }
    memcpy(made->points, ring, count * sizeof *ring);
    classify(made, 1);
    cld__shape_measure(made, ring, count);
    return finish_shape(made, count <= MAX_PIECE_POINTS ? CLD_OK : cld__shape_ext_index(made, work),
                        shape);
}

cld_shape *cld_shape_retain(cld_shape *shape) {
    assert(shape->references > 0);
    cld__ref_add(&shape->references);
    return shape;
}

void cld_shape_release(cld_shape *shape) {
    if (shape == NULL || !cld__ref_drop(&shape->references)) {
        return;
    }
    if (shape->has_ext) {
        cld__shape_ext_free(shape);
    }
    cld__free(shape->allocator, shape, shape_size(shape->count));
}

cld_shape_def cld_shape_describe(const cld_shape *shape) {
    cld_shape_def def = {.type = (cld_shape_type)shape->type, .radius = shape_radius(shape)};
    if (has_given_points(def.type)) {
        def.points = shape->points;
        def.point_count = shape->count;
    } else if (def.type == CLD_RECT || def.type == CLD_BOX) {
        def.width = shape->points[2].x - shape->points[0].x;
        def.height = shape->points[2].y - shape->points[0].y;
    }
    const cld__shape_ext *ext = shape_ext(shape);
    if (ext != NULL) {
        def.ring_sizes = ext->ring_sizes;
        def.ring_count = ext->ring_count;
        def.grid = ext->grid;
        def.cell = ext->cell;
        def.parts = ext->parts;
        def.part_count = ext->part_count;
    }
    return def;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return a == NULL || b == NULL ? a == b : memcmp(a, b, size) == 0;
}

static bool same_part(const cld_part *a, const cld_part *b) {
    return cld__text_equal(a->label, b->label) && cld__text_equal(a->data, b->data) &&
           vec_equal(a->one_way, b->one_way) && a->pose.x == b->pose.x && a->pose.y == b->pose.y &&
           a->pose.angle == b->pose.angle && cld_shape_equal(a->shape, b->shape);
}

/* Flushing tiny numbers removes -0, and a grid's spare bits are cleared, so equal values have equal
 * bytes. */
bool cld_shape_equal(const cld_shape *a, const cld_shape *b) {
    if (a == b) {
        return true;
    }
    cld_shape_def p = cld_shape_describe(a);
    cld_shape_def q = cld_shape_describe(b);
    bool same = p.type == q.type && p.width == q.width && p.height == q.height &&
                p.radius == q.radius && p.cell == q.cell && p.point_count == q.point_count &&
                p.ring_count == q.ring_count && p.part_count == q.part_count &&
                p.grid.columns == q.grid.columns && p.grid.rows == q.grid.rows &&
                same_bytes(p.points, q.points, p.point_count * sizeof *p.points) &&
                same_bytes(p.ring_sizes, q.ring_sizes, p.ring_count * sizeof *p.ring_sizes) &&
                same_bytes(p.grid.bits, q.grid.bits, grid_bytes(&p.grid));
    for (size_t i = 0; same && i < p.part_count; i++) {
        same = same_part(&p.parts[i], &q.parts[i]);
    }
    return same;
}
