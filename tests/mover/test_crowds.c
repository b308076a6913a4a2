/* Movers with no room to spare: in a gap of just their width, wedged by others whose positions are
 * rounded too, or packed on a lift. */
#include "tests/mover/stage.h"

enum { STAGES = 72, CROWD = 7, CROWD_STEPS = 60 };

/* A circle is pressed against the corner of a shaft of its own width. The free space narrows to a
 * cusp there, between the corner's arc and the far wall. */
static void enter_shaft(stage *at) {
    double unit = at->unit;
    put_collider(at->world,
                 (cld_collider){"far", rect(-unit, 20 * unit), stage_pose(at, -0.5, -10)});
    put_collider(at->world, (cld_collider){"near", rect(unit, -9 * unit), stage_pose(at, 0.5, 0)});
    cld_pose start = stage_pose(at, rng_real(&at->random, 0, 0.1), 0.5);
    put_collider(at->world, (cld_collider){"p", circle(unit / 2), start});
    at->options.up = stage_vector(at, 0, chance(at) < 0.5);
    at->options.max_slope = 0.1;
    cld_vec by = stage_vector(at, rng_real(&at->random, 0, 0.01), -rng_real(&at->random, 0.1, 0.4));
    while (stage_tiles(at, player(at).pose).y > -1) {
        HOLDS(at, at->step < 60, "it hangs at %g", stage_tiles(at, player(at).pose).y);
        take_step(at, (cld_move){.by = by});
    }
}

/* The same cusp under a ceiling, over the tip of a spike. */
static void claim_past_spike(stage *at) {
    put_collider(at->world, (cld_collider){"ceiling", rect(20 * at->unit, at->unit),
                                           stage_pose(at, -10, 0.5)});
    put_collider(at->world, (cld_collider){"spike", segment((cld_vec){0}, (cld_vec){0, -at->unit}),
                                           stage_pose(at, 0, -0.5)});
    cld_pose start = stage_pose(at, -rng_real(&at->random, 0.3, 0.5), -0.08);
    cld_pose to = stage_pose(at, rng_real(&at->random, 0.3, 0.5), -0.08);
    put_collider(at->world, (cld_collider){"p", circle(at->unit / 2), start});
    cld_move claim = {.claim = true, .to = {to.x, to.y}, .max = 1.2 * at->unit};
    double shortfall = take_step(at, claim).shortfall;
    HOLDS(at, shortfall <= at->error, "it ended %g short", shortfall / at->unit);
}

/* Far from the origin, where half the skin is 5e-5, it starts up to that deep in the corner. */
START_TEST(a_circle_that_leans_into_a_corner_passes_the_gap) {
    cld_world *world = new_world(NULL, 2, NULL);
    put(world, "far", rect(-1, 20), 2e7 - 0.5, -10);
    put(world, "near", rect(1, -9), 2e7 + 0.5, 0);
    put(world, "p", circle(0.5), 2e7 + (_i + 0.5) * 5e-6, 0.001);
    cld_slide_result result;
    MUST(cld_world_slide(world, &(cld_slide_batch){&(cld_move){"p", {0.003, -0.2}}, &result, 1},
                         &(cld_slide_options){0}, NULL));
    ck_assert_double_lt(result.pose.y, -0.19);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_circle_passes_a_gap_of_its_own_width) {
    for_stages(STAGES, enter_shaft);
    for_stages(STAGES, claim_past_spike);
}
END_TEST

typedef struct crowd {
    label names[CROWD];
    cld_move moves[CROWD];
    cld_slide_result results[CROWD];
} crowd;

