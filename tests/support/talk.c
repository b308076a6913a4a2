#include "tests/support/talk.h"

#include <check.h>
#include <stdlib.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/support/scratch.h"

void assert_has_at(const char *text, const char *part, const char *file, int line) {
    if (text == NULL || strstr(text, part) == NULL) {
        ck_abort_msg("%s:%d: expected %.500s in: %.2000s", file, line, part,
                     text != NULL ? text : "(closed)");
    }
}

long number_after(const char *text, const char *label) {
    assert_has(text, label);
    return strtol(strstr(text, label) + strlen(label), NULL, 10);
}

test_peer peer_connect_unix(const char *path) {
    struct sockaddr_un where = {.sun_family = AF_UNIX};
    ck_assert_uint_lt(strlen(path), sizeof where.sun_path);
    memcpy(where.sun_path, path, strlen(path) + 1);
    return peer_connect_to(&where, sizeof where);
}

void peer_send_text(test_peer *client, const char *text) {
    peer_send(client, text, strlen(text));
}

void peer_expect_end(test_peer *client) {
    const char *line = peer_read(client);
    ck_assert_msg(line == NULL, "expected the end, not %.500s", line);
    peer_close(client);
}

test_daemon daemon_start_lean(const char *const *arguments) {
    const char *lean = "quarantine_size_mb=0:thread_local_quarantine_size_kb=0:"
                       "allocator_release_to_os_interval_ms=0";
    ck_assert_int_eq(setenv("ASAN_OPTIONS", lean, 1), 0);
    return daemon_start(arguments);
}

long daemon_memory(const test_daemon *server) {
    const char *status = scratch_read(scratch_text("/proc/%d/status", server->pid));
    return number_after(status, "RssAnon:") * 1024;
}

void daemon_await_memory_below(const test_daemon *server, long bytes) {
    for (int tries = 0; tries < 400 && daemon_memory(server) >= bytes; tries++) {
        usleep(50000);
    }
    ck_assert_int_lt(daemon_memory(server), bytes);
}
