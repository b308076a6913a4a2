/* The daemon's operations, to hand to service_open. */
#ifndef SERVER_OPS_OP_TABLE_H
#define SERVER_OPS_OP_TABLE_H

#include "server/schema/operation.h"

extern const op_table OP_TABLE;
extern const named_type OP_TYPES[];

#endif
