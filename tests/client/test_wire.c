/* The library against a peer that the test scripts, byte by byte. */
#include "tests/client/mock.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#define OK "{\"ok\":true}"
#define REFUSAL(code) "{\"ok\":false,\"error\":{\"code\":\"" code "\",\"message\":\"no\"}}"

static mock server;
static collide_client *client;
static test_peer peer;

/* Leaves a ping on its way. */
static void begin(collide_options options) {
    server = mock_listen(AF_INET);
    client = mock_client(&server, options);
    ck_assert(collide_send(client, PING));
    peer = mock_accept(&server, client);
}

static void end(void) {
    peer_close(&peer);
    collide_close(client);
}

static void answer(const char *reply, const char *code) {
    peer_say(&peer, reply);
    expect_code(collide_receive(client), code);
}

START_TEST(polling_waits_for_a_whole_line) {
    begin((collide_options){0});
    mock_expect(&peer, client, PING);
    for (const char *byte = OK "\r\n"; *byte != '\0'; byte++) {
        ck_assert_ptr_null(collide_poll(client));
        peer_send(&peer, byte, 1);
        collide_wait wait = collide_wait_for(client);
        ck_assert_int_eq(wait.events, POLLIN);
        ck_assert_int_eq(poll(&(struct pollfd){wait.fd, wait.events, 0}, 1, wait.timeout_ms), 1);
    }
    expect_json(collide_poll(client), OK);
    ck_assert_uint_eq(collide_pending(client), 0);
    ck_assert_ptr_null(collide_receive(client));
    end();
}
END_TEST

START_TEST(a_frame_is_one_write) {
    begin((collide_options){0});
    mock_expect(&peer, client, PING);
    answer(OK, "");
    for (int i = 0; i < 4; i++) {
        ck_assert(collide_send(client, "{'id':%d}", i));
    }
    char seen[64] = {0};
    ck_assert_int_eq(recv(peer.socket, seen, sizeof seen, MSG_DONTWAIT), -1);
    collide_flush(client);
    ck_assert_int_gt(recv(peer.socket, seen, sizeof seen - 1, 0), 0);
    ck_assert_str_eq(seen, "{\"id\":0}\n{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n");
    end();
}
END_TEST

START_TEST(refusals_keep_their_place_and_are_not_sent) {
    begin((collide_options){0});
    collide_append(client, "{'id':7,'x':%g", (double)NAN);
    collide_send(client, ",'op':'move'}");
    collide_send_json(client, "", 0);
    collide_send_json(client, "{}\n{}", 5);
    collide_send_json(client, "[]", 2);
    collide_append(client, "{'data':");
    collide_append_json(client, "1,\"op\":2", 8);
    collide_send(client, "}");
    collide_append(client, "{'data':");
    collide_append_json(client, "[1,\n2]", 6);
    collide_send(client, "}\n");
    mock_expect(&peer, client, PING);
    mock_expect(&peer, client, "{\"data\":[1, 2]}");
    ck_assert_ptr_null(collide_poll(client));

    answer(OK "\n" REFUSAL("last"), "");
    collide_value *reply = collide_receive(client);
    ck_assert_double_eq(collide_number(collide_get(reply, "id")), 7);
    expect_code(reply, "bad-request");
    static const char *const codes[] = {"bad-json", "bad-json", "bad-request", "bad-request",
                                        "last"};
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        expect_code(collide_receive(client), codes[i]);
    }
    end();
}
END_TEST

START_TEST(a_loss_fails_what_is_pending_and_repeats_nothing) {
    begin((collide_options){.token = "se\"cret", .world = "m"});
    const char *greeting = "{\"op\":\"auth\",\"token\":\"se\\\"cret\",\"world\":\"m\"}";
    collide_send(client, "{'op':'put','id':'p'}");
    mock_expect(&peer, client, greeting);
    mock_expect(&peer, client, "{\"world\":\"m\",\"op\":\"ping\"}");
    mock_expect(&peer, client, "{\"world\":\"m\",\"op\":\"put\",\"id\":\"p\"}");
    peer_say(&peer, OK "\n" OK);
    peer_send(&peer, OK, 5);
    peer_close(&peer);
    expect_code(collide_receive(client), "");
    collide_value *reply = collide_receive(client);
    ck_assert_str_eq(collide_string(collide_get(reply, "id")), "p");
    expect_code(reply, "connection-lost");

    collide_send(client, "{'op':'get','world':null}");
    peer = mock_accept(&server, client);
    mock_expect(&peer, client, greeting);
    mock_expect(&peer, client, "{\"op\":\"get\",\"world\":\"m\"}");
    answer(OK "\n" OK, "");
    end();
}
END_TEST

START_TEST(only_a_use_or_auth_that_worked_is_restored) {
    begin((collide_options){0});
    collide_send(client, "{'op':'auth','token':'good'}");
    collide_send(client, "{'op':'use','world':'good'}");
    collide_send(client, "{'op':'auth','token':'bad'}");
    collide_send(client, "{'op':'use','world':'bad'}");
    answer(OK, "");
    answer(OK, "");
    answer(OK, "");
    answer(REFUSAL("unauthorized"), "unauthorized");
    answer(REFUSAL("unknown-world"), "unknown-world");
    peer_close(&peer);
    ck_assert_int_eq(poll(&(struct pollfd){collide_wait_for(client).fd, POLLIN, 0}, 1, -1), 1);

    /* The connection ended while idle, which costs no request. */
    collide_send(client, "{}");
    peer = mock_accept(&server, client);
    mock_expect(&peer, client, "{\"op\":\"auth\",\"token\":\"good\",\"world\":\"good\"}");
    mock_expect(&peer, client, "{\"world\":\"good\"}");
    answer(OK "\n" OK, "");
    end();
}
END_TEST

