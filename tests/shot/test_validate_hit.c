/* Verdicts, for honest shooters and for cheats. */
#include "tests/world/scene.h"

static cld_world *world;
static cld_shot shot;
static cld_verdict verdict;

/* "me" at the origin shoots along the x axis at "you", which spans x from 10 to 12. */
static void set_up(void) {
    world = new_world(NULL, 16, NULL);
    put(world, "me", circle(1), 0, 0);
    put(world, "you", box(2, 2), 11, 0);
    shot = cld_shot_make("you", (cld_vec){0, 0}, (cld_vec){20, 0});
    shot.shooter = "me";
}

static void tear_down(void) {
    cld_world_destroy(world);
}

static cld_reason judge(void) {
    MUST(cld_validate_hit(world, &shot, NULL, &verdict));
    return verdict.reason;
}

static void put_sheet(const char *name, double x) {
    put(world, name, segment((cld_vec){0, -5}, (cld_vec){0, 5}), x, 0);
}

START_TEST(a_hit_comes_with_its_evidence) {
    put_sensor(world, "fog", box(8, 8), 5, 0);
    shot.filter = (cld_filter){.tags = NAMES("wall"), .ignore = NAMES("you")};
    shot.range = 10;
    shot.reach = 0;
    ck_assert_int_eq(judge(), CLD_HIT);
    ck_assert_str_eq(verdict.hit.name, "you");
    ck_assert(verdict.hit.t == 0.5 && verdict.hit.point.x == 10 && verdict.hit.normal.x == -1);
    ck_assert(verdict.pose.x == 11 && !verdict.gone);
    shot.filter = (cld_filter){0};
    shot.from.y = shot.to.y = 1;
    ck_assert_int_eq(judge(), CLD_HIT);
    shot.range = 9.99;
    ck_assert_int_eq(judge(), CLD_OUT_OF_RANGE);
    shot.range = INFINITY;
    shot.target = "fog";
    ck_assert_int_eq(judge(), CLD_HIT);
}
END_TEST

START_TEST(reasons_come_in_order) {
    tick(world, (cld_tick){.number = 10});
    tick(world, (cld_tick){.number = 12});
    put_sheet("wall", 5);
    shot = cld_shot_make("nobody", (cld_vec){0, 4}, (cld_vec){20, 4});
    shot.shooter = "ghost";
    shot.rewind = true;
    shot.at = 9;
    shot.max_rewind = 2.5;
    shot.reach = shot.range = 1;
    ck_assert_int_eq(judge(), CLD_TOO_OLD);
    shot.max_rewind = 3;
    ck_assert_int_eq(cld_validate_hit(world, &shot, NULL, &verdict), CLD_OUT_OF_HISTORY);
    shot.rewind = false;
    ck_assert_int_eq(judge(), CLD_NO_SHOOTER);
    shot.shooter = "me";
    ck_assert_int_eq(judge(), CLD_NO_TARGET);
    shot.target = "you";
    ck_assert_int_eq(judge(), CLD_BAD_ORIGIN);
    shot.reach = 3;
    ck_assert_int_eq(judge(), CLD_MISS);
    ck_assert_double_eq(verdict.distance, 3);
    shot.to.y = -4;
    ck_assert_int_eq(judge(), CLD_OUT_OF_RANGE);
    shot.range = 11;
    ck_assert_int_eq(judge(), CLD_BLOCKED);
    shot.rewind = true;
    shot.at = 12;
    ck_assert_int_eq(judge(), CLD_HIT);
}
END_TEST

START_TEST(a_margin_forgives_a_near_miss_but_no_wall) {
    shot.from.y = shot.to.y = 2;
    shot.radius = 0.5;
    shot.margin = 0.49;
    ck_assert_int_eq(judge(), CLD_MISS);
    ck_assert_double_eq(verdict.distance, 0.5);
    shot.margin = 0.5;
    ck_assert_int_eq(judge(), CLD_HIT);
    ck_assert(verdict.hit.point.y == 1.5 && verdict.hit.normal.y == 1);
    put_sheet("behind", 13);
    ck_assert_int_eq(judge(), CLD_HIT);
    put(world, "roof", segment((cld_vec){-5, 0}, (cld_vec){5, 0}), 11, _i == 0 ? 1.25 : 1);
    ck_assert_int_eq(judge(), CLD_BLOCKED);
    ck_assert_str_eq(verdict.hit.name, "roof");
}
END_TEST

