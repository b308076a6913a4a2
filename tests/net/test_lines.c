#include <unistd.h>

#include "tests/net/fixture.h"

START_TEST(line_ends_of_every_kind) {
    fixture f = fixture_start(NULL);
    test_peer other = peer_connect(f.server.port);
    peer_send_text(&other, "{\"id\":1,\"op\":\"ping\"}\r\n\n\r\nnonsense\n"
                           "{\"id\":2,\"op\":\"ping\"}\n{\"id\":3,\"op\":\"ping\"}");
    ck_assert_int_eq(shutdown(other.socket, SHUT_WR), 0);
    assert_has(peer_read(&other), "{\"id\":1," REPLY_OK);
    assert_has(peer_read(&other), REPLY_CODE("bad-json"));
    assert_has(peer_read(&other), "{\"id\":2," REPLY_OK);
    assert_has(peer_read(&other), "{\"id\":3," REPLY_OK);
    peer_expect_end(&other);
    fixture_finish(&f);
}
END_TEST

START_TEST(a_bare_cr_is_named) {
    fixture f = fixture_start(NULL);
    assert_has(peer_ask(&f.client, PING "\r" PING "\r"), "bare CR");
    assert_ok(&f.client, "{\"op\":\r\"ping\"}");

    /* The other two clients send their CR first, and are not closed when its time is up. */
    test_peer unfinished = peer_connect(f.server.port), waiting = peer_connect(f.server.port);
    peer_send_text(&f.client, PING "\r");
    peer_send_text(&unfinished, "{\r");
    usleep(50000);
    peer_send_text(&f.client, "\n");
    peer_send_text(&unfinished, "\"op\":");
    peer_send_text(&waiting, PING "\r");
    assert_has(peer_read(&waiting), "bare CR");
    peer_expect_end(&waiting);
    assert_has(peer_read(&f.client), REPLY_OK);
    assert_ok(&f.client, PING);
    assert_ok(&unfinished, "\"ping\"}");
    peer_close(&unfinished);
    fixture_finish(&f);
}
END_TEST

START_TEST(trickled_lines_are_not_mixed_up) {
    fixture f = fixture_start(NULL);
    test_peer slow = peer_connect(f.server.port);
    for (const char *byte = "{\"id\":\"é\",\"op\":\"ping\"}\r\n"; *byte != '\0'; byte++) {
        peer_send(&slow, byte, 1);
        assert_ok(&f.client, PING);
    }
    assert_has(peer_read(&slow), "{\"id\":\"é\"," REPLY_OK);
    peer_close(&slow);
    fixture_finish(&f);
}
END_TEST

START_TEST(a_deep_pipeline_is_answered_in_order) {
    enum { COUNT = 20000 };
    fixture f = fixture_start(NULL);
    buffer lines = {0};
    for (int i = 0; i < COUNT; i++) {
        buffer_printf(&lines, "{\"id\":%d,\"op\":\"list\"}\n", i);
    }
    peer_send(&f.client, lines.bytes, lines.length);
    buffer_free(&lines);
    for (int i = 0; i < COUNT; i++) {
        assert_has(peer_read(&f.client), scratch_text("{\"id\":%d," REPLY_OK, i));
    }
    fixture_finish(&f);
}
END_TEST

START_TEST(every_reply_follows_a_half_close) {
    enum { COUNT = 300, SIZE = 100000 };
    fixture f = fixture_start(NULL);
    put_big(&f.client, SIZE);
    test_peer other = peer_connect(f.server.port);
    say_many(&other, GET_BIG, COUNT);
    peer_send_text(&other, JSON({"op" : "reload"}));
    ck_assert_int_eq(shutdown(other.socket, SHUT_WR), 0);
    const char *expected = peer_ask(&f.client, GET_BIG);
    for (int i = 0; i < COUNT; i++) {
        const char *reply = peer_read(&other);
        ck_assert(reply != NULL && strcmp(reply, expected) == 0);
    }
    assert_has(peer_read(&other), REPLY_OK);
    peer_expect_end(&other);
    fixture_finish(&f);
}
END_TEST

