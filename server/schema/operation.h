/* The types of the operation table, which server/ops fills in. Dispatch, field checks, `help`,
 * `collide`, the reference and the clients' methods all derive from it.
 *
 * A type is written as one of:
 *   boolean, number, integer, string
 *   point                      [x,y]
 *   json                       any value
 *   shape, pose                in requests: a name or a collider; [x,y] or [x,y,angle]
 *   list<T>, pair<T>, map<T>   any number of T; two of them; an object of T, keyed by name
 *   the name of a named_type
 */
#ifndef SERVER_SCHEMA_OPERATION_H
#define SERVER_SCHEMA_OPERATION_H

#include "server/base/buffer.h"
#include "server/schema/fields.h"

struct request;

typedef enum operation_scope {
    SCOPE_OPEN, /* needs no token */
    SCOPE_READS_DAEMON,
    SCOPE_READS_WORLD,
    SCOPE_CHANGES_WORLD,
    SCOPE_CHANGES_DAEMON,
} operation_scope;

/* Flags of parameters and members. */
enum {
    OPTIONAL = 0,
    REQUIRED = 1,
    POSITIONAL = 2, /* a parameter that `collide` and the clients take in order, without its key */
    OPERAND = REQUIRED | POSITIONAL,
    ANSWER = REQUIRED | 4, /* a member that makes `collide` exit with 1 when false or empty */
    NULLABLE = 8,
    ONE_OR_LIST = 16, /* a member that is of its type, or a list of that */
};

typedef struct parameter {
    field which;
    unsigned flags;
    const char *about; /* NULL ends the list */
} parameter;

typedef struct operation {
    /* Writes the reply's members after "ok", or sets the request's error and returns false. */
    bool (*run)(struct request *call);
    const char *name;
    operation_scope scope;
    const char *summary;
    const parameter *parameters; /* beside `op`, `id` and `world` */
    const char *reply;           /* the name of the reply's type */
    const char *example;
    bool handles_at; /* the handler rewinds to `at` itself, so its view is of the present */
    /* A costly request on a world is run again on a worker thread, where its handler may use only
     * the request and its world. The next two are the exceptions. */
    bool on_loop;     /* the handler uses the session or the daemon, and bounds its own work */
    bool on_worker;   /* the handler can't be run twice, so it is not tried on the loop */
    bool needs_slice; /* it can't stop at a small budget, so it waits for a whole time slice */
    bool unjournaled; /* it changes a durable world without storing anything */
    bool is_shot;     /* its request and reply are recorded, and listed by `verdicts` */
    bool keeps_ttl;   /* it is for spectators, who must not keep an abandoned match alive */
} operation;

typedef struct type_member {
    const char *key; /* NULL ends the list */
    const char *type;
    unsigned flags;
    const char *about;
} type_member;

/* An object with `members`, or an enumeration of `values`. */
typedef struct named_type {
    const char *name; /* NULL ends the list */
    const char *about;
    const type_member *members;
    const char *const *values; /* ends with NULL */
    const char *base;          /* a type whose members this one has too, or NULL */
    const char *shorthand;     /* a member whose value alone may stand for the object, or NULL */
} named_type;

typedef struct op_table {
    const operation *operations;
    size_t count;
    const named_type *types;
} op_table;

static inline bool operation_writes(const operation *op) {
    return op->scope >= SCOPE_CHANGES_WORLD;
}

static inline bool operation_needs_world(const operation *op) {
    return op->scope == SCOPE_READS_WORLD || op->scope == SCOPE_CHANGES_WORLD;
}

/* The type whose name is the first `length` bytes of `name`, or NULL. */
const named_type *op_table_type(const op_table *table, const char *name, size_t length);

/* Writes one entry of `help`: the name and summary, and with `in_full` all the rest. */
void operation_describe(buffer *out, const op_table *table, const operation *op, bool in_full);

/* Writes the whole table as one JSON object, for `collided --operations`. */
void op_table_describe(buffer *out, const op_table *table);

#endif
