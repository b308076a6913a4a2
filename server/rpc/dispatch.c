#include "server/rpc/dispatch.h"

#include <stdlib.h>

#include "server/host/locks.h"
#include "server/rpc/execute.h"
#include "server/rpc/job.h"
#include "server/rpc/match_requests.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"
#include "server/rpc/world_scan.h"

enum {
    /* A request's budget on the loop, about a millisecond; and a tenth of that, for when others
     * have just been costly. Its line may have a byte for each step, and its reply BYTES_PER_STEP.
     */
    LOOP_STEPS = 100000,
    CHEAP_STEPS = 10000,
    /* Parsing and writing are charged to the connection's time slice, not the request's budget. */
    STEPS_PER_LINE = 10,
    BYTES_PER_STEP = 4,
    MAX_COPIED_REPLY = 256 << 10,
    /* Reading the clock costs a tenth of a pipelined request, so after an operation's first
     * ALWAYS_TIMED requests the pipelined ones are sampled. */
    ALWAYS_TIMED = 1024,
    SAMPLE_BITS = 4,
};

typedef enum outcome {
    OUTCOME_OK,
    OUTCOME_FAILED,
    OUTCOME_BLOCKED,     /* on the request's `awaited` */
    OUTCOME_OVER_BUDGET, /* a larger budget on the loop may do */
    OUTCOME_NEEDS_WORKER,
} outcome;

static bool lock_is_free(request *call, const loop_lock *lock) {
    return !lock->held || request_wait(call, lock);
}

static bool enter_for_writing(request *call) {
    hosted_world *world = call->world;
    if (world->read_only) {
        return FAIL(&call->err, ERROR_READ_ONLY,
                    "world \"%s\" is read-only; change a copy, made by \"world-create\" with it as "
                    "\"base\"",
                    world->name);
    }
    call->journaled = world->durable && !call->op->unjournaled;
    return lock_is_free(call, &world->lock) &&
           (!call->journaled || lock_is_free(call, &world->host->journal));
}

static bool enter_for_reading(request *call) {
    if (call->world->replayed != NULL) {
        return request_enter_replay(call);
    }
    if (has(call, FIELD_VERDICT) || has(call, FIELD_NOW)) {
        return request_refuse_moment(call);
    }
    if (call->op->on_loop) {
        return lock_is_free(call, &call->world->lock);
    }
    call->world = world_readable(call->world);
    return true;
}

static bool enter_world(request *call) {
    const char *name = text_of(call, FIELD_WORLD);
    if (call->op->scope == SCOPE_OPEN) {
        return true;
    }
    call->world = (call->op->keeps_ttl ? find_world : resolve_world)(call->client, name);
    if (!operation_needs_world(call->op)) {
        return true;
    }
    if (call->world == NULL) {
        return refuse_world(call, name);
    }
    if (!(operation_writes(call->op) ? enter_for_writing(call) : enter_for_reading(call))) {
        return false;
    }
    call->view = cld_world_now(call->world->live);
    return call->op->handles_at || request_rewind(call);
}

static outcome classify_failure(request *call, bool movable) {
    registry *host = registry_of(call);
    if ((movable && call->err.code == ERROR_TOO_LARGE) ||
        (call->provisional && call->work.steps < 0)) {
        return OUTCOME_OVER_BUDGET;
    }
    if (request_may_be_overcharged(call)) {
        return OUTCOME_NEEDS_WORKER;
    }
    if (request_awaits_freeing(call)) {
        call->awaited = &host->freer.busy;
    }
    return call->awaited != NULL ? OUTCOME_BLOCKED : OUTCOME_FAILED;
}

/* Tries the request on the loop, and adds its work to `spent`. A budget of 0 is for a request that
 * is known to be costly. */
