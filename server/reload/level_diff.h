/* A level as its difference from the last reading. Most reloads change little, and the difference
 * is found on the reading thread, so the loop's work follows the edit and not the level's size. */
#ifndef SERVER_RELOAD_LEVEL_DIFF_H
#define SERVER_RELOAD_LEVEL_DIFF_H

#include <collide/world.h>

#include "server/base/arena.h"

/* All zeros is an empty patch. */
typedef struct patch {
    struct patch_step *steps;
    arena memory;
} patch;

typedef struct patch_step {
    struct patch_step *next;
    cld_collider collider; /* with no shape if it was removed */
} patch_step;

/* Only reads the worlds, and outlasts them. False, leaving it empty, when so much differs that the
 * whole level is the better thing to take on, with that many edits laid over it; or when memory
 * runs out. */
bool patch_find(patch *changes, const cld_world *before, const cld_world *after, size_t edit_count);

/* Removing what isn't there is no error. */
cld_status patch_apply_step(cld_world *world, const cld_collider *collider);

void patch_free(patch *changes);

#endif
