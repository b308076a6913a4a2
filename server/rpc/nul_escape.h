/* The error reply for a line that contains \u0000. Such a line is never run, since cJSON would
 * truncate its strings, but the reply still echoes the `id`, and says bad-shape if the NUL is in a
 * shape. */
#ifndef SERVER_RPC_NUL_ESCAPE_H
#define SERVER_RPC_NUL_ESCAPE_H

#include "server/json/parse.h"
#include "server/rpc/session.h"

/* For a line that json_parse_line refused as bad-request. Corrects the error code, and returns
 * the `id`, or NULL. */
const cJSON *nul_explain(request_line line, arena *memory, error_info *err);

#endif
