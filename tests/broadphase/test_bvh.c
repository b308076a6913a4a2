/* The spatial index on hard scenes. Costs are counted in steps, which don't depend on the machine.
 */
#include "tests/world/audit.h"
#include "tests/world/scene.h"

enum { TILES = 20000, QUERIES = 100, PLENTY = 1 << 30 };

static const double SIDE = 565; /* of a level of TILES */

typedef struct costs {
    int64_t overlap, ray, nearest, sweep;
} costs;

static int64_t spent(cld_status status, cld_work *work, cld_hits *hits) {
    MUST(status);
    cld_hits_free(hits);
    int64_t steps = PLENTY - work->steps;
    work->steps = PLENTY;
    return steps;
}

/* The mean for small regions, long diagonal casts and the nearest few, over a level's square. */
static costs measure(cld_view view, cld_vec corner) {
    cld_work work = {PLENTY, NULL};
    cld_search search = {.view = view, .limit = 5, .work = &work};
    cld_shape *region = box(6, 6);
    rng random = {7};
    costs total = {0};
    cld_hits hits;
    for (int i = 0; i < QUERIES; i++) {
        cld_vec at = {corner.x + rng_real(&random, 0, SIDE), corner.y};
        at.y += rng_real(&random, 0, SIDE);
        cld_body body = cld_body_make(region, (cld_pose){at.x, at.y, 0}, CLD_FIT_EXACT);
        cld_vec by = {SIDE, SIDE}, to = {at.x + by.x, at.y + by.y};
        cld_nearby nearby = {at, INFINITY, &(cld_cone){i, 0.3}, {NULL, 0}};
        total.overlap += spent(cld_search_overlap(&search, &body, 0, &hits), &work, &hits);
        total.ray += spent(cld_search_ray(&search, at, to, false, &hits), &work, &hits);
        total.sweep += spent(cld_search_sweep(&search, &body, by, false, &hits), &work, &hits);
        total.nearest += spent(cld_search_nearest(&search, &nearby, &hits), &work, &hits);
    }
    cld_shape_release(region);
    return (costs){total.overlap / QUERIES, total.ray / QUERIES, total.nearest / QUERIES,
                   total.sweep / QUERIES};
}

/* Going through even a tenth of the tiles would cost more than any of these. */
static void expect_cheap(const cld_world *world, cld_vec corner) {
    audit_world(world);
    costs cost = measure(cld_world_now(world), corner);
    ck_assert_int_lt(cost.overlap, 300);
    ck_assert_int_lt(cost.ray, 400);
    ck_assert_int_lt(cost.sweep, 1000);
    ck_assert_int_lt(cost.nearest, 4000);
}

START_TEST(a_level_is_cheap_wherever_it_lies) {
    static const cld_vec corners[] = {{0, 0}, {-300, -300}, {2e7, -5e6}, {-9.9e11, 9.9e11}};
    cld_world *world = new_world(NULL, 0, NULL);
    put_level(world, TILES, corners[_i]);
    expect_cheap(world, corners[_i]);
    cld_world_destroy(world);
}
END_TEST

START_TEST(huge_shapes_and_far_clusters_dont_slow_the_rest) {
    cld_world *world = new_world(NULL, 0, NULL);
    put(world, "floor", box(1e12, 1), 0, -50);
    put(world, "sky", circle(1e6), 0, 2e6);
    put_level(world, TILES, (cld_vec){0, 0});
    cld_shape *speck = circle(0.001);
    for (size_t i = 0; i < 5000; i++) {
        put(world, numbered("pile-", i).text, cld_shape_retain(speck), -1e9, 1e12);
        put(world, numbered("dust-", i).text, cld_shape_retain(speck), -9 + (double)i * 1e-4, -9);
    }
    cld_shape_release(speck);
    expect_cheap(world, (cld_vec){0, 0});
    cld_world_destroy(world);
}
END_TEST

START_TEST(sorted_insertion_and_endless_moves_keep_it_in_shape) {
    test_allocator memory = test_allocator_make();
    cld_world *world = new_world(NULL, 0, &memory);
    cld_shape *square = rect(1, 1);
    for (size_t i = 0; i < TILES; i++) {
        size_t row = i / 141;
        put(world, numbered("t", i).text, cld_shape_retain(square), (double)(i % 141 * 4),
            (double)(row * 4));
    }
    cld_shape_release(square);
    expect_cheap(world, (cld_vec){0, 0});
    rng random = {3};
    for (size_t i = 0; i < (size_t)TILES * 5; i++) {
        cld_pose pose = {rng_real(&random, 0, SIDE), 0, 0};
        pose.y = rng_real(&random, 0, SIDE);
        MUST(cld_world_move(world, numbered("t", rng_bits(&random) % TILES).text, pose));
    }
    expect_cheap(world, (cld_vec){0, 0});
    ck_assert_uint_lt(memory.live_bytes / TILES, 200);
    cld_world_destroy(world);
}
END_TEST

