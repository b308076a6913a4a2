#include "tests/world/scene.h"

enum { TEXT_SIZE = 1 << 16 };

label numbered(const char *prefix, size_t number) {
    label made;
    REQUIRE(snprintf(made.text, sizeof made.text, "%s%zu", prefix, number) > 0, "%s", prefix);
    return made;
}

cld_shape *shape_of(cld_shape_def def) {
    cld_shape *shape = NULL;
    MUST(cld_shape_create(&def, NULL, NULL, &shape));
    return shape;
}

cld_shape *circle(double radius) {
    return shape_of((cld_shape_def){.type = CLD_CIRCLE, .radius = radius});
}

cld_shape *rect(double width, double height) {
    return shape_of((cld_shape_def){.type = CLD_RECT, .width = width, .height = height});
}

cld_shape *box(double width, double height) {
    return shape_of((cld_shape_def){.type = CLD_BOX, .width = width, .height = height});
}

cld_shape *segment(cld_vec from, cld_vec to) {
    cld_vec points[] = {from, to};
    return shape_of((cld_shape_def){.type = CLD_POLYLINE, .points = points, .point_count = 2});
}

cld_world *new_world(cld_world *base, uint32_t history, test_allocator *memory) {
    cld_world_options options = {memory != NULL ? &memory->allocator : NULL, base, history, {1, 2}};
    cld_world *world = NULL;
    MUST(cld_world_create(&options, &world));
    return world;
}

void put_collider(cld_world *world, cld_collider collider) {
    MUST(cld_world_put(world, &collider, 1, NULL));
    cld_shape_release(collider.shape);
}

void put(cld_world *world, const char *name, cld_shape *shape, double x, double y) {
    put_collider(world, (cld_collider){.name = name, .shape = shape, .pose = {x, y, 0}});
}

void put_sensor(cld_world *world, const char *name, cld_shape *shape, double x, double y) {
    put_collider(world,
                 (cld_collider){.name = name, .shape = shape, .pose = {x, y, 0}, .sensor = true});
}

void put_level(cld_world *world, size_t count, cld_vec corner) {
    label *names = calloc(count, sizeof *names);
    cld_collider *tiles = calloc(count, sizeof *tiles);
    REQUIRE(names != NULL && tiles != NULL, "%zu tiles", count);
    cld_shape *square = rect(1, 1);
    rng random = {count};
    double side = 4 * sqrt((double)count);
    for (size_t i = 0; i < count; i++) {
        names[i] = numbered("tile-", i);
        tiles[i] = (cld_collider){.name = names[i].text, .shape = square};
        tiles[i].pose.x = corner.x + rng_real(&random, 0, side);
        tiles[i].pose.y = corner.y + rng_real(&random, 0, side);
    }
    MUST(cld_world_put(world, tiles, count, NULL));
    cld_shape_release(square);
    free(tiles);
    free(names);
}

static void append(char *text, size_t *used, const char *separator, const char *word) {
    int size = snprintf(text + *used, TEXT_SIZE - *used, "%s%s", *used > 0 ? separator : "", word);
    REQUIRE(size >= 0 && *used + (size_t)size < TEXT_SIZE, "after %zu bytes", *used);
    *used += (size_t)size;
}

const char *tick(cld_world *world, cld_tick request) {
    static const char *const types[] = {"enter", "exit", "cross"};
    static char text[TEXT_SIZE];
    size_t used = 0;
    text[0] = '\0';
    cld_tick_report report;
    MUST(cld_world_tick(world, &request, NULL, &report));
    for (size_t i = 0; i < report.event_count; i++) {
        append(text, &used, ", ", types[report.events[i].type]);
        append(text, &used, " ", report.events[i].sensor);
        append(text, &used, " ", report.events[i].name);
    }
    cld_tick_report_free(&report);
    return text;
}

const char *names_of(cld_hits *hits) {
    static char text[TEXT_SIZE];
    size_t used = 0;
    text[0] = '\0';
    for (size_t i = 0; i < hits->count; i++) {
        append(text, &used, " ", hits->items[i].name);
    }
    cld_hits_free(hits);
    return text;
}

const char *names_at(cld_view view, double x, double y) {
    cld_shape *point = shape_of((cld_shape_def){.type = CLD_POINT});
    cld_body body = cld_body_make(point, (cld_pose){x, y, 0}, CLD_FIT_EXACT);
    cld_hits hits;
    MUST(cld_search_overlap(&(cld_search){.view = view, .limit = SIZE_MAX}, &body, 0, &hits));
    cld_shape_release(point);
    return names_of(&hits);
}

cld_view view_at(const cld_world *world, double at) {
    cld_view view;
    MUST(cld_world_at(world, at, &view));
    return view;
}

cld_pose pose_of(cld_view view, const char *name) {
    cld_collider collider;
    REQUIRE(cld_view_get(&view, name, &collider), "no %s", name);
    return collider.pose;
}
