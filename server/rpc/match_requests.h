/* What recording and replay add to the dispatch of a request. Call these on the loop. */
#ifndef SERVER_RPC_MATCH_REQUESTS_H
#define SERVER_RPC_MATCH_REQUESTS_H

#include "server/rpc/request.h"

/* Whether the shot's match is recorded or watched. */
bool request_keeps_shot(const request *call);

/* For any thread. `reply` runs from "ok" to the newline. Without memory, `encoded` stays empty. */
void request_encode_shot(const request *call, byte_span reply, buffer *encoded);

/* After a shot has been judged: numbers it, and keeps it as match_note_shot does. */
void request_note_shot(const request *call, buffer *encoded);

/* For a query on a replay: replaces its world with a stand-in for the moment that it asks about. */
bool request_enter_replay(request *call);

/* The error for a request that has `verdict` or `now`, and a world that is not a replay. */
bool request_refuse_moment(request *call);

/* Judges each recorded shot of each replay again, and reports those whose reply differs. Fails if
 * any does. */
bool replays_check(service *daemon, error_info *err);

#endif