START_TEST(the_past_costs_at_most_twice_the_present_when_everything_moves) {
    static label names[TILES];
    static cld_placement poses[TILES];
    cld_world *world = new_world(NULL, 4, NULL);
    put_level(world, TILES, (cld_vec){0, 0});
    for (size_t i = 0; i < TILES; i++) {
        names[i] = numbered("tile-", i);
        poses[i] =
            (cld_placement){names[i].text, pose_of(cld_world_now(world), names[i].text), false};
    }
    rng random = {5};
    for (int64_t number = 1; number <= 8; number++) {
        for (size_t i = 0; i < TILES; i++) {
            poses[i].pose.x += 0.3 * cos((double)i);
            poses[i].pose.y += 0.3 * sin((double)i);
            poses[i].pose.angle += rng_real(&random, 0, 0.1);
        }
        tick(world, (cld_tick){.number = number, .poses = poses, .pose_count = TILES});
    }
    expect_cheap(world, (cld_vec){0, 0});
    costs now = measure(cld_world_now(world), (cld_vec){0, 0});
    for (int i = 4; i < 8; i++) {
        costs past = measure(view_at(world, i + 0.5), (cld_vec){0, 0});
        ck_assert_int_le(past.overlap, 2 * now.overlap);
        ck_assert_int_le(past.ray, 2 * now.ray);
        ck_assert_int_le(past.sweep, 2 * now.sweep);
        ck_assert_int_le(past.nearest, 2 * now.nearest);
    }
    cld_world_destroy(world);
}
END_TEST

/* Such a batch is not put in a copy, so a failure has to take out again what was added. */
START_TEST(a_small_batch_in_a_large_world_is_all_or_nothing) {
    enum { LEVEL = 1500, BATCH = 150, ROUNDS = 2 };
    test_allocator memory = test_allocator_make();
    cld_world *world = new_world(NULL, 0, &memory);
    put_level(world, LEVEL, (cld_vec){0, 0});
    cld_shape *disc = circle(1);
    rng random = {9};
    for (size_t round = 0; round < ROUNDS; round++) {
        label names[BATCH];
        cld_collider batch[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            names[i] = numbered("tile-", (i * 10 + round) * 10000 + 9999); /* among the level's */
            batch[i] = (cld_collider){.name = names[i].text, .shape = disc, .sensor = i % 9 == 0};
            batch[i].pose.x = rng_real(&random, 0, 150);
            batch[i].pose.y = rng_real(&random, 0, 150);
        }
        size_t failures = 0;
        for (cld_status status = CLD_NO_MEMORY; status != CLD_OK; failures += status != CLD_OK) {
            REQUIRE(status == CLD_NO_MEMORY && cld_world_count(world) == LEVEL + round * BATCH,
                    "after %zu failures", failures);
            cld_world *sharer = round > 0 ? new_world(world, 0, NULL) : NULL;
            memory.fail_from = memory.requests + 1 + 3 * failures;
            status = cld_world_put(world, batch, BATCH, NULL);
            memory.fail_from = 0;
            audit_world(world);
            cld_world_destroy(sharer);
        }
        ck_assert_uint_gt(failures, BATCH / 3);
        ck_assert_uint_eq(cld_world_count(world), LEVEL + (round + 1) * BATCH);
    }
    cld_shape_release(disc);
    cld_world_destroy(world);
    ck_assert_uint_eq(memory.live_bytes, 0);
}
END_TEST

