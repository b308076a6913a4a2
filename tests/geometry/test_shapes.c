/* Definitions, poses, and the faults that collision libraries are known for. */
#include "tests/geometry/scene.h"
#include "tests/support/allocator.h"

#include <stdlib.h>

START_TEST(ranges_take_their_ends_in_either_order) {
    ck_assert(cld_range_contains(5, 1, 1) && cld_range_contains(1, 5, 5));
    ck_assert(!cld_range_contains(5, 1, 0) && !cld_range_contains(1, 5, NAN));
    ck_assert(cld_ranges_overlap(5, 1, 9, 5) && !cld_ranges_overlap(5, 1, 9, 6));
    ck_assert(!cld_ranges_overlap(NAN, 1, 0, 5));
    ck_assert(cld_rect_contains((cld_vec){4, 0}, (cld_vec){0, 4}, (cld_vec){4, 4}));
    ck_assert(!cld_rect_contains((cld_vec){4, 0}, (cld_vec){0, 4}, (cld_vec){4, 5}));
    ck_assert(
        cld_rects_overlap((cld_vec){1, 1}, (cld_vec){0, 0}, (cld_vec){2, 1}, (cld_vec){1, 2}));
    ck_assert(
        !cld_rects_overlap((cld_vec){1, 1}, (cld_vec){0, 0}, (cld_vec){0, 3}, (cld_vec){1, 2}));
}
END_TEST

START_TEST(touching_collides_and_one_bit_apart_does_not) {
    cld_circle two = {{0, 0}, 2};
    ck_assert(cld_circles_overlap(two, (cld_circle){{3, 4}, 3}));
    ck_assert(!cld_circles_overlap(two, (cld_circle){{3, 4}, 2.9999999999999996}));
    ck_assert(cld_circle_contains((cld_circle){{0, 0}, 5}, (cld_vec){3, 4}));
    ck_assert(!cld_circle_contains((cld_circle){{0, 0}, 5}, (cld_vec){3, 4.000000000000001}));
    ck_assert(!cld_circle_contains(two, (cld_vec){NAN, 0}));
    ck_assert(cld_circle_contains((cld_circle){{-1e300, 0}, 1e300}, (cld_vec){-5e-324, 5e-324}));
    ck_assert(!cld_circle_contains((cld_circle){{-1e300, 0}, 1e300}, (cld_vec){0, 5e-324}));
    ck_assert(within(at(circle(2), 0, 0), at(circle(3), 3, 4), 0));
    ck_assert(!within(at(circle(2), 0, 0), at(circle(2.9999999999999996), 3, 4), 0));
    ck_assert(within(at(circle(2), 0, 0), at(circle(2.5), 3, 4), 0.5));
    ck_assert(within(at(rect(1, 1), 0, 0), at(rect(1, 1), 1, 1), 0));
    ck_assert(!within(at(rect(1, 1), 0, 0), at(rect(1, 1), 1.0000000000000002, 0), 0));
    ck_assert(within(at(circle(5), 0, 0), at(rect(2, 2), 3, 4), 0));
    ck_assert(!within(at(circle(5), 0, 0), at(rect(2, 2), 4, 4), 0));
    /* 0.1 + 0.2 rounds up to this gap, but is less than it. */
    ck_assert(!within(at(circle(0.1), 0, 0), at(circle(0.2), 0.1 + 0.2, 0), 0));
    ck_assert(within(at(circle(0.1), 0, 0), at(circle(0.2), 0.1 + 0.2, 0), 3e-17));
}
END_TEST

START_TEST(negative_and_zero_sizes) {
    cld_body backwards = at(rect(-20, -10), 100, 100);
    ck_assert(holds(backwards, 90, 95) && holds(backwards, 80, 90));
    ck_assert(!holds(backwards, 90, 85) && !holds(backwards, 101, 95));
    ck_assert(within(backwards, at(rect(-10, 12), 85, 80), 0));
    ck_assert(!within(at(rect(20, 0), 1000, 1000), at(circle(20), 50, 50), 0));
    ck_assert(holds(at(polygon(POINTS({1, 1})), 0, 0), 1, 1));
    ck_assert(holds(at(capsule((cld_vec){1, 1}, (cld_vec){1, 1}, 1), 0, 0), 2, 1));
}
END_TEST

