#include "tests/geometry/shapes.h"

#include <stdlib.h>
#include <string.h>

static cld_shape *made[4096];
static size_t made_count;

cld_shape *make_shape(cld_shape_def def) {
    REQUIRE(made_count < COUNT(made), "too many shapes");
    MUST(cld_shape_create(&def, NULL, NULL, &made[made_count]));
    return made[made_count++];
}

void release_shapes(void) {
    while (made_count > 0) {
        cld_shape_release(made[--made_count]);
        made[made_count] = NULL;
    }
}

cld_shape *dot(void) {
    return make_shape((cld_shape_def){.type = CLD_POINT});
}

cld_shape *circle(double radius) {
    return make_shape((cld_shape_def){.type = CLD_CIRCLE, .radius = radius});
}

cld_shape *rect(double width, double height) {
    return make_shape((cld_shape_def){.type = CLD_RECT, .width = width, .height = height});
}

cld_shape *box(double width, double height) {
    return make_shape((cld_shape_def){.type = CLD_BOX, .width = width, .height = height});
}

cld_shape *capsule(cld_vec a, cld_vec b, double radius) {
    return make_shape((cld_shape_def){
        .type = CLD_CAPSULE, .points = (cld_vec[]){a, b}, .point_count = 2, .radius = radius});
}

cld_shape *polyline(const cld_vec *points, size_t count) {
    return make_shape(
        (cld_shape_def){.type = CLD_POLYLINE, .points = points, .point_count = count});
}

cld_shape *polygon(const cld_vec *points, size_t count) {
    return make_shape((cld_shape_def){.type = CLD_POLYGON, .points = points, .point_count = count});
}

cld_shape *hull(const cld_vec *points, size_t count) {
    return make_shape((cld_shape_def){.type = CLD_HULL, .points = points, .point_count = count});
}

cld_shape *mask(double cell, const char *const *rows, size_t count) {
    uint8_t bits[64] = {0};
    size_t columns = strlen(rows[0]);
    for (size_t i = 0; i < columns * count; i++) {
        bits[i / 8] |= (uint8_t)((rows[i / columns][i % columns] == '#') << i % 8);
    }
    return make_shape(
        (cld_shape_def){.type = CLD_MASK, .cell = cell, .grid = {bits, columns, count}});
}

cld_shape *compound(const cld_part *parts, size_t count) {
    return make_shape((cld_shape_def){.type = CLD_COMPOUND, .parts = parts, .part_count = count});
}

cld_shape *room(void) {
    static const cld_vec points[] = {{0, 0}, {10, 0}, {10, 10}, {0, 10},
                                     {2, 2}, {8, 2},  {8, 8},   {2, 8}};
    return make_shape((cld_shape_def){.type = CLD_POLYGON,
                                      .points = points,
                                      .point_count = COUNT(points),
                                      .ring_sizes = (size_t[]){4, 4},
                                      .ring_count = 2});
}

cld_shape *wheel(size_t count, double radius, double wobble) {
    cld_vec *points = calloc(count, sizeof *points);
    REQUIRE(points != NULL, "out of memory");
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * (double)i / (double)count;
        double reach = radius + wobble * sin(7 * angle);
        points[i] = (cld_vec){reach * cos(angle), reach * sin(angle)};
    }
    cld_shape *shape = polygon(points, count);
    free(points);
    return shape;
}

cld_shape *tiles(size_t columns, size_t rows) {
    cld_part *parts = calloc(columns * rows, sizeof *parts);
    REQUIRE(parts != NULL, "out of memory");
    cld_shape *square = rect(1, 1);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            parts[row * columns + column] =
                (cld_part){square, {(double)column, (double)row, 0}, NULL};
        }
    }
    cld_shape *shape = compound(parts, columns * rows);
    free(parts);
    return shape;
}

cld_body turned(const cld_shape *shape, double x, double y, double angle) {
    return cld_body_make(shape, (cld_pose){x, y, angle}, CLD_FIT_EXACT);
}

cld_body at(const cld_shape *shape, double x, double y) {
    return turned(shape, x, y, 0);
}

cld_body fitted(cld_body body, cld_fit fit) {
    return cld_body_make(body.shape, body.pose, fit);
}

cld_body moved(cld_body body, cld_vec by, double share) {
    cld_pose pose = {body.pose.x + by.x * share, body.pose.y + by.y * share, body.pose.angle};
    return cld_body_make(body.shape, pose, body.fit);
}

bool holds(cld_body body, double x, double y) {
    bool inside = false;
    MUST(cld_point_in(&body, (cld_vec){x, y}, 0, NULL, &inside));
    return inside;
}

bool within(cld_body a, cld_body b, double margin) {
    bool forwards = false;
    bool backwards = false;
    MUST(cld_collide(&a, &b, margin, NULL, &forwards));
    MUST(cld_collide(&b, &a, margin, NULL, &backwards));
    REQUIRE(forwards == backwards, "the order of a pair changed the answer");
    return forwards;
}

cld_gap gap_of(cld_body a, cld_body b) {
    cld_gap gap;
    MUST(cld_distance(&a, &b, NULL, &gap));
    return gap;
}

cld_contact contact_of(cld_body a, cld_body b) {
    cld_contact contact;
    MUST(cld_penetration(&a, &b, NULL, &contact));
    return contact;
}

cld_impact ray(cld_body body, cld_vec from, cld_vec to) {
    cld_impact impact;
    MUST(cld_raycast(&body, from, to, 1, NULL, &impact));
    return impact;
}

cld_impact sweep(cld_body mover, cld_vec by, cld_body body) {
    cld_impact impact;
    MUST(cld_sweep(&mover, by, &body, CLD_STOP_AT_ENTRY, 1, NULL, &impact));
    return impact;
}

bool hides(cld_body body, cld_vec from, cld_vec to) {
    bool blocks = false;
    MUST(cld_blocks_sight(&body, from, to, NULL, &blocks));
    return blocks;
}