START_TEST(the_first_line_names_the_clients_world) {
    server = mock_listen(AF_INET);
    client = mock_client(&server, (collide_options){.world = "match"});
    collide_send(client, "{'world':'level'}");
    peer = mock_accept(&server, client);
    mock_expect(&peer, client, "{\"op\":\"ping\",\"world\":\"match\"}");
    mock_expect(&peer, client, "{\"world\":\"level\"}");
    answer(REFUSAL("unknown-world") "\n" OK, "");
    end();
}
END_TEST

START_TEST(a_long_first_request_follows_a_short_line) {
    char name[2000] = {0};
    memset(name, 'x', sizeof name - 1);
    server = mock_listen(AF_INET);
    client = mock_client(&server, (collide_options){0});
    collide_send(client, "{'name':%s,'world':'match'}", name);
    peer = mock_accept(&server, client);
    mock_expect(&peer, client, "{\"op\":\"ping\",\"world\":\"match\"}");
    answer(OK "\n" REFUSAL("second"), "second");
    end();
}
END_TEST

START_TEST(a_refused_greeting_fails_everything) {
    begin((collide_options){.token = "t"});
    collide_send(client, PING);
    answer(REFUSAL("busy"), "busy");
    expect_code(collide_receive(client), "busy");
    end();
}
END_TEST

START_TEST(a_late_reply_never_answers_the_next_request) {
    server = mock_listen(AF_INET);
    client = mock_client(&server, (collide_options){.timeout_ms = 20});
    expect_code(collide_call(client, PING), "timeout");
    peer = mock_accept(&server, client);
    peer_say(&peer, OK);
    expect_code(collide_call(client, PING), "timeout");

    /* Nor do more requests, frame after frame, put the deadline off. */
    collide_value *reply = NULL;
    while (collide_send(client, PING) && (reply = collide_poll(client)) == NULL) {
        poll(NULL, 0, 1);
    }
    expect_code(reply, "timeout");
    end();
}
END_TEST

START_TEST(other_protocols_are_bad_replies) {
    static const char *const lines[] = {"HTTP/1.1 400 Bad Request", "{\"ok\":1}", "[]", ""};
    begin((collide_options){0});
    answer(lines[_i], "bad-reply");
    end();
}
END_TEST

START_TEST(writing_to_a_closed_peer_raises_no_signal) {
    begin((collide_options){0});
    int fd = collide_wait_for(client).fd;
    peer_close(&peer);
    /* Takes the reset, after which a write gives EPIPE. */
    ck_assert_int_eq(poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1), 1);
    char byte = 0;
    ck_assert_int_le(read(fd, &byte, 1), 0);
    expect_code(collide_call(client, PING), "connection-lost");
    expect_code(collide_receive(client), "connection-lost");
    collide_close(client);
}
END_TEST

START_TEST(addresses_are_checked) {
    static const char *const bad[] = {"",     "127.0.0.1", "127.0.0.1:0",     "127.0.0.1:1x", ":1",
                                      "[::1", "[::1]",     "127.0.0.1:65536", "::1:1",        "["};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        client = collide_open(&(collide_options){.address = bad[i]});
        collide_value *reply = collide_call(client, PING);
        ck_assert_ptr_nonnull(strstr(collide_error_message(reply), "HOST:PORT"));
        expect_code(reply, "connect-failed");
        collide_close(client);
    }
    server = mock_listen(AF_INET);
    ck_assert_int_eq(shutdown(server.listener, SHUT_RDWR), 0);
    client = mock_client(&server, (collide_options){0});
    expect_code(collide_call(client, PING), "connect-failed");
    collide_close(client);
}
END_TEST

START_TEST(ipv6_and_host_names_connect) {
    server = mock_listen(_i == 0 ? AF_INET6 : AF_INET);
    if (server.listener < 0) {
        puts("client/wire: this machine has no IPv6, so it was not tried");
        return;
    }
    if (_i == 1) {
        memcpy(server.address, "localhost", strlen("127.0.0.1"));
    }
    client = mock_client(&server, (collide_options){0});
    collide_send(client, PING);
    peer = mock_accept(&server, client);
    answer(OK, "");
    end();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, polling_waits_for_a_whole_line);
    tcase_add_test(tests, a_frame_is_one_write);
    tcase_add_test(tests, refusals_keep_their_place_and_are_not_sent);
    tcase_add_test(tests, a_loss_fails_what_is_pending_and_repeats_nothing);
    tcase_add_test(tests, only_a_use_or_auth_that_worked_is_restored);
    tcase_add_test(tests, the_first_line_names_the_clients_world);
    tcase_add_test(tests, a_long_first_request_follows_a_short_line);
    tcase_add_test(tests, a_refused_greeting_fails_everything);
    tcase_add_test(tests, a_late_reply_never_answers_the_next_request);
    tcase_add_loop_test(tests, other_protocols_are_bad_replies, 0, 4);
    tcase_add_test(tests, writing_to_a_closed_peer_raises_no_signal);
    tcase_add_test(tests, addresses_are_checked);
    tcase_add_loop_test(tests, ipv6_and_host_names_connect, 0, 2);
}
