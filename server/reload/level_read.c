/* The first step of a load, on any thread: reads every world's files into a level_set. */
#include <stdlib.h>
#include <string.h>

#include "server/base/log.h"
#include "server/base/text.h"
#include "server/reload/level_set.h"

/* A diff may hold MIN_DIFF_STEPS colliders plus 1/LEVEL_FRACTION of the level. It also saves
 * reapplying the overrides, two of which cost about as much as one of its steps. */
enum { MIN_DIFF_STEPS = 256, LEVEL_FRACTION = 16 };

static void on_note(void *user, level_note_kind kind, const char *text) {
    level_set *set = user;
    if (kind == LEVEL_WARNING) {
        set->warnings++;
        log_warning("%s", text);
    } else if (set->report) {
        log_line(LOG_LEVEL_REPORT, "%s", text);
    }
}

static loaded_level *add_entry(name_set *levels, const char *name) {
    loaded_level *loaded = calloc(1, sizeof *loaded + strlen(name) + 1);
    if (loaded != NULL) {
        loaded->entry.name = memcpy(loaded->name, name, strlen(name) + 1);
        name_set_add(levels, &loaded->entry);
    }
    return loaded;
}

/* Failure is harmless: a world without a copy is reloaded whole. */
void levels_remember(level_set *set) {
    hosted_world *world = NULL;
    LIST_FOREACH(world, &set->host->with_files, file_links) {
        loaded_level *old = add_entry(&set->previous, world->name);
        if (old == NULL) {
            continue;
        }
        old->override_count = world->lock.held ? 0 : world->overrides.count;
        cld_world_options copy = {.base = world->files.world,
                                  .seed = {set->host->seed[0], set->host->seed[1]}};
        if (cld_world_create(&copy, &old->files.world) != CLD_OK) {
            return;
        }
    }
}

static loaded_level *add_level(level_set *set, const char *name) {
    loaded_level *loaded = add_entry(&set->levels, name);
    if (loaded == NULL) {
        return NULL;
    }
    loaded->memory = quota_open(&set->staging, set->host->config->max_world_memory);
    bool made =
        loaded->memory != NULL && registry_make_core_world(set->host, loaded->memory, NULL, 0,
                                                           &loaded->files.world) == CLD_OK;
    return made ? loaded : NULL;
}

static level_options options_of(level_set *set) {
    const settings *config = set->host->config;
    return (level_options){.selectors = config->selectors,
                           .selector_matched = set->selector_matched,
                           .edges = config->edges,
                           .world_folders = config->world_folders,
                           .note = on_note,
                           .user = set};
}

static bool read_source(level_set *set, const char *world, const char *path, error_info *err) {
    loaded_level *loaded = (loaded_level *)name_set_find(&set->levels, world);
    loaded = loaded != NULL ? loaded : add_level(set, world);
    if (loaded == NULL) {
        return FAIL_MEMORY(err);
    }
    level_options options = options_of(set);
    options.allocator = &loaded->memory->allocator;
    size_t before = cld_world_count(loaded->files.world);
    if (!level_load(path, &options, &loaded->files, err)) {
        return false;
    }
    set->colliders += cld_world_count(loaded->files.world) - before;
    return true;
}

static bool read_own_world(void *user, const char *path, const char *stem, error_info *err) {
    level_set *set = user;
    if (!text_is_name(stem)) {
        return FAIL(err, ERROR_BAD_FILE,
                    "%s: a world's name must be " NAME_RULE "; rename the file", path);
    }
    if (name_set_find(&set->levels, stem) != NULL) {
        return FAIL(err, ERROR_BAD_FILE, "%s: another file already makes world \"%s\"; rename one",
                    path, stem);
    }
    return read_source(set, stem, path, err);
}

static bool read_sources(level_set *set, error_info *err) {
    const settings *config = set->host->config;
    for (size_t i = 0; i < config->source_count; i++) {
        if (!read_source(set, config->sources[i].world, config->sources[i].path, err)) {
            return false;
        }
    }
    level_options options = options_of(set);
    for (size_t i = 0; i < config->world_folders.count; i++) {
        if (!level_each_file(config->world_folders.items[i], &options, read_own_world, set, err)) {
            return false;
        }
    }
    level_warn_of_selectors(&options);
    return true;
}

static bool read_all(level_set *set, error_info *err) {
    set->selector_matched = calloc(set->host->config->selectors.count + 1, sizeof(bool));
    bool read = set->selector_matched != NULL ? read_sources(set, err) : FAIL_MEMORY(err);
    free(set->selector_matched);
    set->selector_matched = NULL;
    return read;
}

static void reduce_to_diff(const level_set *set, loaded_level *loaded) {
    const loaded_level *old = (loaded_level *)name_set_find(&set->previous, loaded->name);
    if (old != NULL && old->files.world != NULL &&
        world_diff_find(&loaded->changes, old->files.world, loaded->files.world,
                        MIN_DIFF_STEPS + cld_world_count(loaded->files.world) / LEVEL_FRACTION +
                            old->override_count / 2)) {
        loaded->before = old->files.world;
        cld_world_destroy(loaded->files.world);
        loaded->files.world = NULL;
    }
}

void levels_discard(name_set *levels, cld_trash *trash) {
    while (levels->count > 0) {
        loaded_level *loaded = (loaded_level *)name_set_from(levels, "");
        name_set_remove(levels, &loaded->entry);
        world_diff_free(&loaded->changes);
        cld_world_discard(loaded->merged, trash);
        cld_world_discard(loaded->files.world, trash);
        quota_close(loaded->memory);
        free(loaded);
    }
}

bool levels_read(level_set *set, error_info *err) {
    set->staging.limit = set->host->pool.limit;
    if (!read_all(set, err)) {
        levels_discard(&set->levels, NULL); /* the host's trash belongs to the loop */
        return false;
    }
    for (name_entry *entry = name_set_from(&set->levels, ""); entry != NULL;
         entry = name_set_next(entry)) {
        loaded_level *loaded = (loaded_level *)entry;
        loaded->size = quota_charged(loaded->memory);
        reduce_to_diff(set, loaded);
    }
    return true;
}
