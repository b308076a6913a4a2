/* The context that a handler gets: its parsed arguments, its world, its work budget and its output.
 */
#ifndef SERVER_RPC_REQUEST_H
#define SERVER_RPC_REQUEST_H

#include <collide/search.h>

#include "server/json/collider_json.h"
#include "server/json/write.h"
#include "server/rpc/service_internal.h"

/* No operation has more than two shapes. */
enum { MAX_HELD_SHAPES = 2 };

enum { ARGUMENT_ABSENT, ARGUMENT_IGNORED, ARGUMENT_GIVEN };

typedef struct request {
    session *client;
    buffer *out;
    const operation *op;
    op_entry *entry;
    request_line line; /* as it came; in a job, all zeros */
    const cJSON *json;
    const cJSON *id;          /* or NULL */
    const buffer *header;     /* the start of the reply, if a worker has formatted it; or NULL */
    const loop_lock *awaited; /* see request_wait */
    bool journaled;           /* it may commit to the store */
    bool provisional;         /* if it fails for lack of `work`, it is run again with more */
    hosted_world *world;      /* for operations on a world */
    cld_view view;            /* that world, rewound to `at` */
    cld_work work;
    value_reader values;
    cld_shape *held[MAX_HELD_SHAPES];
    size_t held_count;
    bool report_tick_range; /* the error carries the world's `oldest` and `newest` */
    uint8_t presence[FIELD_COUNT];
    argument args[FIELD_COUNT];
    error_info err;
} request;

/* Checks the members against the operation's parameters, and fills in the arguments. */
bool request_read_arguments(request *call, const op_entry *entry, const cJSON *json);

static inline bool has(const request *call, field which) {
    return call->presence[which] == ARGUMENT_GIVEN;
}

static inline double number_or(const request *call, field which, double otherwise) {
    return has(call, which) ? call->args[which].number : otherwise;
}

static inline bool flag_of(const request *call, field which) {
    return has(call, which) && call->args[which].flag;
}

static inline const char *text_of(const request *call, field which) {
    return has(call, which) ? call->args[which].text : NULL;
}

static inline cld_names names_of(const request *call, field which) {
    return has(call, which) ? call->args[which].names : (cld_names){0};
}

static inline cld_filter filter_of(const request *call) {
    return (cld_filter){names_of(call, FIELD_TAGS), names_of(call, FIELD_WITHOUT),
                        names_of(call, FIELD_IGNORE)};
}

static inline registry *registry_of(const request *call) {
    return &call->client->daemon->host;
}

/* Sets the error and returns false. */
bool request_refuse_either(request *call, field one, field other);

/* For a handler on the loop that has changed nothing yet: returns false, and has the request run
 * again once the lock is released. */
static inline bool request_wait(request *call, const loop_lock *lock) {
    call->awaited = lock;
    call->err.code = ERROR_BUSY;
    return false;
}

/* For a request that failed: whether it is a mutation that found no memory while some is being
 * freed, and should be run again after that. */
bool request_awaits_freeing(request *call);

/* For a request that failed: whether it is a mutation that world_recount may find memory for. */
bool request_may_be_overcharged(const request *call);

/* For the commit hook of a mutation that has written its reply: CLD_OK if all of it fitted, with
 * room for its end. Otherwise buffer_check gives the error. */
cld_status request_reply_status(request *call);

/* Fails unless exactly one of the two was given. */
static inline bool request_has_either(request *call, field one, field other) {
    return has(call, one) != has(call, other) || request_refuse_either(call, one, other);
}

/* Looks up `keys` in an object field, into `found`. The first `required` of them must be present.
 */
bool request_read_object(request *call, field which, cld_names keys, size_t required,
                         const cJSON **found);

#endif
