/* The connection: moves bytes both ways without ever waiting, and hands replies to tickets. */
#ifndef CLIENT_LIB_CONNECTION_H
#define CLIENT_LIB_CONNECTION_H

#include "client/lib/connect.h"
#include "client/lib/pending.h"
#include "client/lib/session.h"

typedef struct collide__link {
    collide__dialer dialer;
    collide__session session;
    collide__tickets tickets;
    int timeout_ms;

    int fd; /* -1 when there is no connection */
    bool connecting;
    bool greeting; /* the next reply answers the session's greeting, not a ticket */
    collide__bytes out, in;
    size_t out_sent;     /* of `out` */
    uint64_t sent;       /* since connecting */
    int64_t progress_ms; /* when the oldest waiting request last got anywhere */
} collide__link;

/* Queues a request, which is a JSON object, and takes it over. The caller has reserved a ticket.
 * False when out of memory. */
bool collide__link_queue(collide__link *link, collide_value *request);

/* Connects, sends, reads and times out, as far as each is possible now. */
void collide__link_advance(collide__link *link, bool may_look_up);

collide_wait collide__link_wait(const collide__link *link);

/* Closes the connection, and fails every waiting request. */
void collide__link_fail(collide__link *link, const char *code, const char *message);

void collide__link_release(collide__link *link);

#endif
