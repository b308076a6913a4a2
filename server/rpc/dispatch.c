#include "server/rpc/dispatch.h"

#include "server/rpc/nul_escape.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

enum {
    MAX_REPLY = 64 << 20,
    /* Reserved up front, so that a mutation that succeeds can always be acknowledged. */
    SHORT_REPLY = 512,
    /* Parsing and writing are charged to the connection's time slice, not the request's budget. */
    STEPS_PER_LINE = 10,
    BYTES_PER_STEP = 4,
    /* Reading the clock costs a tenth of a pipelined request, so after an operation's first
       ALWAYS_TIMED requests the pipelined ones are sampled. */
    ALWAYS_TIMED = 1024,
    SAMPLE_EVERY = 16,
};

static bool check_access(request *call) {
    access_level access = call->client->access;
    if (access == ACCESS_NONE && (call->op == NULL || call->op->scope != SCOPE_OPEN)) {
        return FAIL(&call->err, ERROR_UNAUTHORIZED,
                    "a token is required; first send {\"op\":\"auth\",\"token\":\"...\"}");
    }
    if (access == ACCESS_READ && call->op != NULL && operation_writes(call->op)) {
        return FAIL(&call->err, ERROR_UNAUTHORIZED,
                    "the read token doesn't allow \"%s\"; send \"auth\" with the full token",
                    call->op->name);
    }
    return call->op != NULL;
}

static op_entry *find_operation(const service *daemon, const cJSON *json, error_info *err) {
    const cJSON *name = find_member(json, "op");
    if (name == NULL || name->type != cJSON_String) {
        error_format(
            err, ERROR_BAD_REQUEST,
            "a request is an object whose \"op\" names an operation; try {\"op\":\"help\"}");
        return NULL;
    }
    return op_index_find(&daemon->ops, name->valuestring, err);
}

static bool enter_world(request *call) {
    const char *name = text_of(call, FIELD_WORLD);
    if (call->op->scope == SCOPE_OPEN) {
        return true;
    }
    call->world = resolve_world(call->client, name);
    if (!operation_needs_world(call->op)) {
        return true;
    }
    if (call->world == NULL) {
        return refuse_world(call, name);
    }
    if (operation_writes(call->op) && call->world->read_only) {
        return FAIL(&call->err, ERROR_READ_ONLY,
                    "world \"%s\" is read-only; change a copy, made by \"world-create\" with it as "
                    "\"base\"",
                    call->world->name);
    }
    call->view = cld_world_now(call->world->live);
    return !has(call, FIELD_AT) || call->op->handles_at ||
           cld_world_at(call->world->live, call->args[FIELD_AT].number, &call->view) == CLD_OK ||
           refuse_out_of_history(call);
}

/* A failed mutation has no effect, so one that ran out of memory is retried after flushing the lazy
 * frees. */
static bool run_operation(request *call) {
    size_t body_start = call->out->length;
    registry *host = &call->client->daemon->host;
    if (call->op->run(call)) {
        return true;
    }
    if (call->err.code != ERROR_OUT_OF_MEMORY || !operation_writes(call->op) ||
        !lazy_free_flush(&host->freer)) {
        return false;
    }
    buffer_rewind(call->out, body_start);
    call->work.steps = host->config->max_work;
    return call->op->run(call);
}

static bool run_counted(request *call, op_entry *entry, const cJSON *json, bool pipelined) {
    uint64_t count = entry->requests++;
    uint64_t weight = !pipelined || count < ALWAYS_TIMED ? 1
                      : count % SAMPLE_EVERY == 0        ? SAMPLE_EVERY
                                                         : 0;
    uint64_t start = weight > 0 ? uv_hrtime() : 0;
    bool ran =
        request_read_arguments(call, entry, json) && enter_world(call) && run_operation(call);
    if (weight > 0) {
        latencies_add(&entry->times, uv_hrtime() - start, weight);
    }
    return ran;
}

/* Writes "ok" and the members, after reply_begin. */
static bool run(request *call, const cJSON *json, bool pipelined) {
    buffer *out = call->out;
    op_entry *entry = find_operation(call->client->daemon, json, &call->err);
    call->op = entry != NULL ? entry->op : NULL;
    if (!check_access(call)) {
        return false;
    }
    if (buffer_reserve(out, SHORT_REPLY) == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    buffer_add_text(out, REPLY_OK);
    /* A mutation can't be rolled back if its reply is too large, so only the work budget limits it.
     */
    bool writes = operation_writes(call->op);
    out->limit = writes ? 0 : out->length + MAX_REPLY;
    bool ran =
        run_counted(call, entry, json, pipelined) && (writes || buffer_check(out, &call->err));
    out->limit = 0;
    for (size_t i = 0; i < call->held_count; i++) {
        cld_shape_release(call->held[i]);
    }
    return ran;
}

/* Leaves `args` and `err` uninitialised: zeroing them would cost more than a small query. */
static void start_request(request *call, session *client) {
    service *daemon = client->daemon;
    call->client = client;
    call->out = client->out;
    memset(call->presence, ARGUMENT_ABSENT, sizeof call->presence);
    call->world = NULL;
    call->work = (cld_work){.steps = daemon->host.config->max_work};
    call->values =
        (value_reader){.memory = &daemon->memory, .err = &call->err, .code = ERROR_BAD_REQUEST};
    call->held_count = 0;
    call->report_tick_range = false;
}

bool dispatch_line(session *client, request_line line, const cJSON *json, bool pipelined,
                   int64_t *steps) {
    request call;
    start_request(&call, client);
    buffer *out = client->out;
    if (json == NULL) {
        json = json_parse_line(line.text, line.length, call.values.memory, &call.err);
    }
    const cJSON *id = json != NULL ? find_member(json, "id") : NULL;
    if (json == NULL && call.err.code == ERROR_BAD_REQUEST) {
        id = nul_explain(line, call.values.memory, &call.err);
    }
    size_t start = out->length;
    reply_begin(out, id != NULL && field_is_id(id) ? id : NULL);
    size_t body_start = out->length;

    bool has_header = out->state == BUFFER_OK;
    if (has_header && (json == NULL || !run(&call, json, pipelined))) {
        buffer_rewind(out, body_start);
        reply_end_failed(client->daemon, out, &call.err,
                         call.report_tick_range ? call.world->live : NULL);
    } else if (has_header && client->cancel_wait != NULL) {
        buffer_add(&client->deferred_reply, out->bytes + start, body_start - start);
        buffer_rewind(out, start);
    } else {
        buffer_add_text(out, REPLY_END);
    }

    *steps -= client->daemon->host.config->max_work - call.work.steps + STEPS_PER_LINE +
              (int64_t)((line.length + out->length - start) / BYTES_PER_STEP);
    if (out->state != BUFFER_OK) {
        buffer_rewind(out, start);
        return false;
    }
    return true;
}
