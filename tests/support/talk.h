/* Requests, assertions and probes that tests of the running daemon share. */
#ifndef TESTS_SUPPORT_TALK_H
#define TESTS_SUPPORT_TALK_H

#include "tests/support/daemon.h"

/* JSON without the backslashes: JSON({"op":"ping"}). */
#define JSON(...) #__VA_ARGS__

#define PING "{\"op\":\"ping\"}"
#define REPLY_OK "\"ok\":true"
#define REPLY_CODE(code) "\"code\":\"" code "\""

/* Fails the test unless `text`, which may be NULL, holds `part`. */
#define assert_has(text, part) assert_has_at(text, part, __FILE__, __LINE__)
void assert_has_at(const char *text, const char *part, const char *file, int line);

#define assert_ok(client, line) assert_has(peer_ask(client, line), REPLY_OK)
#define assert_error(client, line, code) assert_has(peer_ask(client, line), REPLY_CODE(code))

/* The number after the first `label` in the text. */
long number_after(const char *text, const char *label);

test_peer peer_connect_unix(const char *path);
void peer_send_text(test_peer *client, const char *text);

/* Reads to the end of the stream, which must come before any other line, and closes. */
void peer_expect_end(test_peer *client);

/* Like daemon_start, but the address sanitizer gives freed memory back, so that daemon_memory means
 * something. It is then less likely to notice a use after free. */
test_daemon daemon_start_lean(const char *const *arguments);

/* Resident bytes that aren't of files. */
long daemon_memory(const test_daemon *server);
/* Waits for that to fall below `bytes`, since freed memory is given back in the background. */
void daemon_await_memory_below(const test_daemon *server, long bytes);

#endif