START_TEST(a_target_that_leans_on_a_thin_wall_is_safe_at_any_angle) {
    put_sheet("wall", 10);
    rng random = {1};
    for (int i = 0; i < 3000; i++) {
        shot.from = (cld_vec){rng_real(&random, -99, 9), 0};
        shot.from.y = rng_real(&random, -3, 3);
        shot.to = (cld_vec){i % 2 == 0 ? 10.3 : 9.1, rng_real(&random, -0.5, 0.5)};
        shot.radius = i % 3 == 0 ? rng_real(&random, 0, 3) : 0;
        shot.margin = 4;
        REQUIRE(judge() == CLD_BLOCKED, "shot %d", i);
    }
}
END_TEST

START_TEST(an_origin_must_be_in_reach_and_in_sight) {
    put(world, "floor", rect(100, 1), -50, -2);
    put(world, "me", rect(-1, 2), 1, -1);
    shot.reach = 2;
    shot.from = (cld_vec){3, -1};
    ck_assert_int_eq(judge(), CLD_HIT); /* it starts on the floor, and leaves it */
    shot.to.y = -1;
    ck_assert_int_eq(judge(), CLD_BLOCKED);
    shot.to.y = 0;
    shot.from.y = 0;
    ck_assert_int_eq(judge(), CLD_HIT);
    put_sheet("wall", 1);
    ck_assert_int_eq(judge(), CLD_BAD_ORIGIN);
    MUST(cld_world_delete(world, "wall"));
    MUST(cld_world_move(world, "you", (cld_pose){2.5, 0, 0}));
    ck_assert_int_eq(judge(), CLD_HIT);
    ck_assert(verdict.hit.inside);
}
END_TEST

START_TEST(the_line_to_the_origin_starts_at_the_eye) {
    /* Turned by 45 degrees, this wedge has its corners at (0, 0), (4, 0) and (0, 1). */
    const cld_vec wedge[] = {{0, 0}, {4 * M_SQRT1_2, -4 * M_SQRT1_2}, {M_SQRT1_2, M_SQRT1_2}};
    put_collider(world, (cld_collider){.name = "me",
                                       .shape = shape_of((cld_shape_def){
                                           .type = CLD_HULL, .points = wedge, .point_count = 3}),
                                       .pose = {0, 0, M_PI / 4}});
    shot.from = (cld_vec){3, 1.0 / 3};
    shot.reach = 1;
    put(world, "speck", box(0.002, 0.002), 1.33, 1.0 / 3);
    ck_assert_int_eq(judge(), CLD_HIT);
    put(world, "speck", box(0.002, 0.002), 1.34, 1.0 / 3);
    ck_assert_int_eq(judge(), CLD_BAD_ORIGIN);
    ck_assert_str_eq(verdict.hit.name, "speck");
    static const cld_vec eye = {2, -2};
    shot.eye = &eye;
    ck_assert_int_eq(judge(), CLD_HIT);
}
END_TEST

START_TEST(an_l_that_wraps_round_a_corner_shoots_from_both_arms) {
    const double side = _i == 0 ? 1 : -1;
    const cld_vec outline[] = {{0, 0},          {2, 0},       {2, 0.4 * side}, {0.4, 0.4 * side},
                               {0.4, 5 * side}, {0, 5 * side}};
    put(world, "me",
        shape_of(
            (cld_shape_def){.type = CLD_POLYGON, .points = outline, .point_count = COUNT(outline)}),
        0, 0);
    put(world, "corner", rect(2, 3 * side), 0.4, 0.4 * side);
    shot.reach = 0;
    shot.from = (cld_vec){2, 0.3 * side};
    ck_assert_int_eq(judge(), CLD_HIT);
    shot.from = (cld_vec){0.3, 5 * side};
    shot.to = (cld_vec){11, 0.5 * side};
    ck_assert_int_eq(judge(), CLD_HIT);
}
END_TEST

