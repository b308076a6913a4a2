#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "server/machine.h"
#include "tests/net/fixture.h"

static const long MIB = 1 << 20;

static fixture start_lean(const char *const *arguments) {
    fixture both = {.server = daemon_start_lean(arguments)};
    both.client = peer_connect(both.server.port);
    assert_ok(&both.client, PING);
    return both;
}

/* Each round trip is a turn of the daemon's loop, in which the other connections move on too. */
static void let_run(fixture *both, int rounds) {
    for (int i = 0; i < rounds; i++) {
        assert_ok(&both->client, PING);
    }
}

static void close_all(test_peer *peers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        peer_close(&peers[i]);
    }
}

START_TEST(ten_thousand_connections_work_and_hold_little) {
    /* Fewer only where the system allows no more. */
    size_t count = machine_fit_connections(10000) - 1;
    fixture f = start_lean(NULL);
    long before = daemon_memory(&f.server);
    test_peer *peers = calloc(count, sizeof *peers);
    for (size_t i = 0; i < count; i++) {
        peers[i] = peer_connect(f.server.port);
        assert_ok(&peers[i], PING);
        buffer_free(&peers[i].received);
        peers[i].taken = 0;
    }
    ck_assert_int_lt(daemon_memory(&f.server) - before, (long)count * 2048 + MIB);
    assert_ok(&peers[0], PING);
    test_peer extra = peer_connect(f.server.port);
    assert_error(&extra, PING, "busy");
    peer_expect_end(&extra);
    fixture_finish(&f);
    close_all(peers, count);
    free(peers);
}
END_TEST

START_TEST(a_full_daemon_says_busy_until_someone_leaves) {
    enum { CROWD = 100 };
    fixture f = fixture_start(ARGS("--max-connections", "2"));
    test_peer second = peer_connect(f.server.port);
    test_peer crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = peer_connect(f.server.port);
        assert_has(peer_read(&crowd[i]), REPLY_CODE("busy"));
        ck_assert_ptr_null(peer_read(&crowd[i]));
    }
    close_all(crowd, CROWD);
    assert_has(daemon_log(&f.server), "--max-connections");

    ck_assert_int_eq(shutdown(second.socket, SHUT_WR), 0);
    peer_expect_end(&second);
    second = peer_connect(f.server.port);
    assert_ok(&second, PING);
    peer_close(&second);
    fixture_finish(&f);
}
END_TEST

static void limit_descriptors(const test_daemon *server, rlim_t count) {
    struct rlimit limit;
    ck_assert_int_eq(prlimit(server->pid, RLIMIT_NOFILE, NULL, &limit), 0);
    limit.rlim_cur = count;
    ck_assert_int_eq(prlimit(server->pid, RLIMIT_NOFILE, &limit, NULL), 0);
}

START_TEST(running_out_of_descriptors_is_survived) {
    enum { LIMIT = 40 };
    fixture f = fixture_start(NULL);
    limit_descriptors(&f.server, LIMIT);
    test_peer peers[LIMIT];
    const char *last_reply = NULL;
    for (int i = 0; i < LIMIT; i++) {
        peers[i] = peer_connect(f.server.port);
        last_reply = peer_ask(&peers[i], PING);
    }
    assert_has(last_reply, REPLY_CODE("busy"));
    assert_has(last_reply, "descriptors");

    /* With not even one to spare, a client waits until there is. */
    limit_descriptors(&f.server, 3);
    test_peer patient = peer_connect(f.server.port);
    daemon_await_log(&f.server, "can't accept a connection");
    assert_ok(&f.client, PING);
    limit_descriptors(&f.server, 200);
    assert_ok(&patient, PING);
    peer_close(&patient);
    close_all(peers, LIMIT);
    fixture_finish(&f);
}
END_TEST

START_TEST(an_endless_line_is_not_stored) {
    fixture f = start_lean(ARGS("--max-line", "64K"));
    long before = daemon_memory(&f.server);
    const char *piece = padded_ping((int)MIB);
    for (int i = 0; i < 64; i++) {
        peer_send_text(&f.client, piece);
    }
    ck_assert_int_lt(daemon_memory(&f.server) - before, 4 * MIB);
    assert_error(&f.client, "", "too-large");
    fixture_finish(&f);
}
END_TEST

