/* cld_visible in the scenes of games: tile walls, thin walls, floors and corners. */
#include "tests/support/allocator.h"
#include "tests/support/random.h"
#include "tests/visibility/view.h"

#include <stdio.h>

static cld_world *world;

static void set_up(void) {
    world = empty_world();
}

static void tear_down(void) {
    cld_world_destroy(world);
    release_shapes();
}

static seen_list seen_from(double x, double y, double margin, double peek) {
    cld_viewer viewer = {.point = {x, y}};
    cld_visibility query = asking(&viewer);
    query.margin = margin;
    query.peek = peek;
    return seen_by(world, query);
}

#define ASSERT_SEES(list, expected)                                                                \
    do {                                                                                           \
        seen_list seen = list;                                                                     \
        ck_assert_str_eq(seen.names, expected);                                                    \
    } while (0)

START_TEST(no_sight_passes_the_seams_of_decimal_tiles) {
    double turn = _i * 0.3;
    for (int i = 0; i < 100; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "tile%d", i);
        add_body(world, name, "wall",
                 turned(rect(0.1, 0.1), i * 0.1 * cos(turn), i * 0.1 * sin(turn), turn));
    }
    add_body(world, "bob", "player", turned(rect(9, -1), 0.5 * cos(turn), 0.5 * sin(turn), turn));
    for (int i = 5; i < 95; i++) {
        double x = i * 0.1, y = i % 2 ? 0.1 : 3;
        ASSERT_SEES(seen_from(x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn), 0, 0),
                    "");
    }
}
END_TEST

START_TEST(a_slit_shows_a_sliver) {
    add_body(world, "upper", "wall", at(rect(1, 10), 4, 0.300001));
    add_body(world, "lower", "wall", at(rect(1, -10), 4, 0.3));
    add_body(world, "bob", "player", at(box(1, 2), 10, 0));
    seen_list seen = seen_from(0, 0.3, 0, 0);
    ck_assert_double_eq_tol(exposure_of(&seen, "bob"),
                            1e-6 / 5 / (atan(0.7 / 9.5) + atan(1.3 / 9.5)), 1e-9);
}
END_TEST

START_TEST(nothing_reveals_a_player_in_a_closed_room_of_thin_walls) {
    rng random = {(uint64_t)_i};
    double turn = _i % 2 ? rng_real(&random, 0, 7) : 0;
    add_body(world, "room", "wall",
             turned(polyline(POINTS({0, 0}, {4, 0}, {4, 2}, {4, 4}, {0, 4}, {0, 0})), 0, 0, turn));
    add_body(world, "leaning", "player", turned(rect(1, 4), 0, 0, turn));
    add_body(world, "round", "player",
             turned(capsule((cld_vec){3, 1}, (cld_vec){3, 3}, 1), 0, 0, turn));
    for (int i = 0; i < 200; i++) {
        double x = rng_int(&random, -8, 16) / 2.0, y = rng_int(&random, -8, 16) / 2.0;
        if (x < 0 || x > 4 || y < 0 || y > 4) {
            ASSERT_SEES(seen_from(x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn),
                                  rng_int(&random, 0, 6), rng_int(&random, 0, 6) / 2.0),
                        "");
        }
    }
}
END_TEST

START_TEST(margin_and_peek_reveal_who_is_about_to_come_round_a_corner) {
    add_body(world, "wall", "wall", at(rect(1, -10), 4, 0));
    add_body(world, "bob", "player", at(circle(0.5), 5.5, -1));
    ASSERT_SEES(seen_from(0, 0, 0.49, 0), "");
    ASSERT_SEES(seen_from(0, 0, 0.51, 0), "bob");
    ASSERT_SEES(seen_from(3.5, 0, 0, 0.2), "");
    ASSERT_SEES(seen_from(3.5, 0, 0, 1), "bob");
    /* The wall is thinner than the margin, and there is no corner near. */
    add_body(world, "bob", "player", at(circle(0.5), 5.5, -5));
    ASSERT_SEES(seen_from(3, -5, 3, 0), "");
}
END_TEST

START_TEST(a_blast_on_a_surface_reaches_that_side_only) {
    cld_body walls[] = {at(tiles(20, 1), -10, -1), at(rect(20, -1), -10, 0), at(circle(9), 0, -9),
                        at(capsule((cld_vec){-9, 0}, (cld_vec){9, 0}, 0.5), 0, -0.5),
                        at(polygon(POINTS({-9, 0}, {9, 0}, {9, -1}, {0, -0.5}, {-9, -1})), 0, 0)};
    add_body(world, "floor", "wall", walls[_i]);
    add_body(world, "above", "player", at(rect(1, 2), 3, 0));
    add_body(world, "below", "player", at(rect(1, -2), 1, -1));
    for (int i = -1; i <= 1; i++) {
        seen_list seen = seen_from(0, i * 1e-15, 0, 0);
        ck_assert_str_eq(seen.names, "above");
        ck_assert_double_gt(seen.items[0].exposure, 0.9999);
    }
    ASSERT_SEES(seen_from(0, -0.1, 0, 0), "");
}
END_TEST

