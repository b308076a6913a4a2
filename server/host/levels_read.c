#include <stdlib.h>
#include <string.h>

#include "server/base/log.h"
#include "server/base/text.h"
#include "server/host/levels.h"

static void take_note(void *user, level_note_kind kind, const char *text) {
    level_set *set = user;
    if (kind == LEVEL_WARNING) {
        set->warnings++;
        log_warning("%s", text);
    } else if (set->report) {
        log_line(LOG_LEVEL_REPORT, "%s", text);
    }
}

static loaded_level *add_level(level_set *set, const char *name) {
    loaded_level *loaded = calloc(1, sizeof *loaded + strlen(name) + 1);
    if (loaded == NULL) {
        return NULL;
    }
    loaded->entry.name = memcpy(loaded->name, name, strlen(name) + 1);
    name_set_add(&set->levels, &loaded->entry);
    loaded->memory = heap_open(&set->home->pool, set->home->config->max_world_memory);
    bool made = loaded->memory != NULL && host_make_core_world(set->home, loaded->memory, NULL, 0,
                                                               &loaded->files.world) == CLD_OK;
    return made ? loaded : NULL;
}

static bool read_source(level_set *set, const char *world, const char *path, fault *why) {
    loaded_level *loaded = (loaded_level *)name_set_find(&set->levels, world);
    loaded = loaded != NULL ? loaded : add_level(set, world);
    if (loaded == NULL) {
        return FAIL_MEMORY(why);
    }
    level_options options = {.allocator = &loaded->memory->allocator,
                             .solid_layers = set->home->config->solid_layers,
                             .note = take_note,
                             .user = set};
    size_t before = cld_world_count(loaded->files.world);
    if (!level_load(path, &options, &loaded->files, why)) {
        return false;
    }
    set->colliders += cld_world_count(loaded->files.world) - before;
    return true;
}

static bool read_own_world(void *user, const char *path, const char *stem, fault *why) {
    level_set *set = user;
    if (!text_is_name(stem)) {
        return FAIL(why, FAULT_BAD_FILE,
                    "%s: a world's name must be " NAME_RULE "; rename the file", path);
    }
    if (name_set_find(&set->levels, stem) != NULL) {
        return FAIL(why, FAULT_BAD_FILE, "%s: another file already makes world \"%s\"; rename one",
                    path, stem);
    }
    return read_source(set, stem, path, why);
}

bool levels_read(level_set *set, fault *why) {
    const settings *config = set->home->config;
    for (size_t i = 0; i < config->source_count; i++) {
        if (!read_source(set, config->sources[i].world, config->sources[i].path, why)) {
            return false;
        }
    }
    for (size_t i = 0; i < config->world_folders.count; i++) {
        if (!level_each_file(config->world_folders.items[i], read_own_world, set, why)) {
            return false;
        }
    }
    return true;
}

void levels_free(level_set *set) {
    while (set->levels.count > 0) {
        loaded_level *loaded = (loaded_level *)name_set_from(&set->levels, "");
        name_set_remove(&set->levels, &loaded->entry);
        cld_world_destroy(loaded->merged);
        cld_world_destroy(loaded->files.world);
        heap_close(loaded->memory);
        free(loaded);
    }
}
