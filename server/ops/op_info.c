/* What the daemon says of itself: ping, help and stats. */
#include "server/ops/handlers.h"
#include "server/rpc/reply.h"

enum { PROTOCOL_VERSION = 1 };

bool op_ping(request *call) {
    json_put_string(call->out, "version", CLD_VERSION);
    json_put_number(call->out, "protocol", PROTOCOL_VERSION);
    return true;
}

static void write_parameters(buffer *out, const parameter *parameters) {
    json_open(out, "positional", '[');
    for (const parameter *known = parameters; known->about != NULL; known++) {
        if ((known->flags & POSITIONAL) != 0) {
            json_next(out);
            json_write_string(out, FIELD_SPECS[known->which].key);
        }
    }
    buffer_add_byte(out, ']');
    json_open(out, "fields", '[');
    for (const parameter *known = parameters; known->about != NULL; known++) {
        json_next(out);
        buffer_add_byte(out, '{');
        json_put_string(out, "name", FIELD_SPECS[known->which].key);
        json_put_string(out, "type", field_type_name(known->which));
        json_put_bool(out, "required", (known->flags & REQUIRED) != 0);
        json_put_string(out, "about", known->about);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void write_operations(buffer *out, const operation *first, size_t count, bool in_full) {
    json_open(out, "operations", '[');
    for (const operation *op = first; op < first + count; op++) {
        json_next(out);
        buffer_add_byte(out, '{');
        json_put_string(out, "name", op->name);
        json_put_string(out, "summary", op->summary);
        if (in_full) {
            json_put_bool(out, "writes", operation_writes(op));
            write_parameters(out, op->parameters);
            json_put_string(out, "reply", op->reply);
            json_put_string(out, "example", op->example);
        }
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

void service_describe(buffer *out) {
    buffer_add_byte(out, '{');
    write_operations(out, OPERATIONS, OPERATION_COUNT, true);
    buffer_add_byte(out, '}');
}

bool op_help(request *call) {
    const char *topic = text_of(call, FIELD_TOPIC);
    const operation *first =
        topic != NULL ? op_index_operation(&call->client->daemon->words, topic, &call->err)
                      : OPERATIONS;
    if (first != NULL) {
        write_operations(call->out, first, topic != NULL ? 1 : OPERATION_COUNT, topic != NULL);
    }
    return first != NULL;
}

static void put_count(buffer *out, const char *key, uint64_t count) {
    json_put_number(out, key, (double)count);
}

static void put_microseconds(buffer *out, const char *key, uint64_t nanoseconds) {
    json_put_number(out, key, (double)nanoseconds / 1000);
}

static void write_requests(buffer *out, const counters *counts) {
    json_open(out, "operations", '{');
    for (size_t i = 0; i < OPERATION_COUNT; i++) {
        const latencies *times = &counts->times[i];
        json_open(out, OPERATIONS[i].name, '{');
        put_count(out, "count", counts->requests[i]);
        put_microseconds(out, "p50_us", latencies_percentile(times, 0.5));
        put_microseconds(out, "p99_us", latencies_percentile(times, 0.99));
        put_microseconds(out, "p999_us", latencies_percentile(times, 0.999));
        put_microseconds(out, "max_us", times->longest);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, '}');
    json_open(out, "errors", '{');
    for (error_code code = 0; code < ERROR_CODE_COUNT; code++) {
        put_count(out, error_code_name(code), counts->errors[code]);
    }
    buffer_add_byte(out, '}');
    json_open(out, "verdicts", '{');
    for (cld_reason reason = 0; reason <= CLD_HIT; reason++) {
        put_count(out, reply_reason_name(reason), counts->verdicts[reason]);
    }
    buffer_add_byte(out, '}');
}

static void write_holdings(buffer *out, registry *host) {
    uint64_t worlds = 0;
    uint64_t colliders = 0;
    for (hosted_world *world = registry_first(host, ""); world != NULL;
         world = registry_next(world)) {
        worlds++;
        colliders += cld_world_count(world->live);
    }
    put_count(out, "worlds", worlds);
    put_count(out, "colliders", colliders);
    json_open(out, "memory", '{');
    put_count(out, "used", atomic_load(&host->pool.used));
    if (host->pool.limit != SIZE_MAX) {
        put_count(out, "limit", host->pool.limit);
    }
    size_t resident = 0;
    if (uv_resident_set_memory(&resident) == 0) {
        put_count(out, "resident", resident);
    }
    buffer_add_byte(out, '}');
}

static void write_storage(buffer *out, const store *state) {
    store_status status = store_get_status(state);
    json_open(out, "storage", '{');
    put_count(out, "bytes", status.bytes);
    put_count(out, "compactions", status.compactions);
    json_put_bool(out, "failing", status.failing);
    buffer_add_byte(out, '}');
}

bool op_stats(request *call) {
    service *daemon = call->client->daemon;
    const counters *counts = &daemon->counts;
    buffer *out = call->out;
    json_put_string(out, "version", CLD_VERSION);
    put_count(out, "uptime_seconds", (uv_now(daemon->host.loop) - counts->started) / 1000);
    json_open(out, "connections", '{');
    put_count(out, "open", counts->open_connections);
    put_count(out, "total", counts->connections);
    put_count(out, "refused", counts->refused_connections);
    buffer_add_byte(out, '}');
    write_holdings(out, &daemon->host);
    write_requests(out, counts);
    json_open(out, "reloads", '{');
    put_count(out, "ok", daemon->loader.succeeded);
    put_count(out, "failed", daemon->loader.failed);
    buffer_add_byte(out, '}');
    if (daemon->host.state != NULL) {
        write_storage(out, daemon->host.state);
    }
    return true;
}
