/* Loading level files in two phases: any thread reads them, then the loop installs them. */
#ifndef SERVER_RELOAD_LEVEL_SET_H
#define SERVER_RELOAD_LEVEL_SET_H

#include "server/host/registry.h"
#include "server/reload/level_diff.h"

typedef struct loaded_level {
    name_entry entry;
    level files;
    quota *memory;
    size_t size;           /* of the whole level, in bytes */
    size_t override_count; /* of its world, among the `previous` */
    /* If `before` is set, `files.world` has been replaced by `changes`, its diff from `before`. */
    cld_world *before;
    level_diff changes;
    /* Used by levels_apply: */
    hosted_world *world;
    bool world_is_new;
    cld_world *merged;
    cld_handover *handover;
    char name[];
} loaded_level;

/* Start with `host`, and `report` if what each file gave should be printed. */
typedef struct level_set {
    registry *host;
    bool report;
    name_set levels;
    name_set previous; /* each world's level as last loaded */
    size_t colliders, warnings;
    bool *selector_matched; /* while the files are being read */
} level_set;

/* On the loop, before a reload: keeps the current levels to diff against. */
void levels_remember(level_set *set);

bool levels_read(level_set *set, error_info *err);

/* Installs each level under its world's overrides: in all worlds, or in none. */
bool levels_apply(level_set *set, error_info *err);

/* On the loop, after success or failure. */
void levels_free(level_set *set);

#endif
