#include <arpa/inet.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/net/address.h"
#include "tests/net/fixture.h"

static void ping_once(test_peer client) {
    assert_ok(&client, PING);
    peer_close(&client);
}

static bool is_local(const char *host) {
    struct sockaddr_in v4 = {.sin_family = AF_INET};
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6};
    if (inet_pton(AF_INET, host, &v4.sin_addr) == 1) {
        return address_is_local((struct sockaddr *)&v4);
    }
    ck_assert_int_eq(inet_pton(AF_INET6, host, &v6.sin6_addr), 1);
    return address_is_local((struct sockaddr *)&v6);
}

START_TEST(only_loopback_is_local) {
    ck_assert(is_local("127.0.0.1") && is_local("127.255.0.9"));
    ck_assert(is_local("::1") && is_local("::ffff:127.0.0.1"));
    ck_assert(!is_local("0.0.0.0") && !is_local("192.0.2.127") && !is_local("128.0.0.1"));
    ck_assert(!is_local("::") && !is_local("::ffff:0.0.0.0") && !is_local("2001:db8::7f00:1"));
}
END_TEST

START_TEST(no_listening_beyond_loopback_without_a_token) {
    expect_exit(ARGS("--listen", "0.0.0.0:0"), 1, "--token-file");
    expect_exit(ARGS("--listen", "127.0.0.1:0", "--listen", "[::]:0"), 1, "--token-file");
}
END_TEST

START_TEST(version_6_works_where_the_machine_has_it) {
    struct sockaddr_in6 where = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    int probe = socket(AF_INET6, SOCK_STREAM, 0);
    bool available = bind(probe, (struct sockaddr *)&where, sizeof where) == 0;
    close(probe);
    if (!available) {
        expect_exit(ARGS("--listen", "[::1]:0"), 1, "can't listen on [::1]:0");
        return;
    }
    fixture f = fixture_start(ARGS("--listen", "[::1]:0"));
    long port = number_after(daemon_await_log(&f.server, "listening on [::1]:"), "]:");
    where.sin6_port = htons((uint16_t)port);
    ping_once(peer_connect_to(&where, sizeof where));
    fixture_finish(&f);
}
END_TEST

START_TEST(a_port_is_taken_while_in_use_and_free_at_once_after) {
    fixture f = fixture_start(NULL);
    const char *same = scratch_text("localhost:%d", f.server.port);
    expect_exit(ARGS("--listen", same), 1, "in use");
    fixture_finish(&f);

    test_daemon next = daemon_spawn(ARGS(daemon_program(), "--listen", same), NULL);
    daemon_await_port(&next);
    ping_once(peer_connect(next.port));
    daemon_stop(&next);
}
END_TEST

START_TEST(a_stale_socket_is_replaced_and_a_live_one_is_not) {
    const char *path = scratch_path("socket");
    const char *const *arguments = ARGS("--listen", scratch_text("unix:%s", path));
    test_daemon server = daemon_start(arguments);
    daemon_kill(&server);

    struct stat file;
    ck_assert_int_eq(stat(path, &file), 0);
    umask(0);
    server = daemon_start(arguments);
    daemon_await_log(&server, scratch_text("listening on unix:%s\n", path));
    ck_assert(stat(path, &file) == 0 && (file.st_mode & 0777) == 0660);
    expect_exit(arguments, 1, "another process is listening");
    ping_once(peer_connect_unix(path));
    daemon_stop(&server);
    ck_assert_int_ne(access(path, F_OK), 0);
}
END_TEST

START_TEST(only_our_own_socket_is_removed) {
    const char *path = scratch_path("socket");
    const char *listen = scratch_text("--listen=unix:%s", path);
    expect_exit(ARGS(listen, scratch_path("missing.json")), 1, "missing.json");
    ck_assert_int_ne(access(path, F_OK), 0);

    test_daemon server = daemon_start(ARGS(listen));
    scratch_write("socket", "precious");
    daemon_stop(&server);
    expect_exit(ARGS(listen), 1, "not a socket");
    ck_assert_str_eq(scratch_read(path), "precious");
}
END_TEST

static void close_standard_descriptors(void) {
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
}

START_TEST(closed_standard_descriptors_do_no_harm) {
    test_daemon server =
        daemon_spawn(ARGS(daemon_program(), "--listen=127.0.0.1:0"), close_standard_descriptors);
    daemon_await_port(&server);
    ping_once(peer_connect(server.port));
    daemon_stop(&server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, only_loopback_is_local);
    tcase_add_test(tests, no_listening_beyond_loopback_without_a_token);
    tcase_add_test(tests, version_6_works_where_the_machine_has_it);
    tcase_add_test(tests, a_port_is_taken_while_in_use_and_free_at_once_after);
    tcase_add_test(tests, a_stale_socket_is_replaced_and_a_live_one_is_not);
    tcase_add_test(tests, only_our_own_socket_is_removed);
    tcase_add_test(tests, closed_standard_descriptors_do_no_harm);
}
