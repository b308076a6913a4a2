#include "tests/mover/stage.h"

#include <float.h>

enum { STAR_POINTS = 40, ROCKS = 4 };

static int pick(stage *at, int count) {
    return rng_int(&at->random, 0, count - 1);
}

double chance(stage *at) {
    return rng_real(&at->random, 0, 1);
}

cld_vec random_move(stage *at) {
    static const double SPEEDS[] = {0.125, 0.125, 0.25, 0.07, 0.33, 0.6, 0.01, 40};
    double speed = SPEEDS[rng_int(&at->random, 0, COUNT(SPEEDS) - 1)];
    if (chance(at) < 0.5) {
        double x = rng_int(&at->random, -1, 1);
        return (cld_vec){speed * x, speed * rng_int(&at->random, -1, 1)};
    }
    double angle = rng_real(&at->random, 0, 2 * M_PI);
    return (cld_vec){speed * cos(angle), speed * sin(angle)};
}

static stage make_stage(int seed) {
    static const double UNITS[] = {16, 1, 0.3}, FAR[] = {1e8, 3e4, 1e6};
    stage at = {.seed = seed, .random = {(uint64_t)seed}, .world = new_world(NULL, 2, NULL)};
    at.unit = UNITS[pick(&at, 3)];
    at.rounding = (rounding)pick(&at, 3);
    double far = pick(&at, 2) * FAR[at.rounding] * at.unit;
    at.pose.x = far * rng_real(&at.random, -1, 1);
    at.pose.y = far * rng_real(&at.random, -1, 1);
    at.pose.angle = pick(&at, 3) == 0 ? rng_real(&at.random, -3, 3) : pick(&at, 2) * M_PI;
    double magnitude = far + 2 * TERRAIN_HEIGHT * at.unit;
    double errors[] = {0, FLT_EPSILON * magnitude, 0.00071};
    at.error = fmax(errors[at.rounding], fmin(1e-10 * magnitude, 4e-4));
    return at;
}

void for_stages(int count, void (*play)(stage *at)) {
    int last = test_setting("COLLIDE_SEED", count * test_setting("COLLIDE_ROUNDS", 1));
    for (int seed = test_setting("COLLIDE_SEED", 1); seed <= last; seed++) {
        stage at = make_stage(seed);
        play(&at);
        cld_shape_release(at.room);
        cld_world_destroy(at.world);
    }
}

static cld_vec rotation(const stage *at) {
    return cld_body_make(NULL, at->pose, CLD_FIT_EXACT).turn;
}

cld_vec stage_vector(const stage *at, double x, double y) {
    cld_vec turn = rotation(at);
    return (cld_vec){(turn.x * x - turn.y * y) * at->unit, (turn.y * x + turn.x * y) * at->unit};
}

cld_pose stage_pose(const stage *at, double x, double y) {
    cld_vec offset = stage_vector(at, x, y);
    return (cld_pose){at->pose.x + offset.x, at->pose.y + offset.y, at->pose.angle};
}

cld_vec stage_tiles(const stage *at, cld_pose pose) {
    cld_vec turn = rotation(at);
    double x = (pose.x - at->pose.x) / at->unit, y = (pose.y - at->pose.y) / at->unit;
    return (cld_vec){turn.x * x + turn.y * y, turn.x * y - turn.y * x};
}

/* Of points in tiles. */
static cld_shape *outline(const stage *at, cld_shape_def def, const cld_vec *points, size_t count) {
    cld_vec scaled[2 * TERRAIN_COLUMNS + STAR_POINTS];
    for (size_t i = 0; i < count; i++) {
        scaled[i] = (cld_vec){points[i].x * at->unit, points[i].y * at->unit};
    }
    def.points = scaled;
    def.point_count = count;
    return shape_of(def);
}

#define OUTLINE(at, kind, ...)                                                                     \
    outline(at, (cld_shape_def){.type = (kind)}, (cld_vec[]){__VA_ARGS__},                         \
            COUNT(((cld_vec[]){__VA_ARGS__})))

