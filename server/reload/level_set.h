/* Reading every world's files, which any thread may do, and then taking them on, on the loop. */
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
    /* Where `before` is set, `files.world` was given up for its difference from that. */
    cld_world *before;
    level_diff changes;
    /* While it is being taken on: */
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
    name_set previous; /* of what each world's files gave last time */
    size_t colliders, warnings;
} level_set;

/* On the loop, before reading again: lets the reading find what changed. */
void levels_remember(level_set *set);

bool levels_read(level_set *set, error_info *err);

/* Makes each level its world's, under what clients changed: in all worlds, or in none. */
bool levels_apply(level_set *set, error_info *err);

/* On the loop, whatever the others gave. */
void levels_free(level_set *set);

/* An empty world that is not served until it has files. */
hosted_world *levels_add_unmounted(registry *host, const char *name, error_info *err);

#endif
