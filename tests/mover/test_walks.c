/* Seeded walks through caves, over terrain and on lifts. take_step checks after every step that the
 * player is in no wall and has passed through none. */
#include "tests/mover/stage.h"

#include <float.h>

enum { STAGES = 72, STEPS = 200, REST_STEPS = 10 };

/* Where the player is once the rounding is pushed out. */
static cld_pose settled(const stage *at) {
    cld_body body = player(at);
    cld_slide_result result;
    MUST(cld_slide(at->world, &body, &(cld_move){"p"}, &at->options, NULL, &result));
    return result.pose;
}

/* Whether the path is blocked, or would be if it began or ended a rounding error away. */
static bool is_grazed(const stage *at, cld_pose pose, cld_vec by) {
    for (int i = 0; i < 8; i++) {
        cld_vec off = {at->error * cos(i * M_PI / 4), at->error * sin(i * M_PI / 4)};
        cld_pose beside = {pose.x + off.x, pose.y + off.y, pose.angle};
        if ((!is_in_wall(at, beside) && is_blocked(at, beside, by)) ||
            is_blocked(at, pose, (cld_vec){by.x + off.x, by.y + off.y})) {
            return true;
        }
    }
    return is_blocked(at, pose, by);
}

/* A player that stood still has no free direction within 60 degrees of its move. */
static void check_cornered(stage *at, cld_pose pose, cld_vec move) {
    for (int turn = -3; turn <= 3; turn++) {
        double angle = atan2(move.y, move.x) + turn * 0.35;
        HOLDS(at, is_blocked(at, pose, stage_vector(at, 0.02 * cos(angle), 0.02 * sin(angle))),
              "it sticks, though the direction %f is free", angle);
    }
}

/* Rest is exact, unless the game's rounding itself moves the player along a slanted surface. Then
 * it stays within that rounding. */
static void check_rest(stage *at, cld_vec by) {
    take_step(at, (cld_move){.by = by});
    cld_pose rest = player(at).pose;
    bool exact = at->rounding == ROUND_NONE || (at->pose.angle == 0 && at->options.up.y > 0);
    for (int i = 0; i < REST_STEPS; i++) {
        take_step(at, (cld_move){.by = by});
        double crept = distance_between(rest, player(at).pose);
        HOLDS(at, crept <= (exact ? 0 : 4 * at->error), "it crept by %g", crept);
    }
}

static void walk_cave(stage *at) {
    build_cave(at);
    cld_vec move = {0, 0};
    while (at->step < STEPS) {
        move = chance(at) < 0.15 ? random_move(at) : move;
        cld_vec by = stage_vector(at, move.x, move.y);
        cld_pose start = settled(at), goal = {start.x + by.x, start.y + by.y, start.angle};
        HOLDS(at, distance_between(start, player(at).pose) <= at->error, "pushed by %g",
              distance_between(start, player(at).pose));
        cld_pose end = take_step(at, (cld_move){.by = by}).pose;
        double length = hypot(by.x, by.y), travelled = distance_between(start, end);
        HOLDS(at, stage_tiles(at, end).x < CAVE_PARTITION, "through the partition, by %g", length);
        HOLDS(at, travelled <= length + at->error, "went %g of %g", travelled, length);
        HOLDS(at, distance_between(end, goal) <= length + at->error, "went backwards by %g",
              travelled);
        HOLDS(at, distance_between(end, goal) <= at->error || is_grazed(at, start, by),
              "stopped after %g of a free %g", travelled, length);
        if (travelled == 0 && length > 0) {
            check_cornered(at, end, move);
            check_rest(at, by);
            move = random_move(at);
        }
    }
}

START_TEST(caves_hold_the_player_and_never_catch_it) {
    for_stages(2 * STAGES, walk_cave);
}
END_TEST

static void drop_to_ground(stage *at) {
    HOLDS(at, take_step(at, (cld_move){.by = stage_vector(at, 0, -50)}).ground.name != NULL, "%s",
          "it didn't land");
}

/* On walkable ground the player keeps its speed and its footing, and stands still when it stops. */
static void walk_slopes(stage *at) {
    build_terrain(at, false);
    at->options.snap = 0.8 * at->unit;
    drop_to_ground(at);
    double speed = 0, gravity = 0;
    while (at->step < STEPS) {
        if (chance(at) < 0.1) {
            speed = fmod(random_move(at).x, 0.7);
            gravity = rng_int(&at->random, 0, 2) * 0.02;
        }
        double x = stage_tiles(at, player(at).pose).x;
        speed = x + speed < 1 || x + speed > TERRAIN_COLUMNS - 1 ? -speed : speed;
        cld_slide_result result =
            take_step(at, (cld_move){.by = stage_vector(at, speed, -gravity)});
        double lost = fabs(stage_tiles(at, result.pose).x - x - speed) * at->unit;
        HOLDS(at, lost <= at->error, "it lost %g of its speed %g at %f", lost, speed, x);
        HOLDS(at, result.ground.name != NULL, "it left the ground at %f, at speed %g", x, speed);
        if (chance(at) < 0.05) {
            check_rest(at, stage_vector(at, 0, -0.3));
        }
    }
}

