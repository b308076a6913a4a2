/* The host's own work is bounded too: it is charged to a request, or spread over the loop's rounds.
 * The service runs in this process, so its loop turns only when a test says. */
#include "tests/support/local.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

enum { LARGE = 40000, FEW = 1000 };

#define CREATE_BIG "{\"op\":\"world-create\",\"world\":\"big\"}"
#define DROP_BIG "{\"op\":\"world-drop\",\"world\":\"big\"}"

/* An object whose members, c0 and on, each have that value. */
static const char *members(int count, const char *value) {
    buffer text = {0};
    for (int i = 0; i < count; i++) {
        buffer_printf(&text, "%c\"c%d\":%s", i > 0 ? ',' : '{', i, value);
    }
    const char *whole = scratch_text("%s}", buffer_text(&text));
    buffer_free(&text);
    return whole;
}

static const char *put_circles(local_service *daemon, const char *world, int count) {
    return local_ask(daemon, scratch_text("{\"op\":\"put\",\"world\":\"%s\",\"colliders\":%s}",
                                          world, members(count, "{\"radius\":1}")));
}

static long memory_used(local_service *daemon) {
    return number_after(local_ask(daemon, "{\"op\":\"stats\"}"), "\"used\":");
}

static void open_service(local_service *daemon, const settings *config) {
    fault why;
    ck_assert_msg(local_open(daemon, config, &why), "%s", why.message);
}

static void fill_and_drop(local_service *daemon) {
    assert_has(local_ask(daemon, CREATE_BIG), REPLY_OK);
    assert_has(put_circles(daemon, "big", LARGE), REPLY_OK);
    assert_has(local_ask(daemon, DROP_BIG), REPLY_OK);
}

START_TEST(a_dropped_world_is_freed_over_many_rounds) {
    settings config = settings_default();
    local_service daemon;
    open_service(&daemon, &config);
    long empty = memory_used(&daemon);
    fill_and_drop(&daemon);
    int rounds = 0;
    for (bool more = true; more; rounds++) {
        more = uv_run(&daemon.loop, UV_RUN_NOWAIT) != 0;
    }
    ck_assert_int_gt(rounds, 10);
    ck_assert_int_eq(memory_used(&daemon), empty);

    /* A stop frees what is still waiting, or the leak checker would say so. */
    fill_and_drop(&daemon);
    ck_assert_int_gt(memory_used(&daemon), empty);
    local_close(&daemon);
}
END_TEST

START_TEST(no_change_is_refused_for_memory_that_is_waiting_to_be_freed) {
    settings config = settings_default();
    local_service daemon;
    open_service(&daemon, &config);
    assert_has(put_circles(&daemon, "default", LARGE), REPLY_OK);
    config.max_memory = (size_t)memory_used(&daemon) * 11 / 10;
    local_close(&daemon);

    open_service(&daemon, &config);
    fill_and_drop(&daemon);
    fill_and_drop(&daemon);
    assert_has(put_circles(&daemon, "default", LARGE), REPLY_OK);
    local_close(&daemon);
}
END_TEST

static const char *move_all(local_service *daemon, const char *world) {
    return local_ask(daemon,
                     scratch_text("{\"op\":\"tick\",\"world\":\"%s\",\"tick\":1,\"poses\":%s}",
                                  world, members(FEW, "[9,9]")));
}

/* A copy has no files, and so keeps no edits. */
START_TEST(a_tick_pays_for_the_edits_that_it_keeps) {
    const char *level = scratch_text("{\"colliders\":%s}", members(FEW, "{\"radius\":1}"));
    settings config = settings_default();
    config.sources = &(world_source){DEFAULT_WORLD, scratch_write("level.json", level)};
    config.source_count = 1;
    config.max_work = (int64_t)FEW * 100;
    local_service daemon;
    open_service(&daemon, &config);
    long before = memory_used(&daemon);
    assert_has(move_all(&daemon, "default"), REPLY_CODE("too-costly"));
    ck_assert_int_lt(memory_used(&daemon) - before, FEW); /* no edit is left behind */
    assert_has(local_ask(&daemon, "{\"op\":\"get\",\"name\":\"c0\"}"), "\"x\":0");
    assert_has(local_ask(&daemon, "{\"op\":\"world-create\",\"world\":\"m\",\"base\":\"default\"}"),
               REPLY_OK);
    assert_has(move_all(&daemon, "m"), REPLY_OK);
    local_close(&daemon);
}
END_TEST

START_TEST(many_keys_are_paid_for_before_they_are_compared) {
    settings config = settings_default();
    config.max_work = (int64_t)FEW * 10;
    local_service daemon;
    open_service(&daemon, &config);
    const char *requests[] = {
        scratch_text("{\"op\":\"put\",\"colliders\":%s}", members(FEW, "0")),
        scratch_text("{\"op\":\"put\",\"name\":\"a\",\"collider\":{\"radius\":1,\"data\":%s}}",
                     members(FEW, "0"))};
    assert_has(local_ask(&daemon, requests[_i]), REPLY_CODE("too-costly"));
    local_close(&daemon);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_dropped_world_is_freed_over_many_rounds);
    tcase_add_test(tests, no_change_is_refused_for_memory_that_is_waiting_to_be_freed);
    tcase_add_test(tests, a_tick_pays_for_the_edits_that_it_keeps);
    tcase_add_loop_test(tests, many_keys_are_paid_for_before_they_are_compared, 0, 2);
}
