/* Reloads the level files on a background thread. Concurrent requests share one run. */
#ifndef SERVER_RELOAD_RELOAD_H
#define SERVER_RELOAD_RELOAD_H

#include <bsd/sys/queue.h>

#include "server/reload/level_set.h"

typedef struct reload_outcome {
    const error_info *failure; /* or NULL */
    size_t worlds, colliders, warnings;
} reload_outcome;

typedef struct reload_waiter {
    LIST_ENTRY(reload_waiter) links;
    /* Called on the loop, once. The outcome is NULL if the daemon is stopping. */
    void (*done)(struct reload_waiter *waiter, const reload_outcome *outcome);
} reload_waiter;

/* Start with `host`, and zeros. */
typedef struct reloader {
    task work;
    registry *host;
    lock_waiter blocked;
    level_set set;
    error_info err;
    bool running, ok, asked_again, stopping;
    int waits_for_freeing;
    /* Files may change after a run has read them, so those who ask during it wait for the next. */
    LIST_HEAD(reload_waiters, reload_waiter) current, next;
    uint64_t succeeded, failed;
} reloader;

/* `waiter` may be NULL. */
void reload_ask(reloader *loader, reload_waiter *waiter);
/* For a waiter that has not been called yet. */
void reload_withdraw(reload_waiter *waiter);

/* Notifies the waiters, and starts nothing more. A worker may still be reading: drain the tasks. */
void reload_stop(reloader *loader);

#endif
