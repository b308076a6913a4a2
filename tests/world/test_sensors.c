/* Enter, exit and cross. */
#include "tests/world/scene.h"

static cld_world *world;
static int64_t clock_now;

#define NEXT(...) tick(world, (cld_tick){.number = ++clock_now, __VA_ARGS__})
#define STILL() tick(world, (cld_tick){.number = ++clock_now})

/* With no history, names in events are of records that the tick itself frees. */
static void set_up(void) {
    world = new_world(NULL, 0, NULL);
    put_sensor(world, "zone", rect(2, 10), 10, -5);
    put(world, "p", circle(1), 0, 0);
    ck_assert_str_eq(STILL(), "");
}

static void tear_down(void) {
    cld_world_destroy(world);
}

START_TEST(touching_enters_and_passing_crosses) {
    ck_assert_str_eq(NEXT(POSES(AT("p", 9, 0, 0))), "enter zone p");
    ck_assert_str_eq(NEXT(POSES(AT("p", 11, 0, 0)), .teleports = NAMES("p")), "");
    ck_assert_str_eq(NEXT(POSES(AT("p", 1e12, 0, 0))), "exit zone p");
    ck_assert_str_eq(NEXT(POSES(AT("p", -1e12, 0, 0))), "cross zone p");
    ck_assert_str_eq(NEXT(POSES(AT("p", 20, 6, 0)), .teleports = NAMES("p", "p")), "");
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 6, 1))), "cross zone p");
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 6.000001, 0))), "");
    ck_assert_str_eq(NEXT(POSES(AT("p", 20, 6.000001, 3))), "");
}
END_TEST

START_TEST(only_the_poses_at_ticks_count) {
    MUST(cld_world_move(world, "p", (cld_pose){11, 0, 0}));
    put(world, "brief", circle(1), 11, 0);
    MUST(cld_world_delete(world, "brief"));
    MUST(cld_world_move(world, "p", (cld_pose){1, 0, 0}));
    ck_assert_str_eq(STILL(), "");
}
END_TEST

START_TEST(shapes_deaths_and_respawns_raise_events) {
    put(world, "p", circle(10), 0, 0);
    ck_assert_str_eq(STILL(), "enter zone p");
    put(world, "p", circle(11), 0, 0);
    ck_assert_str_eq(STILL(), "");
    MUST(cld_world_delete(world, "p"));
    put(world, "p", circle(11), 0, 0);
    ck_assert_str_eq(STILL(), "exit zone p, enter zone p");
    put_sensor(world, "zone", rect(2, 1), 10, 40);
    ck_assert_str_eq(STILL(), "exit zone p");
    MUST(cld_world_delete(world, "p"));
    put(world, "p", circle(1), 22, 80);
    ck_assert_str_eq(STILL(), "");
    ck_assert_str_eq(NEXT(POSES(AT("zone", 22, 80, 0))), "enter zone p");
    MUST(cld_world_delete(world, "zone"));
    ck_assert_str_eq(STILL(), "exit zone p");
}
END_TEST

START_TEST(a_collider_can_become_a_sensor) {
    put(world, "q", circle(1), 11, 0);
    ck_assert_str_eq(NEXT(POSES(AT("p", 11, 1, 0))), "enter zone p, enter zone q");
    put_sensor(world, "q", circle(1), 11, 0);
    ck_assert_str_eq(STILL(), "enter q p, exit zone q");
    ck_assert_str_eq(NEXT(.reset = true), "enter q p, enter zone p");
    cld_world *copy = new_world(world, 4, NULL);
    ck_assert_str_eq(tick(copy, (cld_tick){.number = 0}), "enter q p, enter zone p");
    cld_world_destroy(copy);
}
END_TEST

START_TEST(a_moving_sensor_crosses_only_what_is_there_at_the_time) {
    ck_assert_str_eq(NEXT(POSES(AT("zone", -10, -5, 0))), "cross zone p");
    ck_assert_str_eq(NEXT(POSES(AT("zone", 90, -5, 0), AT("p", 100, 0, 0))), "");
    ck_assert_str_eq(NEXT(POSES(AT("zone", 100, -5, 0), AT("p", 90, 0, 0))), "cross zone p");
    ck_assert_str_eq(NEXT(POSES(AT("zone", 0, -5, 0)), .teleports = NAMES("zone")), "");
}
END_TEST

START_TEST(a_swinging_blade_crosses_a_point) {
    put_sensor(world, "zone", shape_of((cld_shape_def){.type = CLD_POINT}), 9, 0.1234);
    put_collider(world, (cld_collider){.name = "p",
                                       .shape = segment((cld_vec){0, 0}, (cld_vec){10, 0}),
                                       .pose = {0, 0, -1}});
    ck_assert_str_eq(NEXT(.teleports = NAMES("p")), "");
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 0, 1))), "cross zone p");
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 0, 2))), "");
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 0, -2))), "");     /* the short way is round the back */
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 0, 0.0137))), ""); /* stops just short */
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 0, -1))), "");
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 0, 0.0137))), "");
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 0, 1))), "cross zone p");
    ck_assert_str_eq(NEXT(POSES(AT("p", 0, 0, 0.0137))), "cross zone p");
    ck_assert_str_eq(NEXT(POSES(AT("p", -1.001, 0, -1))), "");
    ck_assert_str_eq(NEXT(POSES(AT("p", -1.001, 0, 1))), ""); /* the tip passes 0.002 away */
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, touching_enters_and_passing_crosses);
    tcase_add_test(tests, only_the_poses_at_ticks_count);
    tcase_add_test(tests, shapes_deaths_and_respawns_raise_events);
    tcase_add_test(tests, a_collider_can_become_a_sensor);
    tcase_add_test(tests, a_moving_sensor_crosses_only_what_is_there_at_the_time);
    tcase_add_test(tests, a_swinging_blade_crosses_a_point);
}
