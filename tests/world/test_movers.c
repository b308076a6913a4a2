/* The mover store: what it costs, and that no answer shows which colliders are in it. */
#include "core/world/rewind.h"
#include "core/world/world.h"
#include "tests/world/audit.h"
#include "tests/world/scene.h"

enum { DEFAULT_BUDGET = 10000000 };

/* Discs in rows. The first `walking` of them step to the right and rotate at each tick. */
typedef struct crowd {
    test_allocator memory;
    cld_world *world;
    label *names;
    cld_placement *poses;
    size_t count, walking;
    int64_t tick;
} crowd;

static void gather(crowd *all, size_t count, uint32_t history) {
    *all = (crowd){.memory = test_allocator_make(), .count = count, .walking = count};
    all->world = new_world(NULL, history, &all->memory);
    all->names = calloc(count, sizeof *all->names);
    all->poses = calloc(count, sizeof *all->poses);
    ck_assert(all->names != NULL && all->poses != NULL);
    cld_shape *disc = circle(1);
    for (size_t i = 0; i < count; i++) {
        size_t column = i % 300, row = i / 300;
        all->names[i] = numbered("p", i);
        all->poses[i] = AT(all->names[i].text, (double)column * 10, (double)row * 10, 0);
        put(all->world, all->names[i].text, cld_shape_retain(disc), all->poses[i].pose.x,
            all->poses[i].pose.y);
    }
    cld_shape_release(disc);
}

static void disperse(crowd *all) {
    cld_world_destroy(all->world);
    free(all->names);
    free(all->poses);
    ck_assert_uint_eq(all->memory.live_bytes, 0);
}

/* Gives the steps that the tick took. */
static int64_t walk(crowd *all, double step) {
    for (size_t i = 0; i < all->walking; i++) {
        all->poses[i].pose.x += step;
        all->poses[i].pose.angle += 0.125;
    }
    cld_work work = {DEFAULT_BUDGET, NULL};
    cld_tick request = {.number = ++all->tick, .poses = all->poses, .pose_count = all->count};
    cld_tick_report report;
    MUST(cld_world_tick(all->world, &request, &work, &report));
    cld_tick_report_free(&report);
    return DEFAULT_BUDGET - work.steps;
}

static size_t mover_count(const crowd *all) {
    const cld__catalog *catalog = &all->world->present.catalog;
    return catalog->mover_count - catalog->stale_movers;
}

/* The first ticks make them movers, and the long steps end epochs. */
START_TEST(a_hundred_thousand_movers_fit_the_default_budget) {
    crowd all;
    gather(&all, 100000, 2);
    put_sensor(all.world, "zone", circle(20), 100, 100);
    tick(all.world, (cld_tick){.number = 0});
    walk(&all, 0.125);
    walk(&all, 0.125);
    walk(&all, 1000);
    ck_assert_uint_eq(mover_count(&all), all.count);
    disperse(&all);
}
END_TEST

START_TEST(history_keeps_little_but_the_poses) {
    crowd all;
    gather(&all, 64, CLD_DEFAULT_HISTORY);
    size_t before = all.memory.live_bytes;
    for (int i = 0; i < 3 * CLD_DEFAULT_HISTORY; i++) {
        walk(&all, 0.125);
    }
    ck_assert_uint_lt((all.memory.live_bytes - before) / CLD_DEFAULT_HISTORY / all.count, 32);
    audit_world(all.world);
    disperse(&all);
}
END_TEST

START_TEST(movers_that_stop_return_to_the_catalog) {
    crowd all;
    gather(&all, 200, 8);
    walk(&all, 1);
    ck_assert_uint_eq(mover_count(&all), 200);
    all.walking = 50;
    for (int i = 0; i < 400; i++) {
        walk(&all, 1);
    }
    ck_assert_uint_eq(mover_count(&all), 50);
    audit_world(all.world);
    ck_assert_str_eq(names_at(view_at(all.world, 400.5), 1991, 0), "p199");
    disperse(&all);
}
END_TEST

static bool stood_still_since(const cld_world *world, const char *name, double at) {
    cld_view view = view_at(world, at);
    cld__time_slice slice;
    cld__candidate found;
    bool still = false;
    ck_assert(cld__slice_of(&view, &slice) && cld__slice_find(&slice, name, &found));
    MUST(cld__stood_still(world, &slice, &found, NULL, &still));
    return still;
}

START_TEST(standing_still_does_not_depend_on_neighbours_in_memory) {
    crowd all;
    gather(&all, 4, 16);
    walk(&all, 1);
    walk(&all, 1);
    all.walking = 2;
    walk(&all, 1);
    walk(&all, -1);
    all.poses[0].pose.angle = all.poses[2].pose.angle;
    all.walking = 0;
    walk(&all, 0);
    ck_assert(stood_still_since(all.world, "p3", 2) && !stood_still_since(all.world, "p3", 1.5));
    ck_assert(!stood_still_since(all.world, "p0", 2)); /* it is back where it was */
    ck_assert(stood_still_since(all.world, "p0", 5));
    MUST(cld_world_move(all.world, "p0", (cld_pose){2.5, 0, 0}));
    ck_assert(!stood_still_since(all.world, "p0", 5) && stood_still_since(all.world, "p1", 4));
    disperse(&all);
}
END_TEST

/* The two share the BVH of an epoch that goes on, and each enlarges it. */
START_TEST(a_snapshot_keeps_its_past_while_the_world_goes_on) {
    crowd all;
    gather(&all, 100, 8);
    for (int i = 0; i < 4; i++) {
        walk(&all, 0.25);
    }
    cld_world *copy = NULL;
    MUST(cld_world_snapshot(all.world, NULL, &copy));
    for (int i = 0; i < 100; i++) {
        walk(&all, 0.25);
    }
    tick(copy, (cld_tick){.number = 5, POSES(AT("p7", 71, 3, 0))});
    audit_world(copy);
    audit_world(all.world);
    ck_assert_str_eq(names_at(view_at(copy, 2), 69.6, 0), "p7");
    ck_assert_str_eq(names_at(view_at(copy, 4.5), 71, 2.4), "p7");
    ck_assert_str_eq(names_at(view_at(all.world, 100), 95, 0), "p7");
    cld_world_destroy(copy);
    disperse(&all);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_hundred_thousand_movers_fit_the_default_budget);
    tcase_add_test(tests, history_keeps_little_but_the_poses);
    tcase_add_test(tests, movers_that_stop_return_to_the_catalog);
    tcase_add_test(tests, standing_still_does_not_depend_on_neighbours_in_memory);
    tcase_add_test(tests, a_snapshot_keeps_its_past_while_the_world_goes_on);
}
