/* Running out of memory or of work, how work grows with size, and the vector path. */
#include "core/narrowphase/separating_axis.h"
#include "tests/geometry/scene.h"
#include "tests/support/allocator.h"

enum { QUERIES = 11 };

/* Makes one of the calls, and reduces its answer to a number. */
static cld_status ask(int query, const cld_body *a, const cld_body *b, cld_work *work,
                      double *answer) {
    cld_vec point = {b->pose.x, b->pose.y};
    cld_vec by = {2 * (a->pose.x - point.x), 2 * (a->pose.y - point.y)};
    bool yes = false;
    cld_gap gap = {0};
    cld_contact contact = {0};
    cld_impact impact = {0};
    cld_outline outline = {0};
    cld_shape *copy = NULL;
    cld_shape_def def = cld_shape_describe(a->shape);
    cld_status status = CLD_OK;
    switch (query) {
    case 0:
        status = cld_point_in(a, point, 0, work, &yes);
        break;
    case 1:
        status = cld_collide(a, b, 0, work, &yes);
        break;
    case 2:
        status = cld_distance(a, b, work, &gap);
        break;
    case 3:
        status = cld_raycast(a, point, vec_add(point, by), 1, work, &impact);
        break;
    case 4:
        status = cld_blocks_sight(a, point, vec_add(point, by), work, &yes);
        break;
    case 5:
        status = cld_closest_point(a, point, &(cld_cone){1, 2}, work, &gap);
        break;
    case 6:
    case 7:
        status = cld_sweep(b, by, a, (cld_stop)(query - 6), 1, work, &impact);
        break;
    case 8:
        status = cld_penetration(a, b, work, &contact);
        break;
    case 9:
        status = cld_outline_of(a, 1, work, &outline);
        break;
    default:
        status = cld_shape_create(&def, work->scratch, work, &copy);
        break;
    }
    *answer = yes + gap.distance + contact.depth + impact.t + outline.area + (copy != NULL) +
              vec_norm1(gap.on_b) + vec_norm1(contact.point) + vec_norm1(impact.point) +
              vec_norm1(contact.normal) + vec_norm1(impact.normal);
    cld_outline_free(&outline);
    cld_shape_release(copy);
    return status == CLD_NOT_FOUND ? CLD_OK : status;
}

static int64_t steps_for(int query, cld_body a, cld_body b, double *answer) {
    cld_work work = {INT64_MAX, NULL};
    MUST(ask(query, &a, &b, &work, answer));
    return INT64_MAX - work.steps;
}

/* The second body sits on the first's outline, where the exact methods are needed. */
static void make_pair(scene *stage, int seed, cld_body *a, cld_body *b) {
    static model outline;
    *b = scene_body(stage, &outline);
    *a = scene_body(stage, &outline);
    cld_vec place = scene_point_near(stage, &outline);
    *b = seed % 2 == 0 ? at(dot(), place.x, place.y) : fitted(*b, (cld_fit)(seed / 2 % 4));
}

static void check_memory(scene *stage, int seed) {
    cld_body a;
    cld_body b;
    make_pair(stage, seed, &a, &b);
    for (int query = 0; query < QUERIES; query++) {
        cld_status status = CLD_NO_MEMORY;
        for (size_t failing = 1; status == CLD_NO_MEMORY; failing++) {
            test_allocator counts = test_allocator_make();
            counts.fail_from = failing;
            double answer = 0;
            status = ask(query, &a, &b, &(cld_work){INT64_MAX, &counts.allocator}, &answer);
            REQUIRE(status == (counts.requests >= failing ? CLD_NO_MEMORY : CLD_OK) &&
                        counts.live_bytes == 0 && counts.live_blocks == 0,
                    "seed %d, query %d, allocation %zu", seed, query, failing);
        }
    }
}

START_TEST(any_allocation_may_fail) {
    for_scenes(400, false, check_memory);
}
END_TEST

static void check_extremes(scene *stage, int seed) {
    cld_body a;
    cld_body b;
    make_pair(stage, seed, &a, &b);
    for (int query = 0; query < QUERIES; query++) {
        double answer = 0;
        cld_status status = ask(query, &a, &b, &(cld_work){10000000, NULL}, &answer);
        REQUIRE(status == CLD_OK && isfinite(answer), "seed %d, query %d", seed, query);
    }
}

START_TEST(answers_are_finite_at_the_ends_of_the_range) {
    for_scenes(1500, true, check_extremes);
}
END_TEST

