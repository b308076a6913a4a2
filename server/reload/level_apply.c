/* The steps of a load after reading: installs a level_set, keeping clients' overrides. */
#include <string.h>

#include "server/base/log.h"
#include "server/host/locks.h"
#include "server/host/overrides.h"
#include "server/host/recount.h"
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
    for (const world_diff_step *step = loaded->changes.steps; step != NULL && status == CLD_OK;
         step = step->next) {
        cld_collider collider = step->collider;
        const override *change = overrides_find(world, collider.name);
        if (change == NULL || change->kind == OVERRIDE_MOVED) {
            collider.pose = change != NULL ? change->pose : collider.pose;
            status = world_diff_apply_step(loaded->merged, &collider);
        }
    }
    return status;
}

static cld_status rebuild_level(loaded_level *loaded) {
    cld_status status = registry_make_core_world(loaded->world->host, loaded->memory,
                                                 loaded->before, 0, &loaded->files.world);
    return status == CLD_OK ? world_diff_apply(&loaded->changes, loaded->files.world) : status;
}

static cld_status merge(loaded_level *loaded) {
    QUOTA_SCOPE(loaded->world->memory, QUOTA_NO_POOL);
    (void)world_recount(loaded->world);
    bool diffed = loaded->before != NULL;
    cld_status status = diffed ? rebuild_level(loaded) : CLD_OK;
    if (status == CLD_OK) {
        status = diffed && !loaded->world_is_new ? merge_diff(loaded) : merge_overrides(loaded);
    }
    return status == CLD_OK
               ? cld_handover_prepare(loaded->world->live, loaded->merged, &loaded->handover)
               : status;
}

static bool lock_level(registry *host, loaded_level *loaded, error_info *err) {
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
    loaded->world_is_new = world == NULL;
    world = world != NULL ? world : registry_add_unmounted(host, loaded->name, err);
    if (world != NULL && world_lock(world)) {
        loaded->world = world;
        return true;
    }
    if (world != NULL && loaded->world_is_new) {
        registry_remove(world);
    }
    return FAIL_MEMORY(err);
}

static loaded_level *first_level(const level_set *set) {
    return (loaded_level *)name_set_from(&set->levels, "");
}

static loaded_level *next_level(loaded_level *loaded) {
    return (loaded_level *)name_set_next(&loaded->entry);
}

const loop_lock *levels_blocker(const level_set *set) {
    for (loaded_level *loaded = first_level(set); loaded != NULL; loaded = next_level(loaded)) {
        const hosted_world *world = registry_find(set->host, loaded->name);
        if (world != NULL && world->lock.held) {
            return &world->lock;
        }
    }
    return NULL;
}

bool levels_lock(level_set *set, error_info *err) {
    for (loaded_level *loaded = first_level(set); loaded != NULL; loaded = next_level(loaded)) {
        if (!lock_level(set->host, loaded, err)) {
            return false;
        }
    }
    return true;
}

bool levels_merge(level_set *set, error_info *err) {
    for (loaded_level *loaded = first_level(set); loaded != NULL; loaded = next_level(loaded)) {
        if (!succeeded(merge(loaded), err)) {
            return false;
        }
    }
    return true;
}

/* Leaves the old files in `loaded`, to be freed with it. */
static void commit(loaded_level *loaded) {
    hosted_world *world = loaded->world;
    cld_handover_commit(loaded->handover);
    loaded->handover = NULL;
    loaded->world_is_new = false;
    level old = world->files;
    if (old.world == NULL) {
        LIST_INSERT_HEAD(&world->host->with_files, world, file_links);
    }
    world->files = loaded->files;
    loaded->files = old;
    world->unmounted = false;
    world->permanent = true;
    world->level_size = loaded->size;
    world->memory->own.limit = loaded->memory->own.limit - loaded->size;
    account_admit(&world->memory->own);
}

/* Undoes whatever was not committed. */
static void unlock_level(loaded_level *loaded) {
    if (loaded->handover != NULL) {
        cld_handover_cancel(loaded->handover);
    }
    world_unlock(loaded->world);
    if (loaded->world_is_new) {
        registry_remove(loaded->world);
    }
}

/* Emptying such a world would leave new matches with no walls. */
static void release_orphans(const level_set *set) {
    hosted_world *world = NULL;
    LIST_FOREACH(world, &set->host->with_files, file_links) {
        if (name_set_find(&set->levels, world->name) == NULL) {
            log_warning("the file of world \"%s\" is gone; it is served as it was until it is "
                        "dropped",
                        world->name);
            world->permanent = strcmp(world->name, DEFAULT_WORLD) == 0;
        }
    }
}

/* The levels that are replaced whole count as freed, although matches may keep them for a while.
 * That overshoot is bounded, since the next reload is measured with them. */
static bool admit(level_set *set, error_info *err) {
    memory_account *pool = &set->host->pool;
    size_t replaced = 0;
    bool is_whole = false;
    for (loaded_level *loaded = first_level(set); loaded != NULL; loaded = next_level(loaded)) {
        is_whole |= loaded->before == NULL;
        replaced += loaded->before == NULL ? loaded->world->level_size : 0;
    }
    size_t used = pool->used + set->staging.used;
    /* A diff may use the reserve, so that an unchanged file reloads in a full memory. */
    size_t ceiling = account_ceiling(pool, is_whole ? QUOTA_STRICT : QUOTA_RESET);
    if (used > replaced && used - replaced > ceiling) {
        return FAIL_MEMORY(err);
    }
    if (used > ceiling && used > pool->admitted) {
        pool->admitted = used;
    }
    return true;
}

bool levels_install(level_set *set, error_info *err) {
    if (!admit(set, err)) {
        return false;
    }
    for (loaded_level *loaded = first_level(set); loaded != NULL; loaded = next_level(loaded)) {
        commit(loaded);
    }
    release_orphans(set);
    return true;
}

void levels_free(level_set *set) {
    lazy_free *freer = &set->host->freer;
    for (loaded_level *loaded = first_level(set); loaded != NULL; loaded = next_level(loaded)) {
        quota_move(loaded->memory, &set->host->pool);
    }
    for (loaded_level *loaded = first_level(set); loaded != NULL; loaded = next_level(loaded)) {
        if (loaded->world != NULL) {
            unlock_level(loaded);
        }
    }
    levels_discard(&set->levels, &freer->trash);
    levels_discard(&set->previous, &freer->trash);
    lazy_free_wake(freer);
}