/* A row on the floor beside a wall: all boxes, or all circles, or capsules among those. */
static void line_up(stage *at, crowd *all) {
    double unit = at->unit, width = rng_real(&at->random, 0.6, 0.9) * unit;
    put_collider(at->world, (cld_collider){"floor", rect(30 * unit, -unit), stage_pose(at, -9, 0)});
    put_collider(at->world, (cld_collider){"wall", rect(-unit, 30 * unit), at->pose});
    int kind = rng_int(&at->random, 0, 2);
    for (size_t i = 0; i < CROWD; i++) {
        cld_vec spine[] = {{0, -0.2 * unit}, {0, 0.2 * unit}};
        cld_shape_def capsule = {
            .type = CLD_CAPSULE, .points = spine, .point_count = 2, .radius = width / 2};
        int own = kind < 2 ? kind : rng_int(&at->random, 0, 2);
        cld_shape *shape = own == 0   ? box(width, unit)
                           : own == 1 ? circle(width / 2)
                                      : shape_of(capsule);
        all->names[i] = numbered("mover-", i);
        all->moves[i] = (cld_move){all->names[i].text};
        put_collider(at->world, (cld_collider){all->names[i].text, shape,
                                               stage_pose(at, (double)i + 0.5, 0.7)});
    }
}

/* Slides them all, checks that none is stuck, thrown or in a wall, and rounds their positions. */
static void slide_crowd(stage *at, crowd *all) {
    cld_pose starts[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        starts[i] = pose_of(cld_world_now(at->world), all->moves[i].name);
    }
    at->step++;
    MUST(cld_world_slide(at->world, &(cld_slide_batch){all->moves, all->results, CROWD},
                         &at->options, NULL));
    for (size_t i = 0; i < CROWD; i++) {
        const cld_slide_result *result = &all->results[i];
        double asked = hypot(all->moves[i].by.x, all->moves[i].by.y);
        double went = distance_between(starts[i], result->pose);
        HOLDS(at, !result->stuck, "%zu is stuck", i);
        HOLDS(at, went <= 1.5 * asked + 0.1 * at->unit, "%zu went %g of %g", i, went, asked);
        cld_vec end = stage_tiles(at, result->pose);
        HOLDS(at, fmin(end.x, end.y) > 0.28, "%zu is in a wall at %f, %f", i, end.x, end.y);
        MUST(cld_world_move(at->world, all->moves[i].name, rounded(at, result->pose)));
    }
}

static void press_into_corner(stage *at) {
    crowd all;
    line_up(at, &all);
    at->options.up = stage_vector(at, 0, chance(at) < 0.5);
    for (size_t i = 0; i < CROWD; i++) {
        all.moves[i].by = stage_vector(at, -rng_real(&at->random, 0.05, 0.15), -0.05);
    }
    while (at->step < CROWD_STEPS) {
        slide_crowd(at, &all);
    }
}

START_TEST(a_crowd_in_a_corner_throws_and_traps_nobody) {
    for_stages(STAGES, press_into_corner);
}
END_TEST

static void jump_out_of_row(stage *at) {
    crowd all;
    double width = rng_real(&at->random, 0.6, 0.9) * at->unit;
    line_up(at, &all);
    at->options.up = stage_vector(at, 0, 1);
    for (size_t i = 0; i < CROWD; i++) {
        cld_pose pose = stage_pose(at, (double)i + 0.5, 0.5);
        put_collider(at->world, (cld_collider){all.moves[i].name, box(width, at->unit), pose});
        all.moves[i].by = stage_vector(at, -0.3, -0.05);
    }
    while (at->step < 20) {
        slide_crowd(at, &all);
    }
    int jumper = rng_int(&at->random, 0, CROWD - 1);
    HOLDS(at, all.results[jumper].ground.name != NULL, "%d is not on the ground", jumper);
    all.moves[jumper].by = stage_vector(at, -0.3, 0.4);
    slide_crowd(at, &all);
    double height = stage_tiles(at, all.results[jumper].pose).y;
    HOLDS(at, fabs(height - 0.9) < 0.02, "%d jumped to %f", jumper, height);
}