START_TEST(the_shooter_is_never_hit_and_is_taken_as_it_is_now) {
    tick(world, (cld_tick){.number = 1, POSES(AT("me", 5, 0, 0))});
    tick(world, (cld_tick){.number = 2, POSES(AT("me", 0, 0, 0))});
    shot.rewind = true;
    shot.at = 1;
    shot.reach = 0;
    ck_assert_int_eq(judge(), CLD_HIT);
    shot.target = "me";
    shot.margin = 100;
    ck_assert_int_eq(judge(), CLD_MISS);
    shot.to.x = -20;
    ck_assert_int_eq(judge(), CLD_MISS);
}
END_TEST

/* At `at`, the other stands where the shooter is now, or ahead of that. */
START_TEST(what_has_passed_the_eye_blocks_only_where_it_is_now) {
    put(world, "other", box(1, 1), 3 * _i, 0);
    tick(world, (cld_tick){1, POSES(AT("me", -3, 0))});
    tick(world, (cld_tick){2, POSES(AT("me", 0, 0), AT("other", -3, 0))});
    shot.rewind = true;
    shot.at = 1;
    shot.reach = 1;
    for (int now_ahead = 0; now_ahead <= 1; now_ahead++) {
        MUST(cld_world_move(world, "other", (cld_pose){now_ahead ? 6 : -3, 0, 0}));
        ck_assert_int_eq(judge(), now_ahead ? CLD_BLOCKED : CLD_HIT);
        ck_assert_double_eq_tol(verdict.hit.point.x, now_ahead ? 5.5 : 10, 1e-12);
        cld_shots shots;
        MUST(cld_shoot(world, &shot, &(cld_shoot_options){0}, NULL, &shots));
        ck_assert_uint_eq(shots.count, 1);
        ck_assert_str_eq(shots.items[0].hit.name, verdict.hit.name);
        cld_shots_free(&shots);
    }
}
END_TEST

START_TEST(a_target_that_died_or_jumped_since_is_gone) {
    tick(world, (cld_tick){.number = 1});
    shot.rewind = true;
    shot.at = 1;
    put(world, "you", circle(1), 50, 50);
    ck_assert(judge() == CLD_HIT && !verdict.gone);
    if (_i == 0) {
        MUST(cld_world_delete(world, "you"));
        put(world, "you", circle(1), 50, 50);
        ck_assert(judge() == CLD_HIT && verdict.gone);
    }
    tick(world, (cld_tick){.number = 2, .teleports = _i == 0 ? (cld_names){0} : NAMES("you")});
    shot.at = 1.99;
    ck_assert(judge() == CLD_HIT && verdict.gone);
    shot.at = 2;
    ck_assert(judge() == CLD_MISS && !verdict.gone);
}
END_TEST

START_TEST(no_claim_may_be_nan_or_negative) {
    shot.rewind = true;
    double *fields[] = {&shot.max_rewind, &shot.reach, &shot.range,  &shot.radius,
                        &shot.margin,     &shot.at,    &shot.from.x, &shot.to.y};
    for (size_t i = 0; i < COUNT(fields); i++) {
        double good = *fields[i];
        *fields[i] = NAN;
        ck_assert_int_eq(cld_validate_hit(world, &shot, NULL, &verdict), CLD_INVALID);
        *fields[i] = -1;
        ck_assert_int_eq(cld_validate_hit(world, &shot, NULL, &verdict),
                         i < 5 ? CLD_INVALID : CLD_OUT_OF_HISTORY);
        *fields[i] = good;
    }
    shot.shooter = NULL;
    shot.reach = 1;
    ck_assert_int_eq(cld_validate_hit(world, &shot, NULL, &verdict), CLD_INVALID);
}
END_TEST

