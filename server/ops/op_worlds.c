/* Making, choosing, listing and dropping worlds. */
#include <math.h>
#include <stdlib.h>

#include "server/host/locks.h"
#include "server/host/matches.h"
#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"
#include "server/rpc/world_scan.h"

enum { TICK_RATE_WINDOW_MS = 1000 };

static void on_stored(lifecycle_waiter *waiter, const error_info *failure) {
    session *client = (session *)((char *)waiter - offsetof(session, lifecycle));
    client->unsynced |=
        failure == NULL && client->writes_journal && client->daemon->host.config->fsync_always;
    session_finish_deferred(client, "", failure);
}

static void cancel_storing(session *client) {
    lifecycle_withdraw(&client->lifecycle);
}

static lifecycle_waiter *waiter_of(const request *call) {
    call->client->lifecycle.done = on_stored;
    return &call->client->lifecycle;
}

static bool defer_if_pending(const request *call) {
    if (call->client->lifecycle.pending != NULL) {
        call->client->cancel_wait = cancel_storing;
    }
    return true;
}

static bool may_begin(request *call, const char *name, bool durable) {
    call->journaled = durable;
    const loop_lock *blocker = lifecycle_blocker(registry_of(call), name, durable);
    if (blocker != NULL) {
        return request_wait(call, blocker);
    }
    if (durable && buffer_reserve(&call->client->deferred_reply, SHORT_REPLY) == NULL) {
        buffer_free(&call->client->deferred_reply);
        return FAIL_MEMORY(&call->err);
    }
    return true;
}

bool op_world_create(request *call) {
    const char *base = text_of(call, FIELD_BASE);
    hosted_world *source = base != NULL ? resolve_world(call->client, base) : NULL;
    world_plan plan = {.name = text_of(call, FIELD_WORLD),
                       .base = source != NULL ? world_readable(source) : NULL,
                       .history = (uint32_t)number_or(call, FIELD_HISTORY, CLD_DEFAULT_HISTORY),
                       .ttl = number_or(call, FIELD_TTL, 0),
                       .durable = flag_of(call, FIELD_DURABLE),
                       .record = flag_of(call, FIELD_RECORD)};
    if (has(call, FIELD_TTL) && plan.ttl == 0) {
        return FAIL(&call->err, ERROR_BAD_REQUEST,
                    "\"ttl\" must be above 0; leave it out for a world that never expires");
    }
    if (base != NULL && plan.base == NULL) {
        return refuse_world(call, base);
    }
    if (source != NULL) {
        source->was_copied = true;
    }
    return may_begin(call, plan.name, plan.durable) &&
           change_create_world(registry_of(call), &plan, waiter_of(call), &call->err) &&
           defer_if_pending(call);
}

bool op_world_drop(request *call) {
    const char *name = text_of(call, FIELD_WORLD);
    hosted_world *world = registry_find(registry_of(call), name);
    if (world == NULL) {
        return refuse_world(call, name);
    }
    if (world->permanent || world->read_only) {
        return FAIL(&call->err, world->read_only ? ERROR_READ_ONLY : ERROR_BAD_REQUEST,
                    "world \"%s\" belongs to the daemon's command line, and can't be dropped; make "
                    "worlds of your own with \"world-create\"",
                    name);
    }
    return may_begin(call, name, world->durable) &&
           change_drop_world(world, waiter_of(call), &call->err) && defer_if_pending(call);
}

bool op_use(request *call) {
    session *client = call->client;
    char *name = strdup(call->world->name);
    if (name == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    free(client->world_name);
    client->world_name = name;
    client->world = NULL;
    return true;
}

static double sample_tick_rate(world_usage *usage, uint64_t now_ms) {
    uint64_t elapsed = now_ms - usage->sampled_ms;
    if (elapsed >= TICK_RATE_WINDOW_MS) {
        uint64_t ticks = usage->ticks;
        usage->tick_rate =
            round((double)(ticks - usage->sampled_ticks) * 1e4 / (double)elapsed) / 10;
        usage->sampled_ticks = ticks;
        usage->sampled_ms = now_ms;
    }
    return usage->tick_rate;
}

static void write_usage(buffer *out, hosted_world *world) {
    json_put_number(out, "tick_rate",
                    world->replayed != NULL
                        ? round(world->replayed->tick_rate * 10) / 10
                        : sample_tick_rate(&world->usage, uv_now(world->host->loop)));
    json_put_number(out, "cpu_us", floor((double)world->usage.cpu_ns / 1000));
    json_put_number(out, "memory", (double)(quota_charged(world->memory) + world->level_size));
}

static void write_world(request *call, hosted_world *world, bool is_first) {
    buffer *out = call->out;
    bool detail = flag_of(call, FIELD_DETAIL);
    const cld_world *content = world_readable(world)->live;
    int64_t oldest = 0;
    int64_t newest = 0;
    buffer_add_text(out, is_first ? "{" : ",{");
    json_put_string(out, "name", world->name);
    json_put_number(out, "colliders", (double)cld_world_count(content));
    bool ticked = match_ticks(world_readable(world), &oldest, &newest);
    reply_put_tick(out, "tick", ticked, (double)newest);
    json_put_flag(out, "read_only", world->read_only);
    json_put_flag(out, "durable", world->durable);
    if (world->recording != NULL) {
        json_put_bool(out, "recording", !recording_has_stopped(world->recording));
    }
    json_put_flag(out, "replay", world->replayed != NULL);
    if (detail && ticked) {
        json_put_number(out, "oldest", (double)oldest);
    }
    if (detail) {
        write_usage(out, world);
    }
    buffer_add_byte(out, '}');
}

bool op_worlds(request *call) {
    if (!request_is_paused(call)) {
        json_open(call->out, "worlds", '[');
    }
    world_scan scan;
    size_t limit = (size_t)number_or(call, FIELD_LIMIT, MAX_LIMIT);
    bool scanned = request_scan_worlds(call, limit, write_world, &scan);
    if (!request_is_paused(call)) {
        buffer_add_byte(call->out, ']');
        json_put_flag(call->out, "truncated", scan.truncated);
    }
    return scanned;
}