START_TEST(large_buffers_are_given_back) {
    enum { COUNT = 16 };
    fixture f = start_lean(NULL);
    put_big(&f.client, 3 << 20);
    const char *request = scratch_text("%*s\n{\"op\"", 3 << 20, GET_BIG);
    long before = daemon_memory(&f.server);
    test_peer peers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        peers[i] = peer_connect(f.server.port);
        peer_send_text(&peers[i], request);
        assert_has(peer_read(&peers[i]), REPLY_OK);
    }
    daemon_await_memory_below(&f.server, before + COUNT * MIB);
    close_all(peers, COUNT);
    fixture_finish(&f);
}
END_TEST

START_TEST(a_client_that_never_reads_is_not_read) {
    fixture f = start_lean(NULL);
    put_big(&f.client, 50000);
    long before = daemon_memory(&f.server);
    test_peer deaf = peer_connect(f.server.port);
    say_many(&deaf, GET_BIG, 2000);
    peer_say(&deaf, JSON({"op" : "delete", "name" : "big"}));
    let_run(&f, 300);
    ck_assert_int_lt(daemon_memory(&f.server) - before, 12 * MIB);
    assert_ok(&f.client, GET_BIG);

    for (int i = 0; i <= 2000; i++) {
        assert_has(peer_read(&deaf), REPLY_OK);
    }
    assert_error(&f.client, GET_BIG, "unknown-collider");
    peer_close(&deaf);
    fixture_finish(&f);
}
END_TEST

START_TEST(hoarders_are_bounded_together) {
    enum { COUNT = 60 };
    const char *path = scratch_path("socket");
    fixture f = start_lean(ARGS("--max-buffers", "8M", "--listen", scratch_text("unix:%s", path)));
    put_big(&f.client, 50000);
    const char *unfinished = padded_ping((int)MIB);
    test_peer modest = peer_connect_unix(path);
    peer_send_text(&modest, "{\"op\":");
    long before = daemon_memory(&f.server);
    test_peer peers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        peers[i] = peer_connect_unix(path);
        if (_i == 0) {
            peer_send_text(&peers[i], unfinished);
        } else {
            say_many(&peers[i], GET_BIG, 100);
        }
        let_run(&f, 30);
    }
    ck_assert_int_lt(daemon_memory(&f.server) - before, 20 * MIB);
    assert_has(daemon_log(&f.server), "--max-buffers");
    ck_assert_int_eq(poll(&(struct pollfd){.fd = peers[0].socket, .events = POLLRDHUP}, 1, 0), 1);
    assert_ok(&modest, "\"ping\"}");
    peer_close(&modest);
    close_all(peers, COUNT);
    fixture_finish(&f);
}
END_TEST

START_TEST(strangers_cannot_crowd_out_a_client_with_a_token) {
    enum { COUNT = 100 };
    const char *auth = JSON({"op" : "auth", "token" : "token"});
    fixture f = fixture_start(
        ARGS("--max-buffers", "256K", "--token-file", scratch_write("token", "token")));
    assert_ok(&f.client, auth);
    test_peer member = peer_connect(f.server.port);
    assert_ok(&member, auth);
    peer_send_text(&member, padded_ping(50000));
    let_run(&f, 10);
    test_peer strangers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        strangers[i] = peer_connect(f.server.port);
        peer_send_text(&strangers[i], padded_ping(4000));
        let_run(&f, 2);
    }
    daemon_await_log(&f.server, "--max-buffers");
    assert_ok(&member, "");
    peer_close(&member);
    close_all(strangers, COUNT);
    fixture_finish(&f);
}
END_TEST

START_TEST(one_request_may_exceed_the_shared_limit) {
    fixture f = fixture_start(ARGS("--max-buffers", "1K"));
    put_big(&f.client, 3 << 20);
    assert_ok(&f.client, GET_BIG);
    fixture_finish(&f);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, ten_thousand_connections_work_and_hold_little);
    tcase_add_test(tests, a_full_daemon_says_busy_until_someone_leaves);
    tcase_add_test(tests, running_out_of_descriptors_is_survived);
    tcase_add_test(tests, an_endless_line_is_not_stored);
    tcase_add_test(tests, large_buffers_are_given_back);
    tcase_add_test(tests, a_client_that_never_reads_is_not_read);
    tcase_add_loop_test(tests, hoarders_are_bounded_together, 0, 2);
    tcase_add_test(tests, strangers_cannot_crowd_out_a_client_with_a_token);
    tcase_add_test(tests, one_request_may_exceed_the_shared_limit);
}