static outcome attempt(request *call, int64_t budget, int64_t *spent) {
    registry *host = registry_of(call);
    call->world = NULL;
    call->awaited = NULL;
    call->journaled = false;
    if (call->op->needs_slice && budget == CHEAP_STEPS && !request_is_paused(call)) {
        return OUTCOME_OVER_BUDGET;
    }
    if (!enter_world(call)) {
        return call->awaited != NULL ? OUTCOME_BLOCKED : OUTCOME_FAILED;
    }
    bool movable = operation_needs_world(call->op) && !call->op->on_loop;
    if (movable &&
        (budget == 0 || call->op->on_worker || (call->journaled && store_may_block(host->state)))) {
        return OUTCOME_NEEDS_WORKER;
    }
    call->provisional = movable && budget < host->config->max_work;
    int64_t steps = call->provisional ? budget : host->config->max_work;
    call->work = (cld_work){.steps = steps};
    bool ok = request_execute(call, movable ? (size_t)budget * BYTES_PER_STEP : MAX_REPLY);
    *spent += call->work.steps > 0 ? steps - call->work.steps : steps;
    return ok ? OUTCOME_OK : classify_failure(call, movable);
}

static void note_finished(request *call, bool ok) {
    session *client = call->client;
    client->waits_for_freeing = 0;
    client->unsynced |= ok && call->journaled && client->cancel_wait == NULL &&
                        client->daemon->host.config->fsync_always;
}

static dispatch_result suspend(session *client, const loop_lock *lock) {
    waiters_add(&client->daemon->host.tasks.waiters, &client->blocked, lock);
    return DISPATCH_SUSPENDED;
}

/* For a request that could not finish on the loop. DISPATCH_DONE means that it has failed. */
static dispatch_result postpone(request *call, outcome result, int64_t budget) {
    if (result == OUTCOME_OVER_BUDGET && budget < LOOP_STEPS) {
        return DISPATCH_YIELDED;
    }
    session *client = call->client;
    const loop_lock *awaited = result == OUTCOME_BLOCKED ? call->awaited
                               : client->job == NULL
                                   ? job_blocker(client->daemon, call->line.length)
                                   : NULL;
    if (awaited != NULL) {
        return suspend(client, awaited);
    }
    return job_run(call) ? DISPATCH_SUSPENDED : DISPATCH_DONE;
}

static void note_shot(const request *call, byte_span reply) {
    buffer *encoded = &call->client->daemon->shot;
    if (request_keeps_shot(call)) {
        request_encode_shot(call, reply, encoded);
    }
    request_note_shot(call, encoded);
    buffer_rewind(encoded, 0);
}

static void end_reply(request *call, bool ok, size_t start, size_t body_start) {
    session *client = call->client;
    buffer *out = call->out;
    note_finished(call, ok);
    if (!ok) {
        free(client->paused_scan);
        client->paused_scan = NULL;
        request_write_failure(call, body_start);
    } else if (client->cancel_wait != NULL) {
        buffer_add(&client->deferred_reply, out->bytes + start, body_start - start);
        buffer_rewind(out, start);
    } else {
        buffer_add_text(out, REPLY_END);
        if (call->op->is_shot && out->state == BUFFER_OK) {
            note_shot(call, (byte_span){out->bytes + body_start, out->length - body_start});
        }
    }
}

static dispatch_result withdraw_reply(buffer *out, size_t start, dispatch_result result) {
    buffer_rewind(out, start);
    return result;
}

/* Serves a request that request_parse has seen, and found `valid` or not. */
static dispatch_result serve(request *call, bool valid, int64_t budget, int64_t *spent) {
    buffer *out = call->out = call->client->out;
    size_t start = out->length;
    bool continues = request_is_paused(call);
    if (!continues) {
        reply_begin_request(out, call);
    }
    size_t body_start = out->length;
    if (out->state != BUFFER_OK) {
        return withdraw_reply(out, start, DISPATCH_BROKEN);
    }
    outcome result = valid ? attempt(call, budget, spent) : OUTCOME_FAILED;
    *spent += (int64_t)((out->length - start) / BYTES_PER_STEP);
    call->client->writes_journal = valid && call->journaled;
    if (result == OUTCOME_OK && request_is_paused(call)) {
        return DISPATCH_YIELDED;
    }
    if (result != OUTCOME_OK && continues) {
        return withdraw_reply(out, start, DISPATCH_BROKEN); /* "ok" may have been sent */
    }
    dispatch_result later =
        result > OUTCOME_FAILED ? postpone(call, result, budget) : DISPATCH_DONE;
    if (later != DISPATCH_DONE) {
        return withdraw_reply(out, start, later);
    }
    end_reply(call, result == OUTCOME_OK, start, body_start);
    return out->state == BUFFER_OK ? DISPATCH_DONE : withdraw_reply(out, start, DISPATCH_BROKEN);
}

