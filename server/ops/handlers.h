/* The prototype of each handler that operations.def names. */
#ifndef SERVER_OPS_HANDLERS_H
#define SERVER_OPS_HANDLERS_H

#include "server/rpc/request.h"

#define OPERATION(handler, ...) bool handler(request *call);
#include "server/ops/operations.def"
#undef OPERATION

#endif
