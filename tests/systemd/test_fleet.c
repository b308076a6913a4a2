/* systemd/haproxy.cfg under a real HAProxy, with only its addresses, paths and user changed. */
#include <netinet/in.h>
#include <unistd.h>

#include "tests/systemd/tools.h"

enum { INSTANCES = 3, FIRST_PORT = 7431, WORLDS = 60 };

typedef struct fleet {
    test_daemon instances[INSTANCES], proxy;
    int port, tls_port;
} fleet;

/* Each instance has a collider whose data says which it is. */
static test_daemon start_instance(int number, bool with_token) {
    const char *level = scratch_write(scratch_text("%d/instance.json", number),
                                      scratch_text("{\"radius\":1,\"data\":%d}", number));
    const char *token = scratch_write("token", "token");
    return daemon_start(with_token ? ARGS(level, "--token-file", token) : ARGS(level));
}

static const char *make_certificate(void) {
    const char *key = scratch_path("key");
    const char *certificate = scratch_path("certificate");
    output_of(ARGS("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                   "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=localhost", "-keyout",
                   key, "-out", certificate));
    return scratch_write("pem", scratch_text("%s%s", scratch_read(certificate), scratch_read(key)));
}

/* The instance numbered `open` requires no token. */
static fleet fleet_start(int open) {
    fleet f = {0};
    const char *config = scratch_read("systemd/haproxy.cfg");
    for (int i = 0; i < INSTANCES; i++) {
        f.instances[i] = start_instance(i, i != open);
        config = replaced(config, scratch_text("127.0.0.1:%d ", FIRST_PORT + i),
                          scratch_text("127.0.0.1:%d ", f.instances[i].port));
    }
    config = replaced(config, "/etc/haproxy/collided.pem", make_certificate());
    config = replaced(config, "    user haproxy\n    group haproxy\n", "    maxconn 200\n");
    int plain = listening_socket(INADDR_LOOPBACK, &f.port);
    int tls = listening_socket(INADDR_LOOPBACK, &f.tls_port);
    config = replaced(config, "bind 127.0.0.1:7420", scratch_text("bind fd@%d", plain));
    config = replaced(config, "bind :7443", scratch_text("bind fd@%d", tls));
    f.proxy = daemon_spawn(
        ARGS("/usr/sbin/haproxy", "-dW", "-db", "-f", scratch_write("haproxy.cfg", config)), NULL);
    close(plain);
    close(tls);
    return f;
}

static void fleet_stop(fleet *f) {
    daemon_kill(&f->proxy);
    for (int i = 0; i < INSTANCES; i++) {
        if (f->instances[i].pid != 0) {
            daemon_stop(&f->instances[i]);
        }
    }
}

#define WHICH JSON({"op" : "get", "world" : "default", "name" : "instance"})

static const char *auth_line(int world) {
    return scratch_text("{\"op\":\"auth\",\"token\":\"token\",\"world\":\"match-%d\"}", world);
}

static long instance_of(test_peer *client, const char *first_line) {
    assert_ok(client, first_line);
    return number_after(peer_ask(client, WHICH), "\"data\":");
}

static long route(const fleet *f, const char *first_line) {
    test_peer client = peer_connect(f->port);
    long instance = instance_of(&client, first_line);
    peer_close(&client);
    return instance;
}

START_TEST(a_world_always_goes_to_one_instance) {
    fleet f = fleet_start(-1);
    int shares[INSTANCES] = {0};
    for (int world = 0; world < WORLDS; world++) {
        long instance = route(&f, auth_line(world));
        shares[instance]++;

        /* After blank lines, written another way, in pieces, and followed by a half-close. */
        test_peer client = peer_connect(f.port);
        peer_send_text(&client, "\n \t\r\n");
        peer_send_text(&client, "{ \"wor");
        usleep(2000);
        peer_send_text(&client, scratch_text("ld\": \"m\\u0061tch-%d\", \"op\": \"auth\", "
                                             "\"token\": \"token\" }\r\n" WHICH,
                                             world));
        ck_assert_int_eq(shutdown(client.socket, SHUT_WR), 0);
        assert_has(peer_read(&client), REPLY_OK);
        ck_assert_int_eq(number_after(peer_read(&client), "\"data\":"), instance);
        peer_expect_end(&client);
    }
    ck_assert(shares[0] > 0 && shares[1] > 0 && shares[2] > 0);

    long home = route(&f, JSON({"op" : "auth", "token" : "token", "world" : "default"}));
    for (int i = 0; i < 2 * INSTANCES; i++) {
        ck_assert_int_eq(route(&f, JSON({"op" : "auth", "token" : "token"})), home);
        ck_assert_int_eq(route(&f, JSON({"op" : "auth", "token" : "token", "world" : null})), home);
    }
    test_peer stranger = peer_connect(f.port);
    assert_error(&stranger, WHICH, "unauthorized");
    peer_close(&stranger);
    fleet_stop(&f);
}
END_TEST

START_TEST(tls_leads_to_the_same_instance) {
    fleet f = fleet_start(-1);
    for (int world = 0; world < 6; world++) {
        const char *script =
            scratch_text("exec openssl s_client -quiet -verify_return_error -CAfile %s -connect "
                         "127.0.0.1:%d <%s",
                         scratch_path("certificate"), f.tls_port,
                         scratch_write("lines", scratch_text("%s\n" WHICH "\n", auth_line(world))));
        test_daemon client = daemon_spawn(ARGS("sh", "-c", script), NULL);
        ck_assert_int_eq(number_after(daemon_await_log(&client, "\"data\":"), ":"),
                         route(&f, auth_line(world)));
        daemon_kill(&client);
    }
    fleet_stop(&f);
}
END_TEST

START_TEST(a_death_moves_only_the_worlds_of_that_instance) {
    fleet f = fleet_start(-1);
    test_peer clients[WORLDS];
    long homes[WORLDS];
    for (int world = 0; world < WORLDS; world++) {
        clients[world] = peer_connect(f.port);
        homes[world] = instance_of(&clients[world], auth_line(world));
    }
    daemon_kill(&f.instances[0]);
    daemon_await_log(&f.proxy, "collided-7431 is DOWN");
    for (int world = 0; world < WORLDS; world++) {
        long now = route(&f, auth_line(world));
        if (homes[world] == 0) {
            ck_assert_int_ne(now, 0);
            peer_expect_end(&clients[world]);
        } else {
            ck_assert_int_eq(now, homes[world]);
            assert_ok(&clients[world], PING);
            peer_close(&clients[world]);
        }
    }
    fleet_stop(&f);
}
END_TEST

START_TEST(an_instance_without_a_token_is_left_out) {
    fleet f = fleet_start(1);
    daemon_await_log(&f.proxy, "collided-7432 is DOWN");
    for (int world = 0; world < WORLDS; world++) {
        ck_assert_int_ne(route(&f, auth_line(world)), 1);
    }
    fleet_stop(&f);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_world_always_goes_to_one_instance);
    tcase_add_test(tests, tls_leads_to_the_same_instance);
    tcase_add_test(tests, a_death_moves_only_the_worlds_of_that_instance);
    tcase_add_test(tests, an_instance_without_a_token_is_left_out);
}
