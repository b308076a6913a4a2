/* The second phase of a load, on the loop: installs a level_set, keeping clients' overrides. */
#include <string.h>

#include "server/base/log.h"
#include "server/host/overrides.h"
#include "server/reload/level_set.h"

static cld_status apply_override(const hosted_world *world, const override *change,
                                 cld_world *merged) {
    cld_view now = cld_world_now(world->live);
    cld_collider collider;
    cld_status status = CLD_OK;
    if (change->kind == OVERRIDE_PUT && cld_view_get(&now, change->name, &collider)) {
        status = cld_world_put(merged, &collider, 1, NULL);
    } else if (change->kind == OVERRIDE_MOVED) {
        status = cld_world_move(merged, change->name, change->pose);
    } else if (change->kind == OVERRIDE_DELETED) {
        status = cld_world_delete(merged, change->name);
    }
    return status == CLD_NOT_FOUND ? CLD_OK : status;
}

/* Builds the new level plus the overrides. */
static cld_status merge_overrides(loaded_level *loaded) {
    hosted_world *world = loaded->world;
    cld_status status = registry_make_core_world(world->host, world->memory, loaded->files.world, 0,
                                                 &loaded->merged);
    for (name_entry *entry = name_set_from(&world->overrides, "");
         entry != NULL && status == CLD_OK; entry = name_set_next(entry)) {
        status = apply_override(world, (const override *)entry, loaded->merged);
    }
    return status;
}

/* Builds the same result from the live world plus the diff, skipping overridden names. */
static cld_status merge_diff(loaded_level *loaded) {
    hosted_world *world = loaded->world;
    cld_status status =
        registry_make_core_world(world->host, loaded->memory, world->live, 0, &loaded->merged);
    for (const level_diff_step *step = loaded->changes.steps; step != NULL && status == CLD_OK;
         step = step->next) {
        cld_collider collider = step->collider;
        const override *change = overrides_find(world, collider.name);
        if (change == NULL || change->kind == OVERRIDE_MOVED) {
            collider.pose = change != NULL ? change->pose : collider.pose;
            status = level_diff_apply_step(loaded->merged, &collider);
        }
    }
    return status;
}

static cld_status rebuild_level(loaded_level *loaded) {
    cld_status status = registry_make_core_world(loaded->world->host, loaded->memory,
                                                 loaded->before, 0, &loaded->files.world);
    for (const level_diff_step *step = loaded->changes.steps; step != NULL && status == CLD_OK;
         step = step->next) {
        status = level_diff_apply_step(loaded->files.world, &step->collider);
    }
    return status;
}

static cld_status merge(loaded_level *loaded) {
    bool diffed = loaded->before != NULL;
    cld_status status = diffed ? rebuild_level(loaded) : CLD_OK;
    if (status == CLD_OK) {
        status = diffed && !loaded->world_is_new ? merge_diff(loaded) : merge_overrides(loaded);
    }
    return status == CLD_OK
               ? cld_handover_prepare(loaded->world->live, loaded->merged, &loaded->handover)
               : status;
}

static bool prepare(registry *host, loaded_level *loaded, error_info *err) {
    hosted_world *world = registry_find(host, loaded->name);
    if (world != NULL && !world->keeps_overrides) {
        return FAIL(err, ERROR_EXISTS,
                    "a new file would make world \"%s\", which a client has created; rename the "
                    "file, or drop the world",
                    loaded->name);
    }
    if (world == NULL && host->worlds.count >= host->config->max_worlds) {
        return FAIL(err, ERROR_BUSY, "no room for world \"%s\"; raise --max-worlds", loaded->name);
    }
    loaded->world = world != NULL ? world : registry_add_unmounted(host, loaded->name, err);
    loaded->world_is_new = world == NULL && loaded->world != NULL;
    return loaded->world != NULL && succeeded(merge(loaded), err);
}

/* Leaves the old files in `loaded`, to be freed with it. */
static void commit(loaded_level *loaded) {
    hosted_world *world = loaded->world;
    cld_handover_commit(loaded->handover);
    level old = world->files;
    world->files = loaded->files;
    loaded->files = old;
    world->unmounted = false;
    world->permanent = true;
    world->memory->limit = loaded->memory->limit - loaded->size;
}

static void cancel(loaded_level *loaded) {
    if (loaded->handover != NULL) {
        cld_handover_cancel(loaded->handover);
    }
    if (loaded->world_is_new) {
        registry_remove(loaded->world);
    }
}

/* Emptying such a world would leave new matches with no walls. */
static void release_orphans(const level_set *set) {
    for (hosted_world *world = registry_first(set->host, ""); world != NULL;
         world = registry_next(world)) {
        if (world->files.world != NULL && name_set_find(&set->levels, world->name) == NULL) {
            log_warning("the file of world \"%s\" is gone; it is served as it was until it is "
                        "dropped",
                        world->name);
            world->permanent = strcmp(world->name, DEFAULT_WORLD) == 0;
        }
    }
}

bool levels_apply(level_set *set, error_info *err) {
    name_entry *first = name_set_from(&set->levels, "");
    bool ready = true;
    for (name_entry *entry = first; entry != NULL && ready; entry = name_set_next(entry)) {
        ready = prepare(set->host, (loaded_level *)entry, err);
    }
    for (name_entry *entry = first; entry != NULL; entry = name_set_next(entry)) {
        (ready ? commit : cancel)((loaded_level *)entry);
    }
    if (ready) {
        release_orphans(set);
    }
    return ready;
}
