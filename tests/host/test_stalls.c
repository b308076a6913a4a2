/* The host's own work is bounded too: it is charged to a request, or left to a worker.
 * The service runs in this process, so its loop turns only when a test says. */
#include "tests/host/rig.h"

enum { LARGE = 50000, FEW = 1000 };

#define CREATE_BIG "{\"op\":\"world-create\",\"world\":\"big\"}"
#define DROP_BIG "{\"op\":\"world-drop\",\"world\":\"big\"}"

static const char *put_circles(local_service *daemon, const char *world, int count) {
    return local_ask(daemon, scratch_text("{\"op\":\"put\",\"world\":\"%s\",\"colliders\":%s}",
                                          world, members(count, "{\"radius\":1}")));
}

static void use_circles(settings *config, int count) {
    use_level(config, members(count, "{'radius':1}"));
}

static void fill_and_drop(local_service *daemon, int count) {
    assert_has(local_ask(daemon, CREATE_BIG), REPLY_OK);
    assert_has(put_circles(daemon, "big", count), REPLY_OK);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    assert_has(local_ask(daemon, DROP_BIG), REPLY_OK);
}

/* Whether anything was left to a worker. */
static bool finish_background_work(local_service *daemon) {
    bool any = uv_loop_alive(&daemon->loop);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    return any;
}

START_TEST(a_dropped_world_is_freed_by_a_worker) {
    settings config = settings_default();
    local_service daemon;
    open_service(&daemon, &config);
    long empty = memory_used(&daemon);
    fill_and_drop(&daemon, LARGE);
    ck_assert(finish_background_work(&daemon));
    ck_assert_int_eq(memory_used(&daemon), empty);

    /* A stop frees what is still waiting, or the leak checker would say so. */
    fill_and_drop(&daemon, LARGE);
    local_close(&daemon);
}
END_TEST

START_TEST(many_small_worlds_share_one_allowance) {
    settings config = settings_default();
    local_service daemon;
    open_service(&daemon, &config);
    long empty = memory_used(&daemon);
    int handed_over = 0;
    for (int i = 0; i < LARGE / FEW; i++) {
        fill_and_drop(&daemon, FEW / 4);
        handed_over += finish_background_work(&daemon);
        ck_assert(i > 0 || handed_over == 0);
    }
    ck_assert(handed_over > 0 && handed_over < LARGE / FEW / 2);
    ck_assert_int_eq(memory_used(&daemon), empty);
    local_close(&daemon);
}
END_TEST

START_TEST(a_history_that_is_reset_is_freed_by_a_worker) {
    settings config = settings_default();
    local_service daemon;
    open_service(&daemon, &config);
    assert_has(local_ask(&daemon, "{\"op\":\"world-create\",\"world\":\"big\",\"history\":999}"),
               REPLY_OK);
    assert_has(put_circles(&daemon, "big", FEW), REPLY_OK);
    const char *poses[] = {members(FEW, "[0,0]"), members(FEW, "[9,9]")};
    for (int number = 0; number < 200; number++) {
        assert_has(
            local_ask(&daemon,
                      scratch_text("{\"op\":\"tick\",\"world\":\"big\",\"tick\":%d,\"poses\":%s}",
                                   number, poses[number % 2])),
            REPLY_OK);
    }
    long full = memory_used(&daemon);
    assert_has(local_ask(&daemon, "{\"op\":\"tick\",\"world\":\"big\",\"tick\":0,\"reset\":true}"),
               REPLY_OK);
    ck_assert(finish_background_work(&daemon));
    ck_assert_int_lt(memory_used(&daemon), full / 20);
    local_close(&daemon);
}
END_TEST

/* Closes it, and gives room for what it held and for little else. */
static size_t tight_limit(local_service *daemon) {
    size_t limit = (size_t)memory_used(daemon) * 21 / 20;
    local_close(daemon);
    return limit;
}

START_TEST(no_change_is_refused_for_memory_that_is_waiting_to_be_freed) {
    settings config = settings_default();
    local_service daemon;
    open_service(&daemon, &config);
    assert_has(put_circles(&daemon, "default", LARGE), REPLY_OK);
    config.max_memory = tight_limit(&daemon);
    open_service(&daemon, &config);
    fill_and_drop(&daemon, LARGE);
    ck_assert_str_eq(put_circles(&daemon, "default", LARGE),
                     scratch_text("{\"ok\":true,\"count\":%d}\n", LARGE));
    assert_has(local_ask(&daemon, CREATE_BIG), REPLY_OK);
    assert_has(put_circles(&daemon, "big", LARGE), REPLY_CODE("out-of-memory"));
    local_close(&daemon);
}
END_TEST

