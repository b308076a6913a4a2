/* Giving a world, or the journal, to a worker. Call these on the loop. */
#ifndef SERVER_HOST_LOCKS_H
#define SERVER_HOST_LOCKS_H

#include "server/host/registry.h"

/* A stand-in for the world that any thread may query: its name and settings, with a snapshot of
 * `content` as `live`. It is not in the registry, and outlives the world. NULL without memory. */
hosted_world *world_snapshot(const hosted_world *world, const cld_world *content);
/* Accepts NULL. */
void world_snapshot_free(hosted_world *snapshot);

/* The world itself, or the one that a stand-in is of: NULL if that has been dropped. */
hosted_world *world_original(hosted_world *world);

/* Until it is unlocked, one worker may change the world; queries see it as it was, and whatever
 * else needs it waits. False without memory. */
bool world_lock(hosted_world *world);
void world_unlock(hosted_world *world);

/* The world itself, or while it is locked its stand-in. */
static inline hosted_world *world_readable(hosted_world *world) {
    return world->lock.held ? world->before_lock : world;
}

/* Until it is unlocked, one worker may commit to the store, and use the host's images. */
void journal_lock(registry *host);
void journal_unlock(registry *host);

/* The store's `paused` hook. */
void journal_on_paused(registry *host, bool paused);

#endif