static void add_wall(stage *at, cld_shape *shape, cld_pose pose, cld_vec one_way) {
    label name = numbered("wall-", cld_world_count(at->world));
    put_collider(
        at->world,
        (cld_collider){.name = name.text, .shape = shape, .pose = pose, .one_way = one_way});
}

/* Takes over the parts' shapes. */
static void add_parts(stage *at, const cld_part *parts, size_t count, bool compound) {
    if (compound) {
        add_wall(
            at,
            shape_of((cld_shape_def){.type = CLD_COMPOUND, .parts = parts, .part_count = count}),
            at->pose, (cld_vec){0, 0});
    }
    for (size_t i = 0; i < count; i++) {
        if (compound) {
            cld_shape_release(parts[i].shape);
        } else {
            add_wall(at, parts[i].shape,
                     stage_pose(at, parts[i].pose.x / at->unit, parts[i].pose.y / at->unit),
                     parts[i].one_way);
        }
    }
}

static void build_tiles(stage *at, int form) {
    uint8_t bits[CAVE_SIDE * CAVE_SIDE / 8] = {0};
    cld_part parts[CAVE_SIDE * CAVE_SIDE];
    size_t count = 0;
    for (int i = 0; i < CAVE_SIDE * CAVE_SIDE; i++) {
        int x = i % CAVE_SIDE, y = i / CAVE_SIDE;
        bool border = x % (CAVE_SIDE - 1) == 0 || y % (CAVE_SIDE - 1) == 0;
        if (border || (pick(at, 5) == 0 && (abs(x - 8) > 1 || abs(y - 8) > 1))) {
            bits[i / 8] |= (uint8_t)(1 << i % 8);
            if (form != 0) {
                parts[count++] =
                    (cld_part){rect(at->unit, at->unit), {x * at->unit, y * at->unit, 0}};
            }
        }
    }
    if (form == 0) {
        cld_shape_def mask = {
            .type = CLD_MASK, .cell = at->unit, .grid = {bits, CAVE_SIDE, CAVE_SIDE}};
        add_wall(at, shape_of(mask), at->pose, (cld_vec){0, 0});
    }
    add_parts(at, parts, count, form == 1);
    at->room = OUTLINE(at, CLD_POLYGON, {1, 1}, {15, 1}, {15, 15}, {1, 15});
}

static void build_star(stage *at, bool filled) {
    cld_vec points[4 + STAR_POINTS + 1] = {{-4, -4}, {20, -4}, {20, 20}, {-4, 20}},
                                     *star = points + 4;
    for (int i = 0; i < STAR_POINTS; i++) {
        double radius = rng_real(&at->random, 4, 7), angle = 2 * M_PI * i / STAR_POINTS;
        star[i] = (cld_vec){8 + radius * cos(angle), 8 + radius * sin(angle)};
    }
    star[STAR_POINTS] = star[0];
    cld_shape_def holed = {
        .type = CLD_POLYGON, .ring_sizes = (size_t[]){4, STAR_POINTS}, .ring_count = 2};
    add_wall(at,
             filled ? outline(at, holed, points, 4 + STAR_POINTS)
                    : outline(at, (cld_shape_def){.type = CLD_POLYLINE}, star, STAR_POINTS + 1),
             at->pose, (cld_vec){0, 0});
    at->room = outline(at, (cld_shape_def){.type = CLD_POLYGON}, star, STAR_POINTS);
}

