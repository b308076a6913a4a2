/* Colliders by name, and worlds that share them. */
#include "core/base/siphash.h"
#include "tests/world/audit.h"
#include "tests/world/scene.h"

START_TEST(bad_colliders_are_refused_whole) {
    char long_name[CLD_MAX_NAME + 2] = {0};
    memset(long_name, 'x', CLD_MAX_NAME + 1);
    cld_shape *shape = circle(1);
    cld_collider bad[] = {
        {.name = NULL, .shape = shape},
        {.name = "", .shape = shape},
        {.name = long_name, .shape = shape},
        {.name = "good", .shape = shape},
        {.name = "a"},
        {.name = "a", .shape = shape, .pose = {NAN, 0, 0}},
        {.name = "a", .shape = shape, .pose = {0, 1.1e12, 0}},
        {.name = "a", .shape = shape, .pose = {0, 0, INFINITY}},
        {.name = "a", .shape = shape, .fit = CLD_FIT_CIRCLE + 1},
        {.name = "a", .shape = shape, .tags = NAMES("fine", "")},
        {.name = "a", .shape = shape, .tags = NAMES(long_name)},
    };
    cld_world *world = new_world(NULL, 0, NULL);
    for (size_t i = 0; i < COUNT(bad); i++) {
        cld_collider batch[] = {{.name = "good", .shape = shape}, bad[i]};
        ck_assert_int_eq(cld_world_put(world, batch, 2, NULL), CLD_INVALID);
        ck_assert_uint_eq(cld_world_count(world), 0);
    }
    put(world, long_name + 1, shape, 1e-31, -1e12);
    ck_assert_double_eq(pose_of(cld_world_now(world), long_name + 1).x, 0);
    ck_assert_int_eq(cld_world_move(world, long_name + 1, (cld_pose){0, NAN, 0}), CLD_INVALID);
    ck_assert_int_eq(cld_world_move(world, long_name, (cld_pose){0}), CLD_NOT_FOUND);
    ck_assert_int_eq(cld_world_delete(world, long_name), CLD_NOT_FOUND);
    cld_world_destroy(world);
    ck_assert_int_eq(cld_world_create(&(cld_world_options){.history = CLD_MAX_HISTORY + 1}, &world),
                     CLD_INVALID);
}
END_TEST

START_TEST(what_a_world_gave_out_can_be_put_back) {
    cld_world *world = new_world(NULL, 0, NULL);
    put_collider(
        world, (cld_collider){.name = "a", .shape = circle(1), .tags = NAMES("red"), .data = "1"});
    put_collider(world, (cld_collider){.name = "b", .shape = box(4, 4), .tags = NAMES("blue")});
    cld_view now = cld_world_now(world);
    cld_collider got[2];
    ck_assert(cld_view_get(&now, "a", &got[0]));
    got[0].pose.x = 10;
    MUST(cld_world_put(world, got, 1, NULL));

    ck_assert(cld_view_get(&now, "a", &got[0]) && cld_view_get(&now, "b", &got[1]));
    const char *first = got[0].name;
    got[0].name = got[1].name;
    got[1].name = first;
    MUST(cld_world_put(world, got, 2, NULL));
    ck_assert(cld_view_get(&now, "b", &got[0]));
    ck_assert_str_eq(got[0].tags.items[0], "red");
    ck_assert_str_eq(got[0].data, "1");
    ck_assert_str_eq(names_at(now, 10, 1), "b");
    MUST(cld_world_delete(world, got[0].name));
    ck_assert_uint_eq(cld_world_count(world), 1);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_long_chain_of_bases_costs_what_each_changed) {
    enum { LINKS = 3000 };
    test_allocator memory = test_allocator_make();
    cld_world *world = new_world(NULL, 0, &memory);
    put_level(world, 2000, (cld_vec){0, 0});
    for (size_t i = 0; i < LINKS; i++) {
        size_t before = memory.requests;
        cld_world *next = new_world(world, 0, &memory);
        REQUIRE(memory.requests == before + 1, "link %zu", i);
        MUST(cld_world_move(next, numbered("tile-", i % 2000).text, (cld_pose){-9, (double)i, 0}));
        REQUIRE(pose_of(cld_world_now(world), numbered("tile-", i % 2000).text).y != (double)i,
                "link %zu", i);
        REQUIRE(memory.requests < before + 20, "link %zu", i);
        cld_world_destroy(world);
        world = next;
    }
    audit_world(world);
    ck_assert_uint_lt(memory.live_bytes / 2000, 250);
    cld_world_destroy(world);
    ck_assert_uint_eq(memory.live_bytes, 0);
}
END_TEST

