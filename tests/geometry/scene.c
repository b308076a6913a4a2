#include "tests/geometry/scene.h"

#include <stdlib.h>

enum { REACH = 4, MOST_POINTS = 90, MOST_PARTS = 24 };

static int roll(scene *stage, int least, int most) {
    return rng_int(&stage->random, least, most);
}

static double steps(scene *stage, int least, int most) {
    return roll(stage, least, most) * stage->unit;
}

static double any_angle(scene *stage, bool wild) {
    switch (roll(stage, 0, wild ? 5 : 4)) {
    case 0:
    case 1:
        return 0;
    case 2:
        return roll(stage, -4, 4) * M_PI_2;
    case 3:
        return roll(stage, -4, 4) * M_PI_4;
    case 4:
        return rng_real(&stage->random, -7, 7);
    default:
        return pow(10, -roll(stage, 10, 29));
    }
}

static scene make_scene(int seed, bool wild) {
    static const double units[] = {1, 1, 0.1, 1.0 / 3, 16, 1e-29, 1e-9, 1e10};
    static const double offsets[] = {0, 0, 0, 7.3, 1000, 1e6, 9e11};
    scene stage = {.random = {(uint64_t)seed}};
    stage.unit = units[roll(&stage, 0, wild ? 7 : 4)];
    double offset = offsets[roll(&stage, 0, wild ? 6 : 4)] * (stage.unit > 1e9 ? 0.5 : 1);
    stage.origin = (cld_vec){offset, -offset / 2};
    stage.angle = any_angle(&stage, wild);
    stage.error = 1e-12 * (offset + 100 * stage.unit);
    return stage;
}

void for_scenes(int count, bool wild, scene_check *check) {
    int last = test_setting("COLLIDE_SEED", count * test_setting("COLLIDE_ROUNDS", 1));
    for (int seed = test_setting("COLLIDE_SEED", 1); seed <= last; seed++) {
        scene stage = make_scene(seed, wild);
        check(&stage, seed);
        release_shapes();
    }
}

static cld_vec lattice_point(scene *stage) {
    double x = steps(stage, -REACH, REACH);
    return (cld_vec){x, steps(stage, -REACH, REACH)};
}

cld_vec scene_motion(scene *stage) {
    cld_vec turn = turned(NULL, 0, 0, stage->angle).turn;
    cld_vec p = lattice_point(stage);
    return (cld_vec){turn.x * p.x - turn.y * p.y, turn.y * p.x + turn.x * p.y};
}

static cld_vec flushed(cld_vec p) {
    return (cld_vec){fabs(p.x) < CLD_MIN_NUMBER ? 0 : p.x, fabs(p.y) < CLD_MIN_NUMBER ? 0 : p.y};
}

cld_vec scene_point(scene *stage) {
    cld_vec first = scene_motion(stage);
    cld_vec second = scene_motion(stage);
    return flushed(
        (cld_vec){stage->origin.x + (first.x + second.x), stage->origin.y + (first.y + second.y)});
}

/* Scattered, or in order round a circle or along the sides of a square. */
static size_t make_points(scene *stage, size_t least, cld_vec *points) {
    size_t count =
        (size_t)(roll(stage, 0, 4) > 0 ? roll(stage, (int)least, 9) : roll(stage, 30, MOST_POINTS));
    int style = roll(stage, 0, 4);
    double turns = roll(stage, 0, 5) > 0 ? 1 - 2 * roll(stage, 0, 1) : 2;
    for (size_t i = 0; i < count; i++) {
        double angle = turns * 2 * M_PI * (double)i / (double)count;
        double reach = style == 3 ? 3 * stage->unit : 5 * stage->unit;
        cld_vec p = {reach * cos(angle), reach * sin(angle)};
        if (style == 4) {
            p.x = fmax(fmin(round(p.x / stage->unit), 3), -3) * stage->unit;
            p.y = fmax(fmin(round(p.y / stage->unit), 3), -3) * stage->unit;
        }
        points[i] = style < 3 ? lattice_point(stage) : p;
    }
    return count;
}

