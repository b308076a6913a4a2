/* Creating, copying and destroying worlds, and moving and deleting by name. */
#include "core/world/world.h"

cld_status cld_world_create(const cld_world_options *options, cld_world **world) {
    *world = NULL;
    if (options->history > CLD_MAX_HISTORY) {
        return CLD_INVALID;
    }
    cld_world *made = cld__allocate(options->allocator, sizeof *made);
    if (made == NULL) {
        return CLD_NO_MEMORY;
    }
    *made = (cld_world){.present.catalog.table.seed = {options->seed[0], options->seed[1]},
                        .history.window = options->history,
                        .allocator = options->allocator};
    /* The base's name table is shared, and so is its hash key. */
    if (options->base != NULL && cld_world_count(options->base) > 0) {
        made->present = cld__snapshot_share(&options->base->present);
        cld__catalog_settle(&made->present.catalog);
    }
    *world = made;
    return CLD_OK;
}

cld_status cld_world_snapshot(const cld_world *world, cld_allocator *allocator, cld_world **copy) {
    *copy = NULL;
    cld_world *made = cld__allocate(allocator, sizeof *made);
    if (made == NULL) {
        return CLD_NO_MEMORY;
    }
    *made = (cld_world){.allocator = allocator};
    if (cld__history_share(&world->history, allocator, &made->history) != CLD_OK) {
        cld__free(allocator, made, sizeof *made);
        return CLD_NO_MEMORY;
    }
    made->present = cld__snapshot_share(&world->present);
    *copy = made;
    return CLD_OK;
}

void cld_world_destroy(cld_world *world) {
    cld_world_discard(world, NULL);
}

void cld_world_discard(cld_world *world, cld_trash *trash) {
    if (world != NULL) {
        cld__history_clear(&world->history, trash);
        cld__history_free(&world->history, world->allocator);
        cld__snapshot_release(&world->present, trash);
        cld__id_cache_free(&world->id_cache, world->allocator);
        cld__free(world->allocator, world->name_cache, sizeof *world->name_cache);
        cld__free(world->allocator, world, sizeof *world);
    }
}

size_t cld_world_count(const cld_world *world) {
    return world->present.catalog.table.count;
}

cld_status cld_world_move(cld_world *world, const char *name, cld_pose pose) {
    if (name == NULL || !cld__pose_valid(pose)) {
        return CLD_INVALID;
    }
    cld__catalog *catalog = &world->present.catalog;
    cld__movers *movers = &world->present.movers;
    uint32_t id = 0;
    const cld__slot *slot = cld__name_cache_find(world->name_cache, catalog, name, &id);
    if (slot == NULL) {
        return CLD_NOT_FOUND;
    }
    cld_pose from = *cld__pose_in(&movers->poses, slot), to = cld__pose_flushed(pose);
    size_t left = !cld__same_pose(from, to);
    if (slot->mover) {
        CLD_TRY(cld__movers_place(movers, catalog, &(cld_placement){.pose = to}, &id, 1,
                                  world->allocator, &left));
    }
    return left > 0 ? cld__catalog_move(catalog, id, from, to, NULL, world->allocator) : CLD_OK;
}

cld_status cld_world_delete(cld_world *world, const char *name) {
    if (name == NULL) {
        return CLD_INVALID;
    }
    uint32_t id = 0;
    if (cld__name_cache_find(world->name_cache, &world->present.catalog, name, &id) == NULL) {
        return CLD_NOT_FOUND;
    }
    return cld__catalog_delete(&world->present.catalog, id, world->allocator);
}

void cld_world_prefetch(cld_world *world, cld_names names) {
    if (world->name_cache == NULL) {
        world->name_cache = cld__allocate(world->allocator, sizeof *world->name_cache);
        if (world->name_cache != NULL) {
            *world->name_cache = (cld__name_cache){0};
        }
    }
    for (size_t start = 0; start < names.count; start += CLD__BATCH) {
        size_t count = names.count - start < CLD__BATCH ? names.count - start : CLD__BATCH;
        cld__name_cache_take(world->name_cache, &world->present.catalog, names.items + start,
                             count);
    }
}
