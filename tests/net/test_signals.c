#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/net/fixture.h"

#define INSIDE JSON({"op" : "point-in", "name" : "ball", "point" : [ 5, 0 ]})

static const char *write_ball(int radius) {
    return scratch_write("ball.json", scratch_text("{\"type\":\"circle\",\"radius\":%d}", radius));
}

START_TEST(a_hangup_reloads_all_or_nothing) {
    fixture f = fixture_start(ARGS(write_ball(1)));
    assert_has(peer_ask(&f.client, INSIDE), "\"inside\":false");
    write_ball(9);
    ck_assert_int_eq(kill(f.server.pid, SIGHUP), 0);
    daemon_await_log(&f.server, "reloaded");
    assert_has(peer_ask(&f.client, INSIDE), "\"inside\":true");

    scratch_write("ball.json", "{");
    ck_assert_int_eq(kill(f.server.pid, SIGHUP), 0);
    daemon_await_log(&f.server, "ball.json");
    assert_has(peer_ask(&f.client, INSIDE), "\"inside\":true");
    fixture_finish(&f);
}
END_TEST

/* The token comes through a pipe, which holds the daemon in its start-up while it is signalled. */
static test_daemon signal_during_start(int number) {
    const char *pipe = scratch_path("token");
    ck_assert_int_eq(mkfifo(pipe, 0600), 0);
    test_daemon server = daemon_spawn(
        ARGS(daemon_program(), "--listen=127.0.0.1:0", "--token-file", pipe, write_ball(1)), NULL);
    int writer = open(pipe, O_WRONLY);
    ck_assert(kill(server.pid, number) == 0 && write(writer, "token", 5) == 5);
    close(writer);
    return server;
}

START_TEST(a_hangup_during_the_start_is_kept) {
    test_daemon server = signal_during_start(SIGHUP);
    daemon_await_log(&server, "reloaded");
    daemon_stop(&server);
}
END_TEST

START_TEST(a_stop_during_the_start_is_clean) {
    test_daemon server = signal_during_start(SIGTERM);
    ck_assert_int_eq(daemon_wait(&server, NULL), 0);
}
END_TEST

START_TEST(a_stop_is_clean_whatever_is_going_on) {
    fixture f = fixture_start(ARGS(write_ball(1), "--state", scratch_path("s"), "--fsync=always"));
    put_big(&f.client, 100000);
    const char *lines[] = {GET_BIG, JSON({"op" : "reload"}),
                           JSON({"op" : "move", "name" : "big", "x" : 1})};
    test_peer others[3];
    for (int i = 0; i < 3; i++) {
        others[i] = peer_connect(f.server.port);
        say_many(&others[i], lines[i], 500);
        assert_has(peer_read(&others[i]), REPLY_OK);
    }
    peer_send_text(&f.client, "{\"op\":");
    int stop = _i == 0 ? SIGINT : SIGTERM;
    ck_assert(kill(f.server.pid, SIGHUP) == 0 && kill(f.server.pid, stop) == 0);
    daemon_await_log(&f.server, "stopping");
    ck_assert_int_eq(kill(f.server.pid, SIGHUP), 0);
    daemon_stop(&f.server);
    peer_expect_end(&f.client);
    for (int i = 0; i < 3; i++) {
        peer_close(&others[i]);
    }
}
END_TEST

START_TEST(no_moment_of_a_stop_is_open_to_a_signal) {
    test_daemon server = daemon_start(ARGS("--state", scratch_path("s")));
    siginfo_t child = {0};
    while (child.si_pid == 0) {
        ck_assert(kill(server.pid, SIGTERM) == 0 &&
                  waitid(P_PID, (id_t)server.pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0);
    }
    ck_assert_int_eq(daemon_wait(&server, NULL), 0);
}
END_TEST

START_TEST(broken_pipes_and_full_files_are_not_fatal) {
    fixture f = fixture_start(NULL);
    ck_assert(kill(f.server.pid, SIGPIPE) == 0 && kill(f.server.pid, SIGXFSZ) == 0);
    fixture_finish(&f);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_hangup_reloads_all_or_nothing);
    tcase_add_test(tests, a_hangup_during_the_start_is_kept);
    tcase_add_test(tests, a_stop_during_the_start_is_clean);
    tcase_add_loop_test(tests, a_stop_is_clean_whatever_is_going_on, 0, 2);
    tcase_add_loop_test(tests, no_moment_of_a_stop_is_open_to_a_signal, 0, 10);
    tcase_add_test(tests, broken_pipes_and_full_files_are_not_fatal);
}
