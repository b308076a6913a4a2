/* Single rules of the mover in small scenes, and what happens when a slide can't finish. */
#include "tests/mover/stage.h"

static const cld_slide_options TOP_DOWN = {0}, SIDE_VIEW = {.up = {0, 1}};

static cld_slide_result slide(cld_world *world, double x, double y, cld_slide_options options) {
    cld_move move = {"p", {x, y}};
    cld_slide_result result;
    MUST(cld_world_slide(world, &(cld_slide_batch){&move, &result, 1}, &options, NULL));
    return result;
}

#define ENDS_AT(result, want_x, want_y)                                                            \
    do {                                                                                           \
        cld_pose end = (result).pose;                                                              \
        REQUIRE(hypot(end.x - (want_x), end.y - (want_y)) < 1e-7, "at %.9f, %.9f", end.x, end.y);  \
    } while (0)

START_TEST(a_push_never_crosses_a_wall_that_was_clear) {
    cld_world *world = new_world(NULL, 2, NULL);
    put(world, "crate", rect(4, 20), 0, -10);
    put(world, "fence", segment((cld_vec){0, -50}, (cld_vec){0, 50}), -0.1, 0);
    put(world, "p", box(1, 1), 0.5, 0);
    cld_slide_result result = slide(world, 0, 0, TOP_DOWN);
    ck_assert(result.stuck);
    ENDS_AT(result, 0.5, 0);
    ENDS_AT(slide(world, 0, 0, (cld_slide_options){.max_push = 5}), 4.5, 0);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_gun_in_a_wall_does_not_take_the_body_through) {
    cld_world *world = new_world(NULL, 2, NULL);
    put(world, "wall", rect(0.1, 100), 1.5, -50);
    put(world, "crowd", rect(-5, 100), -1, -50);
    cld_part parts[] = {{circle(1)}, {rect(2, 0.1)}};
    put(world, "p",
        shape_of((cld_shape_def){.type = CLD_COMPOUND, .parts = parts, .part_count = 2}), 0, 0);
    ck_assert(slide(world, 0, 0, (cld_slide_options){.max_push = 4}).stuck);
    cld_shape_release(parts[0].shape);
    cld_shape_release(parts[1].shape);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_hull_of_many_sides_leaves_a_wall_of_tiles_cheaply) {
    cld_world *world = new_world(NULL, 2, NULL);
    for (size_t row = 0; row < 6; row++) {
        for (size_t column = 0; column < 6; column++) {
            put(world, numbered("tile-", 6 * row + column).text, rect(1, -1), (double)column,
                -(double)row);
        }
    }
    put(world, "p", oval(0.5, 1), 3, -0.5);
    cld_move move = {"p"};
    cld_slide_result result;
    MUST(cld_world_slide(world, &(cld_slide_batch){&move, &result, 1}, &TOP_DOWN,
                         &(cld_work){.steps = 2000000}));
    ENDS_AT(result, 3, 1);
    cld_world_destroy(world);
}
END_TEST

/* Near a tile's end, the obstacle has a corner that is almost flat. */
START_TEST(a_hull_of_many_sides_is_not_slowed_at_a_seam) {
    cld_world *world = new_world(NULL, 2, NULL);
    put(world, "left", rect(1.01, -1), -1, 0);
    put(world, "right", rect(1.01, -1), 0, 0);
    for (int i = -20; i < 20; i++) {
        put(world, "p", oval(0.4, 0.7), i * 0.001, 0.7);
        ck_assert_double_eq_tol(slide(world, 0.1, -0.05, TOP_DOWN).pose.x, i * 0.001 + 0.1, 0.001);
    }
    cld_world_destroy(world);
}
END_TEST

/* With no thickness of its own, a point could follow a seam or cross a polyline at its joint. */
START_TEST(a_point_passes_no_seam) {
    cld_world *world = new_world(NULL, 2, NULL);
    for (size_t i = 0; i < 100; i++) {
        put(world, numbered("tile-", i).text, rect(0.1, -0.1), (double)i * 0.1, 0);
    }
    for (int i = 1; i < 100; i++) {
        put(world, "p", circle(0), i * 0.1, 1);
        ENDS_AT(slide(world, 0, -5, TOP_DOWN), i * 0.1, 0);
        ENDS_AT(slide(world, 0.05, -5, SIDE_VIEW), i * 0.1 + 0.05, 0);
    }
    cld_world_destroy(world);
}
END_TEST

