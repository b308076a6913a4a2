/* The difference between two loads of a level. Most reloads change little, and the diff is computed
 * on the reading thread, so the loop's work is proportional to the edit and not to the level. */
#ifndef SERVER_RELOAD_LEVEL_DIFF_H
#define SERVER_RELOAD_LEVEL_DIFF_H

#include <collide/world.h>

#include "server/base/arena.h"

/* All zeros is an empty diff. */
typedef struct level_diff {
    struct level_diff_step *steps;
    arena memory;
} level_diff;

typedef struct level_diff_step {
    struct level_diff_step *next;
    cld_collider collider; /* with no shape if it was removed */
} level_diff_step;

/* Only reads the worlds, and may outlive them. False, leaving the diff empty, when memory runs out
 * or when installing the whole level and reapplying `override_count` overrides would be cheaper. */
bool level_diff_find(level_diff *changes, const cld_world *before, const cld_world *after,
                     size_t override_count);

/* Removing what isn't there is no error. */
cld_status level_diff_apply_step(cld_world *world, const cld_collider *collider);

void level_diff_free(level_diff *changes);

#endif