static cld_shape *any_polygon(scene *stage) {
    cld_vec points[3 * MOST_POINTS];
    size_t sizes[3];
    cld_shape_def def = {.type = CLD_POLYGON, .points = points, .ring_sizes = sizes};
    def.ring_count = (size_t)(roll(stage, 0, 3) > 0 ? 1 : roll(stage, 2, 3));
    for (size_t ring = 0; ring < def.ring_count; ring++) {
        sizes[ring] = make_points(stage, 1, points + def.point_count);
        def.point_count += sizes[ring];
    }
    return make_shape(def);
}

static cld_shape *any_mask(scene *stage) {
    uint8_t bits[8];
    for (size_t i = 0; i < COUNT(bits); i++) {
        uint64_t noise = rng_bits(&stage->random);
        bits[i] = (uint8_t)(noise | noise >> 8);
    }
    bits[0] |= 1;
    size_t columns = (size_t)roll(stage, 1, 7);
    cld_grid grid = {bits, columns, (size_t)roll(stage, 1, 7)};
    return make_shape((cld_shape_def){.type = CLD_MASK, .grid = grid, .cell = stage->unit});
}

static cld_shape *any_compound(scene *stage) {
    static const char *const labels[] = {NULL, "head", "arm"};
    cld_part parts[MOST_PARTS];
    bool many = roll(stage, 0, 4) == 0;
    size_t count = many ? MOST_PARTS : (size_t)roll(stage, 1, 4);
    for (size_t i = 0; i < count; i++) {
        cld_vec place = lattice_point(stage);
        cld_shape *shape =
            scene_shape(stage, (cld_shape_type)roll(stage, many ? CLD_RECT : CLD_POINT,
                                                    many ? CLD_BOX : CLD_MASK));
        double angle = any_angle(stage, true);
        parts[i] = (cld_part){shape, {place.x, place.y, angle}, labels[roll(stage, 0, 2)]};
    }
    return compound(parts, count);
}

cld_shape *scene_shape(scene *stage, cld_shape_type type) {
    cld_vec points[MOST_POINTS];
    cld_vec size = lattice_point(stage);
    cld_shape_def def = {.type = type, .width = size.x, .height = size.y, .points = points};
    def.radius = steps(stage, 0, 5);
    def.point_count = make_points(stage, type == CLD_HULL ? 1 : 2, points);
    def.point_count = type == CLD_CAPSULE ? 2 : def.point_count;
    switch (type) {
    case CLD_POLYGON:
        return any_polygon(stage);
    case CLD_MASK:
        return any_mask(stage);
    case CLD_COMPOUND:
        return any_compound(stage);
    default:
        return make_shape(def);
    }
}

double scene_nudge(scene *stage, double value) {
    int way = roll(stage, -1, 4);
    return value == 0 || abs(way) != 1 ? value : nextafter(value, way * (double)INFINITY);
}

cld_body scene_place(scene *stage, const cld_shape *shape) {
    cld_vec place = scene_point(stage);
    double x = scene_nudge(stage, place.x);
    return turned(shape, x, place.y,
                  roll(stage, 0, 3) > 0 ? stage->angle : any_angle(stage, false));
}

cld_body scene_body(scene *stage, model *result) {
    cld_body body = scene_place(
        stage, scene_shape(stage, (cld_shape_type)roll(stage, CLD_POINT, CLD_COMPOUND)));
    cld_body fit =
        fitted(body, (cld_fit)(roll(stage, 0, 1) * roll(stage, CLD_FIT_EXACT, CLD_FIT_RECT)));
    if (model_of(result, fit)) {
        return fit;
    }
    model_of(result, body);
    return body;
}

cld_vec scene_point_near(scene *stage, const model *source) {
    const model_edge *edge = &source->edges[roll(stage, 0, (int)source->edge_count - 1)];
    double share = roll(stage, 0, 1) * roll(stage, 0, 3) / 4.0;
    cld_vec point = {edge->a.x + share * (edge->b.x - edge->a.x) + 0.6 * edge->radius,
                     edge->a.y + share * (edge->b.y - edge->a.y) + 0.8 * edge->radius};
    point = roll(stage, 0, 2) > 0 ? point : scene_point(stage);
    point.x = scene_nudge(stage, point.x);
    point.y = scene_nudge(stage, point.y);
    return flushed(point);
}