void build_cave(stage *at) {
    int form = pick(at, 5);
    if (form < 3) {
        build_tiles(at, form);
    } else {
        build_star(at, form == 3);
    }
    add_wall(at, OUTLINE(at, CLD_POLYLINE, {CAVE_PARTITION, -1}, {CAVE_PARTITION, 17}), at->pose,
             (cld_vec){0, 0});
    for (int i = 0; i < ROCKS; i++) {
        double angle = rng_real(&at->random, 0, 7), size = rng_real(&at->random, 0.1, 1) * at->unit;
        cld_pose pose = stage_pose(at, 8.5 + 3.5 * cos(angle), 8.5 + 3.5 * sin(angle));
        pose.angle = rng_real(&at->random, 0, 7);
        add_wall(at, i % 2 == 0 ? circle(size) : box(size, at->unit), pose, (cld_vec){0, 0});
    }
    add_player(at, 8.5, 8.5);
}

/* Two points for each column, from left to right. */
static void draw_profile(stage *at, bool rough, cld_vec *profile) {
    static const double SLOPES[] = {0, 0, 0.5, 1, -0.5, -1, 0.3, -0.7, 2, -3};
    double height = 10, slope = 0;
    for (size_t x = 0; x < TERRAIN_COLUMNS; x++) {
        slope = pick(at, 2) == 0 ? slope : SLOPES[pick(at, rough ? 10 : 8)];
        slope = height + slope < 2 || height + slope > 20 ? -slope : slope;
        height += rough && pick(at, 3) == 0 ? rng_int(&at->random, -1, 2) * 0.125 : 0;
        profile[2 * x] = (cld_vec){(double)x, height};
        height += slope;
        profile[2 * x + 1] = (cld_vec){(double)x + 1, height};
    }
}

void build_terrain(stage *at, bool rough) {
    enum { POINTS = 2 * TERRAIN_COLUMNS };
    cld_vec profile[POINTS + 2] = {[POINTS] = {TERRAIN_COLUMNS, -5}, {0, -5}};
    draw_profile(at, rough, profile);
    int form = pick(at, 4);
    cld_vec one_way = {0, !rough && pick(at, 3) == 0};
    if (form < 2) {
        cld_shape_def def = {.type = form == 0 ? CLD_POLYGON : CLD_POLYLINE};
        add_wall(at, outline(at, def, profile, form == 0 ? POINTS + 2 : POINTS), at->pose, one_way);
    } else {
        cld_part parts[TERRAIN_COLUMNS];
        for (size_t x = 0; x < TERRAIN_COLUMNS; x++) {
            cld_shape *column = OUTLINE(at, CLD_POLYGON, {0, -5}, {1, -5},
                                        {1, profile[2 * x + 1].y}, {0, profile[2 * x].y});
            parts[x] = (cld_part){column, {(double)x * at->unit, 0, 0}, .one_way = one_way};
        }
        add_parts(at, parts, TERRAIN_COLUMNS, form == 2);
    }
    add_wall(at,
             OUTLINE(at, CLD_POLYLINE, {0, -5}, {0, TERRAIN_HEIGHT},
                     {TERRAIN_COLUMNS, TERRAIN_HEIGHT}, {TERRAIN_COLUMNS, -5}),
             at->pose, (cld_vec){0, 0});
    profile[POINTS].y = profile[POINTS + 1].y = TERRAIN_HEIGHT;
    at->room = outline(at, (cld_shape_def){.type = CLD_POLYGON}, profile, POINTS + 2);
    at->options.up = stage_vector(at, 0, 1);
    add_player(at, TERRAIN_COLUMNS / 2.0, 30);
}

cld_shape *oval(double half_width, double half_height) {
    enum { SIDES = 64 };
    cld_vec ring[SIDES];
    for (int i = 0; i < SIDES; i++) {
        double angle = 2 * M_PI * i / SIDES;
        ring[i] = (cld_vec){half_width * cos(angle), half_height * sin(angle)};
    }
    return shape_of((cld_shape_def){.type = CLD_POLYGON, .points = ring, .point_count = SIDES});
}

