#include <string.h>

#include "server/base/log.h"
#include "server/host/edits.h"
#include "server/host/levels.h"

hosted_world *levels_add_shelved(host *home, const char *name, fault *why) {
    world_plan plan = {.name = name,
                       .history = CLD_DEFAULT_HISTORY,
                       .durable = home->config->state != NULL,
                       .beyond_limits = true};
    hosted_world *world = host_add(home, &plan, why);
    if (world != NULL) {
        world->keeps_edits = true;
        world->shelved = true;
    }
    return world;
}

static cld_status apply_edit(const hosted_world *world, const edit *change, cld_world *merged) {
    cld_view now = cld_world_now(world->live);
    cld_collider collider;
    cld_status status = CLD_OK;
    if (change->kind == EDIT_PUT && cld_view_get(&now, change->name, &collider)) {
        status = cld_world_put(merged, &collider, 1, NULL);
    } else if (change->kind == EDIT_MOVED) {
        status = cld_world_move(merged, change->name, change->pose);
    } else if (change->kind == EDIT_DELETED) {
        status = cld_world_delete(merged, change->name);
    }
    return status == CLD_NOT_FOUND ? CLD_OK : status;
}

static cld_status merge(loaded_level *loaded) {
    hosted_world *world = loaded->world;
    cld_status status =
        host_make_core_world(world->home, world->memory, loaded->files.world, 0, &loaded->merged);
    for (name_entry *entry = name_set_from(&world->edits, ""); entry != NULL && status == CLD_OK;
         entry = name_set_next(entry)) {
        status = apply_edit(world, (const edit *)entry, loaded->merged);
    }
    return status == CLD_OK ? cld_handover_prepare(world->live, loaded->merged, &loaded->handover)
                            : status;
}

static bool prepare(host *home, loaded_level *loaded, fault *why) {
    hosted_world *world = host_find(home, loaded->name);
    if (world != NULL && !world->keeps_edits) {
        return FAIL(why, FAULT_EXISTS,
                    "a new file would make world \"%s\", which a client has created; rename the "
                    "file, or drop the world",
                    loaded->name);
    }
    if (world == NULL && home->worlds.count >= home->config->max_worlds) {
        return FAIL(why, FAULT_BUSY, "no room for world \"%s\"; raise --max-worlds", loaded->name);
    }
    loaded->world = world != NULL ? world : levels_add_shelved(home, loaded->name, why);
    loaded->world_is_new = world == NULL && loaded->world != NULL;
    return loaded->world != NULL && succeeded(merge(loaded), why);
}

/* Leaves the old files in `loaded`, to be freed with it. */
static void commit(loaded_level *loaded) {
    hosted_world *world = loaded->world;
    cld_handover_commit(loaded->handover);
    level old = world->files;
    world->files = loaded->files;
    loaded->files = old;
    world->shelved = false;
    world->permanent = true;
    world->memory->limit = loaded->memory->limit - loaded->memory->used;
}

static void cancel(loaded_level *loaded) {
    if (loaded->handover != NULL) {
        cld_handover_cancel(loaded->handover);
    }
    if (loaded->world_is_new) {
        host_remove(loaded->world);
    }
}

/* Emptying such a world would leave new matches with no walls. */
static void release_orphans(const level_set *set) {
    for (hosted_world *world = host_first(set->home, ""); world != NULL; world = host_next(world)) {
        if (world->files.world != NULL && name_set_find(&set->levels, world->name) == NULL) {
            log_warning("the file of world \"%s\" is gone; it is served as it was until it is "
                        "dropped",
                        world->name);
            world->permanent = strcmp(world->name, DEFAULT_WORLD) == 0;
        }
    }
}

bool levels_adopt(level_set *set, fault *why) {
    name_entry *first = name_set_from(&set->levels, "");
    bool ready = true;
    for (name_entry *entry = first; entry != NULL && ready; entry = name_set_next(entry)) {
        ready = prepare(set->home, (loaded_level *)entry, why);
    }
    for (name_entry *entry = first; entry != NULL; entry = name_set_next(entry)) {
        (ready ? commit : cancel)((loaded_level *)entry);
    }
    if (ready) {
        release_orphans(set);
    }
    return ready;
}
