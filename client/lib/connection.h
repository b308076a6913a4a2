/* Non-blocking socket I/O, which matches replies to pending requests in order. */
#ifndef CLIENT_LIB_CONNECTION_H
#define CLIENT_LIB_CONNECTION_H

#include "client/lib/connect.h"
#include "client/lib/pending.h"
#include "client/lib/session.h"

typedef struct collide__connection {
    collide__connector connector;
    collide__session session;
    collide__pending pending;
    int timeout_ms;

    int fd; /* -1 when there is no connection */
    bool connecting;
    bool handshake; /* the next reply answers the session's handshake, not a slot */
    collide__buffer out, in;
    size_t out_sent;     /* of `out` */
    uint64_t sent;       /* since connecting */
    int64_t progress_ms; /* when the oldest waiting request last made progress */
} collide__connection;

/* Queues a request, which is a JSON object, and takes ownership of it. The caller has reserved a
 * slot. False when out of memory. */
bool collide__connection_queue(collide__connection *conn, collide_value *request);

/* Connects, sends, reads and times out, as far as each is possible now. */
void collide__connection_advance(collide__connection *conn, bool may_resolve);

collide_wait collide__connection_wait(const collide__connection *conn);

/* Closes the connection, and fails every waiting request. */
void collide__connection_fail(collide__connection *conn, const char *code, const char *message);

void collide__connection_release(collide__connection *conn);

#endif
