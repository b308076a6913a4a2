#include "server/host/locks.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

hosted_world *world_snapshot(const hosted_world *world, const cld_world *content) {
    size_t name_size = strlen(world->name) + 1;
    hosted_world *snapshot = malloc(sizeof *snapshot + name_size);
    if (snapshot == NULL) {
        return NULL;
    }
    *snapshot = (hosted_world){.host = world->host,
                               .files.y_down = world->files.y_down,
                               .read_only = world->read_only,
                               .durable = world->durable,
                               .generation = world->generation,
                               .position = world->position,
                               .replayed = world->replayed};
    memcpy(snapshot->name, world->name, name_size);
    /* From malloc, not the quota: a world that is full must still answer. */
    if (cld_world_snapshot(content, NULL, &snapshot->live) != CLD_OK) {
        free(snapshot);
        return NULL;
    }
    return snapshot;
}

void world_snapshot_free(hosted_world *snapshot) {
    if (snapshot != NULL) {
        lazy_free_discard(&snapshot->host->freer, snapshot->live);
        free(snapshot);
    }
}

hosted_world *world_original(hosted_world *world) {
    if (world->entry.name != NULL) {
        return world;
    }
    hosted_world *found = registry_find(world->host, world->name);
    return found != NULL && found->generation == world->generation ? found : NULL;
}

bool world_lock(hosted_world *world) {
    assert(!world->lock.held);
    world->before_lock = world_snapshot(world, world->live);
    world->lock.held = world->before_lock != NULL;
    return world->lock.held;
}

void world_unlock(hosted_world *world) {
    world_snapshot_free(world->before_lock);
    world->before_lock = NULL;
    waiters_unlock(&world->host->tasks.waiters, &world->lock);
}

void journal_lock(registry *host) {
    assert(!host->journal.held);
    host->journal.held = true;
    store_lend(host->state);
}

void journal_unlock(registry *host) {
    waiters_unlock(&host->tasks.waiters, &host->journal);
    store_reclaim(host->state);
}

void journal_on_paused(registry *host, bool paused) {
    if (paused) {
        host->journal.held = true;
    } else {
        waiters_unlock(&host->tasks.waiters, &host->journal);
        waiters_wake(&host->tasks.waiters);
    }
}