START_TEST(the_limit_on_a_line_leaves_out_its_end) {
    fixture f = fixture_start(ARGS("--max-line", "100"));
    assert_ok(&f.client, padded_ping(100));
    assert_ok(&f.client, scratch_text("%s\r", padded_ping(100)));
    assert_error(&f.client, padded_ping(101), "too-large");
    assert_has(peer_ask(&f.client, padded_ping(300000)), "--max-line");
    fixture_finish(&f);
}
END_TEST

START_TEST(the_default_limit_is_4_mib) {
    fixture f = fixture_start(NULL);
    assert_ok(&f.client, padded_ping(4 << 20));
    assert_error(&f.client, padded_ping((4 << 20) + 1), "too-large");
    fixture_finish(&f);
}
END_TEST

START_TEST(nothing_after_http_is_run) {
    fixture f = fixture_start(NULL);
    test_peer browser = peer_connect(f.server.port);
    peer_send_text(&browser, PING "\nPOST / HTTP/1.1\r\nHost: localhost\r\n\r\n");
    peer_say(&browser, JSON({"op" : "put", "name" : "smuggled", "collider" : {"radius" : 1}}));
    assert_has(peer_read(&browser), REPLY_OK);
    for (const char *line = NULL; (line = peer_read(&browser)) != NULL;) {
        ck_assert_ptr_null(strstr(line, REPLY_OK));
    }
    peer_close(&browser);
    assert_error(&f.client, JSON({"op" : "get", "name" : "smuggled"}), "unknown-collider");
    fixture_finish(&f);
}
END_TEST

START_TEST(replies_that_wait_keep_their_place) {
    fixture f = fixture_start(ARGS("--state", scratch_path("state"), "--fsync", "always"));
    const char *requests[] = {"\"put\",\"name\":\"a\",\"collider\":{\"radius\":1}", "\"reload\"",
                              "\"get\",\"name\":\"a\"", "\"delete\",\"name\":\"a\"", "\"ping\""};
    enum { KINDS = sizeof requests / sizeof *requests, COUNT = 4 * KINDS };
    for (int i = 0; i < COUNT; i++) {
        peer_say(&f.client, scratch_text("{\"id\":%d,\"op\":%s}", i, requests[i % KINDS]));
    }
    for (int i = 0; i < COUNT; i++) {
        assert_has(peer_read(&f.client), scratch_text("{\"id\":%d," REPLY_OK, i));
    }
    fixture_finish(&f);
}
END_TEST

START_TEST(a_client_may_vanish_at_any_point) {
    fixture f = fixture_start(ARGS("--state", scratch_path("state"), "--fsync", "always"));
    put_big(&f.client, 100000);
    const char *last_words[] = {"", "{\"op\":", GET_BIG "\n", JSON({"op" : "reload"}) "\n",
                                JSON({"op" : "move", "name" : "big", "x" : 1}) "\n"};
    for (int i = 0; i < 50; i++) {
        test_peer other = peer_connect(f.server.port);
        const struct linger reset = {.l_onoff = i % 2};
        ck_assert_int_eq(setsockopt(other.socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset), 0);
        for (int repeat = 0; repeat < 20; repeat++) {
            peer_send_text(&other, last_words[i % 5]);
        }
        assert_ok(&f.client, PING);
        peer_close(&other);
    }
    fixture_finish(&f);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, line_ends_of_every_kind);
    tcase_add_test(tests, a_bare_cr_is_named);
    tcase_add_test(tests, trickled_lines_are_not_mixed_up);
    tcase_add_test(tests, a_deep_pipeline_is_answered_in_order);
    tcase_add_test(tests, every_reply_follows_a_half_close);
    tcase_add_test(tests, the_limit_on_a_line_leaves_out_its_end);
    tcase_add_test(tests, the_default_limit_is_4_mib);
    tcase_add_test(tests, nothing_after_http_is_run);
    tcase_add_test(tests, replies_that_wait_keep_their_place);
    tcase_add_test(tests, a_client_may_vanish_at_any_point);
}
