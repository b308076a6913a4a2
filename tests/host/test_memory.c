/* Memory limits mean what they say: with copies, across restarts, and when memory is full. */
#include <stdio.h>

#include "server/store/store.h"
#include "tests/host/rig.h"

enum { LEVEL = 10000, COPIES = 60 };

static settings config;
static local_service daemon_;
static local_service *const local = &daemon_;

static void prepare(void) {
    config = settings_default();
}

static void restart(void) {
    local_close(local);
    open_service(local, &config);
}

/* Loads a level, and returns what it takes. */
static long start_with_level(void) {
    use_level(&config, boxes(0, LEVEL, 1));
    open_service(local, &config);
    return memory_used(local);
}

static long stored_bytes(void) {
    return number_after(strstr(ASK(local, "{'op':'stats'}"), "\"storage\":{"), "\"bytes\":");
}

static bool is_refused(const char *reply) {
    ck_assert_msg(strstr(reply, REPLY_OK) || strstr(reply, REPLY_CODE("out-of-memory")), "%s",
                  reply);
    return strstr(reply, REPLY_OK) == NULL;
}

/* The base is a level file, a durable world that a client filled, or one that is not kept. */
START_TEST(durable_copies_are_restored_within_the_same_limits) {
    config.state = scratch_path("state");
    const char *base = _i == 0 ? "default" : "base";
    if (_i == 0) {
        start_with_level();
    } else {
        open_service(local, &config);
        DO(local, "{'op':'world-create','world':'base','durable':%s}", _i == 1 ? "true" : "false");
        DO(local, "{'op':'put','world':'base','colliders':%s}", boxes(0, LEVEL, 1));
    }
    for (int i = 0; i < COPIES; i++) {
        DO(local, "{'op':'world-create','world':'m%d','base':'%s','durable':true}", i, base);
        DO(local, "{'op':'delete','world':'m%d','name':'c%d'}", i, i);
        if (i % 10 == 9) {
            DO(local, "{'op':'move','world':'%s','name':'c9999','x':%d}", base, i);
        }
    }
    long before = memory_used(local);
    ck_assert_int_lt(stored_bytes(), 3L * LEVEL * 150);
    config.max_memory = (size_t)before * 21 / 20;
    restart();
    ck_assert_int_le(memory_used(local), (long)config.max_memory);
    DO(local, "{'op':'put','world':'m7','name':'new','collider':{'radius':1}}");
    assert_has(ASK(local, "{'op':'get','world':'m7','name':'c7'}"), "unknown-collider");
    DO(local, "{'op':'get','world':'m8','name':'c7'}");
    assert_has(ASK(local, "{'op':'get','world':'m25','name':'c9999'}"), "\"x\":19,");
    local_close(local);
}
END_TEST

static bool refuse_record(void *user, const record *change, error_info *err) {
    (void)user, (void)change;
    return FAIL(err, ERROR_STORAGE, "the folder should be empty");
}

/* Stores copies of a world as version 1 did: each whole. */
static void store_whole_copies(int copies) {
    uv_loop_t loop;
    error_info err;
    ck_assert_int_eq(uv_loop_init(&loop), 0);
    store *state = store_open(config.state, &loop, &(store_hooks){.restore = refuse_record}, &err);
    ck_assert_ptr_nonnull(state);
    const char *circle = quoted("{'radius':1}");
    for (int copy = 0; copy < copies; copy++) {
        const char *world = quoted("m%d", copy);
        store_add(state, &(record){.type = RECORD_CREATE, .world = world, .text = "{}"});
        for (int i = 0; i < 2000; i++) {
            char name[16];
            ck_assert_int_gt(snprintf(name, sizeof name, "c%d", i), 0);
            store_add(state, &(record){.type = RECORD_PUT,
                                       .world = world,
                                       .name = name,
                                       .pose = {3 * i, i == copy},
                                       .text = circle});
        }
        ck_assert(store_commit(state, &err));
    }
    store_close(state);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
}

START_TEST(copies_that_were_stored_whole_share_memory_again) {
    long used[2];
    for (int i = 0; i < 2; i++) {
        config.state = scratch_path(quoted("state%d", i));
        store_whole_copies(i == 0 ? 1 : 10);
        open_service(local, &config);
        used[i] = memory_used(local);
        assert_has(ASK(local, "{'op':'get','world':'m%d','name':'c0'}", 7 * i),
                   i == 0 ? "\"y\":1," : "\"y\":0,");
        local_close(local);
    }
    ck_assert_int_lt(used[1], 2 * used[0]);
}
END_TEST

START_TEST(the_last_copy_takes_its_image_along) {
    config.state = scratch_path("state");
    open_service(local, &config);
    long empty = memory_used(local);
    DO(local, "{'op':'world-create','world':'base'}");
    DO(local, "{'op':'put','world':'base','colliders':%s}", boxes(0, 100, 1));
    DO(local, "{'op':'world-create','world':'a','base':'base','durable':true}");
    DO(local, "{'op':'delete','world':'base','name':'c1'}");
    DO(local, "{'op':'world-create','world':'b','base':'base','durable':true}");
    DO(local, "{'op':'world-drop','world':'a'}");
    restart();
    assert_has(ASK(local, "{'op':'worlds'}"), "{\"name\":\"b\",\"colliders\":99,");
    DO(local, "{'op':'world-drop','world':'b'}");
    ck_assert_int_eq(memory_used(local), empty);
    restart();
    ck_assert_int_eq(memory_used(local), empty);
    local_close(local);
}
END_TEST