START_TEST(a_box_jumps_out_of_a_tight_row) {
    for_stages(STAGES, jump_out_of_row);
}
END_TEST

/* Two rows of touching boxes, one on the other, named in a random order. */
static void pack_lift(stage *at, crowd *all, cld_vec places[CROWD]) {
    put_collider(at->world, (cld_collider){"lift", rect(12 * at->unit, -0.2 * at->unit), at->pose,
                                           .one_way = {0, chance(at) < 0.5}});
    for (size_t i = 0; i < CROWD; i++) {
        size_t other = (size_t)rng_int(&at->random, 0, (int)i), column = i / 2;
        places[i] = places[other];
        places[other] = (cld_vec){3 + (double)column, 0.5 + (double)(i % 2)};
    }
    for (size_t i = 0; i < CROWD; i++) {
        all->names[i] = numbered("mover-", i);
        all->moves[i] = (cld_move){all->names[i].text, stage_vector(at, 0, -0.02)};
        put_collider(at->world, (cld_collider){all->names[i].text, box(at->unit, at->unit),
                                               stage_pose(at, places[i].x, places[i].y)});
    }
    at->options = (cld_slide_options){.up = stage_vector(at, 0, 1), .carry = true};
}

/* Moves the lift, slides everyone, and checks that each is at its place plus `offset`. */
static void ride_to(stage *at, crowd *all, const cld_vec *places, cld_vec lift, cld_vec offset) {
    tick(at->world, (cld_tick){.number = ++at->step});
    MUST(cld_world_move(at->world, "lift", stage_pose(at, lift.x, lift.y)));
    MUST(cld_world_slide(at->world, &(cld_slide_batch){all->moves, all->results, CROWD},
                         &at->options, NULL));
    for (size_t i = 0; i < CROWD; i++) {
        const cld_slide_result *result = &all->results[i];
        cld_pose wanted = stage_pose(at, places[i].x + offset.x, places[i].y + offset.y);
        double slip = distance_between(result->pose, wanted);
        HOLDS(at, slip <= 2 * at->error * (at->step + 1), "%zu slipped by %g", i, slip / at->unit);
        HOLDS(at, result->ground.name != NULL, "%zu is in the air", i);
        MUST(cld_world_move(at->world, all->moves[i].name, rounded(at, result->pose)));
    }
}

static void ride_packed(stage *at) {
    crowd all;
    cld_vec places[CROWD] = {{0}};
    pack_lift(at, &all, places);
    double pace = rng_real(&at->random, 0.02, 0.3);
    while (at->step < CROWD_STEPS / 2) {
        double time = pace * (at->step + 1);
        cld_vec lift = {3 * sin(time), 5 * sin(0.7 * time)};
        ride_to(at, &all, places, lift, lift);
    }
}

/* The lift slides on under the wall. */
static void ride_packed_into_wall(stage *at) {
    crowd all;
    cld_vec places[CROWD] = {{0}};
    pack_lift(at, &all, places);
    put_collider(at->world,
                 (cld_collider){"wall", rect(-at->unit, 9 * at->unit), stage_pose(at, 2, 0.1)});
    while (at->step < 8) {
        double x = -0.15 * (at->step + 1);
        ride_to(at, &all, places, (cld_vec){x, 0}, (cld_vec){fmax(x, -0.5), 0});
    }
}

START_TEST(riders_packed_on_a_lift_keep_their_places) {
    for_stages(STAGES, ride_packed);
    for_stages(STAGES, ride_packed_into_wall);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_circle_that_leans_into_a_corner_passes_the_gap, 0, 10);
    tcase_add_test(tests, a_circle_passes_a_gap_of_its_own_width);
    tcase_add_test(tests, a_crowd_in_a_corner_throws_and_traps_nobody);
    tcase_add_test(tests, riders_packed_on_a_lift_keep_their_places);
    tcase_add_test(tests, a_box_jumps_out_of_a_tight_row);
}
