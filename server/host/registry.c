#include "server/host/registry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/base/log.h"
#include "server/base/uv_util.h"
#include "server/host/mutations.h"
#include "server/host/overrides.h"

/* How soon an idle world is tried again when the store could not record its end. */
enum { EXPIRY_RETRY_MS = 1000 };

cld_status host_make_core_world(const host *home, heap *memory, cld_world *base, uint32_t history,
                                cld_world **world) {
    cld_world_options options = {.allocator = &memory->allocator,
                                 .base = base,
                                 .history = history,
                                 .seed = {home->seed[0], home->seed[1]}};
    return cld_world_create(&options, world);
}

/* Requests only note the time, so the timer finds out here whether it is really due. */
static void expire_if_idle(uv_timer_t *timer) {
    hosted_world *world = timer->data;
    uint64_t idle = uv_now(timer->loop) - world->last_used;
    fault why;
    if (idle >= world->ttl && change_drop_world(world, &why)) {
        return;
    }
    uint64_t wait = idle < world->ttl ? world->ttl - idle : EXPIRY_RETRY_MS;
    if (uv_timer_start(timer, expire_if_idle, wait, 0) != 0) {
        log_warning("world \"%s\" will not expire: its timer failed", world->name);
    }
}

static bool start_expiry(hosted_world *world, double seconds) {
    uv_timer_t *timer = malloc(sizeof *timer);
    if (timer == NULL || uv_timer_init(world->home->loop, timer) != 0) {
        free(timer);
        return false;
    }
    timer->data = world;
    world->expiry = timer;
    world->ttl = (uint64_t)ceil(seconds * 1000);
    host_renew(world);
    return uv_timer_start(timer, expire_if_idle, world->ttl, 0) == 0;
}

static bool is_listed(cld_names names, const char *name) {
    for (size_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static size_t world_size(const char *name) {
    return sizeof(hosted_world) + strlen(name) + 1;
}

static hosted_world *new_entry(host *home, const world_plan *plan) {
    heap *memory = heap_open(&home->pool, home->config->max_world_memory);
    if (memory == NULL) {
        return NULL;
    }
    memory->lenient = plan->beyond_limits;
    hosted_world *world = heap_allocate(memory, world_size(plan->name));
    if (world == NULL) {
        heap_close(memory);
        return NULL;
    }
    *world = (hosted_world){.entry.name = world->name,
                            .home = home,
                            .memory = memory,
                            .files.y_down = plan->base != NULL && plan->base->files.y_down,
                            .read_only = is_listed(home->config->read_only, plan->name),
                            .durable = plan->durable};
    memcpy(world->name, plan->name, strlen(plan->name) + 1);
    name_set_add(&home->worlds, &world->entry);
    return world;
}

hosted_world *host_add(host *home, const world_plan *plan, fault *why) {
    hosted_world *world = new_entry(home, plan);
    cld_world *base = plan->base != NULL ? plan->base->live : NULL;
    if (world != NULL &&
        host_make_core_world(home, world->memory, base, plan->history, &world->live) == CLD_OK &&
        (plan->ttl == 0 || start_expiry(world, plan->ttl))) {
        world->memory->lenient = false;
        return world;
    }
    if (world != NULL) {
        host_remove(world);
    }
    fault_from_status(why, CLD_NO_MEMORY);
    return NULL;
}

void host_remove(hosted_world *world) {
    name_set_remove(&world->home->worlds, &world->entry);
    world->home->removals++;
    if (world->expiry != NULL) {
        handle_discard((uv_handle_t *)world->expiry);
    }
    edits_clear(world);
    janitor_discard(&world->home->cleaner, world->live);
    janitor_discard(&world->home->cleaner, world->files.world);
    heap *memory = world->memory;
    heap_free(memory, world, world_size(world->name));
    heap_close(memory);
}

static hosted_world *served_from(name_entry *entry) {
    while (entry != NULL && ((hosted_world *)entry)->shelved) {
        entry = name_set_next(entry);
    }
    return (hosted_world *)entry;
}

hosted_world *host_first(const host *home, const char *after) {
    hosted_world *world = served_from(name_set_from(&home->worlds, after));
    return world != NULL && strcmp(world->name, after) == 0 ? host_next(world) : world;
}

hosted_world *host_next(hosted_world *world) {
    return served_from(name_set_next(&world->entry));
}

static bool default_may_have_files(const settings *config) {
    for (size_t i = 0; i < config->source_count; i++) {
        if (strcmp(config->sources[i].world, DEFAULT_WORLD) == 0) {
            return true;
        }
    }
    return config->world_folders.count > 0;
}

bool host_start(host *home, const settings *config, uv_loop_t *loop, fault *why) {
    *home = (host){.config = config,
                   .loop = loop,
                   .pool.limit = config->max_memory,
                   .cleaner = janitor_make(loop)};
    int error = uv_random(NULL, NULL, home->seed, sizeof home->seed, 0, NULL);
    if (error != 0) {
        return FAIL(why, FAULT_BUSY, "no random key for the name tables: %s", uv_strerror(error));
    }
    world_plan plan = {
        .name = DEFAULT_WORLD, .history = CLD_DEFAULT_HISTORY, .durable = config->state != NULL};
    hosted_world *world = host_add(home, &plan, why);
    if (world == NULL) {
        return false;
    }
    world->permanent = true;
    world->keeps_edits = default_may_have_files(config);
    return true;
}

void host_finish(host *home) {
    janitor_stop(&home->cleaner);
    if (home->state != NULL) {
        store_close(home->state);
        home->state = NULL;
    }
    while (home->worlds.count > 0) {
        host_remove((hosted_world *)name_set_from(&home->worlds, ""));
    }
}