START_TEST(a_viewer_has_an_eye_a_heading_and_no_shadow) {
    add_body(world, "ann", "player", turned(box(4, 4), 0, 0, M_PI));
    add_body(world, "ahead", "player", at(circle(1), -10, 0));
    add_body(world, "far", "player", at(circle(1), -20, 0));
    add_body(world, "behind", "player", at(circle(1), 10, 0));
    add_body(world, "touching", "player", at(box(1, 1), 0.25, 0));
    cld_viewer ann = {.name = "ann"};
    cld_visibility query = asking(&ann);
    ASSERT_SEES(seen_by(world, query), "ahead behind far touching");
    query.spread = 0;
    ASSERT_SEES(seen_by(world, query), "ahead far touching");
    query.blockers = query.targets;
    ASSERT_SEES(seen_by(world, query), "touching");
    query.ignore = (cld_names){(const char *[]){"touching"}, 1};
    ASSERT_SEES(seen_by(world, query), "ahead");
    query.spread = 1;
    query.eye = &(cld_vec){0, 2};
    ASSERT_SEES(seen_by(world, query), "ahead far");
}
END_TEST

/* `_i` gives the order of the colliders, and the side that the eye is on. */
START_TEST(targets_that_block_are_not_seen_through_what_they_are_flush_with) {
    static const char *const everything[] = {"wall", "player"};
    static const char *const names[] = {"fence", "leaning", "round", "twin-a", "twin-b"};
    cld_body bodies[] = {at(polyline(POINTS({0, -9}, {0, 9})), 0, 0), at(box(2, 2), 1, 0),
                         at(circle(1), 1, 4), at(circle(1), -3, -20), at(circle(1), -3, -20)};
    for (size_t n = 0; n < COUNT(bodies); n++) {
        size_t i = _i % 2 == 0 ? n : COUNT(bodies) - 1 - n;
        add_body(world, names[i], i == 0 ? "wall" : "player", bodies[i]);
    }
    cld_viewer viewer = {.point = {-5, _i < 2 ? 0.3 : -7}};
    cld_visibility query = asking(&viewer);
    query.blockers = (cld_names){everything, 2};
    ASSERT_SEES(seen_by(world, query), "twin-a");
    query.exposure = false;
    ASSERT_SEES(seen_by(world, query), "twin-a");
}
END_TEST

static cld_status count_sightings(void *user, size_t viewer, const cld_sighting *seen,
                                  size_t count) {
    (void)viewer, (void)seen;
    *(size_t *)user += count;
    return CLD_OK;
}

START_TEST(it_fails_cleanly_for_want_of_memory_or_steps) {
    add_body(world, "wall", "wall", at(tiles(3, 3), 4, -3));
    add_body(world, "open", "player", at(wheel(40, 1, 0.2), 0, 9));
    add_body(world, "corner", "player", at(circle(0.5), 7.5, -1));
    cld_view now = cld_world_now(world);
    cld_viewer viewer = {0};
    cld_visibility query = asking(&viewer);
    query.margin = 1;
    cld_status status = CLD_NO_MEMORY;
    for (size_t limit = 1; status != CLD_OK; limit++) {
        test_allocator memory = test_allocator_make();
        memory.fail_from = _i == 0 ? limit : 0;
        cld_work work = {_i == 0 ? INT64_MAX : (int64_t)limit, &memory.allocator};
        size_t count = 0;
        status = cld_visible(&now, &query, &work, count_sightings, &count);
        ck_assert_int_eq(status, count == 2 ? CLD_OK : _i == 0 ? CLD_NO_MEMORY : CLD_TOO_COSTLY);
        ck_assert_uint_eq(memory.live_blocks, 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, no_sight_passes_the_seams_of_decimal_tiles, 0, 4);
    tcase_add_test(tests, a_slit_shows_a_sliver);
    tcase_add_loop_test(tests, nothing_reveals_a_player_in_a_closed_room_of_thin_walls, 0,
                        8 * test_setting("COLLIDE_ROUNDS", 1));
    tcase_add_test(tests, margin_and_peek_reveal_who_is_about_to_come_round_a_corner);
    tcase_add_loop_test(tests, a_blast_on_a_surface_reaches_that_side_only, 0, 5);
    tcase_add_test(tests, a_viewer_has_an_eye_a_heading_and_no_shadow);
    tcase_add_loop_test(tests, targets_that_block_are_not_seen_through_what_they_are_flush_with, 0,
                        4);
    tcase_add_loop_test(tests, it_fails_cleanly_for_want_of_memory_or_steps, 0, 2);
}