START_TEST(shots_at_the_edge_of_the_range_of_numbers_are_judged) {
    MUST(cld_world_move(world, "you", (cld_pose){1e12, 1e12, 0}));
    put(world, "me", rect(1e12, -1e12), 1e12, 1e12 - 100);
    shot.from = (cld_vec){-1e12, 1e12};
    shot.to = (cld_vec){1e12, 1e12};
    shot.radius = 1;
    shot.reach = INFINITY;
    ck_assert_int_eq(judge(), CLD_HIT);
    shot.from = (cld_vec){1e12, 1e12 - 200};
    shot.to = (cld_vec){1e12, 1e12 - 3};
    shot.reach = shot.margin = 5;
    ck_assert_int_eq(judge(), CLD_HIT);
}
END_TEST

static void put_wall(const char *name, cld_shape *shape, double x, double y) {
    put_collider(
        world,
        (cld_collider){.name = name, .shape = shape, .pose = {x, y, 0}, .tags = NAMES("wall")});
}

static bool sees_you(void) {
    cld_search search = {.view.world = world,
                         .filter = {.without = NAMES("wall"), .ignore = NAMES("me")},
                         .limit = 1};
    cld_hits hits;
    MUST(cld_search_nearest(&search, &(cld_nearby){.within = INFINITY, .blockers = NAMES("wall")},
                            &hits));
    bool visible = hits.count == 1 && hits.items[0].visible;
    ck_assert_str_eq(names_of(&hits), "you");
    return visible;
}

enum { WAYS_TO_MEET = 4 };

START_TEST(nothing_slips_between_blockers_that_meet) {
    const cld_vec notched[] = {{-9, 0}, {9, 0}, {9, -2}, {0, -1}, {-9, -2}};
    cld_shape *above[] = {rect(1, 1), rect(1, 1), segment((cld_vec){0, 0}, (cld_vec){0, 5}),
                          segment((cld_vec){0, 0}, (cld_vec){1, 5})};
    cld_shape *below[] = {rect(1, -1), rect(-1, -1), segment((cld_vec){0, 0}, (cld_vec){0, -5}),
                          shape_of((cld_shape_def){.type = CLD_POLYGON,
                                                   .points = notched,
                                                   .point_count = COUNT(notched)})};
    shot.from = (cld_vec){6, 0};
    shot.to.y = 1;
    shot.reach = 9;
    put_wall("above", cld_shape_retain(above[_i]), 3, 0);
    ck_assert(judge() == CLD_HIT && sees_you());
    put_wall("below", cld_shape_retain(below[_i]), 3, 0);
    ck_assert(!sees_you());
    for (int power = -20; power < 0; power++) {
        shot.from.y = pow(10, power);
        ck_assert_int_eq(judge(), CLD_BAD_ORIGIN);
        shot.from.y = -shot.from.y;
        ck_assert_int_eq(judge(), CLD_BAD_ORIGIN);
    }
    /* Touching one here and the other there is no seam. */
    MUST(cld_world_move(world, "below", (cld_pose){-8, 0, 0}));
    ck_assert(sees_you());
    for (size_t i = 0; i < WAYS_TO_MEET; i++) {
        cld_shape_release(above[i]);
        cld_shape_release(below[i]);
    }
}
END_TEST

/* The skin is 3e-6 there. The muzzle is at either end of the seam, or half way. */
START_TEST(no_shot_slants_along_a_seam_far_from_the_origin) {
    const double x = 2e5, step = 5e-7;
    put_wall("left", rect(-0.5, 0.5), x, 0);
    put_wall("right", rect(0.5, 0.5), x, 0);
    MUST(cld_world_move(world, "you", (cld_pose){x, 2, 0}));
    shot.reach = 2;
    for (int eye = -9; eye <= 9; eye++) {
        MUST(cld_world_move(world, "me", (cld_pose){x + eye * step, -1, 0}));
        for (int muzzle = -9; muzzle <= 9; muzzle++) {
            for (int end = -9; end <= 9; end++) {
                shot.from = (cld_vec){x + muzzle * step, _i * 0.25};
                shot.to = (cld_vec){x + end * step, 1.5};
                REQUIRE(judge() != CLD_HIT, "eye %d, muzzle %d, end %d", eye, muzzle, end);
            }
        }
    }
}
END_TEST