START_TEST(matches_share_their_level) {
    enum { MATCHES = 100, PLAYERS = 64, BYTES_A_MATCH = 60 * 1024 };
    cld_world *level = new_world(NULL, 0, NULL);
    put_level(level, 10000, (cld_vec){0, 0});
    test_allocator memory = test_allocator_make();
    cld_world *matches[MATCHES];
    cld_shape *shape = circle(0.5);
    rng random = {1};
    for (size_t i = 0; i < MATCHES; i++) {
        matches[i] = new_world(level, CLD_DEFAULT_HISTORY, &memory);
        label names[PLAYERS];
        cld_placement poses[PLAYERS];
        for (size_t p = 0; p < PLAYERS; p++) {
            names[p] = numbered("player-", p);
            double x = rng_real(&random, 0, 400), y = rng_real(&random, 0, 400);
            put(matches[i], names[p].text, cld_shape_retain(shape), x, y);
            poses[p] = AT(names[p].text, x + 0.1, y, 0);
        }
        tick(matches[i], (cld_tick){.number = 1});
        tick(matches[i], (cld_tick){.number = 2, .poses = poses, .pose_count = PLAYERS});
        MUST(cld_world_delete(level, numbered("tile-", i).text));
    }
    ck_assert_uint_lt(memory.live_bytes / MATCHES, BYTES_A_MATCH);
    cld_world_destroy(level);
    for (size_t i = 0; i < MATCHES; i++) {
        ck_assert_uint_eq(cld_world_count(matches[i]), 10000 - i + PLAYERS);
        cld_world_destroy(matches[i]);
    }
    cld_shape_release(shape);
    ck_assert_uint_eq(memory.live_bytes, 0);
}
END_TEST

START_TEST(a_handover_changes_only_what_differs) {
    test_allocator memory = test_allocator_make();
    cld_world *world = new_world(NULL, 8, &memory), *source = new_world(NULL, 0, NULL);
    put(world, "old", circle(1), 0, 0);
    put_level(source, 5000, (cld_vec){0, 0});
    size_t before = memory.requests;
    cld_handover *handover = NULL;
    MUST(cld_handover_prepare(world, source, &handover));
    cld_handover_commit(handover);
    ck_assert_uint_eq(memory.requests, before + 1);
    ck_assert_uint_eq(cld_world_count(world), 5000);

    /* Once it has ticked, an equal level from another load changes nothing. */
    tick(world, (cld_tick){.number = 1});
    cld_world_destroy(source);
    source = new_world(NULL, 0, NULL);
    put_level(source, 5000, (cld_vec){0, 0});
    before = memory.live_bytes;
    MUST(cld_handover_prepare(world, source, &handover));
    cld_handover_commit(handover);
    ck_assert_uint_eq(memory.live_bytes, before);
    cld_world_destroy(source);

    /* A source far smaller than the world, and then one far larger. */
    for (size_t count = 3; count < 9000; count *= 2000) {
        source = new_world(NULL, 0, NULL);
        put_level(source, count, (cld_vec){0, 0});
        MUST(cld_handover_prepare(world, source, &handover));
        cld_handover_commit(handover);
        ck_assert_uint_eq(cld_world_count(world), count);
        ck_assert_double_eq(pose_of(cld_world_now(world), "tile-2").x,
                            pose_of(cld_world_now(source), "tile-2").x);
        audit_world(world);
        cld_world_destroy(source);
    }
    cld_world_destroy(world);
}
END_TEST

START_TEST(names_come_and_go_in_any_order) {
    enum { NAME_COUNT = 20000 };
    test_allocator memory = test_allocator_make();
    cld_world *world = new_world(NULL, 0, &memory);
    cld_shape *shape = circle(1);
    size_t most_requests = 0;
    for (size_t i = 0; i < NAME_COUNT; i++) {
        size_t before = memory.requests;
        put(world, numbered("n", i * 7919 % NAME_COUNT).text, cld_shape_retain(shape), (double)i,
            0);
        most_requests =
            memory.requests - before > most_requests ? memory.requests - before : most_requests;
    }
    ck_assert_uint_lt(most_requests, 16); /* nothing is ever rebuilt */
    ck_assert_uint_lt(memory.live_bytes / NAME_COUNT, 210);
    cld_world_prefetch(world, NAMES("n1", "absent", "n19999"));
    for (size_t i = 0; i < NAME_COUNT; i++) {
        MUST(cld_world_delete(world, numbered("n", _i == 0 ? i : i * 331 % NAME_COUNT).text));
        if (i % 4000 == 0) {
            audit_world(world);
        }
    }
    audit_world(world);
    cld_shape_release(shape);
    cld_world_destroy(world);
}
END_TEST

