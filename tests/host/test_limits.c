/* Memory limits, idle expiry and reply size, through the real daemon. */
#include <unistd.h>

#include "tests/support/suite.h"
#include "tests/support/talk.h"

static bool put_circle(test_peer *client, const char *world, int number) {
    buffer line = {0};
    buffer_printf(&line,
                  "{\"op\":\"put\",\"world\":\"%s\",\"name\":\"c%d\","
                  "\"collider\":{\"x\":%d,\"radius\":1}}",
                  world, number, number);
    const char *reply = peer_ask(client, buffer_text(&line));
    buffer_free(&line);
    bool put = strstr(reply, "\"ok\":true") != NULL;
    ck_assert_msg(put || strstr(reply, "out-of-memory") != NULL, "%s", reply);
    return put;
}

static int fill(test_peer *client, const char *world) {
    int count = 0;
    while (put_circle(client, world, count)) {
        ck_assert_int_lt(++count, 5000);
    }
    return count;
}

static long memory_used(test_peer *client) {
    return number_after(peer_ask(client, JSON({"op" : "stats"})), "\"used\":");
}

START_TEST(a_full_daemon_still_deletes_and_answers) {
    test_daemon server = daemon_start(ARGS("--max-memory", "300000"));
    test_peer client = peer_connect(server.port);
    long empty = memory_used(&client);
    assert_ok(&client, "{\"op\":\"world-create\",\"world\":\"a\"}");
    ck_assert(put_circle(&client, "a", 0) && put_circle(&client, "a", 1));
    assert_ok(&client, "{\"op\":\"world-create\",\"world\":\"b\",\"base\":\"a\"}");
    ck_assert_int_gt(fill(&client, "a"), 100);
    ck_assert_int_le(memory_used(&client), 300000);

    assert_has(peer_ask(&client, "{\"op\":\"overlap\",\"world\":\"a\",\"point\":[50,0]}"), "c50");
    assert_ok(&client, "{\"op\":\"delete\",\"world\":\"b\",\"name\":\"c0\"}");
    assert_ok(&client, "{\"op\":\"world-drop\",\"world\":\"a\"}");
    assert_has(peer_ask(&client, "{\"op\":\"list\",\"world\":\"b\"}"), "[\"c1\"]");
    assert_ok(&client, "{\"op\":\"world-drop\",\"world\":\"b\"}");
    ck_assert_int_eq(memory_used(&client), empty);
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

START_TEST(one_full_world_leaves_the_others_room) {
    test_daemon server = daemon_start(ARGS("--max-world-memory", "200000"));
    test_peer client = peer_connect(server.port);
    assert_ok(&client, "{\"op\":\"world-create\",\"world\":\"a\"}");
    ck_assert_int_gt(fill(&client, "a"), 100);
    ck_assert(put_circle(&client, "default", 0));
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

START_TEST(an_idle_world_expires) {
    test_daemon server = daemon_start(NULL);
    test_peer client = peer_connect(server.port);
    assert_ok(&client, "{\"op\":\"world-create\",\"world\":\"kept\",\"ttl\":1e6}");
    assert_ok(&client, "{\"op\":\"world-create\",\"world\":\"brief\",\"ttl\":0.02}");
    while (strstr(peer_ask(&client, "{\"op\":\"worlds\"}"), "brief") != NULL) {
        usleep(5000);
    }
    assert_has(peer_ask(&client, "{\"op\":\"list\",\"world\":\"brief\"}"), "unknown-world");
    assert_ok(&client, "{\"op\":\"list\",\"world\":\"kept\"}");
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

START_TEST(a_reply_past_the_limit_is_refused) {
    test_daemon server = daemon_start(ARGS("--max-work", "1000000000"));
    test_peer client = peer_connect(server.port);
    buffer line = {0};
    /* Short rows are padded, so this mask is 9000 cells square. */
    buffer_printf(&line,
                  "{\"op\":\"put\",\"name\":\"m\",\"collider\":{\"type\":\"mask\",\"rows\":"
                  "[\"%09000d\"",
                  1);
    for (int row = 1; row < 9000; row++) {
        buffer_add_text(&line, ",\"\"");
    }
    buffer_add_text(&line, "]}}");
    assert_has(peer_ask(&client, buffer_text(&line)), "\"count\":1");
    assert_has(peer_ask(&client, "{\"id\":4,\"op\":\"get\",\"name\":\"m\"}"),
               "{\"id\":4,\"ok\":false,\"error\":{\"code\":\"too-large\"");
    assert_has(peer_ask(&client, "{\"op\":\"list\"}"), "[\"m\"]");
    buffer_free(&line);
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_full_daemon_still_deletes_and_answers);
    tcase_add_test(tests, one_full_world_leaves_the_others_room);
    tcase_add_test(tests, an_idle_world_expires);
    tcase_add_test(tests, a_reply_past_the_limit_is_refused);
}
