/* Ticks, and what the past holds and costs. */
#include "tests/world/audit.h"
#include "tests/world/scene.h"

static void expect_refusal(cld_world *world, cld_tick request, cld_status status,
                           cld_names missing) {
    cld_tick_report report;
    ck_assert_int_eq(cld_world_tick(world, &request, NULL, &report), status);
    ck_assert_uint_eq(report.missing_count, missing.count);
    for (size_t i = 0; i < missing.count; i++) {
        ck_assert_str_eq(report.missing[i], missing.items[i]);
    }
    cld_tick_report_free(&report);
}

START_TEST(a_tick_applies_all_of_its_poses_or_none) {
    cld_world *world = new_world(NULL, 8, NULL);
    put(world, "a", circle(1), 0, 0);
    tick(world, (cld_tick){.number = 5});
    cld_names none = {NULL, 0};
    cld_placement moved = AT("a", 9, 9, 0), z = AT("z", 0, 0, 0), y = AT("y", 0, 0, 0);
    expect_refusal(world, (cld_tick){.number = 5, POSES(moved)}, CLD_STALE_TICK, none);
    expect_refusal(world, (cld_tick){.number = (int64_t)1 << 53}, CLD_INVALID, none);
    expect_refusal(world, (cld_tick){.number = 6, POSES(moved, z, y), .teleports = NAMES("z", "b")},
                   CLD_NOT_FOUND, NAMES("b", "y", "z"));
    expect_refusal(world, (cld_tick){.number = 6, POSES(moved, z, moved)}, CLD_INVALID, NAMES("a"));
    expect_refusal(world, (cld_tick){.number = 6, POSES(z, y, z), .skip_missing = true},
                   CLD_INVALID, NAMES("z"));
    expect_refusal(world, (cld_tick){.number = 6, POSES(AT("a", 0, 0, NAN))}, CLD_INVALID,
                   NAMES("a"));
    expect_refusal(world, (cld_tick){.number = 1, POSES(z), .reset = true}, CLD_NOT_FOUND,
                   NAMES("z"));
    ck_assert_double_eq(pose_of(view_at(world, 5), "a").x, 0);
    ck_assert_double_eq(pose_of(cld_world_now(world), "a").x, 0);
    expect_refusal(world, (cld_tick){.number = 6, POSES(moved, z), .skip_missing = true}, CLD_OK,
                   NAMES("z"));
    ck_assert_double_eq(pose_of(cld_world_now(world), "a").x, 9);

    /* The same names as at the last tick, though their ids have gone to others. */
    tick(world, (cld_tick){.number = 7, POSES(moved)});
    MUST(cld_world_delete(world, "a"));
    expect_refusal(world, (cld_tick){.number = 8, POSES(moved)}, CLD_NOT_FOUND, NAMES("a"));
    put(world, "b", circle(1), 0, 0);
    put(world, "a", circle(1), 0, 0);
    tick(world, (cld_tick){.number = 8, POSES(moved)});
    ck_assert_str_eq(names_at(cld_world_now(world), 9, 9), "a");
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_gap_may_reach_back_beyond_the_window) {
    cld_world *world = new_world(NULL, _i == 0 ? 10 : 0, NULL);
    cld_view view;
    put(world, "a", circle(1), 0, 0);
    ck_assert_int_eq(cld_world_at(world, 0, &view), CLD_OUT_OF_HISTORY);
    tick(world, (cld_tick){.number = -100});
    tick(world, (cld_tick){.number = 100, POSES(AT("a", 400, 0, 0))});
    MUST(cld_world_move(world, "a", (cld_pose){-1, 0, 0}));
    double oldest = _i == 0 ? 90 : 100;
    ck_assert_str_eq(names_at(view_at(world, oldest), 200 + 2 * oldest, 0), "a");
    ck_assert_double_eq(pose_of(view_at(world, 100), "a").x, 400);
    ck_assert_int_eq(cld_world_at(world, oldest - 0.01, &view), CLD_OUT_OF_HISTORY);
    ck_assert_int_eq(cld_world_at(world, 100.01, &view), CLD_OUT_OF_HISTORY);
    ck_assert_int_eq(cld_world_at(world, NAN, &view), CLD_OUT_OF_HISTORY);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_turning_arm_is_found_where_it_never_was_at_a_tick) {
    cld_world *world = new_world(NULL, 8, NULL);
    put(world, "arm", rect(100, 1), 0, 0);
    tick(world, (cld_tick){.number = 1, POSES(AT("arm", 0, 0, 1.7))});
    tick(world, (cld_tick){.number = 2, POSES(AT("arm", 0, 0, -1.7))});
    ck_assert_str_eq(names_at(view_at(world, 1.5), -99, -0.5), "arm");
    ck_assert_str_eq(names_at(view_at(world, 1.5), 99, 0.5), "");
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_turn_at_the_largest_angle_can_be_searched) {
    cld_world *world = new_world(NULL, 8, NULL);
    put(world, "disc", circle(1), 0, 0);
    for (int64_t number = 0; number < 8; number += 2) {
        tick(world, (cld_tick){.number = number, POSES(AT("disc", 0, 0, 1e12))});
        tick(world, (cld_tick){.number = number + 1, POSES(AT("disc", 0, 0, (double)number))});
        ck_assert_str_eq(names_at(view_at(world, (double)number + 0.5), 0.5, 0), "disc");
    }
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_crouch_is_the_same_body_and_a_respawn_is_not) {
    cld_world *world = new_world(NULL, 8, NULL);
    put(world, "p", rect(1, 2), 0, 0);
    tick(world, (cld_tick){.number = 1});
    put(world, "p", rect(1, 1), 10, 0);
    tick(world, (cld_tick){.number = 2});
    MUST(cld_world_delete(world, "p"));
    put(world, "p", rect(1, 1), 20, 0);
    tick(world, (cld_tick){.number = 3});
    ck_assert_str_eq(names_at(view_at(world, 1.5), 5.5, 1.5), "p");
    ck_assert_str_eq(names_at(view_at(world, 2), 10.5, 1.5), "");
    ck_assert_double_eq(pose_of(view_at(world, 2.9), "p").x, 10);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_tick_costs_what_changed) {
    test_allocator memory = test_allocator_make();
    cld_world *world = new_world(NULL, 100, &memory);
    put_level(world, 50000, (cld_vec){0, 0});
    put_sensor(world, "zone", circle(1), -50, -50);
    put(world, "p", circle(1), 0, 0);
    size_t before = memory.live_bytes;
    for (int64_t number = 0; number < 100; number++) {
        cld_work work = {300, NULL};
        cld_tick_report report;
        cld_tick request = {.number = number, POSES(AT("p", (double)number / 8, 0, 0))};
        MUST(cld_world_tick(world, &request, &work, &report));
        cld_tick_report_free(&report);
    }
    ck_assert_uint_lt((memory.live_bytes - before) / 100, 3000);
    cld_world_destroy(world);
}
END_TEST

