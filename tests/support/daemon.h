/* The real daemon, $COLLIDE_BUILD/collided, and connections to it. Anything unexpected fails the
 * test. An area that uses this sets `NEEDS_area = $(BUILD)/collided`. */
#ifndef TESTS_SUPPORT_DAEMON_H
#define TESTS_SUPPORT_DAEMON_H

#include <sys/socket.h>
#include <sys/types.h>

#include "server/base/buffer.h"

/* A list of arguments that ends in NULL: ARGS("--state", folder). NULL is an empty list. */
#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Any child process. Its standard output and standard error go to its log. */
typedef struct test_daemon {
    pid_t pid;
    int port; /* on 127.0.0.1, once daemon_start or daemon_await_port has returned */
    int log_file;
    buffer log;
} test_daemon;

const char *daemon_program(void);

/* Starts the daemon with `--listen 127.0.0.1:0` and the arguments, and waits until it listens. */
test_daemon daemon_start(const char *const *arguments);

/* Starts any command, and doesn't wait. `prepare`, unless NULL, runs in the child first. */
test_daemon daemon_spawn(const char *const *command, void (*prepare)(void));
void daemon_await_port(test_daemon *server);

/* Runs the daemon with only these arguments until it exits. Returns as daemon_wait does. */
int daemon_run(const char *const *arguments, buffer *log);

/* All that it has written so far; valid until the next call on it. */
const char *daemon_log(test_daemon *server);
/* Waits until the log holds `text`, and returns where. */
const char *daemon_await_log(test_daemon *server, const char *text);

/* Each of these three frees it. daemon_wait returns the exit status, or 128 plus the signal, and
 * gives the log, as text for the caller to free, unless `log` is NULL. */
int daemon_wait(test_daemon *server, buffer *log);
/* SIGTERM, after which it must exit with 0; so a sanitizer's report fails the test. */
void daemon_stop(test_daemon *server);
/* SIGKILL. */
void daemon_kill(test_daemon *server);

typedef struct test_peer {
    int socket;
    buffer received;
    size_t taken; /* bytes of `received` already returned as lines */
} test_peer;

test_peer peer_connect(int port);
test_peer peer_connect_to(const void *address, socklen_t size);

/* Sends the bytes as they are. */
void peer_send(test_peer *client, const char *bytes, size_t length);
/* Sends the line and a newline. */
void peer_say(test_peer *client, const char *line);

/* The next line, without its newline and valid until the next read; NULL once it has closed. */
const char *peer_read(test_peer *client);
/* Sends the line and returns the reply; a closed connection fails the test. */
const char *peer_ask(test_peer *client, const char *line);

void peer_close(test_peer *client);

#endif
