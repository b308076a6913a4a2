/* From one line to its reply. */
#ifndef SERVER_RPC_DISPATCH_H
#define SERVER_RPC_DISPATCH_H

#include "server/rpc/service_internal.h"

/* Runs the line, whose tree is `json` unless that is NULL, and takes its cost from `steps`. Returns
 * false if no true reply could be written, so that the connection must close. */
bool dispatch_line(session *client, request_line line, const cJSON *json, bool pipelined,
                   int64_t *steps);

#endif