static void check_budget(scene *stage, int seed) {
    cld_body a;
    cld_body b;
    make_pair(stage, seed, &a, &b);
    for (int query = 0; query < QUERIES; query++) {
        double expected = 0;
        int64_t needed = steps_for(query, a, b, &expected);
        const int64_t budgets[] = {needed, needed - 1, needed * 3 / 4, needed / 3};
        for (size_t i = 0; i < COUNT(budgets); i++) {
            test_allocator counts = test_allocator_make();
            double answer = 0;
            cld_status status =
                ask(query, &a, &b, &(cld_work){budgets[i], &counts.allocator}, &answer);
            REQUIRE((i == 0 ? status == CLD_OK && answer == expected : status == CLD_TOO_COSTLY) &&
                        counts.live_blocks == 0,
                    "seed %d, query %d, budget %zu", seed, query, i);
        }
    }
}

START_TEST(a_budget_is_enough_or_says_so) {
    for_scenes(400, false, check_budget);
}
END_TEST

/* Sixteen times the vertices would cost 256 times the work if anything were quadratic. */
START_TEST(large_pairs_are_not_quadratic) {
    const double gaps[] = {150, 250};
    for (int wobble = 0; wobble <= 10; wobble += 10) {
        const cld_shape *shapes[] = {wheel(500, 100, wobble), wheel(8000, 100, wobble)};
        for (int i = 0; i < 2 * QUERIES; i++) {
            int64_t steps[2];
            for (size_t size = 0; size < 2; size++) {
                double answer = 0;
                steps[size] = steps_for(i / 2, turned(shapes[size], 0, 0, 0.3),
                                        turned(shapes[size], gaps[i % 2], 9, 1), &answer);
            }
            REQUIRE(steps[1] < 64 * steps[0], "wobble %d, case %d", wobble, i);
        }
    }
}
END_TEST

START_TEST(a_small_question_reads_little_of_a_large_shape) {
    enum { SIDE = 200 };
    cld_body large[] = {turned(tiles(SIDE, SIDE), 0, 0, 0.01),
                        turned(wheel((size_t)SIDE * SIDE, 100, 10), 100, 100, 0.01)};
    for (size_t i = 0; i < COUNT(large); i++) {
        for (cld_fit fit = CLD_FIT_EXACT; fit <= CLD_FIT_CIRCLE; fit++) {
            for (int query = 0; query < 8; query++) {
                double answer = 0;
                int64_t steps =
                    steps_for(query, fitted(large[i], fit), at(box(1, 1), -20, 90), &answer);
                REQUIRE(steps < SIDE * SIDE / 4, "shape %zu, fit %d, query %d", i, fit, query);
            }
        }
    }
}
END_TEST

START_TEST(the_way_out_of_a_layer_is_sought_nearby) {
    cld_body layer = at(tiles(200, 200), 0, 0);
    for (int i = 0; i < 40; i++) {
        cld_body buried = at(box(1, 1), 60 + i * 1.7, 198.7);
        cld_contact contact;
        MUST(cld_penetration(&layer, &buried, &(cld_work){40000, NULL}, &contact));
        ASSERT_NEAR(contact.depth, 1.8);
    }
}
END_TEST

static void check_lanes(scene *stage, int seed) {
    cld__convex pair[2];
    for (size_t i = 0; i < 2; i++) {
        size_t sides = (size_t)rng_int(&stage->random, 3, AXIS_LANES);
        cld_body body = scene_place(stage, wheel(sides, 6 * stage->unit, 0));
        pair[i] = (cld__convex){body.shape->points, body.shape->sides, body_transform(&body),
                                body_padding(&body)};
    }
    cld_contact chosen = {0};
    cld_contact portable = {0};
    REQUIRE(cld__sat_test(&pair[0], &pair[1], &chosen) ==
                    cld__sat_test_portable(&pair[0], &pair[1], &portable) &&
                chosen.depth == portable.depth && vec_equal(chosen.normal, portable.normal) &&
                vec_equal(chosen.point, portable.point),
            "seed %d", seed);
}

START_TEST(the_portable_path_gives_the_same_numbers) {
    for_scenes(5000, true, check_lanes);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_test(tests, a_budget_is_enough_or_says_so);
    tcase_add_test(tests, large_pairs_are_not_quadratic);
    tcase_add_test(tests, a_small_question_reads_little_of_a_large_shape);
    tcase_add_test(tests, the_way_out_of_a_layer_is_sought_nearby);
    tcase_add_test(tests, answers_are_finite_at_the_ends_of_the_range);
    tcase_add_test(tests, the_portable_path_gives_the_same_numbers);
}
