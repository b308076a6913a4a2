#include "server/host/registry.h"

#include <stdlib.h>
#include <string.h>

#include "server/base/uv_util.h"
#include "server/host/overrides.h"
#include "server/host/replays.h"

cld_status registry_make_core_world(const registry *host, quota *memory, cld_world *base,
                                    uint32_t history, cld_world **world) {
    cld_world_options options = {.allocator = &memory->allocator,
                                 .base = base,
                                 .history = history,
                                 .seed = {host->seed[0], host->seed[1]}};
    return cld_world_create(&options, world);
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

static hosted_world *allocate_entry(quota *memory, const world_plan *plan) {
    QUOTA_SCOPE(memory, plan->policy);
    return quota_allocate(memory, world_size(plan->name));
}

static hosted_world *new_entry(registry *host, const world_plan *plan) {
    quota *memory = quota_open(&host->pool, host->config->max_world_memory);
    if (memory == NULL) {
        return NULL;
    }
    hosted_world *world = allocate_entry(memory, plan);
    if (world == NULL) {
        quota_close(memory);
        return NULL;
    }
    *world = (hosted_world){.entry.name = world->name,
                            .host = host,
                            .memory = memory,
                            .files.y_down = plan->base != NULL && plan->base->files.y_down,
                            .read_only = is_listed(host->config->read_only, plan->name),
                            .durable = plan->durable,
                            .image = plan->image,
                            .generation = host->removals,
                            .usage.sampled_ms = host->loop != NULL ? uv_now(host->loop) : 0};
    if (plan->image != NULL) {
        plan->image->references++;
    }
    memcpy(world->name, plan->name, strlen(plan->name) + 1);
    name_set_add(&host->worlds, &world->entry);
    return world;
}

static bool create_live(hosted_world *world, const world_plan *plan) {
    QUOTA_SCOPE(world->memory, plan->policy);
    cld_world *base = plan->base != NULL    ? plan->base->live
                      : plan->image != NULL ? plan->image->content
                                            : NULL;
    return registry_make_core_world(world->host, world->memory, base, plan->history,
                                    &world->live) == CLD_OK &&
           (base == NULL ||
            registry_make_core_world(world->host, world->memory, base, 0, &world->base) == CLD_OK);
}

hosted_world *registry_add(registry *host, const world_plan *plan, error_info *err) {
    hosted_world *world = new_entry(host, plan);
    if (world != NULL && create_live(world, plan)) {
        return world;
    }
    if (world != NULL) {
        registry_remove(world);
    }
    error_from_status(err, CLD_NO_MEMORY);
    return NULL;
}

hosted_world *registry_add_unmounted(registry *host, const char *name, error_info *err) {
    world_plan plan = {.name = name,
                       .history = CLD_DEFAULT_HISTORY,
                       .durable = host->config->state != NULL,
                       .policy = QUOTA_UNLIMITED};
    hosted_world *world = registry_add(host, &plan, err);
    if (world != NULL) {
        world->keeps_overrides = true;
        world->unmounted = true;
    }
    return world;
}

void registry_remove(hosted_world *world) {
    name_set_remove(&world->host->worlds, &world->entry);
    world->host->removals++;
    if (world->files.world != NULL) {
        LIST_REMOVE(world, file_links);
    }
    if (world->expiry != NULL) {
        handle_discard((uv_handle_t *)world->expiry);
    }
    if (world->recording != NULL && world->host->recorder != NULL) {
        recording_finish(world->recording);
    }
    recent_shots_clear(&world->shots);
    overrides_clear(world);
    images_release(&world->host->images, world->image, &world->host->freer.trash);
    lazy_free_discard(&world->host->freer, world->live);
    lazy_free_discard(&world->host->freer, world->files.world);
    lazy_free_discard(&world->host->freer, world->base);
    quota *memory = world->memory;
    quota_free(memory, world, world_size(world->name));
    quota_close(memory);
}

static hosted_world *served_from(name_entry *entry) {
    while (entry != NULL && ((hosted_world *)entry)->unmounted) {
        entry = name_set_next(entry);
    }
    return (hosted_world *)entry;
}

hosted_world *registry_first(const registry *host, const char *after) {
    hosted_world *world = served_from(name_set_from(&host->worlds, after));
    return world != NULL && strcmp(world->name, after) == 0 ? registry_next(world) : world;
}

hosted_world *registry_next(hosted_world *world) {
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

bool registry_start(registry *host, const settings *config, uv_loop_t *loop, error_info *err) {
    *host = (registry){.config = config,
                       .loop = loop,
                       .pool.limit = config->max_memory,
                       .freer = lazy_free_make(loop != NULL ? &host->tasks : NULL)};
    int error = tasks_open(&host->tasks, loop);
    if (error != 0 && error != UV_ENOMEM) {
        return FAIL(err, ERROR_BUSY, "can't set up the workers: %s", uv_strerror(error));
    }
    if (error != 0 || (loop != NULL && !viewers_open(&host->viewers, loop, &host->freer))) {
        return FAIL_MEMORY(err);
    }
    error = uv_random(NULL, NULL, host->seed, sizeof host->seed, 0, NULL);
    if (error != 0) {
        return FAIL(err, ERROR_BUSY, "no random key for the name tables: %s", uv_strerror(error));
    }
    world_plan plan = {
        .name = DEFAULT_WORLD, .history = CLD_DEFAULT_HISTORY, .durable = config->state != NULL};
    hosted_world *world = registry_add(host, &plan, err);
    if (world == NULL) {
        return false;
    }
    world->permanent = true;
    world->keeps_overrides = default_may_have_files(config);
    return true;
}

void registry_finish(registry *host) {
    tasks_close(&host->tasks);
    host->freer.tasks = NULL;
    if (host->state != NULL) {
        store_close(host->state);
        host->state = NULL;
    }
    /* Before the worlds go, so that their recordings stay open for the next start. */
    recorder_close(host->recorder);
    host->recorder = NULL;
    viewers_close(&host->viewers);
    while (host->worlds.count > 0) {
        registry_remove((hosted_world *)name_set_from(&host->worlds, ""));
    }
    replays_close(host);
}
