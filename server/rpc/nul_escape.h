/* A line with \u0000 is never run, since cJSON would cut its strings short. Its error should still
 * echo the `id` and have the code of the place where the character stands. */
#ifndef SERVER_RPC_NUL_ESCAPE_H
#define SERVER_RPC_NUL_ESCAPE_H

#include "server/json/parse.h"
#include "server/rpc/session.h"

/* For a line that json_parse_line refused as bad-request. Corrects the fault's code, and returns
 * the `id`, or NULL. */
const cJSON *nul_explain(request_line line, arena *memory, error_info *err);

#endif
