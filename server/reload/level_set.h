/* Loading level files: read them, lock their worlds, merge, and install. Only the steps that are
 * cheap need the loop. */
#ifndef SERVER_RELOAD_LEVEL_SET_H
#define SERVER_RELOAD_LEVEL_SET_H

#include "server/host/registry.h"
#include "server/host/world_diff.h"

typedef struct loaded_level {
    name_entry entry;
    level files;
    quota *memory;
    size_t size;           /* of the whole level, in bytes */
    size_t override_count; /* of its world, among the `previous` */
    /* If `before` is set, `files.world` has been replaced by `changes`, its diff from `before`. */
    cld_world *before;
    world_diff changes;
    /* From levels_lock on: */
    hosted_world *world; /* while it is locked */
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
    /* What is read has --max-memory to itself, and joins the host's pool when it is installed. */
    memory_account staging;
} level_set;

/* On the loop, before a reload: keeps the current levels to diff against. */
void levels_remember(level_set *set);

bool levels_read(level_set *set, error_info *err);

/* On the loop: a lock that must be released before levels_lock, or NULL. */
const loop_lock *levels_blocker(const level_set *set);

/* On the loop: finds or adds each level's world, and locks it until levels_free. */
bool levels_lock(level_set *set, error_info *err);

/* On any thread: lays each world's overrides over its level. */
bool levels_merge(level_set *set, error_info *err);

/* On the loop: installs the results, in all worlds or in none. */
bool levels_install(level_set *set, error_info *err);

/* On the loop, after success or failure. */
void levels_free(level_set *set);

/* Frees a set of loaded_level whose worlds are not locked. The trash may be NULL. */
void levels_discard(name_set *levels, cld_trash *trash);

#endif
