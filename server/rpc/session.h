/* One connection's protocol state: request lines in, replies out. It never touches a socket. */
#ifndef SERVER_RPC_SESSION_H
#define SERVER_RPC_SESSION_H

#include "server/rpc/service.h"

typedef struct session session;

/* `text[length]` is the line's newline, or a NUL. A carriage return may come before it. */
typedef struct request_line {
    const char *text;
    size_t length;
} request_line;

/* The most lines that one call runs. The colliders that they name are prefetched together. */
enum { SESSION_BATCH = 16 };

typedef enum session_next {
    SESSION_READY,   /* send the replies, and run more lines at will */
    SESSION_PENDING, /* send the replies, but run nothing until woken */
    SESSION_YIELD,   /* the next line needs another time slice, without `cheap_only` */
    SESSION_HELD,    /* neither send nor run anything until woken */
    SESSION_CLOSE,   /* send the replies, then close */
} session_next;

/* Called from the loop, never from inside a session function. Without `ok`, close the connection
 * and send nothing more. */
typedef void session_waker(void *owner, bool ok);

/* Replies are added to `out`, which the owner may drain, swap or free between calls. */
session *session_open(service *daemon, buffer *out, session_waker *wake, void *owner);
/* Safe while pending or held. */
void session_close(session *client);

typedef bool line_taker(void *owner, const request_line *line, buffer *memory);

/* A connection's time slice: what it may use before the scheduler moves on. */
typedef struct session_turn {
    int64_t steps;     /* counted down, past 0 by the last request; a step is about 10 ns */
    size_t max_output; /* stop once `out` is longer than this */
    bool cheap_only;   /* run no request that takes more than a tenth of a millisecond */
    /* Optional, and empty: receives the rest of a large reply, to be sent after `out` and before
     * any more lines are run. That saves copying it. */
    buffer *spill;
    /* Optional: gives a worker the memory that holds a long line, which saves copying it. Any line
     * may then be passed again in its place. */
    line_taker *take_line;
    /* Set by session_run: */
    size_t lines_run; /* pass the others again, even if it was working on the first of them */
    bool was_costly;  /* some request was not cheap */
} session_turn;

/* Runs lines in order, until they or the time slice are used up, or the result is not
 * SESSION_READY. Blank lines and lines that look like HTTP are dealt with here. */
session_next session_run(session *client, const request_line *lines, size_t count,
                         session_turn *turn);

/* Call before sending replies, also after being woken. True means SESSION_HELD: they must wait for
 * an fsync. */
bool session_end_turn(session *client);

/* Whether its replies must not be sent yet, since a sync is still to be started. */
bool session_is_unsynced(const session *client);

/* For when the peer stops sending. If a worker is running its query, adds the first bytes of the
 * reply to `out` and returns true: sending them shows whether the peer still listens. */
bool session_probe(session *client);

/* Whether a token is required and has not been given. */
bool session_is_unauthenticated(const session *client);

#endif
