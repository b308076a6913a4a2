/* The steps of a request that any thread may take: parsing it, and running its handler. */
#ifndef SERVER_RPC_EXECUTE_H
#define SERVER_RPC_EXECUTE_H

#include "server/rpc/request.h"

enum { MAX_REPLY = 64 << 20 };

/* Leaves `args` and `err` uninitialised: zeroing them would cost more than a small query. */
static inline void request_init(request *call, session *client, arena *memory) {
    call->client = client;
    call->entry = NULL;
    call->id = NULL;
    call->header = NULL;
    call->world = NULL;
    memset(call->presence, ARGUMENT_ABSENT, sizeof call->presence);
    call->values = (value_reader){.memory = memory, .err = &call->err, .code = ERROR_BAD_REQUEST};
    call->held_count = 0;
    call->provisional = false;
    call->report_tick_range = false;
}

/* Parses the line, unless its tree is given, and checks its operation, access and fields. Sets `id`
 * if there is one, and `entry` if the client may use the operation, also on failure. */
bool request_parse(request *call, request_line line, const cJSON *json);

/* Runs the handler, which adds "ok" and up to `max_reply` bytes of members to `out`. A mutation
 * with more to say than SHORT_REPLY checks that itself, with request_reply_status, before it
 * commits. */
bool request_execute(request *call, size_t max_reply);

/* Replaces what `out` holds from `body_start` on with the request's error. Call it on the loop. */
void request_write_failure(request *call, size_t body_start);

#endif
