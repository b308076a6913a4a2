/* Depth and normal: known values, and "move and ask again" for bodies that are not convex. */
#include "tests/geometry/scene.h"

static void assert_contact(cld_body a, cld_body b, double depth, double x, double y) {
    cld_contact contact = contact_of(a, b);
    ASSERT_NEAR(contact.depth, depth);
    ASSERT_VEC(contact.normal, x, y);
    contact = contact_of(b, a);
    ASSERT_NEAR(contact.depth, depth);
    ASSERT_VEC(contact.normal, -x, -y);
}

/* Moves b until it is no more than touching. Returns the number of moves, or more than `most`. */
static int resolve(cld_body a, cld_body *b, int most, double slop) {
    cld_contact contact;
    int moves = 0;
    while (moves <= most && cld_penetration(&a, b, NULL, &contact) == CLD_OK &&
           contact.depth > slop) {
        *b = moved(*b, contact.normal, contact.depth);
        moves++;
    }
    return moves;
}

START_TEST(convex_pairs) {
    cld_body square = at(rect(10, 10), 0, 0);
    ASSERT_NEAR(contact_of(at(rect(2, 2), 4, 4), square).depth, 6);
    ASSERT_NEAR(contact_of(at(circle(1), 5, 5), at(circle(2), 5, 5)).depth, 3);
    assert_contact(square, at(circle(1), 10.5, 5), 0.5, 1, 0);
    assert_contact(square, at(circle(1), 9, 5), 2, 1, 0);
    assert_contact(square, at(circle(1), 10.3, 10.4), 0.5, 0.6, 0.8);
    assert_contact(square, at(rect(1, 1), 3, 10), 0, 0, 1);
    assert_contact(square, at(box(1, 1), 3, 10.25), 0.25, 0, 1);
    cld_body a = at(circle(1), 0, 0);
    cld_body b = at(circle(1), 5, 0);
    cld_contact contact;
    ck_assert_int_eq(cld_penetration(&a, &b, NULL, &contact), CLD_NOT_FOUND);
    cld_gap gap = gap_of(a, b);
    ck_assert(gap.distance == 3 && gap.on_a.x == 1 && gap.on_b.x == 4);
    ASSERT_NEAR(gap_of(at(rect(20, 0), 1000, 1000), at(circle(20), 50, 50)).distance,
                1323.5028842544405);
}
END_TEST

START_TEST(a_concave_room) {
    cld_body walls = at(room(), 0, 0);
    ASSERT_NEAR(gap_of(walls, at(rect(2, 2), 4, 4)).distance, 2);
    assert_contact(walls, at(circle(1), 2.75, 5), 0.25, 1, 0);
    assert_contact(walls, at(circle(1), 2.75, 2.9), 0.25, 1, 0);
    assert_contact(walls, at(circle(1), 2, 5), 1, 1, 0);
    assert_contact(walls, at(circle(0.5), 1.8, 5), 0.7, 1, 0);
    assert_contact(walls, at(circle(0.25), 1.5, 5), 0.75, 1, 0);
    assert_contact(walls, at(dot(), 0.5, 5), 0.5, -1, 0);
    assert_contact(walls, at(dot(), 2, 5), 0, 1, 0);
    assert_contact(walls, at(rect(1, 1), 1.2, 5), 0.8, 1, 0);
    ASSERT_NEAR(contact_of(walls, at(dot(), 2, 2)).depth, 0);
    ASSERT_NEAR(contact_of(walls, at(rect(1, 1), 2, 2)).depth, 0);
    cld_body ball = at(circle(1), 2.75, 2.9);
    ck_assert_int_eq(resolve(walls, &ball, 5, 1e-9), 2);
    ASSERT_VEC(ball.pose, 3, 3);
}
END_TEST

START_TEST(a_thin_wall_pushes_back_not_through) {
    cld_body wall = at(polygon(POINTS({0, -9}, {9, -9}, {0.1, -8}, {0.1, 9}, {0, 9})), 0, 0);
    assert_contact(wall, at(circle(1), -0.7, 0), 0.3, -1, 0);
    assert_contact(wall, at(box(2, 2), 0.8, 0), 0.3, 1, 0);
    assert_contact(at(polyline(POINTS({0, -9}, {0, 0}, {0, 9})), 0, 0), at(box(2, 2), 0.8, 0.9),
                   0.2, 1, 0);
}
END_TEST

START_TEST(seams_are_not_surfaces) {
    cld_body floors[] = {at(tiles(20, 8), -10, -8), at(mask(4, ROWS("######", "#####.")), -10, -8)};
    for (size_t i = 0; i < COUNT(floors); i++) {
        assert_contact(floors[i], at(box(1, 1), 0.45, 0.3), 0.2, 0, 1);
        assert_contact(floors[i], at(box(1, 1), 0, -0.2), 0.7, 0, 1);
        assert_contact(floors[i], at(circle(0.5), 0.1, -0.2), 0.7, 0, 1);
        assert_contact(floors[i], at(circle(0.2), 0.5, -2.5), 2.7, 0, 1);
        assert_contact(floors[i], at(dot(), 0, -2), 2, 0, 1);
        assert_contact(floors[i], at(dot(), 0, 0), 0, 0, 1);
        assert_contact(floors[i], at(rect(1, 1), 0, 0), 0, 0, 1);
        assert_contact(floors[i], at(rect(1, 1), 0, -1), 1, 0, 1);
    }
}
END_TEST

