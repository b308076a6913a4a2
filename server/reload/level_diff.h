/* A level as its difference from the last reading. Most reloads change little, and the difference
 * is found on the reading thread, so the loop's work follows the edit and not the level's size. */
#ifndef SERVER_RELOAD_LEVEL_DIFF_H
#define SERVER_RELOAD_LEVEL_DIFF_H

#include <collide/world.h>

#include "server/base/arena.h"

/* All zeros is an empty patch. */
typedef struct level_diff {
    struct level_diff_step *steps;
    arena memory;
} level_diff;

typedef struct level_diff_step {
    struct level_diff_step *next;
    cld_collider collider; /* with no shape if it was removed */
} level_diff_step;

/* Only reads the worlds, and outlasts them. False, leaving it empty, when so much differs that the
 * whole level is the better thing to take on, with that many edits laid over it; or when memory
 * runs out. */
bool level_diff_find(level_diff *changes, const cld_world *before, const cld_world *after,
                     size_t override_count);

/* Removing what isn't there is no error. */
cld_status level_diff_apply_step(cld_world *world, const cld_collider *collider);

void level_diff_free(level_diff *changes);

#endif
