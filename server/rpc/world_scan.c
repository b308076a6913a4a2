#include "server/rpc/world_scan.h"

#include <stdlib.h>

#include "server/host/locks.h"

enum { WORLDS_PER_SLICE = 1024, STEPS_PER_WORLD = 10 };

static bool pause_after(request *call, const hosted_world *last, const world_scan *scan) {
    session *client = call->client;
    if (client->paused_scan == NULL && (client->paused_scan = malloc(sizeof *scan)) == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    *client->paused_scan = *scan;
    memcpy(client->paused_scan->last, last->name, strlen(last->name) + 1);
    return true;
}

bool request_scan_worlds(request *call, size_t limit, world_visitor *visit, world_scan *scan) {
    session *client = call->client;
    *scan = request_is_paused(call) ? *client->paused_scan : (world_scan){0};
    bool starts_after = has(call, FIELD_AFTER) && !request_is_paused(call);
    hosted_world *world =
        registry_first(registry_of(call), starts_after ? text_of(call, FIELD_AFTER) : scan->last);
    for (; world != NULL && scan->worlds < limit; world = registry_next(world)) {
        if (visit != NULL) {
            visit(call, world, scan->worlds == 0);
        }
        call->work.steps -= STEPS_PER_WORLD;
        scan->colliders += cld_world_count(world_readable(world)->live);
        if (++scan->worlds % WORLDS_PER_SLICE == 0) {
            return pause_after(call, world, scan);
        }
    }
    scan->truncated = world != NULL;
    free(client->paused_scan);
    client->paused_scan = NULL;
    return true;
}
