/* The daemon's service inside the test's own process, with no sockets. */
#ifndef TESTS_SUPPORT_LOCAL_H
#define TESTS_SUPPORT_LOCAL_H

#include "server/rpc/session.h"

typedef struct local_service {
    uv_loop_t loop;
    service *daemon;
    session *client;
    buffer out;
    bool waiting;
    bool closed; /* the daemon would have closed the connection */
} local_service;

/* Opens the service and one session; only then does it need closing. It must not move. */
bool local_open(local_service *self, const settings *config, error_info *err);
void local_close(local_service *self);

/* Replaces the session with a new one. */
bool local_reconnect(local_service *self);

/* Runs the lines to their end, or until `closed`. Their replies are added to `out`. */
void local_run(local_service *self, const request_line *lines, size_t count);

/* The reply to one line, with its newline, or NULL if there was no room for it. */
const char *local_ask(local_service *self, const char *line);

#endif
