#include "server/host/lifecycle.h"

#include <math.h>
#include <stdlib.h>

#include "server/base/log.h"
#include "server/host/persist.h"

/* The delay before retrying an expiry whose drop could not be journaled. */
enum { EXPIRY_RETRY_MS = 1000 };

/* Requests only update `last_used`; the timer rearms itself if the world was used meanwhile. */
static void expire_if_idle(uv_timer_t *timer) {
    hosted_world *world = timer->data;
    uint64_t idle = uv_now(timer->loop) - world->last_used;
    error_info err;
    if (idle >= world->ttl && change_drop_world(world, &err)) {
        return;
    }
    uint64_t wait = idle < world->ttl ? world->ttl - idle : EXPIRY_RETRY_MS;
    if (uv_timer_start(timer, expire_if_idle, wait, 0) != 0) {
        log_warning("world \"%s\" will not expire: its timer failed", world->name);
    }
}

static bool start_expiry(hosted_world *world, double seconds) {
    uv_timer_t *timer = malloc(sizeof *timer);
    if (timer == NULL || uv_timer_init(world->host->loop, timer) != 0) {
        free(timer);
        return false;
    }
    timer->data = world;
    world->expiry = timer;
    world->ttl = (uint64_t)ceil(seconds * 1000);
    registry_renew(world);
    return uv_timer_start(timer, expire_if_idle, world->ttl, 0) == 0;
}

hosted_world *lifecycle_add(registry *host, const world_plan *plan, error_info *err) {
    hosted_world *world = registry_add(host, plan, err);
    if (world != NULL && plan->ttl != 0 && !start_expiry(world, plan->ttl)) {
        registry_remove(world);
        error_from_status(err, CLD_NO_MEMORY);
        return NULL;
    }
    return world;
}

bool change_create_world(registry *host, const world_plan *plan, cld_work *work, error_info *err) {
    const hosted_world *taken = registry_find(host, plan->name);
    if (taken != NULL) {
        return FAIL(err, ERROR_EXISTS, "world \"%s\" %s; choose another name, or drop it first",
                    plan->name, taken->unmounted ? "has stored changes, though no file" : "exists");
    }
    if (plan->durable && host->state == NULL) {
        return FAIL(err, ERROR_BAD_REQUEST, "\"durable\" needs a daemon started with --state DIR");
    }
    if (host->worlds.count >= host->config->max_worlds) {
        return FAIL(err, ERROR_BUSY, "there are %zu worlds; drop one, or raise --max-worlds",
                    host->worlds.count);
    }
    hosted_world *world = lifecycle_add(host, plan, err);
    if (world != NULL && !persist_create(world, plan, work, err)) {
        registry_remove(world);
        return false;
    }
    return world != NULL;
}

bool change_drop_world(hosted_world *world, error_info *err) {
    if (!persist_note(world, RECORD_DROP, NULL, (cld_pose){0}, err)) {
        return false;
    }
    registry_remove(world);
    return true;
}