typedef struct reading {
    size_t count;
    label last;
} reading;

static bool read_three(void *user, const cld_collider *collider) {
    reading *read = user;
    memcpy(read->last.text, collider->name, strlen(collider->name) + 1);
    return ++read->count < 3;
}

START_TEST(a_page_of_names_costs_its_own_length) {
    cld_world *world = new_world(NULL, 0, NULL);
    put_level(world, 30000, (cld_vec){0, 0});
    cld_work work = {200, NULL};
    cld_search search = {.view = cld_world_now(world), .limit = 3, .work = &work};
    cld_hits hits;
    MUST(cld_search_names(&search, "tile-29", "tile-2950", &hits));
    ck_assert(hits.truncated);
    ck_assert_str_eq(names_of(&hits), "tile-29500 tile-29501 tile-29502");
    reading read = {0};
    MUST(cld_view_each(&search.view, "tile-2950", &work, read_three, &read));
    ck_assert_str_eq(read.last.text, "tile-29501");
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_stale_hint_changes_no_answer) {
    cld_world *world = new_world(NULL, 0, NULL);
    char name[] = "ann";
    cld_world_prefetch(world, NAMES(name));
    put(world, "ann", circle(1), 1, 0);
    put(world, "bob", circle(1), 2, 0);
    cld_view now = cld_world_now(world);
    cld_body body;
    ck_assert(cld_view_body(&now, name, &body) && body.pose.x == 1);
    cld_world_prefetch(world, NAMES("absent", name));
    ck_assert(cld_view_body(&now, name, &body) && body.pose.x == 1);
    memcpy(name, "bob", sizeof name);
    ck_assert(cld_view_body(&now, name, &body) && body.pose.x == 2);
    cld_world_prefetch(world, NAMES(name));
    MUST(cld_world_delete(world, name));
    ck_assert(!cld_view_body(&now, name, &body));
    put(world, "cy", circle(1), 3, 0); /* takes the id */
    ck_assert_int_eq(cld_world_move(world, name, (cld_pose){0}), CLD_NOT_FOUND);
    put(world, "bob", circle(1), 4, 0);
    ck_assert(cld_view_body(&now, name, &body) && body.pose.x == 4);
    cld_world_destroy(world);
}
END_TEST

/* What CPython 3.11 gives for hash(b"...") with PYTHONHASHSEED=0, which is a key of zeros. */
START_TEST(the_hash_is_siphash_1_3) {
    const uint64_t zeros[2] = {0, 0}, other[2] = {0, 1};
    ck_assert_uint_eq(cld__siphash(zeros, "a", 1), 0x407448d2b89b1813U);
    ck_assert_uint_eq(cld__siphash(zeros, "abc", 3), 0xc03bc3a0042630f2U);
    ck_assert_uint_eq(cld__siphash(zeros, "swan12", 6), 0xfe471d1c51b170f4U);
    ck_assert_uint_eq(cld__siphash(zeros, "player-1", 8), 0x43c082cb58330104U);
    ck_assert_uint_eq(cld__siphash(zeros, "a name of 21 letters.", 21), 0x2c182c1cd5dfd6bfU);
    ck_assert_uint_ne(cld__siphash(zeros, "swan", 4), cld__siphash(other, "swan", 4));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, bad_colliders_are_refused_whole);
    tcase_add_test(tests, what_a_world_gave_out_can_be_put_back);
    tcase_add_test(tests, a_long_chain_of_bases_costs_what_each_changed);
    tcase_add_test(tests, matches_share_their_level);
    tcase_add_test(tests, a_handover_changes_only_what_differs);
    tcase_add_loop_test(tests, names_come_and_go_in_any_order, 0, 2);
    tcase_add_test(tests, a_page_of_names_costs_its_own_length);
    tcase_add_test(tests, a_stale_hint_changes_no_answer);
    tcase_add_test(tests, the_hash_is_siphash_1_3);
}
