/* The daemon's worlds by name, with their level files and stored state. */
#ifndef SERVER_HOST_REGISTRY_H
#define SERVER_HOST_REGISTRY_H

#include <uv.h>

#include "server/base/name_set.h"
#include "server/base/settings.h"
#include "server/host/images.h"
#include "server/host/quota.h"
#include "server/host/viewers.h"
#include "server/import/level.h"
#include "server/record/recorder.h"
#include "server/record/replay.h"
#include "server/store/store.h"
#include "server/workers/lazy_free.h"

typedef struct registry {
    const settings *config;
    uv_loop_t *loop;
    memory_account pool;
    task_queue tasks;
    lazy_free freer;
    uint64_t seed[2];
    name_set worlds;
    LIST_HEAD(file_worlds, hosted_world) with_files; /* those that have a `files.world` */
    uint64_t removals; /* a cached hosted_world pointer is valid while this is unchanged */
    store *state;      /* or NULL */
    loop_lock journal; /* see locks.h */
    name_set images;
    recorder *recorder; /* or NULL */
    viewer_table viewers;
    /* See replays.h. */
    replay *replays;
    quota *replay_memory;
    struct hosted_world *replay_moment;
} registry;

/* For monitoring. */
typedef struct world_usage {
    uint64_t cpu_ns;
    _Atomic uint64_t ticks;
    uint64_t sampled_ticks, sampled_ms; /* when `tick_rate` was last worked out */
    double tick_rate;
} world_usage;

typedef struct hosted_world {
    name_entry entry;
    registry *host;
    cld_world *live;
    quota *memory;
    loop_lock lock; /* see locks.h */
    struct hosted_world *before_lock;
    level files; /* its level files as last loaded; `files.world` may be NULL */
    LIST_ENTRY(hosted_world) file_links;
    cld_world *base;    /* what its base held when it was copied, for `revert`; or NULL */
    world_image *image; /* how the store keeps its base; or NULL */
    size_t level_size;  /* the bytes of `files` */
    /* Whether it can have level files, and so must track clients' changes. */
    bool keeps_overrides;
    name_set overrides;
    bool permanent, read_only, durable;
    _Atomic bool was_copied; /* see recount.h */
    /* Not served: it only holds stored changes to a world whose level files are missing. */
    bool unmounted;
    uint64_t ttl, last_used; /* in milliseconds of loop time; a `ttl` of 0 never expires */
    uv_timer_t *expiry;
    world_usage usage;
    uint64_t generation; /* tells it from earlier and later worlds of the same name */
    /* See matches.h. */
    match_position position; /* `shots` is not kept */
    recording *recording;    /* or NULL */
    recent_shots shots;
    uint64_t watched_until;       /* in loop time */
    const replay_round *replayed; /* or NULL */
    char name[];
} hosted_world;

/* Creates the default world, empty. Call registry_finish even after a failure. */
bool registry_start(registry *host, const settings *config, uv_loop_t *loop, error_info *err);
/* No task may be unfinished. */
void registry_finish(registry *host);

/* Finds unmounted worlds too. */
static inline hosted_world *registry_find(const registry *host, const char *name) {
    return (hosted_world *)name_set_find(&host->worlds, name);
}

/* Iterates the served worlds in byte order of name, from the first above `after`. */
hosted_world *registry_first(const registry *host, const char *after);
hosted_world *registry_next(hosted_world *world);

static inline void registry_renew(hosted_world *world) {
    if (world->ttl != 0) {
        world->last_used = uv_now(world->host->loop);
    }
}

typedef struct world_plan {
    const char *name;
    const hosted_world *base; /* or NULL */
    world_image *image;       /* instead of `base`, for a world that is being restored */
    uint32_t history;
    double ttl; /* seconds, or 0 */
    bool durable, record;
    quota_policy
        policy; /* while it is created: a lower memory limit must not lose a stored world */
} world_plan;

/* These neither journal, check --max-worlds, nor start the expiry timer: see lifecycle.h. */
hosted_world *registry_add(registry *host, const world_plan *plan, error_info *err);
/* An empty world that is not served until it has level files. */
hosted_world *registry_add_unmounted(registry *host, const char *name, error_info *err);
void registry_remove(hosted_world *world);

/* An empty world, or a copy of `base`, in the given memory. */
cld_status registry_make_core_world(const registry *host, quota *memory, cld_world *base,
                                    uint32_t history, cld_world **world);

#endif
