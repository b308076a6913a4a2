/* Creating and dropping clients' worlds, and expiring those that stay idle for their `ttl`. For a
 * durable world a worker writes the journal, so the outcome comes later. */
#ifndef SERVER_HOST_LIFECYCLE_H
#define SERVER_HOST_LIFECYCLE_H

#include "server/host/registry.h"

typedef struct lifecycle_waiter {
    /* Called on the loop, once. `failure` is NULL after success. */
    void (*done)(struct lifecycle_waiter *self, const error_info *failure);
    struct lifecycle_task *pending; /* set while `done` is still to be called */
} lifecycle_waiter;

/* Adds the world and starts its expiry timer. Checks no limit on worlds and journals nothing. */
hosted_world *lifecycle_add(registry *host, const world_plan *plan, error_info *err);

/* The lock that must be released before a world of this name is created or dropped, or NULL. */
const loop_lock *lifecycle_blocker(registry *host, const char *name, bool durable);

/* When one of these succeeds and has set `pending`, it has only begun. The waiter may be NULL. */
bool change_create_world(registry *host, const world_plan *plan, lifecycle_waiter *waiter,
                         error_info *err);
bool change_drop_world(hosted_world *world, lifecycle_waiter *waiter, error_info *err);

/* The change goes on, but `done` is not called. */
void lifecycle_withdraw(lifecycle_waiter *waiter);

#endif
