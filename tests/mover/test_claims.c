/* A client moves at 60 Hz and reports its rounded position at 20 Hz. The server checks each report
 * as a claim, and must believe just the honest ones. */
#include "tests/mover/stage.h"

enum { STAGES = 72, REPORTS = 70, FRAMES_PER_REPORT = 3 };

typedef struct client {
    cld_pose pose;
    cld_vec velocity; /* in tiles a frame */
    double travelled; /* since the last report */
} client;

static void play_frame(stage *at, client *game) {
    bool gravity = at->options.up.x != 0 || at->options.up.y != 0;
    if (chance(at) < 0.1) {
        cld_vec wanted = random_move(at);
        double scale = fmin(1, 0.2 / hypot(wanted.x, wanted.y));
        game->velocity = (cld_vec){wanted.x * scale, gravity ? game->velocity.y : wanted.y * scale};
    }
    game->velocity.y = gravity ? fmax(game->velocity.y - 0.02, -0.4) : game->velocity.y;
    cld_body body = cld_body_make(player(at).shape, game->pose, CLD_FIT_EXACT);
    cld_move move = {"p", stage_vector(at, game->velocity.x, game->velocity.y)};
    cld_slide_result result;
    MUST(cld_slide(at->world, &body, &move, &at->options, NULL, &result));
    game->travelled += fmax(hypot(move.by.x, move.by.y), distance_between(game->pose, result.pose));
    game->pose = rounded(at, result.pose);
    if (result.ground.name != NULL) {
        game->velocity.y = chance(at) < 0.05 ? 0.3 : 0;
    }
}

static cld_slide_result claim(stage *at, cld_pose pose, double max) {
    return take_step(at, (cld_move){.claim = true, .to = {pose.x, pose.y}, .max = max});
}

static void report_honestly(stage *at) {
    client game = {take_step(at, (cld_move){0}).pose};
    for (int i = 0; i < REPORTS; i++) {
        game.travelled = 0;
        for (int frame = 0; frame < FRAMES_PER_REPORT; frame++) {
            play_frame(at, &game);
        }
        /* The allowance and the margin of docs/movement.md. */
        double max = 1.1 * game.travelled + at->options.step + 6 * at->error;
        double shortfall = claim(at, game.pose, max).shortfall;
        HOLDS(at, shortfall <= 2 * at->error, "an honest claim of %g ended %g short",
              max / at->unit, shortfall / at->unit);
    }
}

static void report_from_cave(stage *at) {
    build_cave(at);
    report_honestly(at);
}

static void report_from_terrain(stage *at) {
    build_terrain(at, chance(at) < 0.5);
    at->options.step = rng_int(&at->random, 0, 1) * 0.3 * at->unit;
    at->options.snap = at->options.step;
    take_step(at, (cld_move){.by = stage_vector(at, 0, -50)});
    report_honestly(at);
}

START_TEST(honest_claims_are_reached) {
    for_stages(STAGES, report_from_cave);
    for_stages(STAGES, report_from_terrain);
}
END_TEST

/* take_step checks that no claim leaves the room or ends in a wall. */
static void cheat(stage *at) {
    build_cave(at);
    for (int i = 0; i < REPORTS; i++) {
        cld_pose start = player(at).pose;
        cld_vec goal = {rng_real(&at->random, -2, 18), rng_real(&at->random, -2, 18)};
        double max = chance(at) < 0.3 ? INFINITY : rng_real(&at->random, 0, 3) * at->unit;
        cld_slide_result result = claim(at, stage_pose(at, goal.x, goal.y), max);
        double travelled = distance_between(start, result.pose);
        HOLDS(at, travelled <= max + 2 * at->error, "went %g, and may go %g", travelled, max);
        HOLDS(at, result.shortfall >= (goal.x - CAVE_PARTITION) * at->unit,
              "through the partition, to %g short", result.shortfall);
        double left = distance_between(result.pose, stage_pose(at, goal.x, goal.y));
        HOLDS(at, fabs(result.shortfall - left) <= at->error, "%g short, not %g", left,
              result.shortfall);
    }
}

START_TEST(speed_hacks_and_wall_hacks_end_short) {
    for_stages(STAGES, cheat);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, honest_claims_are_reached);
    tcase_add_test(tests, speed_hacks_and_wall_hacks_end_short);
}
