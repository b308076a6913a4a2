/* The daemon's worlds by name, with the files and the stored state behind them. */
#ifndef SERVER_HOST_REGISTRY_H
#define SERVER_HOST_REGISTRY_H

#include <uv.h>

#include "server/base/name_set.h"
#include "server/base/settings.h"
#include "server/host/lazy_free.h"
#include "server/host/quota.h"
#include "server/import/level.h"
#include "server/store/store.h"

typedef struct host {
    const settings *config;
    uv_loop_t *loop;
    memory_pool pool;
    janitor cleaner;
    uint64_t seed[2];
    name_set worlds;
    uint64_t removals; /* a remembered world is still there while this stays the same */
    store *state;      /* or NULL */
    uint64_t commits;  /* of clients' changes to the store */
} host;

typedef struct hosted_world {
    name_entry entry;
    host *home;
    cld_world *live;
    heap *memory;
    level files; /* what its files gave when last read; `files.world` may be NULL */
    /* Whether it can have files, and so must remember what clients changed. */
    bool keeps_edits;
    name_set edits;
    bool permanent, read_only, durable;
    /* Not served: it holds stored changes to a world whose files are not there. */
    bool shelved;
    uint64_t ttl, last_used; /* in milliseconds of loop time; a `ttl` of 0 is for ever */
    uv_timer_t *expiry;
    char name[];
} hosted_world;

/* Leaves it with the default world, empty. Call host_finish even after a failure. */
bool host_start(host *home, const settings *config, uv_loop_t *loop, fault *why);
void host_finish(host *home);

/* Shelved worlds too. */
static inline hosted_world *host_find(const host *home, const char *name) {
    return (hosted_world *)name_set_find(&home->worlds, name);
}

/* The worlds that are served, in byte order: the first whose name is above `after`. */
hosted_world *host_first(const host *home, const char *after);
hosted_world *host_next(hosted_world *world);

static inline void host_renew(hosted_world *world) {
    if (world->ttl != 0) {
        world->last_used = uv_now(world->home->loop);
    }
}

typedef struct world_plan {
    const char *name;
    const hosted_world *base; /* or NULL */
    uint32_t history;
    double ttl; /* seconds, or 0 */
    bool durable;
    bool beyond_limits; /* it was stored, and is not to be lost to a lower memory limit */
} world_plan;

/* These two leave the store alone, and check no rule. */
hosted_world *host_add(host *home, const world_plan *plan, fault *why);
void host_remove(hosted_world *world);

/* An empty world, or a copy of `base`, in the given memory. */
cld_status host_make_core_world(const host *home, heap *memory, cld_world *base, uint32_t history,
                                cld_world **world);

#endif
