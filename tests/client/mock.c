#include "tests/client/mock.h"

#include <arpa/inet.h>
#include <check.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

mock mock_listen(int family) {
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    bool is_six = family == AF_INET6;
    struct sockaddr *address = is_six ? (struct sockaddr *)&six : (struct sockaddr *)&four;
    socklen_t size = is_six ? sizeof six : sizeof four;
    mock server = {.listener = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (bind(server.listener, address, size) != 0) {
        ck_assert(is_six);
        return (mock){.listener = -1};
    }
    ck_assert_int_eq(listen(server.listener, 8), 0);
    ck_assert_int_eq(getsockname(server.listener, address, &size), 0);
    (void)snprintf(server.address, sizeof server.address, "%s:%d", is_six ? "[::1]" : "127.0.0.1",
                   ntohs(is_six ? six.sin6_port : four.sin_port));
    return server;
}

collide_client *mock_client(const mock *server, collide_options options) {
    options.address = server->address;
    options.timeout_ms = options.timeout_ms != 0 ? options.timeout_ms : PATIENT_MS;
    collide_client *client = collide_open(&options);
    ck_assert_ptr_nonnull(client);
    return client;
}

static void send_everything(collide_client *client) {
    collide_flush(client);
    for (collide_wait wait; ((wait = collide_wait_for(client)).events & POLLOUT) != 0;) {
        ck_assert_int_eq(poll(&(struct pollfd){wait.fd, wait.events, 0}, 1, PATIENT_MS), 1);
        collide_flush(client);
    }
}

test_peer mock_accept(const mock *server, collide_client *client) {
    send_everything(client);
    test_peer peer = {.socket = accept(server->listener, NULL, NULL)};
    ck_assert_int_ge(peer.socket, 0);
    return peer;
}

void mock_expect(test_peer *peer, collide_client *client, const char *line) {
    send_everything(client);
    ck_assert_pstr_eq(peer_read(peer), line);
}

void expect_code(collide_value *reply, const char *code) {
    ck_assert_msg(strcmp(collide_error_code(reply), code) == 0 && collide_ok(reply) == !*code,
                  "expected \"%s\", got %s", code, collide_json(reply, NULL));
    collide_free(reply);
}

void expect_json(collide_value *reply, const char *json) {
    ck_assert_str_eq(collide_json(reply, NULL), json);
    collide_free(reply);
}

const char *file_holding(const char *text, char path[ADDRESS_SIZE]) {
    int fd = memfd_create("test", 0);
    ck_assert_int_eq(write(fd, text, strlen(text)), (ssize_t)strlen(text));
    (void)snprintf(path, ADDRESS_SIZE, "/proc/self/fd/%d", fd);
    return path;
}