static cld_shape *make_player(stage *at, int kind) {
    double unit = at->unit;
    switch (kind) {
    case 0:
        return box(unit, unit); /* fits a corridor exactly */
    case 1:
        return box(0.7 * unit, 1.3 * unit);
    case 2:
        return OUTLINE(at, CLD_POLYGON, {-0.3, -0.4}, {0.4, -0.4}, {0.4, 0.2}, {0.2, 0.2},
                       {0.2, 0.6}, {-0.3, 0.6});
    case 3:
        return circle((pick(at, 2) == 0 ? 0.5 : 0.37) * unit);
    case 4:
        return outline(at, (cld_shape_def){.type = CLD_CAPSULE, .radius = 0.3 * unit},
                       (cld_vec[]){{0, -0.4}, {0, 0.4}}, 2);
    case 5:
        return oval(0.4 * unit, 0.7 * unit);
    default: {
        cld_part parts[] = {{circle(0.3 * unit), {0, 0.5 * unit, 0}},
                            {box(0.6 * unit, 0.8 * unit)}};
        cld_shape *made =
            shape_of((cld_shape_def){.type = CLD_COMPOUND, .parts = parts, .part_count = 2});
        cld_shape_release(parts[0].shape);
        cld_shape_release(parts[1].shape);
        return made;
    }
    }
}

void add_player(stage *at, double x, double y) {
    int kind = pick(at, 7);
    put_collider(
        at->world,
        (cld_collider){.name = "p", .shape = make_player(at, kind), .pose = stage_pose(at, x, y)});
}

cld_body player(const stage *at) {
    cld_view now = cld_world_now(at->world);
    cld_body body;
    REQUIRE(cld_view_body(&now, "p", &body), "no player");
    return body;
}

static double round_number(const stage *at, double value) {
    volatile float single = (float)value;
    return at->rounding == ROUND_FLOAT      ? single
           : at->rounding == ROUND_DECIMALS ? round(value * 1000) / 1000
                                            : value;
}

cld_pose rounded(const stage *at, cld_pose pose) {
    return (cld_pose){round_number(at, pose.x), round_number(at, pose.y), pose.angle};
}

double distance_between(cld_pose a, cld_pose b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static cld_hit sweep_player(const stage *at, cld_pose pose, cld_vec by) {
    cld_body body = cld_body_make(player(at).shape, pose, CLD_FIT_EXACT);
    cld_search search = {.view = cld_world_now(at->world), .self = "p", .limit = 1};
    cld_hits hits;
    MUST(cld_search_sweep(&search, &body, by, false, &hits));
    cld_hit hit = hits.count > 0 ? hits.items[0] : (cld_hit){0};
    cld_hits_free(&hits);
    return hit;
}

bool is_in_wall(const stage *at, cld_pose pose) {
    return sweep_player(at, pose, (cld_vec){0, 0}).inside;
}

bool is_blocked(const stage *at, cld_pose pose, cld_vec by) {
    return sweep_player(at, pose, by).name != NULL;
}

cld_slide_result slide_and_round(stage *at, cld_move move) {
    cld_slide_result result;
    move.name = "p";
    at->step++;
    MUST(cld_world_slide(at->world, &(cld_slide_batch){&move, &result, 1}, &at->options, NULL));
    MUST(cld_world_move(at->world, "p", rounded(at, result.pose)));
    return result;
}

cld_slide_result take_step(stage *at, cld_move move) {
    cld_slide_result result = slide_and_round(at, move);
    cld_vec end = stage_tiles(at, result.pose);
    HOLDS(at, !result.stuck && !is_in_wall(at, result.pose), "in a wall at %.9f, %.9f; stuck %d",
          end.x, end.y, result.stuck);
    if (at->room != NULL) {
        cld_body room = cld_body_make(at->room, at->pose, CLD_FIT_EXACT);
        bool inside = false;
        MUST(cld_point_in(&room, (cld_vec){result.pose.x, result.pose.y}, 0, NULL, &inside));
        HOLDS(at, inside, "out of the room at %.9f, %.9f", end.x, end.y);
    }
    return result;
}