START_TEST(slopes_are_walked_at_full_speed_without_creeping) {
    for_stages(STAGES, walk_slopes);
}
END_TEST

static void run_and_jump(stage *at) {
    build_terrain(at, true);
    at->options.step = rng_int(&at->random, 0, 2) * 0.15 * at->unit;
    at->options.snap = rng_int(&at->random, 0, 1) * 0.3 * at->unit;
    take_step(at, (cld_move){.by = stage_vector(at, 0, -50)});
    cld_vec velocity = {0, 0};
    while (at->step < STEPS) {
        velocity.x = chance(at) < 0.05 ? random_move(at).x : velocity.x;
        velocity.y = fmax(velocity.y - 0.03, -1);
        cld_vec start = stage_tiles(at, player(at).pose);
        cld_slide_result result =
            take_step(at, (cld_move){.by = stage_vector(at, velocity.x, velocity.y)});
        cld_vec end = stage_tiles(at, result.pose);
        bool climbed = end.y - start.y > fmax(velocity.y, 0) + 1.03 * fabs(end.x - start.x) +
                                             3 * at->error / at->unit;
        HOLDS(at, !climbed || at->options.step > 0, "it climbed a cliff at %f, %f", end.x, end.y);
        if (result.ground.name != NULL) {
            velocity.y = chance(at) < 0.05 ? 0.4 : 0;
        }
    }
}

START_TEST(cliffs_are_not_climbed) {
    for_stages(STAGES, run_and_jump);
}
END_TEST

/* Stairs of separate blocks are climbed at any speed if `step` reaches, and otherwise never. */
static void climb_stairs(stage *at) {
    enum { STAIRS = 5 };
    double rise = rng_real(&at->random, 0.17, 0.45), run = rng_real(&at->random, 0.4, 1.2);
    for (int i = 0; i <= STAIRS; i++) {
        cld_pose pose = stage_pose(at, i > 0 ? i * run : -9, i * rise);
        put_collider(at->world, (cld_collider){numbered("stair-", (size_t)i).text,
                                               rect(30 * at->unit, -at->unit), pose});
    }
    add_player(at, -0.5, 3);
    bool reaches = chance(at) < 0.7;
    at->options = (cld_slide_options){.up = stage_vector(at, 0, 1),
                                      .step = (reaches ? 1 : 0.9) * rise * at->unit};
    drop_to_ground(at);
    double floor = stage_tiles(at, player(at).pose).y, speed = rng_real(&at->random, 0.04, 0.9);
    int steps = (int)((STAIRS * run + 1.5) / speed) + 1;
    for (int i = 0; i < steps; i++) {
        cld_slide_result result = take_step(at, (cld_move){.by = stage_vector(at, speed, -0.03)});
        HOLDS(at, result.ground.name != NULL, "it left the ground at speed %g", speed);
    }
    cld_vec end = stage_tiles(at, player(at).pose);
    double climbed = (end.y - floor) / rise;
    HOLDS(at, fabs(climbed - (reaches ? STAIRS : 0)) < 0.1,
          "it climbed %g stairs of %g by %g at speed %g", climbed, rise, run, speed);
}

START_TEST(stairs_are_climbed_up_to_the_step) {
    for_stages(STAGES, climb_stairs);
}
END_TEST

/* Tiles whose poses were rounded like the player's, so that they are not quite level. */
static void cross_seams(stage *at) {
    enum { TILES = 30 };
    for (int x = -1; x < TILES; x++) {
        put_collider(at->world, (cld_collider){numbered("tile-", (size_t)x + 1).text,
                                               rect(1.01 * at->unit, -at->unit),
                                               rounded(at, stage_pose(at, x, 0))});
    }
    add_player(at, 0, 3);
    at->options.up = stage_vector(at, 0, chance(at) < 0.5);
    take_step(at, (cld_move){.by = stage_vector(at, 0, -3)});
    double speed = rng_real(&at->random, 0.1, 0.5), press = rng_int(&at->random, 0, 1) * 0.05;
    for (double x = 0; x < TILES - 2;) {
        cld_pose end = take_step(at, (cld_move){.by = stage_vector(at, speed, -press)}).pose;
        HOLDS(at, stage_tiles(at, end).x > x + 0.8 * speed, "it caught on a seam at %f", x);
        x = stage_tiles(at, end).x;
    }
}

START_TEST(seams_that_are_off_by_rounding_do_not_catch) {
    for_stages(STAGES, cross_seams);
}
END_TEST

