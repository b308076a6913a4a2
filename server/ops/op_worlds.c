/* Making, choosing, listing and dropping worlds. */
#include <collide/tick.h>

#include <stdlib.h>

#include "server/host/lifecycle.h"
#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

bool op_world_create(request *call) {
    const char *base = text_of(call, FIELD_BASE);
    world_plan plan = {.name = text_of(call, FIELD_WORLD),
                       .base = base != NULL ? resolve_world(call->client, base) : NULL,
                       .history = (uint32_t)number_or(call, FIELD_HISTORY, CLD_DEFAULT_HISTORY),
                       .ttl = number_or(call, FIELD_TTL, 0),
                       .durable = flag_of(call, FIELD_DURABLE)};
    if (has(call, FIELD_TTL) && plan.ttl == 0) {
        return FAIL(&call->err, ERROR_BAD_REQUEST,
                    "\"ttl\" must be above 0; leave it out for a world that never expires");
    }
    if (base != NULL && plan.base == NULL) {
        return refuse_world(call, base);
    }
    return change_create_world(registry_of(call), &plan, &call->work, &call->err);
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
    return change_drop_world(world, &call->err);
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

static void write_world(buffer *out, const hosted_world *world) {
    int64_t oldest = 0;
    int64_t newest = 0;
    buffer_add_byte(out, '{');
    json_put_string(out, "name", world->name);
    json_put_number(out, "colliders", (double)cld_world_count(world->live));
    json_key(out, "tick");
    if (cld_world_ticks(world->live, &oldest, &newest)) {
        json_write_number(out, (double)newest);
    } else {
        buffer_add_text(out, "null");
    }
    reply_put_flag(out, "read_only", world->read_only);
    reply_put_flag(out, "durable", world->durable);
    buffer_add_byte(out, '}');
}

bool op_worlds(request *call) {
    const char *after = text_of(call, FIELD_AFTER);
    hosted_world *world = registry_first(registry_of(call), after != NULL ? after : "");
    json_open(call->out, "worlds", '[');
    for (size_t room = (size_t)number_or(call, FIELD_LIMIT, MAX_LIMIT); world != NULL && room > 0;
         room--) {
        json_next(call->out);
        write_world(call->out, world);
        world = registry_next(world);
    }
    buffer_add_byte(call->out, ']');
    reply_put_flag(call->out, "truncated", world != NULL);
    return true;
}
