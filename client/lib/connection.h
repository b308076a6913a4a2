/* The connection: moves bytes both ways without ever waiting, and hands replies to tickets. */
#ifndef CLIENT_LIB_CONNECTION_H
#define CLIENT_LIB_CONNECTION_H

#include "client/lib/connect.h"
#include "client/lib/pending.h"
#include "client/lib/session.h"

typedef struct collide__connection {
    collide__connector connector;
    collide__session session;
    collide__pending tickets;
    int timeout_ms;

    int fd; /* -1 when there is no connection */
    bool connecting;
    bool greeting; /* the next reply answers the session's greeting, not a ticket */
    collide__buffer out, in;
    size_t out_sent;     /* of `out` */
    uint64_t sent;       /* since connecting */
    int64_t progress_ms; /* when the oldest waiting request last got anywhere */
} collide__connection;

/* Queues a request, which is a JSON object, and takes it over. The caller has reserved a ticket.
 * False when out of memory. */
bool collide__connection_queue(collide__connection *link, collide_value *request);

/* Connects, sends, reads and times out, as far as each is possible now. */
void collide__connection_advance(collide__connection *link, bool may_look_up);

collide_wait collide__connection_wait(const collide__connection *link);

/* Closes the connection, and fails every waiting request. */
void collide__connection_fail(collide__connection *link, const char *code, const char *message);

void collide__connection_release(collide__connection *link);

#endif
