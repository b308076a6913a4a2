#include "tests/net/fixture.h"

fixture fixture_start(const char *const *arguments) {
    fixture both = {.server = daemon_start(arguments)};
    both.client = peer_connect(both.server.port);
    return both;
}

void fixture_finish(fixture *both) {
    assert_ok(&both->client, PING);
    daemon_stop(&both->server);
    peer_expect_end(&both->client);
}

const char *padded_ping(int length) {
    return scratch_text("%-*s", length, PING);
}

void put_big(test_peer *client, int length) {
    assert_ok(client, scratch_text("{\"op\":\"put\",\"name\":\"big\","
                                   "\"collider\":{\"radius\":1,\"data\":\"%*s\"}}",
                                   length, ""));
}

void say_many(test_peer *client, const char *line, int count) {
    buffer lines = {0};
    for (int i = 0; i < count; i++) {
        buffer_printf(&lines, "%s\n", line);
    }
    peer_send(client, lines.bytes, lines.length);
    buffer_free(&lines);
}

void expect_exit(const char *const *arguments, int status, const char *said) {
    buffer log;
    ck_assert_int_eq(daemon_run(arguments, &log), status);
    assert_has(log.bytes, said);
    ck_assert_ptr_null(strstr(log.bytes, "listening on"));
    ck_assert_ptr_null(strstr(log.bytes, "Sanitizer"));
    buffer_free(&log);
}