START_TEST(either_winding_open_or_closed) {
    const cld_shape *rings[] = {polygon(POINTS({0, 20}, {8, 50}, {20, 50}, {0, 0})),
                                polygon(POINTS({0, 0}, {20, 50}, {8, 50}, {0, 20})),
                                polygon(POINTS({0, 20}, {8, 50}, {20, 50}, {0, 0}, {0, 20}))};
    for (size_t i = 0; i < COUNT(rings); i++) {
        ck_assert(within(at(rings[i], 0, 0), at(circle(1), 5, 25), 0));
        ck_assert(!within(at(rings[i], 0, 0), at(circle(1), 30, 10), 0));
    }
}
END_TEST

START_TEST(even_odd_filling) {
    cld_body octagon =
        at(polygon(POINTS({2, 0}, {4, 0}, {7, 3}, {7, 5}, {5, 7}, {3, 7}, {0, 4}, {0, 2})), 0, 0);
    ck_assert(!holds(octagon, 0, 0) && holds(octagon, 3, 0) && !holds(octagon, 6, 0));
    ck_assert(!within(at(room(), 0, 0), at(rect(2, 2), 4, 4), 0));
    cld_body bow = at(polygon(POINTS({0, 0}, {4, 4}, {4, 0}, {0, 4})), 0, 0);
    ck_assert(holds(bow, 1, 2) && !holds(bow, 2, 1) && holds(bow, 2, 2));
    cld_body star = at(polygon(POINTS({0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8})), 0, 0);
    ck_assert(!within(star, at(box(1, 1), 0, 0), 0) && holds(star, 0, 8));
    cld_body twice = at(polygon(POINTS({0, 0}, {9, 0}, {0, 9}, {0, 0}, {9, 0}, {0, 9})), 0, 0);
    ck_assert(!within(twice, at(box(1, 1), 2, 2), 0) && holds(twice, 4, 0));
}
END_TEST

START_TEST(masks_and_capsules) {
    cld_body cells = at(mask(2, ROWS("###", "#..", "###")), 0, 0);
    ck_assert(holds(cells, 1, 3) && !holds(cells, 4, 3) && holds(cells, 5, 5));
    ck_assert(!within(cells, at(circle(0.9), 4, 3), 0));
    ck_assert(within(cells, at(mask(1, ROWS("#")), 3, 1.5), 0));
    cld_body pill = at(capsule((cld_vec){0, 0}, (cld_vec){10, 0}, 1), 0, 0);
    ck_assert(holds(pill, 5, 1) && holds(pill, 11, 0) && !holds(pill, 11, 1));
}
END_TEST

START_TEST(fits) {
    cld_body ell = at(polygon(POINTS({0, 0}, {8, 0}, {8, 1}, {1, 1}, {1, 6}, {0, 6})), 0, 0);
    const cld_vec points[] = {{1, 1}, {3, 3}, {8, 6}, {9, 3}, {9.000000000000002, 3}};
    for (cld_fit fit = CLD_FIT_EXACT; fit <= CLD_FIT_CIRCLE; fit++) {
        for (size_t i = 0; i < COUNT(points); i++) {
            ck_assert(holds(fitted(ell, fit), points[i].x, points[i].y) == (i <= fit));
        }
    }
    cld_body layer = fitted(at(tiles(8, 6), 100, 0), CLD_FIT_CIRCLE);
    ck_assert(holds(layer, 104, 8) && !holds(layer, 104, nextafter(8, 9)));
    cld_body ball = fitted(turned(circle(5), 0, 0, 1), CLD_FIT_HULL);
    ck_assert(holds(ball, 3, 4) && !holds(ball, 3, 4.000000000000001));
}
END_TEST