/* Each copy is sent a reset that moves much of it, or deletes that are spread over it. */
START_TEST(the_way_out_of_a_full_memory_overshoots_by_a_quarter_at_most) {
    long limit = start_with_level() + 5 * MIB;
    config.max_memory = (size_t)limit;
    restart();
    for (int i = 0; i < COPIES; i++) {
        DO(local, "{'op':'world-create','world':'m%d','base':'default'}", i);
    }
    const char *poses = members(LEVEL / 4, "[7,7]");
    int refusals = 0;
    for (int i = 0; i < COPIES && refusals < 10; i++) {
        for (int name = 0; _i == 0 && name < LEVEL && refusals < 10; name += 32) {
            refusals +=
                is_refused(ASK(local, "{'op':'delete','world':'m%d','name':'c%d'}", i, name));
        }
        refusals += _i == 1 && is_refused(ASK(local,
                                              "{'op':'tick','world':'m%d','tick':1,'reset':true,"
                                              "'poses':%s}",
                                              i, poses));
    }
    ck_assert_int_gt(refusals, 0);
    long full = memory_used(local);
    ck_assert_int_le(full, limit + limit / 4);
    if (_i == 1) {
        DO(local, "{'op':'delete','world':'m0','name':'c0'}");
        DO(local, "{'op':'tick','world':'m0','tick':0,'reset':true}");
    }
    DO(local, "{'op':'world-drop','world':'m0'}");
    ck_assert_int_lt(memory_used(local), full);
    local_close(local);
}
END_TEST

START_TEST(a_world_is_not_charged_for_what_only_its_copies_hold) {
    long limit = 2 * MIB;
    config.max_world_memory = (size_t)limit;
    open_service(local, &config);
    DO(local, "{'op':'put','colliders':%s}", boxes(0, 2000, 1));
    int copies = 0;
    for (; memory_used(local) < 4 * limit; copies++) {
        DO(local, "{'op':'world-create','world':'m%d','base':'default'}", copies);
        DO(local, "{'op':'put','colliders':%s}", boxes(copies * 50 % 2000, 50, 2 + copies / 1e3));
    }
    /* The limit still holds for what it has itself. */
    long before = memory_used(local);
    for (int count = 2000;
         !is_refused(ASK(local, "{'op':'put','colliders':%s}", boxes(count, 50, 1))); count += 50) {
        ck_assert_int_lt(memory_used(local) - before, limit);
    }
    ck_assert_int_gt(memory_used(local) - before, limit / 2);
    assert_has(ASK(local, "{'op':'get','world':'m0','name':'c0'}"), "\"width\":1,");
    local_close(local);
}
END_TEST

/* The file is unchanged, or all of it is. The limit is the daemon's, or the world's. */
START_TEST(a_level_that_takes_most_of_the_memory_reloads) {
    long size = start_with_level();
    *(_i % 2 == 0 ? &config.max_memory : &config.max_world_memory) = (size_t)size * 11 / 10;
    restart();
    for (int round = 1; round <= 3; round++) {
        use_level(&config, boxes(0, LEVEL, _i < 2 ? 1 : 1 + round));
        DO(local, "{'op':'reload'}");
        ck_assert_int_le(memory_used(local), size * 11 / 10);
    }
    use_level(&config, boxes(0, LEVEL * 3 / 2, 1));
    assert_has(ASK(local, "{'op':'reload'}"), REPLY_CODE("out-of-memory"));
    local_close(local);
}
END_TEST

START_TEST(the_journal_grows_with_the_request) {
    enum { SIDE = 5000 };
    config.state = scratch_path("state");
    open_service(local, &config);
    buffer rows = {0};
    buffer_printf(&rows, "'%0*d'", SIDE, 1);
    for (int row = 1; row < SIDE; row++) {
        buffer_add_text(&rows, row == 77 ? ",'..#'" : ",''");
    }
    DO(local, "{'op':'put','name':'m','collider':{'type':'mask','rows':[%s]}}", buffer_text(&rows));
    ck_assert_int_lt(stored_bytes(), (long)rows.length + 512);
    buffer_free(&rows);
    restart();
    assert_has(ASK(local, "{'op':'point-in','name':'m','points':[[4999.5,0.5],[2.5,77.5],"
                          "[3.5,77.5]]}"),
               "[true,true,false]");
    local_close(local);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, prepare, NULL);
    tcase_add_loop_test(tests, durable_copies_are_restored_within_the_same_limits, 0, 3);
    tcase_add_test(tests, copies_that_were_stored_whole_share_memory_again);
    tcase_add_test(tests, the_last_copy_takes_its_image_along);
    tcase_add_loop_test(tests, the_way_out_of_a_full_memory_overshoots_by_a_quarter_at_most, 0, 2);
    tcase_add_test(tests, a_world_is_not_charged_for_what_only_its_copies_hold);
    tcase_add_loop_test(tests, a_level_that_takes_most_of_the_memory_reloads, 0, 4);
    tcase_add_test(tests, the_journal_grows_with_the_request);
}
