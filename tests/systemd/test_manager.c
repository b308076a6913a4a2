/* Socket activation, and the daemon's sd_notify messages. */
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/systemd/tools.h"

START_TEST(the_connection_that_activates_it_is_served) {
    const char *first = scratch_path("first");
    const char *second = scratch_path("second");
    test_daemon server = daemon_spawn(
        ARGS("systemd-socket-activate", "-l", first, "-l", second, daemon_program()), NULL);
    daemon_await_log(&server, second);
    test_peer clients[] = {peer_connect_unix(second), peer_connect_unix(first)};
    for (int i = 0; i < 2; i++) {
        assert_ok(&clients[i], PING);
        peer_close(&clients[i]);
    }
    assert_has(daemon_log(&server), scratch_text("listening on unix:%s\n", first));
    ck_assert_ptr_null(strstr(daemon_log(&server), "127.0.0.1"));
    daemon_stop(&server);
    ck_assert_msg(access(first, F_OK) == 0, "the socket is systemd's, and must stay");
}
END_TEST

static test_daemon activate(int socket, const char *options) {
    const char *script =
        scratch_text("LISTEN_PID=$$ LISTEN_FDS=1 exec \"$0\" %s 3<&%d", options, socket);
    return daemon_spawn(ARGS("bash", "-c", script, daemon_program()), NULL);
}

START_TEST(clients_wait_out_a_restart) {
    int port = 0;
    int listener = listening_socket(INADDR_LOOPBACK, &port);
    for (int life = 0; life < 2; life++) {
        test_peer client = peer_connect(port);
        peer_say(&client, PING);
        test_daemon server = activate(listener, "");
        assert_has(peer_read(&client), REPLY_OK);
        daemon_stop(&server);
        peer_expect_end(&client);
    }
}
END_TEST

static void expect_refusal(int socket, const char *said) {
    test_daemon server = activate(socket, "");
    buffer log;
    ck_assert_int_eq(daemon_wait(&server, &log), 1);
    assert_has(log.bytes, said);
    buffer_free(&log);
}

START_TEST(unfit_sockets_stop_the_start) {
    int port = 0;
    expect_refusal(listening_socket(INADDR_ANY, &port), "--token-file");
    expect_refusal(socket(AF_UNIX, SOCK_DGRAM, 0), "ListenStream=");
}
END_TEST

static int open_notify_socket(void) {
    struct sockaddr_un where = {.sun_family = AF_UNIX};
    const char *path = scratch_path("notify");
    memcpy(where.sun_path, path, strlen(path));
    int manager = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert(bind(manager, (struct sockaddr *)&where, sizeof where) == 0 &&
              setenv("NOTIFY_SOCKET", path, 1) == 0);
    return manager;
}

static void expect_notice(int manager, const char *expected) {
    char notice[256] = {0};
    ck_assert_int_gt(recv(manager, notice, sizeof notice - 1, 0), 0);
    ck_assert_str_eq(notice, expected);
}

START_TEST(systemd_hears_of_each_change_of_state) {
    int manager = open_notify_socket();
    const char *path = scratch_path("socket");
    const char *level = scratch_write("ball.json", JSON({"type" : "circle", "radius" : 1}));
    test_daemon server =
        daemon_spawn(ARGS(daemon_program(), scratch_text("--listen=unix:%s", path), level), NULL);
    expect_notice(manager, "READY=1");
    test_peer client = peer_connect_unix(path);
    assert_ok(&client, JSON({"op" : "get", "name" : "ball"}));
    peer_close(&client);

    /* It is ready again after a failed reload too, with the old world. */
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(kill(server.pid, SIGHUP), 0);
        expect_notice(manager, "RELOADING=1");
        expect_notice(manager, "READY=1");
        scratch_write("ball.json", "{");
    }
    daemon_stop(&server);
    expect_notice(manager, "STOPPING=1");
}
END_TEST

START_TEST(a_failed_start_is_never_ready) {
    int manager = open_notify_socket();
    ck_assert_int_eq(daemon_run(ARGS("--listen=127.0.0.1:0", scratch_path("none.json")), NULL), 1);
    char byte = 0;
    ck_assert_int_eq(recv(manager, &byte, 1, MSG_DONTWAIT), -1);
}
END_TEST

START_TEST(the_watchdog_is_fed) {
    int manager = open_notify_socket();
    ck_assert_int_eq(setenv("WATCHDOG_USEC", "100000", 1), 0);
    test_daemon server = daemon_start(NULL);
    expect_notice(manager, "READY=1");
    for (int i = 0; i < 3; i++) {
        expect_notice(manager, "WATCHDOG=1");
    }
    close(manager);
    daemon_stop(&server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_connection_that_activates_it_is_served);
    tcase_add_test(tests, clients_wait_out_a_restart);
    tcase_add_test(tests, unfit_sockets_stop_the_start);
    tcase_add_test(tests, systemd_hears_of_each_change_of_state);
    tcase_add_test(tests, a_failed_start_is_never_ready);
    tcase_add_test(tests, the_watchdog_is_fed);
}