/* Spawns, moves and deaths: with a tick after each, with only one tick, and with none. */
START_TEST(memory_stays_flat) {
    enum { ALIVE = 20, WARM = 5000 };
    const char *wanted = getenv("COLLIDE_TICKS");
    size_t rounds = wanted != NULL ? strtoull(wanted, NULL, 10) : 40000;
    test_allocator memory = test_allocator_make();
    cld_world *world = new_world(NULL, 32, &memory);
    put_sensor(world, "zone", circle(30), 0, 0);
    cld_shape *shape = circle(1);
    rng random = {11};
    size_t early_peak = 0;
    for (size_t i = 0; i < rounds; i++) {
        put(world, numbered("p", i).text, cld_shape_retain(shape), rng_real(&random, -99, 99), 0);
        if (i >= ALIVE) {
            MUST(cld_world_delete(world, numbered("p", i - ALIVE).text));
            cld_pose pose = {rng_real(&random, -99, 99), 5, 0};
            MUST(cld_world_move(world, numbered("p", i - ALIVE / 2).text, pose));
        }
        if (_i == 0 || (_i == 1 && i == ALIVE)) {
            tick(world, (cld_tick){.number = (int64_t)i});
        }
        early_peak = i < WARM && memory.live_bytes > early_peak ? memory.live_bytes : early_peak;
        REQUIRE(memory.live_bytes <= early_peak + early_peak / 4, "round %zu", i);
    }
    audit_world(world);
    cld_shape_release(shape);
    cld_world_destroy(world);
    ck_assert_uint_eq(memory.live_bytes, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_tick_applies_all_of_its_poses_or_none);
    tcase_add_loop_test(tests, a_gap_may_reach_back_beyond_the_window, 0, 2);
    tcase_add_test(tests, a_turning_arm_is_found_where_it_never_was_at_a_tick);
    tcase_add_test(tests, a_turn_at_the_largest_angle_can_be_searched);
    tcase_add_test(tests, a_crouch_is_the_same_body_and_a_respawn_is_not);
    tcase_add_test(tests, a_tick_costs_what_changed);
    tcase_add_loop_test(tests, memory_stays_flat, 0, 3);
}
