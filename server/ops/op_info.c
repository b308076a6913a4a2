/* What the daemon says of itself: ping, help and stats. */
#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/world_scan.h"

enum { PROTOCOL_VERSION = 1 };

bool op_ping(request *call) {
    json_put_string(call->out, "version", CLD_VERSION);
    json_put_number(call->out, "protocol", PROTOCOL_VERSION);
    return true;
}

bool op_help(request *call) {
    const op_index *ops = &call->client->daemon->ops;
    const char *topic = text_of(call, FIELD_TOPIC);
    const op_entry *chosen = topic != NULL ? op_index_find(ops, topic, &call->err) : ops->entries;
    if (chosen == NULL) {
        return false;
    }
    json_open(call->out, "operations", '[');
    for (size_t i = 0; i < (topic != NULL ? 1 : ops->table->count); i++) {
        operation_describe(call->out, ops->table, chosen[i].op, topic != NULL);
    }
    buffer_add_byte(call->out, ']');
    return true;
}

static void put_count(buffer *out, const char *key, uint64_t count) {
    json_put_number(out, key, (double)count);
}

static void put_microseconds(buffer *out, const char *key, uint64_t nanoseconds) {
    json_put_number(out, key, (double)nanoseconds / 1000);
}

static void write_requests(buffer *out, const op_index *ops, const counters *counts) {
    json_open(out, "operations", '{');
    for (size_t i = 0; i < ops->table->count; i++) {
        const latencies *times = &ops->entries[i].times;
        json_open(out, ops->entries[i].op->name, '{');
        put_count(out, "count", ops->entries[i].requests);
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
    for (cld_reason reason = 0; reason <= CLD_BAD_TARGET; reason++) {
        put_count(out, reply_reason_name(reason), counts->verdicts[reason]);
    }
    buffer_add_byte(out, '}');
}

static void write_holdings(buffer *out, const registry *host, const world_scan *scan) {
    put_count(out, "worlds", scan->worlds);
    put_count(out, "colliders", scan->colliders);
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

static void write_recordings(buffer *out, recorder *source) {
    recorder_status status = recorder_get_status(source);
    json_open(out, "recordings", '{');
    put_count(out, "active", status.active);
    put_count(out, "stopped", status.stopped);
    put_count(out, "deleted", status.deleted);
    put_count(out, "bytes", status.bytes);
    buffer_add_byte(out, '}');
}

bool op_stats(request *call) {
    service *daemon = call->client->daemon;
    const counters *counts = &daemon->counts;
    buffer *out = call->out;
    world_scan scan;
    bool scanned = request_scan_worlds(call, SIZE_MAX, NULL, &scan);
    if (!scanned || request_is_paused(call)) {
        return scanned;
    }
    buffer_add_text(out, ",\"version\":\"" CLD_VERSION "\""); /* `out` may have been drained */
    put_count(out, "uptime_seconds", (uv_now(daemon->host.loop) - counts->started) / 1000);
    json_open(out, "connections", '{');
    put_count(out, "open", counts->open_connections);
    put_count(out, "total", counts->connections);
    put_count(out, "refused", counts->refused_connections);
    buffer_add_byte(out, '}');
    write_holdings(out, &daemon->host, &scan);
    write_requests(out, &daemon->ops, counts);
    json_open(out, "jobs", '{');
    put_count(out, "open", counts->open_jobs);
    put_count(out, "total", counts->jobs);
    put_count(out, "cancelled", counts->cancelled_jobs);
    buffer_add_byte(out, '}');
    json_open(out, "reloads", '{');
    put_count(out, "ok", daemon->loader.succeeded);
    put_count(out, "failed", daemon->loader.failed);
    buffer_add_byte(out, '}');
    if (daemon->host.recorder != NULL) {
        write_recordings(out, daemon->host.recorder);
    }
    if (daemon->host.state != NULL) {
        write_storage(out, daemon->host.state);
    }
    return true;
}
