/* Creating and dropping clients' worlds, and expiring those that stay idle for their `ttl`. */
#ifndef SERVER_HOST_LIFECYCLE_H
#define SERVER_HOST_LIFECYCLE_H

#include "server/host/registry.h"

/* Adds the world and starts its expiry timer. Checks no limit on worlds and journals nothing. */
hosted_world *lifecycle_add(registry *host, const world_plan *plan, error_info *err);

bool change_create_world(registry *host, const world_plan *plan, cld_work *work, error_info *err);
bool change_drop_world(hosted_world *world, error_info *err);

#endif
