/* The operations. Dispatch, field checks, `help`, the command-line client and the reference all
 * come from this table. */
#ifndef SERVER_OPS_OP_TABLE_H
#define SERVER_OPS_OP_TABLE_H

#include "server/rpc/fields.h"

struct request;

typedef enum operation_scope {
    SCOPE_OPEN, /* needs no token */
    SCOPE_READS_DAEMON,
    SCOPE_READS_WORLD,
    SCOPE_CHANGES_WORLD,
    SCOPE_CHANGES_DAEMON,
} operation_scope;

/* Flags of a parameter. A command line gives the positional ones in order, without their keys. */
enum { OPTIONAL = 0, REQUIRED = 1, POSITIONAL = 2, OPERAND = REQUIRED | POSITIONAL };

typedef struct parameter {
    field which;
    unsigned flags;
    const char *about; /* NULL ends the list */
} parameter;

typedef struct operation {
    const char *name;
    /* Adds the reply's members after "ok", or fails with the request's fault set. */
    bool (*run)(struct request *call);
    operation_scope scope;
    const char *summary;
    const parameter *parameters; /* beside `op`, `id` and `world` */
    const char *reply, *example;
} operation;

enum { OPERATION_COUNT = 26 };

extern const operation OPERATIONS[OPERATION_COUNT];

static inline bool operation_writes(const operation *op) {
    return op->scope >= SCOPE_CHANGES_WORLD;
}

#endif
