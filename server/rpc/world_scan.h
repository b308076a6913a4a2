/* A request's pass over all worlds. There can be too many for one time slice, so the pass pauses:
 * the reply so far is sent, and the handler is called again later to continue it. */
#ifndef SERVER_RPC_WORLD_SCAN_H
#define SERVER_RPC_WORLD_SCAN_H

#include "server/rpc/request.h"

typedef struct world_scan {
    size_t worlds, colliders; /* visited so far */
    bool truncated;           /* the limit left some out */
    char last[CLD_MAX_NAME + 1];
} world_scan;

typedef void world_visitor(request *call, hosted_world *world, bool is_first);

/* Visits up to `limit` worlds above the request's `after`, in order of name, or goes on doing so.
 * `visit` may be NULL. False without memory. */
bool request_scan_worlds(request *call, size_t limit, world_visitor *visit, world_scan *scan);

/* Whether the reply is unfinished. After request_scan_worlds, the handler then returns true. */
static inline bool request_is_paused(const request *call) {
    return call->client->paused_scan != NULL;
}

#endif
