/* The library against the real daemon. */
#include "tests/client/mock.h"
#include "tests/support/failing_malloc.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <stdio.h>

static collide_client *client_of(const test_daemon *server, collide_options options) {
    mock at = {0};
    (void)snprintf(at.address, sizeof at.address, "127.0.0.1:%d", server->port);
    return mock_client(&at, options);
}

START_TEST(a_pipeline_far_larger_than_any_buffer_flows) {
    enum { REQUESTS = 20000, PADDING = 1000 };
    test_daemon server = daemon_start(NULL);
    collide_client *client = client_of(&server, (collide_options){0});
    char padding[PADDING + 1] = {0};
    memset(padding, 'x', PADDING);
    expect_code(
        collide_call(client, "{'op':'put','name':'a','collider':{'radius':1,'data':%s}}", padding),
        "");
    memset(padding, ' ', PADDING);
    for (int i = 0; i < REQUESTS; i++) {
        collide_append(client, "{'id':%d,'op':'get','name':", i);
        collide_append_json(client, "\"a\"", 3);
        padding[PADDING - 1] = '}';
        collide_send_json(client, padding, PADDING);
    }
    expect_json(collide_call(client, "{'op':'point-in','name':'a','point':[1,0]}"),
                "{\"ok\":true,\"inside\":true}");
    ck_assert_uint_eq(collide_pending(client), REQUESTS);
    for (int i = 0; i < REQUESTS; i++) {
        collide_value *reply = collide_receive(client);
        if (!collide_ok(reply) || collide_number(collide_get(reply, "id")) != i) {
            ck_abort_msg("reply %d is %.200s", i, collide_json(reply, NULL));
        }
        collide_free(reply);
    }
    collide_close(client);
    daemon_stop(&server);
}
END_TEST

START_TEST(names_and_numbers_come_back_as_they_went) {
    test_daemon server = daemon_start(NULL);
    collide_client *client = client_of(&server, (collide_options){0});
    const char *name = "é\"},'%s\\";
    double x = 0.1 + 0.2;
    expect_code(
        collide_call(client, "{'op':'put','name':%s,'collider':{'radius':1,'x':%g}}", name, x), "");
    collide_value *reply = collide_call(client, "{'op':'nearest','point':[%g,0]}", x);
    const collide_value *hit = collide_first(collide_get(reply, "hits"));
    ck_assert_str_eq(collide_string(collide_get(hit, "name")), name);
    collide_free(reply);
    reply = collide_call(client, "{'op':'get','name':%s}", name);
    ck_assert_double_eq(collide_number(collide_get(collide_get(reply, "collider"), "x")), x);
    collide_free(reply);
    collide_close(client);
    daemon_stop(&server);
}
END_TEST

START_TEST(token_and_world_outlive_a_restart) {
    char token[ADDRESS_SIZE];
    mock at = {0};
    (void)snprintf(at.address, sizeof at.address, "unix:%s", scratch_path("socket"));
    file_holding("a long enough secret\n", token);
    collide_client *client =
        mock_client(&at, (collide_options){.token = " a long enough secret\r\n", .world = "match"});
    const char *put = "{\"op\":\"put\",\"name\":\"a\",\"collider\":{\"radius\":1}}";

    for (int start = 0; start < 2; start++) {
        test_daemon server = daemon_start(ARGS("--listen", at.address, "--token-file", token));
        daemon_await_log(&server, "listening on unix:");
        /* A world that is gone must not let changes fall into "default". */
        collide_send_json(client, put, strlen(put));
        expect_code(collide_receive(client), "unknown-world");
        expect_code(collide_call(client, "{'op':'world-create','world':'match'}"), "");
        expect_code(collide_call(client, "{'op':'world-drop'}"), "bad-request");
        collide_send_json(client, put, strlen(put));
        expect_code(collide_receive(client), "");
        expect_json(collide_call(client, "{'op':'list','world':'default'}"),
                    "{\"ok\":true,\"names\":[]}");

        collide_client *guesser = client_of(&server, (collide_options){.token = "wrong"});
        expect_code(collide_call(guesser, "{'op':'ping'}"), "unauthorized");
        collide_close(guesser);
        daemon_stop(&server);
    }
    expect_code(collide_call(client, "{'op':'ping'}"), "connect-failed");
    collide_close(client);
}
END_TEST

enum { SCARCE_REQUESTS = 20 };

/* Gives whether each queued request got its own reply, or no-memory. */
static bool converse(const char *address) {
    collide_client *client = collide_open(&(collide_options){address, "t", "default", PATIENT_MS});
    if (client == NULL) {
        return true;
    }
    bool queued[SCARCE_REQUESTS], right = true;
    for (int i = 0; i < SCARCE_REQUESTS; i++) {
        queued[i] = collide_send(client, "{'id':%d,'op':'use','world':'default'}", i);
    }
    for (int i = 0; i < SCARCE_REQUESTS; i++) {
        collide_value *reply = queued[i] ? collide_receive(client) : NULL;
        right &= !queued[i] || strcmp(collide_error_code(reply), "no-memory") == 0 ||
                 (collide_ok(reply) && collide_number(collide_get(reply, "id")) == i);
        collide_free(reply);
    }
    right &= collide_pending(client) == 0;
    collide_close(client);
    return right;
}

START_TEST(any_allocation_may_fail) {
    test_daemon server = daemon_start(NULL);
    char address[ADDRESS_SIZE];
    (void)snprintf(address, sizeof address, "127.0.0.1:%d", server.port);
    int nth = 0;
    for (bool failed = true; failed;) {
        failing_malloc_begin(++nth, _i == 1);
        bool right = converse(address);
        failed = failing_malloc_end();
        ck_assert_msg(right, "wrong replies when allocation %d failed", nth);
    }
    ck_assert_int_gt(nth, SCARCE_REQUESTS);
    daemon_stop(&server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_pipeline_far_larger_than_any_buffer_flows);
    tcase_add_test(tests, names_and_numbers_come_back_as_they_went);
    tcase_add_test(tests, token_and_world_outlive_a_restart);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, 2);
}
