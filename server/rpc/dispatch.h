/* Request dispatch: parse a line, check access and fields, run the handler, finish the reply. */
#ifndef SERVER_RPC_DISPATCH_H
#define SERVER_RPC_DISPATCH_H

#include "server/rpc/service_internal.h"

/* Runs one request and subtracts its cost from `steps`. `json` is the parsed line, or NULL to parse
 * it here. Returns false if the reply could not be written; the connection must then close. */
bool dispatch_line(session *client, request_line line, const cJSON *json, bool pipelined,
                   int64_t *steps);

#endif