START_TEST(quarter_turns_are_exact) {
    const long double quarter = 1.57079632679489661923132169163975144L;
    const cld_vec expected[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    /* At 145, rounding twice no longer gives the nearest double. */
    for (int k = -144; k <= 144; k++) {
        double angle = (double)(k * quarter);
        cld_vec turn = turned(NULL, 0, 0, angle).turn;
        REQUIRE(turn.x == expected[k & 3].x && turn.y == expected[k & 3].y, "%d quarters", k);
        for (int way = -1; way <= 1 && k != 0; way += 2) {
            turn = turned(NULL, 0, 0, nextafter(angle, way * 1e9)).turn;
            REQUIRE(turn.x != 0 && turn.y != 0, "beside %d quarters", k);
        }
    }
    cld_body square = turned(rect(32, 32), 0, 0, 1.5707963267948966);
    ck_assert(holds(square, -16, 0) && holds(square, -32, 16) && !holds(square, 1, 1));
}
END_TEST

START_TEST(rays_at_corners_parallels_and_ends) {
    cld_body square = at(rect(10, 10), 0, 0);
    cld_impact corner = ray(square, (cld_vec){-5, -5}, (cld_vec){15, 15});
    ck_assert(corner.t == 0.25 && corner.point.x == 0 && corner.point.y == 0);
    ck_assert(!ray(square, (cld_vec){-5, 10.5}, (cld_vec){30, 10.5}).hit);
    ASSERT_VEC(ray(square, (cld_vec){-5, 10}, (cld_vec){30, 10}).normal, -1, 0);
    ck_assert(ray(square, (cld_vec){5, 5}, (cld_vec){5, 5}).inside);
    ck_assert(!ray(square, (cld_vec){-1, 5}, (cld_vec){-1, 5}).hit);
    ck_assert(
        !ray(at(polyline(POINTS({100, 0}, {110, 10})), 0, 0), (cld_vec){108, 4}, (cld_vec){113, 15})
             .hit);
    cld_vec from = {-3.3, 0.7};
    cld_vec to = {7.1, 2.9};
    double t = ray(square, from, to).t;
    ck_assert(ray(at(rect(0.1, -77.7), 0, 30.3), from, to).t == t);
    ck_assert(ray(at(tiles(3, 3), 0, 0), from, to).t == t);
    cld_impact impact;
    MUST(cld_raycast(&square, from, to, t, NULL, &impact));
    ck_assert(impact.hit);
    MUST(cld_raycast(&square, from, to, nextafter(t, 0), NULL, &impact));
    ck_assert(!impact.hit);
}
END_TEST

START_TEST(a_cone_includes_its_edges) {
    cld_body post = at(dot(), 1, 1);
    cld_body wall = at(rect(1, 20), 3, -10);
    cld_vec eye = {0, 0};
    cld_gap gap;
    MUST(cld_closest_point(&post, eye, &(cld_cone){0, M_PI_4}, NULL, &gap));
    ck_assert_int_eq(cld_closest_point(&post, eye, &(cld_cone){0, 0.785}, NULL, &gap),
                     CLD_NOT_FOUND);
    MUST(cld_closest_point(&wall, eye, &(cld_cone){M_PI_2, M_PI_4}, NULL, &gap));
    ASSERT_VEC(gap.on_b, 3, 3);
}
END_TEST

START_TEST(bad_definitions_are_refused) {
    const cld_vec two[] = {{0, 0}, {1, 1}};
    const uint8_t none = 0xf0; /* only bits past the grid's end are set */
    const cld_shape_def bad[] = {
        {.type = (cld_shape_type)99},
        {.type = CLD_CIRCLE, .radius = -1},
        {.type = CLD_CIRCLE, .radius = NAN},
        {.type = CLD_RECT, .width = 1.1e12},
        {.type = CLD_BOX, .height = INFINITY},
        {.type = CLD_CAPSULE, .points = two, .point_count = 1},
        {.type = CLD_POLYLINE, .points = two, .point_count = 1},
        {.type = CLD_POLYGON, .points = two},
        {.type = CLD_POLYGON, .point_count = 2},
        {.type = CLD_POLYGON,
         .points = two,
         .point_count = 2,
         .ring_sizes = (size_t[]){2, 0},
         .ring_count = 2},
        {.type = CLD_POLYGON,
         .points = two,
         .point_count = 2,
         .ring_sizes = (size_t[]){1},
         .ring_count = 1},
        {.type = CLD_HULL, .points = (cld_vec[]){{0, NAN}}, .point_count = 1},
        {.type = CLD_MASK, .cell = 1, .grid = {&none, 2, 2}},
        {.type = CLD_MASK, .cell = 0, .grid = {&none, 4, 2}},
        {.type = CLD_MASK, .cell = 1e12, .grid = {&none, 4, 2}},
        {.type = CLD_COMPOUND},
        {.type = CLD_COMPOUND, .parts = &(cld_part){tiles(1, 1), {0, 0, 0}, NULL}, .part_count = 1},
        {.type = CLD_COMPOUND, .parts = &(cld_part){dot(), {0, 0, NAN}, NULL}, .part_count = 1},
    };
    for (size_t i = 0; i < COUNT(bad); i++) {
        cld_shape *shape = NULL;
        ck_assert_msg(cld_shape_create(&bad[i], NULL, NULL, &shape) == CLD_INVALID, "case %zu", i);
        ck_assert_ptr_null(shape);
    }
}
END_TEST

START_TEST(bad_arguments_are_refused) {
    cld_body good = at(rect(1, 1), 0, 0);
    cld_body lost = at(good.shape, NAN, 0);
    cld_vec nowhere = {0, INFINITY};
    cld_vec here = {0, 0};
    bool answer = false;
    cld_gap gap;
    cld_contact contact;
    cld_impact impact;
    cld_outline outline;
    cld_circle around;
    const cld_status statuses[] = {
        cld_point_in(&good, nowhere, 0, NULL, &answer),
        cld_point_in(&good, here, -1, NULL, &answer),
        cld_collide(&good, &good, NAN, NULL, &answer),
        cld_collide(&good, &lost, 0, NULL, &answer),
        cld_distance(&lost, &good, NULL, &gap),
        cld_penetration(&good, &lost, NULL, &contact),
        cld_raycast(&good, here, nowhere, 1, NULL, &impact),
        cld_raycast(&lost, here, here, 1, NULL, &impact),
        cld_sweep(&good, nowhere, &good, CLD_STOP_AT_ENTRY, 1, NULL, &impact),
        cld_blocks_sight(&good, nowhere, here, NULL, &answer),
        cld_closest_point(&good, here, &(cld_cone){0, -1}, NULL, &gap),
        cld_outline_of(&lost, 1, NULL, &outline),
        cld_outline_of(&good, 0, NULL, &outline),
        cld_enclosing_circle(&nowhere, 1, NULL, &around),
    };
    for (size_t i = 0; i < COUNT(statuses); i++) {
        ck_assert_msg(statuses[i] == CLD_INVALID, "case %zu", i);
    }
}
END_TEST

START_TEST(tiny_numbers_read_as_zero) {
    ck_assert(cld_shape_equal(polygon(POINTS({1e-31, -0.0})), polygon(POINTS({0, 0}))));
    ck_assert(cld_shape_equal(circle(9e-31), circle(0)) &&
              !cld_shape_equal(circle(1e-30), circle(0)));
    ck_assert(holds(turned(dot(), 1e-31, 0, 1e-31), 0, -1e-31));
    ck_assert(!holds(at(dot(), 1e-30, 0), 0, 0));
}
END_TEST

static void check_description(scene *stage, int seed) {
    cld_shape *shape = scene_shape(stage, (cld_shape_type)(seed % (CLD_COMPOUND + 1)));
    cld_shape_def def = cld_shape_describe(shape);
    REQUIRE(cld_shape_equal(shape, make_shape(def)), "seed %d", seed);
    REQUIRE(!cld_shape_equal(shape, circle(0.123)), "seed %d", seed);
}

START_TEST(a_description_makes_an_equal_shape) {
    for_scenes(300, true, check_description);
    ck_assert(cld_shape_describe(box(-3, 0.1)).width == -3);
    ck_assert(!cld_shape_equal(rect(1, 2), box(1, 2)));
    ck_assert(!cld_shape_equal(mask(1, ROWS("#.")), mask(1, ROWS(".#"))));
    ck_assert(!cld_shape_equal(compound(PARTS({dot(), {0, 0, 0}, "a"})),
                               compound(PARTS({dot(), {0, 0, 0}, NULL}))));
}
END_TEST

START_TEST(shapes_are_compact) {
    test_allocator counts = test_allocator_make();
    const cld_shape *models[] = {wheel(8, 1, 0), tiles(100, 100)};
    const size_t most_bytes[] = {190, (size_t)100 * 100 * 100};
    for (size_t i = 0; i < COUNT(models); i++) {
        cld_shape_def def = cld_shape_describe(models[i]);
        cld_shape *shape = NULL;
        MUST(cld_shape_create(&def, &counts.allocator, NULL, &shape));
        ck_assert(counts.live_bytes <= most_bytes[i] && (i > 0 || counts.requests == 1));
        cld_shape_release(cld_shape_retain(shape));
        ck_assert(cld_shape_equal(shape, models[i]));
        cld_shape_release(shape);
        ck_assert_uint_eq(counts.live_bytes, 0);
    }
}
END_TEST

START_TEST(parts_keep_their_own_labels_and_data) {
    const char *const a = "a", *const b = "b";
    const char *const texts[][2] = {{NULL, a}, {a, a}, {a, NULL}, {NULL, a},
                                    {a, b},    {b, b}, {a, a}};
    cld_part parts[COUNT(texts)];
    for (size_t i = 0; i < COUNT(texts); i++) {
        parts[i] = (cld_part){.shape = dot(), .label = texts[i][0], .data = texts[i][1]};
    }
    const cld_part *kept = cld_shape_describe(compound(parts, COUNT(parts))).parts;
    for (size_t i = 0; i < COUNT(texts); i++) {
        ck_assert_pstr_eq(kept[i].label, texts[i][0]);
        ck_assert_pstr_eq(kept[i].data, texts[i][1]);
        ck_assert(kept[i].label != a && kept[i].label != b && kept[i].data != a &&
                  kept[i].data != b);
    }
}
END_TEST

/* The parts are a shuffled grid, but for part _i, which is far away. */
START_TEST(one_far_part_spoils_neither_the_bvh_nor_the_hull) {
    enum { SIDE = 100, PART_COUNT = SIDE * SIDE, SHUFFLE = 3919, STEPS = 200 };
    static cld_part parts[PART_COUNT];
    cld_shape *square = rect(0.5, 0.5);
    for (int i = 0; i < PART_COUNT; i++) {
        div_t cell = div((i * SHUFFLE + 150) % PART_COUNT, SIDE);
        parts[i] = (cld_part){.shape = square, .pose = {cell.rem, cell.quot, 0}};
    }
    parts[_i].pose = (cld_pose){1e9, 50, 0};
    cld_body body = at(compound(parts, PART_COUNT), 0, 0);
    cld_impact impact;
    MUST(cld_raycast(&body, (cld_vec){50.75, 50.25}, (cld_vec){52, 50.25}, 1,
                     &(cld_work){.steps = STEPS}, &impact));
    ASSERT_VEC(impact.point, 51, 50.25);
    cld_outline outline;
    MUST(cld_outline_of(&body, 1, NULL, &outline));
    ck_assert_uint_eq(outline.count, 6);
    ASSERT_VEC(outline.bounds.min, 0, 0);
    ASSERT_VEC(outline.bounds.max, 1e9 + 0.5, 99.5);
    cld_outline_free(&outline);
}
END_TEST

enum { MOST_SIDE = 24 };

typedef struct coverage {
    size_t columns, blocks;
    int covered[MOST_SIDE * MOST_SIDE];
} coverage;

static cld_status cover(void *user, cld_block block) {
    coverage *seen = user;
    seen->blocks++;
    for (size_t row = block.row; row < block.row + block.rows; row++) {
        for (size_t column = block.column; column < block.column + block.columns; column++) {
            seen->covered[row * seen->columns + column]++;
        }
    }
    return CLD_OK;
}

static void check_merge(scene *stage, int seed) {
    uint8_t bits[MOST_SIDE * MOST_SIDE / 8];
    for (size_t i = 0; i < COUNT(bits); i++) {
        bits[i] =
            rng_int(&stage->random, 1, 4) <= seed % 5 ? 0xff : (uint8_t)rng_bits(&stage->random);
    }
    coverage seen = {.columns = (size_t)rng_int(&stage->random, 1, MOST_SIDE)};
    cld_grid grid = {bits, seen.columns, (size_t)rng_int(&stage->random, 1, MOST_SIDE)};
    MUST(cld_grid_merge(&grid, NULL, cover, &seen));
    for (size_t i = 0; i < COUNT(seen.covered); i++) {
        int solid = i < grid.columns * grid.rows ? bits[i / 8] >> i % 8 & 1 : 0;
        REQUIRE(seen.covered[i] == solid, "seed %d, cell %zu", seed, i);
    }
    REQUIRE(seed % 5 < 4 || seen.blocks == 1, "seed %d: a full grid is one block", seed);
}

START_TEST(merged_blocks_cover_each_cell_once) {
    for_scenes(500, false, check_merge);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, ranges_take_their_ends_in_either_order);
    tcase_add_test(tests, touching_collides_and_one_bit_apart_does_not);
    tcase_add_test(tests, negative_and_zero_sizes);
    tcase_add_test(tests, either_winding_open_or_closed);
    tcase_add_test(tests, even_odd_filling);
    tcase_add_test(tests, masks_and_capsules);
    tcase_add_test(tests, fits);
    tcase_add_test(tests, quarter_turns_are_exact);
    tcase_add_test(tests, rays_at_corners_parallels_and_ends);
    tcase_add_test(tests, a_cone_includes_its_edges);
    tcase_add_test(tests, bad_definitions_are_refused);
    tcase_add_test(tests, bad_arguments_are_refused);
    tcase_add_test(tests, tiny_numbers_read_as_zero);
    tcase_add_test(tests, a_description_makes_an_equal_shape);
    tcase_add_test(tests, shapes_are_compact);
    tcase_add_test(tests, parts_keep_their_own_labels_and_data);
    tcase_add_loop_test(tests, one_far_part_spoils_neither_the_bvh_nor_the_hull, 0, 2);
    tcase_add_test(tests, merged_blocks_cover_each_cell_once);
}
