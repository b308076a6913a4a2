/* A world's quota also counts the blocks that the world has given up but its copies still hold.
 * Telling them apart takes a walk over the world, so it is done only before refusing a change. */
#ifndef SERVER_HOST_RECOUNT_H
#define SERVER_HOST_RECOUNT_H

#include "server/host/registry.h"

static inline bool world_may_be_overcharged(const hosted_world *world) {
    return world->was_copied && world->host->config->max_world_memory != SIZE_MAX;
}

/* For the worker that has locked the world. True if it is now charged less. */
bool world_recount(hosted_world *world);

#endif
