/* Request dispatch. A request is first tried on the event loop with a small budget. If it needs
 * more it has had no effect, and is run again as a job on a worker, with all of --max-work. */
#ifndef SERVER_RPC_DISPATCH_H
#define SERVER_RPC_DISPATCH_H

#include "server/rpc/service_internal.h"

typedef enum dispatch_result {
    DISPATCH_DONE,      /* replied to, or its reply is deferred */
    DISPATCH_SUSPENDED, /* dispatch the line again once the session is woken */
    DISPATCH_YIELDED,   /* not cheap enough for this time slice; dispatch it again in another */
    DISPATCH_BROKEN,    /* no reply could be written, so the connection must close */
} dispatch_result;

/* Runs one request and charges it to the time slice. `json` is the parsed line, or NULL. */
dispatch_result dispatch_line(session *client, request_line line, const cJSON *json, bool pipelined,
                              session_turn *turn);

/* Goes on with the line that became the session's job. */
dispatch_result dispatch_job(session *client, session_turn *turn);

#endif