START_TEST(max_slope_decides_what_is_ground) {
    cld_world *world = new_world(NULL, 2, NULL);
    put(world, "slope", segment((cld_vec){-10, -20}, (cld_vec){10, 20}), 0, 0);
    put(world, "p", box(1, 1), -0.5, 0.5);
    cld_slide_result result = slide(world, 1, -1, SIDE_VIEW);
    ck_assert(result.ground.name == NULL);
    ENDS_AT(result, -0.9, -0.3);
    result = slide(world, 1, -1, (cld_slide_options){.up = {0, 1}, .max_slope = atan(2)});
    ck_assert_str_eq(result.ground.name, "slope");
    ENDS_AT(result, 0.1, 1.7);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_rounded_box_enters_a_gap_that_it_just_fits) {
    cld_world *world = new_world(NULL, 2, NULL);
    put(world, "left", rect(-5, 5), 0, 0);
    put(world, "right", rect(5, 5), 1.0 / 3, 0);
    put(world, "p", rect(1.0 / 3, -0.3), 0.0005, 0);
    ENDS_AT(slide(world, 0, 1, TOP_DOWN), 0, 1 - 0.0005);
    put(world, "p", rect(1.0 / 3, -0.3), 0.01, 0);
    ENDS_AT(slide(world, 0, 1, TOP_DOWN), 0.01, 0);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_lift_takes_its_rider_no_farther_than_a_wall) {
    cld_world *world = new_world(NULL, 2, NULL);
    put(world, "lift", rect(10, -1), 0, 0);
    put(world, "wall", rect(1, 9), 4, 0.5);
    put(world, "p", rect(1, 2), 2, 0);
    tick(world, (cld_tick){.number = 1});
    MUST(cld_world_move(world, "lift", (cld_pose){2.5, 0.25, 0}));
    cld_slide_result result = slide(world, 0, -1, (cld_slide_options){.up = {0, 1}, .carry = true});
    ENDS_AT(result, 3, 0.25);
    ck_assert_str_eq(result.ground.name, "lift");
    cld_world_destroy(world);
}
END_TEST

/* A second slide in one tick must not take the ride again. */
/* A box, or a capsule on its side, has the share `on_lift` of its flat base on the lift. */
static void straddle(stage *at) {
    double unit = at->unit, on_lift = rng_real(&at->random, 0.05, 0.45) + (at->seed % 2) * 0.5;
    put_collider(at->world, (cld_collider){"lift", rect(-3 * unit, -unit), at->pose});
    put_collider(at->world, (cld_collider){"quay", rect(3 * unit, -unit), at->pose});
    cld_shape_def capsule = {.type = CLD_CAPSULE,
                             .points = (cld_vec[]){{-unit / 2, 0}, {unit / 2, 0}},
                             .point_count = 2,
                             .radius = unit / 2};
    cld_shape *shape = chance(at) < 0.5 ? box(unit, unit) : shape_of(capsule);
    put_collider(at->world, (cld_collider){"p", shape, stage_pose(at, 0.5 - on_lift, 0.6)});
    at->options.up = stage_vector(at, 0, 1);
    cld_slide_contact ground = take_step(at, (cld_move){.by = stage_vector(at, 0, -0.2)}).ground;
    HOLDS(at, ground.name != NULL && strcmp(ground.name, on_lift > 0.5 ? "lift" : "quay") == 0,
          "with %f on the lift, it stands on %s", on_lift, ground.name);
    double x = stage_tiles(at, (cld_pose){ground.point.x, ground.point.y}).x;
    double middle = (on_lift > 0.5 ? -on_lift : 1 - on_lift) / 2;
    HOLDS(at, fabs(x - middle) < 1e-6, "the contact is at %f, and not %f", x, middle);
}

START_TEST(a_mover_on_two_things_stands_on_the_one_under_its_middle) {
    for_stages(144, straddle);
}
END_TEST

