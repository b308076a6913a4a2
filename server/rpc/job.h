/* A request that is too costly for the event loop. A worker parses it, if its line is long, and
 * runs it: a query against a snapshot of its world, a mutation against the world itself, which is
 * locked meanwhile. The session is woken after each of those. */
#ifndef SERVER_RPC_JOB_H
#define SERVER_RPC_JOB_H

#include "server/rpc/request.h"

typedef enum job_stage {
    JOB_PARSING,
    JOB_PARSED, /* to be dispatched, if `ok` */
    JOB_RUNNING,
    JOB_FINISHED, /* `reply` has all but the opening brace and the `id` */
} job_stage;

/* While it is parsing or running, all but `stage`, `cancelled` and `has_header` is the worker's. */
typedef struct job {
    task work;
    service *daemon;
    job_stage stage;
    atomic_bool cancelled;
    bool has_header; /* the start of the reply has been written to the session's output */
    request call;
    bool ok; /* apart from the loop's flags, which the compiler may read as one word */
    arena memory;
    buffer line, header, reply;
    bool keeps_shot;
    buffer shot; /* encoded, for its match */
    size_t line_length;
    int64_t steps_left; /* of its budget, beside those in `call.work` */
    uint64_t started_ns, cpu_ns;
} job;

/* The lock to wait for before a line of this length may become a job, or NULL. */
const loop_lock *job_blocker(service *daemon, size_t line_length);

/* Starts to parse a long line as the session's job. `take` may be NULL. False without memory. */
bool job_parse(session *client, request_line line, line_taker *take);

/* Starts to run a request that has entered its world. Unless it is the session's job already, it
 * becomes that, and takes its arena along. False, with the request's error, if it can't. */
bool job_run(request *call);

/* Ends the session's job, which no worker has. */
void job_discard(session *client);

/* Ends the job of a session that is closing. True if a worker has it: then it stops soon, and frees
 * the session's struct, to which the request still points. */
bool job_cancel(session *client);

static inline bool job_is_on_worker(const job *self) {
    return self->stage == JOB_PARSING || self->stage == JOB_RUNNING;
}

#endif