static bool is_unfinished(dispatch_result result) {
    return result == DISPATCH_SUSPENDED || result == DISPATCH_YIELDED;
}

/* How many requests this one's timing stands for. Fibonacci hashing picks the samples, since every
 * Nth request could always be the same world's. */
static uint64_t timing_weight(uint64_t count, bool pipelined) {
    if (!pipelined || count < ALWAYS_TIMED) {
        return 1;
    }
    return (count * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - SAMPLE_BITS) == 0 ? 1 << SAMPLE_BITS : 0;
}

static dispatch_result serve_counted(request *call, bool valid, bool pipelined, int64_t budget,
                                     int64_t *spent) {
    op_entry *entry = call->entry;
    uint64_t weight = entry != NULL ? timing_weight(entry->requests++, pipelined) : 0;
    uint64_t start = weight > 0 ? uv_hrtime() : 0;
    dispatch_result result = serve(call, valid, budget, spent);
    if (entry != NULL && is_unfinished(result)) {
        entry->requests--; /* it is counted when it ends */
    } else if (weight > 0) {
        uint64_t elapsed = uv_hrtime() - start;
        latencies_add(&entry->times, elapsed, weight);
        if (valid && operation_needs_world(call->op) && call->world != NULL) {
            call->world->usage.cpu_ns += elapsed * weight;
        }
    }
    return result;
}

static dispatch_result dispatch_long_line(session *client, request_line line, line_taker *take,
                                          int64_t *spent) {
    const loop_lock *awaited = job_blocker(client->daemon, line.length);
    client->writes_journal = false;
    if (awaited != NULL) {
        return suspend(client, awaited);
    }
    if (job_parse(client, line, take)) {
        return DISPATCH_SUSPENDED;
    }
    request call;
    request_init(&call, client, NULL);
    return serve(&call, FAIL_MEMORY(&call.err), 0, spent);
}

dispatch_result dispatch_line(session *client, request_line line, const cJSON *json, bool pipelined,
                              session_turn *turn) {
    int64_t budget = turn->cheap_only ? CHEAP_STEPS : LOOP_STEPS;
    int64_t spent = STEPS_PER_LINE;
    dispatch_result result = DISPATCH_YIELDED;
    if (line.length <= (size_t)budget) {
        request call;
        request_init(&call, client, &client->daemon->memory);
        bool valid = request_parse(&call, line, json);
        spent += (int64_t)(line.length / BYTES_PER_STEP);
        result = serve_counted(&call, valid, pipelined, budget, &spent);
    } else if (!turn->cheap_only) {
        result = dispatch_long_line(client, line, turn->take_line, &spent);
    }
    turn->steps -= spent;
    turn->was_costly |= spent > CHEAP_STEPS;
    return result;
}

static dispatch_result deliver(job *finished, session_turn *turn) {
    request *call = &finished->call;
    buffer *out = call->client->out;
    size_t start = out->length;
    call->entry->requests++;
    latencies_add(&call->entry->times, uv_hrtime() - finished->started_ns, 1);
    note_finished(call, finished->ok);
    if (!finished->has_header) {
        reply_begin_request(out, call);
    }
    bool spills = turn->spill != NULL && finished->reply.length > MAX_COPIED_REPLY;
    if (!spills && finished->reply.state == BUFFER_OK) {
        buffer_add(out, finished->reply.bytes, finished->reply.length);
    }
    if (out->state != BUFFER_OK || finished->reply.state != BUFFER_OK) {
        buffer_rewind(out, start);
        return DISPATCH_BROKEN;
    }
    if (spills) {
        *turn->spill = finished->reply;
        finished->reply = (buffer){0};
    }
    return DISPATCH_DONE;
}

dispatch_result dispatch_job(session *client, session_turn *turn) {
    job *current = client->job;
    if (job_is_on_worker(current)) {
        return DISPATCH_SUSPENDED;
    }
    int64_t spent = STEPS_PER_LINE;
    dispatch_result result = current->stage == JOB_FINISHED
                                 ? deliver(current, turn)
                                 : serve_counted(&current->call, current->ok, false, 0, &spent);
    turn->steps -= spent;
    if (!is_unfinished(result)) {
        job_discard(client);
    }
    return result;
}