START_TEST(a_ride_is_taken_once_a_tick) {
    cld_world *world = new_world(NULL, 2, NULL);
    cld_slide_options carry = {.up = {0, 1}, .carry = true};
    put(world, "belt", rect(10, -1), 0, 0);
    put(world, "p", rect(1, 2), 2, 0);
    tick(world, (cld_tick){.number = 1});
    MUST(cld_world_move(world, "belt", (cld_pose){1, 0, 0}));
    ENDS_AT(slide(world, 0.5, -1, carry), 3.5, 0);
    ENDS_AT(slide(world, 0.5, -1, carry), 4, 0);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_mover_that_a_batch_names_twice_rides_once) {
    cld_world *world = new_world(NULL, 2, NULL);
    put(world, "belt", rect(10, -1), 0, 0);
    put(world, "p", rect(1, 2), 2, 0);
    tick(world, (cld_tick){.number = 1});
    MUST(cld_world_move(world, "belt", (cld_pose){1, 0, 0}));
    cld_move moves[] = {{"p", {0.5, -1}}, {"p", {0.5, -1}}};
    cld_slide_result results[2];
    MUST(cld_world_slide(world, &(cld_slide_batch){moves, results, 2},
                         &(cld_slide_options){.up = {0, 1}, .carry = true}, NULL));
    ENDS_AT(results[0], 3.5, 0);
    ENDS_AT(results[1], 4, 0);
    cld_world_destroy(world);
}
END_TEST

/* Enough obstacles around the second mover that its cache must allocate. */
static cld_world *crowded_world(test_allocator *memory) {
    cld_world *world = new_world(NULL, 2, memory);
    for (size_t i = 0; i < 200; i++) {
        put(world, numbered("pebble-", i).text, box(0.01, 0.01), (double)i * 0.01, 0);
    }
    put(world, "a", circle(1), -9, 0);
    put(world, "b", box(2, 2), 1, 0.9);
    put(world, "belt", rect(5, -1), -11, -1);
    tick(world, (cld_tick){.number = 1});
    MUST(cld_world_move(world, "belt", (cld_pose){-10.5, -1, 0}));
    return world;
}

/* Whether the batch ran. If it didn't, the status was `failure` and nobody moved. */
static bool slides_all_or_none(cld_world *world, cld_work *work, cld_status failure) {
    cld_move moves[] = {{"a", {1, 0}}, {"b", {0.1, -1}}};
    cld_slide_result results[2];
    cld_slide_options options = SIDE_VIEW;
    options.carry = true;
    cld_status status =
        cld_world_slide(world, &(cld_slide_batch){moves, results, 2}, &options, work);
    ck_assert(status == CLD_OK || status == failure);
    ck_assert(pose_of(cld_world_now(world), "a").x == (status == CLD_OK ? -7.5 : -9));
    ck_assert(pose_of(cld_world_now(world), "b").x == (status == CLD_OK ? 1.1 : 1));
    return status == CLD_OK;
}

START_TEST(a_batch_that_runs_out_of_steps_moves_nothing) {
    cld_world *world = crowded_world(NULL);
    int64_t budget = 1;
    while (!slides_all_or_none(world, &(cld_work){.steps = budget}, CLD_TOO_COSTLY)) {
        budget += 1 + budget / 8;
    }
    ck_assert_int_gt(budget, 2000);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_batch_that_runs_out_of_memory_moves_nothing) {
    test_allocator memory = test_allocator_make();
    size_t granted = 0;
    for (bool ran = false; !ran; granted++) {
        cld_world *world = crowded_world(&memory);
        memory.fail_from = memory.requests + granted + 1;
        ran = slides_all_or_none(world, &(cld_work){INT64_MAX, &memory.allocator}, CLD_NO_MEMORY);
        memory.fail_from = 0;
        cld_world_destroy(world);
        ck_assert_uint_eq(memory.live_blocks, 0);
    }
    ck_assert_uint_gt(granted, 2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_push_never_crosses_a_wall_that_was_clear);
    tcase_add_test(tests, a_gun_in_a_wall_does_not_take_the_body_through);
    tcase_add_test(tests, a_hull_of_many_sides_leaves_a_wall_of_tiles_cheaply);
    tcase_add_test(tests, a_hull_of_many_sides_is_not_slowed_at_a_seam);
    tcase_add_test(tests, a_point_passes_no_seam);
    tcase_add_test(tests, max_slope_decides_what_is_ground);
    tcase_add_test(tests, a_rounded_box_enters_a_gap_that_it_just_fits);
    tcase_add_test(tests, a_lift_takes_its_rider_no_farther_than_a_wall);
    tcase_add_test(tests, a_mover_on_two_things_stands_on_the_one_under_its_middle);
    tcase_add_test(tests, a_ride_is_taken_once_a_tick);
    tcase_add_test(tests, a_mover_that_a_batch_names_twice_rides_once);
    tcase_add_test(tests, a_batch_that_runs_out_of_steps_moves_nothing);
    tcase_add_test(tests, a_batch_that_runs_out_of_memory_moves_nothing);
}