/* Two sheets end to end, or two tiles corner to corner, with the muzzle just in one of them. */
START_TEST(no_shot_bends_round_a_joint_at_its_muzzle) {
    const double x = 2e5, step = 4e-7;
    put_wall("left", _i == 0 ? segment((cld_vec){-9, 0}, (cld_vec){0, 0}) : rect(-9, 9), x, 0);
    put_wall("right", _i == 0 ? segment((cld_vec){0, 0}, (cld_vec){9, 0}) : rect(9, -9), x, 0);
    MUST(cld_world_move(world, "you", (cld_pose){x - 1.5, -1.5, 0}));
    shot.reach = 9;
    shot.margin = 1;
    for (int i = 0; i < 16; i++) {
        MUST(cld_world_move(world, "me", (cld_pose){x + 3, 0.3 + i % 4, 0}));
        shot.to = (cld_vec){x - (i >> 2), -3};
        for (int across = -9; across <= 9; across++) {
            for (int up = -9; up <= 9; up++) {
                shot.from = (cld_vec){x + across * step, up * step};
                REQUIRE(judge() != CLD_HIT, "aim %d, from %d, %d", i, across, up);
            }
        }
    }
}
END_TEST

START_TEST(an_origin_a_hair_past_a_thin_wall_is_bad) {
    put_sheet("wall", 2);
    shot.reach = 2;
    shot.from.x = 2;
    ck_assert_int_eq(judge(), CLD_BLOCKED);
    for (int power = -51; power < 0; power++) {
        shot.from.x = 2 + ldexp(1, power);
        ck_assert_int_eq(judge(), CLD_BAD_ORIGIN);
        shot.from.x = 2 - ldexp(1, power);
        ck_assert_int_eq(judge(), CLD_BLOCKED);
    }
}
END_TEST

START_TEST(of_equally_close_approaches_the_first_counts) {
    put(world, "post", rect(0.2, 5), 10.9, 1.1);
    double side = _i == 0 ? -1 : 1;
    shot.from = (cld_vec){11 + 10 * side, 1.25};
    shot.to = (cld_vec){11 - 10 * side, 1.25};
    shot.margin = 0.5;
    shot.range = 9.5;
    ck_assert_int_eq(judge(), CLD_HIT);
    ck_assert_double_eq_tol(verdict.hit.t, 0.45, 1e-12);
    shot.from.x = 11 + side / 2;
    ck_assert(judge() == CLD_HIT && verdict.hit.t == 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_hit_comes_with_its_evidence);
    tcase_add_test(tests, reasons_come_in_order);
    tcase_add_loop_test(tests, a_margin_forgives_a_near_miss_but_no_wall, 0, 2);
    tcase_add_test(tests, a_target_that_leans_on_a_thin_wall_is_safe_at_any_angle);
    tcase_add_test(tests, an_origin_must_be_in_reach_and_in_sight);
    tcase_add_test(tests, the_line_to_the_origin_starts_at_the_eye);
    tcase_add_loop_test(tests, an_l_that_wraps_round_a_corner_shoots_from_both_arms, 0, 2);
    tcase_add_test(tests, the_shooter_is_never_hit_and_is_taken_as_it_is_now);
    tcase_add_loop_test(tests, what_has_passed_the_eye_blocks_only_where_it_is_now, 0, 2);
    tcase_add_loop_test(tests, a_target_that_died_or_jumped_since_is_gone, 0, 2);
    tcase_add_test(tests, no_claim_may_be_nan_or_negative);
    tcase_add_test(tests, shots_at_the_edge_of_the_range_of_numbers_are_judged);
    tcase_add_loop_test(tests, nothing_slips_between_blockers_that_meet, 0, WAYS_TO_MEET);
    tcase_add_loop_test(tests, no_shot_slants_along_a_seam_far_from_the_origin, 0, 3);
    tcase_add_loop_test(tests, no_shot_bends_round_a_joint_at_its_muzzle, 0, 2);
    tcase_add_test(tests, an_origin_a_hair_past_a_thin_wall_is_bad);
    tcase_add_loop_test(tests, of_equally_close_approaches_the_first_counts, 0, 2);
}