START_TEST(parts_are_named) {
    cld_body man = at(compound(PARTS({circle(1), {0, 3, 0}, "head"},
                                     {rect(2, 2), {-1, 0, 0}, "body"}, {dot(), {5, 0, 0}, NULL})),
                      10, 0);
    cld_body ball = at(circle(1), 10, 4.5);
    assert_contact(man, ball, 0.5, 0, 1);
    ck_assert_str_eq(contact_of(man, ball).part_a, "head");
    ck_assert_str_eq(contact_of(ball, man).part_b, "head");
    ck_assert_str_eq(gap_of(man, at(dot(), 10, -9)).part_a, "body");
    ck_assert_str_eq(ray(man, (cld_vec){0, 3}, (cld_vec){20, 3}).part, "head");
    ck_assert_str_eq(ray(man, (cld_vec){10, 1}, (cld_vec){20, 3}).part, "body");
    ck_assert_str_eq(sweep(at(circle(1), 10, -9), (cld_vec){0, 20}, man).part, "body");
    const char *part = NULL;
    cld_body blast = at(circle(4), 14, 0);
    MUST(cld_touched_part(&blast, &man, 0, NULL, &part));
    ck_assert_str_eq(part, "head");
    blast = at(circle(1), 15, 0);
    MUST(cld_touched_part(&blast, &man, 0, NULL, &part));
    ck_assert_ptr_null(part);
    MUST(cld_touched_part(&blast, &man, 3, NULL, &part));
    ck_assert_str_eq(part, "body");
}
END_TEST

/* Anything small enough for its rooms comes out of a level, from anywhere in it. */
static void check_level(scene *stage, int seed) {
    static model outline;
    double unit = stage->unit;
    const cld_shape *levels[] = {
        mask(30 * unit, ROWS("#####", "#..##", "#...#", "##.##")),
        wheel(200, 100 * unit, 20 * unit),
        compound(PARTS({rect(90 * unit, 30 * unit), {0, 0, 0}, NULL},
                       {rect(30 * unit, 60 * unit), {0, 30 * unit, 0}, NULL},
                       {circle(20 * unit), {90 * unit, 10 * unit, 0}, NULL})),
        polygon(POINTS({0, 0}, {99 * unit, 0}, {99 * unit, 30 * unit}, {30 * unit, 30 * unit},
                       {0, 99 * unit}))};
    cld_body level = scene_place(stage, levels[seed % 4]);
    model_of(&outline, level);
    cld_vec place = scene_point_near(stage, &outline);
    cld_body mover = scene_place(
        stage, scene_shape(stage, (cld_shape_type)rng_int(&stage->random, CLD_POINT, CLD_MASK)));
    mover = moved(turned(mover.shape, place.x, place.y, mover.pose.angle), scene_motion(stage), 1);
    REQUIRE(resolve(level, &mover, 40, 1e-4 * unit) <= 40, "seed %d: it never comes out", seed);
    if (within(level, mover, 0)) {
        bool free = false;
        for (int i = 0; i < 16 && !free; i++) {
            free =
                !within(level, moved(mover, (cld_vec){cos(i * 0.4), sin(i * 0.4)}, 1e-2 * unit), 0);
        }
        REQUIRE(free, "seed %d: it is still inside", seed);
    }
}

START_TEST(moving_and_asking_again_ends) {
    for_scenes(600, false, check_level);
}
END_TEST

START_TEST(fine_outlines_part_in_a_few_moves) {
    cld_body blob = at(wheel(400, 10, 0.1), 0, 0);
    cld_body other = moved(blob, (cld_vec){15, 1}, 1);
    ck_assert_int_le(resolve(blob, &other, 8, 1e-3), 8);
    ck_assert_double_lt(hypot(other.pose.x, other.pose.y), 20.5);
}
END_TEST

START_TEST(a_slight_push_into_a_corner_is_a_slight_contact) {
    const cld_shape *cells = mask(1, ROWS("####", "#..#", "#..#", "####"));
    const cld_shape *movers[] = {box(0.8, 0.6),
                                 polygon(POINTS({0, 0.3}, {-0.4, -0.3}, {0, 0}, {0.4, -0.3}))};
    const double pushes[] = {1e-9, 1e-3, 0.05};
    for (int step = 0; step < 100; step++) {
        double angle = step / 16.0, push = pushes[step % 3];
        cld_vec home = {1.4 - push, 1.3 - push};
        cld_body walls = turned(cells, 0, 0, angle);
        cld_body start = turned(movers[_i], cos(angle) * home.x - sin(angle) * home.y,
                                sin(angle) * home.x + cos(angle) * home.y, angle);
        REQUIRE(contact_of(start, walls).depth < 2 * push, "step %d", step);
        cld_body end = start;
        REQUIRE(resolve(walls, &end, 6, 1e-10) <= 6, "step %d", step);
        REQUIRE(hypot(end.pose.x - start.pose.x, end.pose.y - start.pose.y) < 3 * push, "step %d",
                step);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, convex_pairs);
    tcase_add_test(tests, a_concave_room);
    tcase_add_test(tests, a_thin_wall_pushes_back_not_through);
    tcase_add_test(tests, seams_are_not_surfaces);
    tcase_add_test(tests, parts_are_named);
    tcase_add_test(tests, moving_and_asking_again_ends);
    tcase_add_test(tests, fine_outlines_part_in_a_few_moves);
    tcase_add_loop_test(tests, a_slight_push_into_a_corner_is_a_slight_contact, 0, 2);
}