/* One-way shelves never hinder a player that rises or moves sideways, and always catch one that
 * falls from above them. */
static void jump_through_shelves(stage *at) {
    enum { SHELVES = 6 };
    for (int i = 0; i < SHELVES * 12; i++) {
        int row = i / 12;
        cld_shape *shelf = row % 2 == 0 ? rect(at->unit, -0.4 * at->unit)
                                        : segment((cld_vec){0, 0}, (cld_vec){at->unit, 0});
        put_collider(at->world, (cld_collider){numbered("shelf-", (size_t)i).text, shelf,
                                               stage_pose(at, i % 12 - 6, row), .one_way = {0, 1}});
    }
    add_player(at, 0, SHELVES + 2);
    at->options = (cld_slide_options){.up = stage_vector(at, 0, 1), .step = 0.3 * at->unit};
    cld_pose pose = take_step(at, (cld_move){.by = stage_vector(at, 0, -50)}).pose;
    double legs = stage_tiles(at, pose).y - (SHELVES - 1), error = 3 * at->error / at->unit;
    double leeway = (0.002 + 2 * FLT_EPSILON * hypot(pose.x, pose.y)) / at->unit;
    for (cld_vec from = stage_tiles(at, pose); at->step < STEPS; from = stage_tiles(at, pose)) {
        double feet = from.y - legs;
        cld_vec move = {rng_real(&at->random, -1, 1) - from.x / 4,
                        rng_real(&at->random, -1.5, 1.5)};
        bool drop = feet > 1.6 && chance(at) < 0.3;
        pose = slide_and_round(at, (cld_move){.by = stage_vector(at, move.x, move.y), .drop = drop})
                   .pose;
        cld_vec end = stage_tiles(at, pose);
        double shelf = fmin(floor(feet + error / 6), SHELVES - 1);
        double wanted = drop ? feet + move.y : fmax(feet + move.y, shelf);
        /* Feet within a float's rounding of a shelf may count as on it. */
        bool borderline = ceil(feet) - feet < leeway && ceil(feet) - feet > error / 6;
        HOLDS(at, fabs(end.x - from.x - move.x) <= error || borderline, "it snagged at %f", end.x);
        HOLDS(at, fabs(end.y - legs - wanted) <= error || borderline,
              "its feet went from %f to %f, not %f", feet, end.y - legs, wanted);
    }
}

START_TEST(one_way_shelves_hold_and_never_snag) {
    for_stages(STAGES, jump_through_shelves);
}
END_TEST

/* A lift that is solid or one-way, and that swings, rises, falls and tilts. */
static void ride_lift(stage *at) {
    bool tilts = chance(at) < 0.3;
    put_collider(at->world, (cld_collider){"lift", box(12 * at->unit, 0.2 * at->unit), at->pose,
                                           .one_way = {0, chance(at) < 0.5}});
    add_player(at, 0, 3);
    at->options =
        (cld_slide_options){.up = stage_vector(at, 0, 1), .snap = 0.1 * at->unit, .carry = true};
    drop_to_ground(at);
    double pace = rng_real(&at->random, 0.01, 0.3), offset = 0;
    for (int i = 1; i < STEPS; i++) {
        tick(at->world, (cld_tick){.number = i});
        cld_pose pose = stage_pose(at, 5 * sin(pace * i), 9 * sin(0.7 * pace * i));
        pose.angle += tilts ? 0.3 * sin(0.05 * i) : 0;
        MUST(cld_world_move(at->world, "lift", rounded(at, pose)));
        double speed = i % 50 < 25 ? 0 : i % 100 < 50 ? 0.05 : -0.05;
        offset += speed;
        cld_slide_result result = take_step(at, (cld_move){.by = stage_vector(at, speed, -0.02)});
        HOLDS(at, result.ground.name != NULL, "it left the lift at pace %g", pace);
        double slip =
            fabs(stage_tiles(at, result.pose).x - stage_tiles(at, pose).x - offset) * at->unit;
        HOLDS(at, slip <= (tilts ? 0.6 * at->unit : 0) + at->error * (i + 1), "it slipped by %g",
              slip);
    }
}

START_TEST(lifts_carry_their_riders) {
    for_stages(STAGES, ride_lift);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, one_way_shelves_hold_and_never_snag);
    tcase_add_test(tests, seams_that_are_off_by_rounding_do_not_catch);
    tcase_add_test(tests, caves_hold_the_player_and_never_catch_it);
    tcase_add_test(tests, slopes_are_walked_at_full_speed_without_creeping);
    tcase_add_test(tests, cliffs_are_not_climbed);
    tcase_add_test(tests, stairs_are_climbed_up_to_the_step);
    tcase_add_test(tests, lifts_carry_their_riders);
}