static void count_call(void *calls) {
    ++*(int *)calls;
}

START_TEST(nor_is_a_reload) {
    settings config = settings_default();
    use_circles(&config, LARGE);
    local_service daemon;
    open_service(&daemon, &config);
    config.max_memory = tight_limit(&daemon);
    use_circles(&config, 1);
    open_service(&daemon, &config);
    fill_and_drop(&daemon, LARGE);
    use_circles(&config, LARGE);

    int calls = 0;
    service_reload(daemon.daemon, count_call, &calls);
    uv_run(&daemon.loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(calls, 1);
    assert_has(local_ask(&daemon, "{\"op\":\"get\",\"name\":\"c9\"}"), REPLY_OK);
    local_close(&daemon);
}
END_TEST

static const char *move_all(local_service *daemon, const char *world) {
    return local_ask(daemon,
                     scratch_text("{\"op\":\"tick\",\"world\":\"%s\",\"tick\":1,\"poses\":%s}",
                                  world, members(FEW, "[9,9]")));
}

/* A copy has no files, and so keeps no overrides. */
START_TEST(a_tick_pays_for_the_edits_that_it_keeps) {
    settings config = settings_default();
    use_circles(&config, FEW);
    config.max_work = (int64_t)FEW * 100;
    local_service daemon;
    open_service(&daemon, &config);
    long before = memory_used(&daemon);
    assert_has(move_all(&daemon, "default"), REPLY_CODE("too-costly"));
    ck_assert_int_lt(memory_used(&daemon) - before, FEW); /* no override is left behind */
    assert_has(local_ask(&daemon, "{\"op\":\"get\",\"name\":\"c0\"}"), "\"x\":0");
    assert_has(local_ask(&daemon, "{\"op\":\"world-create\",\"world\":\"m\",\"base\":\"default\"}"),
               REPLY_OK);
    assert_has(move_all(&daemon, "m"), REPLY_OK);
    local_close(&daemon);
}
END_TEST

START_TEST(keys_and_data_are_paid_for) {
    settings config = settings_default();
    config.max_work = (int64_t)FEW * 10;
    local_service daemon;
    open_service(&daemon, &config);
    const char *requests[] = {
        scratch_text("{\"op\":\"put\",\"colliders\":%s}", members(FEW, "0")),
        scratch_text("{\"op\":\"put\",\"name\":\"a\",\"collider\":{\"radius\":1,\"data\":%s}}",
                     members(FEW, "0")),
        scratch_text("{\"op\":\"put\",\"name\":\"a\",\"collider\":{\"radius\":1,\"data\":%s}}",
                     members(FEW / 10, "1e300"))};
    assert_has(local_ask(&daemon, requests[_i]), REPLY_CODE("too-costly"));
    local_close(&daemon);
}
END_TEST

static void put_sensors(local_service *daemon, const char *more) {
    for (int i = 1; i <= 3; i++) {
        DO(daemon, "{'op':'put','name':'zone%d','collider':{'radius':1e4,'sensor':true%s}}", i,
           more);
    }
}

START_TEST(a_tick_with_too_many_events_names_the_sensor_and_the_remedy) {
    settings config = settings_default();
    config.max_work /= 10;
    use_level(&config, boxes(0, 10000, 1));
    local_service daemon;
    open_service(&daemon, &config);
    DO(&daemon, "{'op':'put','name':'a','collider':{'radius':1,'sensor':true}}");
    put_sensors(&daemon, "");
    const char *reply = ASK(&daemon, "{'op':'tick','tick':1}");
    assert_has(reply, REPLY_CODE("too-costly"));
    assert_has(reply, "sensor \\\"zone");
    assert_has(reply, "\\\"senses\\\"");
    put_sensors(&daemon, ",'senses':['player']");
    DO(&daemon, "{'op':'tick','tick':1}");
    local_close(&daemon);
}
END_TEST

/* Every event has two names of 500 bytes, once they are escaped. */
START_TEST(a_tick_whose_reply_is_past_the_limit_changes_nothing) {
    settings config = settings_default();
    config.max_work *= 10;
    local_service daemon;
    open_service(&daemon, &config);
    char slashes[501] = "";
    memset(slashes, '\\', sizeof slashes - 1);
    for (int i = 0; i < 540; i++) {
        DO(&daemon, "{'op':'put','name':'%s%d','collider':{'radius':1,'sensor':%s}}", slashes, i,
           i % 2 == 0 ? "true" : "false");
    }
    const char *reply = ASK(&daemon, "{'op':'tick','tick':1}");
    assert_has(reply, REPLY_CODE("too-large"));
    assert_has(reply, "senses");
    assert_has(ASK(&daemon, "{'op':'worlds'}"), "\"tick\":null");
    local_close(&daemon);
}
END_TEST

START_TEST(nor_does_a_slide) {
    settings config = settings_default();
    local_service daemon;
    open_service(&daemon, &config);
    DO(&daemon, "{'op':'put','colliders':%s}", boxes(0, 70, 1));
    DO(&daemon, "{'op':'put','name':'wall','collider':{'y':5,'width':999,'height':1,'data':'%*s'}}",
       (int)MIB, "");
    assert_has(ASK(&daemon, "{'op':'slide','data':true,'moves':%s}", members(70, "[0,9]")),
               REPLY_CODE("too-large"));
    assert_has(ASK(&daemon, "{'op':'get','name':'c0'}"), "\"y\":0,");
    local_close(&daemon);
}
END_TEST

/* Off the line y = x by less than rounding, each orientation test needs exact arithmetic. */
START_TEST(a_hull_pays_for_exact_arithmetic) {
    settings config = settings_default();
    config.max_work = 500000;
    local_service daemon;
    open_service(&daemon, &config);
    buffer points = {0};
    for (int i = 0; i < 20000; i++) {
        buffer_printf(&points, ",[%d.7,%d]", i, _i * i);
    }
    assert_has(ASK(&daemon, "{'op':'hull-of','points':[%s]}", buffer_text(&points) + 1),
               _i == 0 ? REPLY_OK : REPLY_CODE("too-costly"));
    buffer_free(&points);
    local_close(&daemon);
}
END_TEST

START_TEST(and_for_each_time_that_a_collider_is_named) {
    settings config = settings_default();
    local_service daemon;
    open_service(&daemon, &config);
    buffer points = {0}, names = {0};
    for (int i = 0; i < 20000; i++) {
        buffer_printf(&points, ",[%d,%d]", i, i);
    }
    for (int i = 0; i < 100; i++) {
        buffer_add_text(&names, ",'a'");
    }
    DO(&daemon, "{'op':'put','name':'a','collider':{'type':'polygon','x':0.7,'points':[%s]}}",
       buffer_text(&points) + 1);
    config.max_work /= 5;
    DO(&daemon, "{'op':'hull-of','name':'a'}");
    assert_has(ASK(&daemon, "{'op':'hull-of','names':[%s]}", buffer_text(&names) + 1),
               REPLY_CODE("too-costly"));
    buffer_free(&points);
    buffer_free(&names);
    local_close(&daemon);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_dropped_world_is_freed_by_a_worker);
    tcase_add_test(tests, many_small_worlds_share_one_allowance);
    tcase_add_test(tests, a_history_that_is_reset_is_freed_by_a_worker);
    tcase_add_test(tests, no_change_is_refused_for_memory_that_is_waiting_to_be_freed);
    tcase_add_test(tests, nor_is_a_reload);
    tcase_add_test(tests, a_tick_pays_for_the_edits_that_it_keeps);
    tcase_add_test(tests, a_tick_with_too_many_events_names_the_sensor_and_the_remedy);
    tcase_add_test(tests, a_tick_whose_reply_is_past_the_limit_changes_nothing);
    tcase_add_test(tests, nor_does_a_slide);
    tcase_add_loop_test(tests, a_hull_pays_for_exact_arithmetic, 0, 2);
    tcase_add_test(tests, and_for_each_time_that_a_collider_is_named);
    tcase_add_loop_test(tests, keys_and_data_are_paid_for, 0, 3);
}
