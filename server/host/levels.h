/* Reading every world's files, which any thread may do, and then taking them on, on the loop. */
#ifndef SERVER_HOST_LEVELS_H
#define SERVER_HOST_LEVELS_H

#include "server/host/host.h"

typedef struct loaded_level {
    name_entry entry;
    level files;
    heap *memory;
    /* While it is being taken on: */
    hosted_world *world;
    bool world_is_new;
    cld_world *merged;
    cld_handover *handover;
    char name[];
} loaded_level;

/* Start with `home`, and `report` if what each file gave should be printed. */
typedef struct level_set {
    host *home;
    bool report;
    name_set levels;
    size_t colliders, warnings;
} level_set;

bool levels_read(level_set *set, fault *why);

/* Makes each level its world's, under what clients changed: in all worlds, or in none. */
bool levels_adopt(level_set *set, fault *why);

/* Call after either, whatever they gave. */
void levels_free(level_set *set);

/* An empty world that is not served until it has files. */
hosted_world *levels_add_shelved(host *home, const char *name, fault *why);

#endif