START_TEST(a_pile_is_bounded_by_the_limit_and_by_the_budget) {
    enum { PILE = 5000 };
    cld_world *world = new_world(NULL, 0, NULL);
    cld_shape *square = rect(1, 1);
    for (size_t i = 0; i < PILE; i++) {
        put(world, numbered("", 10000 + i).text, cld_shape_retain(square), 0, 0);
    }
    cld_shape_release(square);
    cld_work work = {(int64_t)PILE * 50, NULL};
    cld_search search = {.view = cld_world_now(world), .limit = 2, .work = &work};
    cld_hits hits;
    MUST(cld_search_pairs(&search, &hits));
    ck_assert(hits.truncated && hits.count == 2 && hits.capacity < 20);
    ck_assert_str_eq(hits.items[1].other, "10002");
    cld_hits_free(&hits);
    search.limit = SIZE_MAX;
    ck_assert_int_eq(cld_search_pairs(&search, &hits), CLD_TOO_COSTLY);
    ck_assert_ptr_null(hits.items);
    /* These meet a vertex of every square, and only the first's normal may cost a search. */
    work.steps = (int64_t)PILE * 200;
    MUST(cld_search_ray(&search, (cld_vec){-1, 0}, (cld_vec){5, 0}, false, &hits));
    ck_assert(hits.items->normal.x == -1 && hits.items->distance == 0);
    ck_assert_str_eq(names_of(&hits), "10000");
    put(world, "target", circle(1), 4, 0);
    cld_shot shot = cld_shot_make("target", (cld_vec){-1, 0}, (cld_vec){5, 0});
    cld_verdict verdict;
    work.steps = (int64_t)PILE * 200;
    MUST(cld_validate_hit(world, &shot, &work, &verdict));
    ck_assert(verdict.reason == CLD_BLOCKED && verdict.hit.normal.x == -1);
    ck_assert_str_eq(verdict.hit.name, "10000");
    for (size_t i = 0; i < PILE; i += 2) {
        MUST(cld_world_delete(world, numbered("", 10000 + i).text));
    }
    audit_world(world);
    cld_world_destroy(world);
}
END_TEST

START_TEST(long_filters_are_paid_for_but_not_multiplied) {
    enum { IGNORED = 10000 };
    static label names[IGNORED];
    static const char *ignored[IGNORED];
    for (size_t i = 0; i < IGNORED; i++) {
        names[i] = numbered("tile-", i + 1);
        ignored[i] = names[i].text;
    }
    cld_world *world = new_world(NULL, 0, NULL);
    put_level(world, IGNORED, (cld_vec){0, 0});
    cld_work work = {IGNORED, NULL};
    cld_search search = {cld_world_now(world), {.ignore = {ignored, IGNORED}}, NULL, 10, &work};
    cld_hits hits;
    ck_assert_int_eq(cld_search_names(&search, NULL, NULL, &hits), CLD_TOO_COSTLY);
    work.steps = (int64_t)IGNORED * 50;
    MUST(cld_search_names(&search, NULL, NULL, &hits));
    ck_assert_str_eq(names_of(&hits), "tile-0");
    cld_world_destroy(world);
}
END_TEST

START_TEST(bad_numbers_are_refused) {
    cld_world *world = new_world(NULL, 0, NULL);
    cld_search search = {.view = cld_world_now(world), .limit = 1};
    cld_shape *shape = circle(1);
    cld_body body = cld_body_make(shape, (cld_pose){0}, CLD_FIT_EXACT);
    cld_vec zero = {0, 0}, bad = {0, NAN};
    cld_nearby nearby[] = {{bad, 1, NULL, {NULL, 0}},
                           {zero, -1, NULL, {NULL, 0}},
                           {zero, 1, &(cld_cone){0, -1}, {NULL, 0}}};
    cld_hits hits;
    ck_assert_int_eq(cld_search_overlap(&search, &body, -1, &hits), CLD_INVALID);
    ck_assert_int_eq(cld_search_ray(&search, zero, bad, true, &hits), CLD_INVALID);
    ck_assert_int_eq(cld_search_sweep(&search, &body, bad, true, &hits), CLD_INVALID);
    for (size_t i = 0; i < COUNT(nearby); i++) {
        ck_assert_int_eq(cld_search_nearest(&search, &nearby[i], &hits), CLD_INVALID);
    }
    cld_shape_release(shape);
    cld_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_level_is_cheap_wherever_it_lies, 0, 4);
    tcase_add_test(tests, huge_shapes_and_far_clusters_dont_slow_the_rest);
    tcase_add_test(tests, sorted_insertion_and_endless_moves_keep_it_in_shape);
    tcase_add_test(tests, the_past_costs_at_most_twice_the_present_when_everything_moves);
    tcase_add_test(tests, a_small_batch_in_a_large_world_is_all_or_nothing);
    tcase_add_test(tests, a_pile_is_bounded_by_the_limit_and_by_the_budget);
    tcase_add_test(tests, long_filters_are_paid_for_but_not_multiplied);
    tcase_add_test(tests, bad_numbers_are_refused);
}
