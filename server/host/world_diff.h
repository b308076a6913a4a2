/* The difference between two worlds, kept so that it can be applied to a third, and the search for
 * a world from which the difference is small. */
#ifndef SERVER_HOST_WORLD_DIFF_H
#define SERVER_HOST_WORLD_DIFF_H

#include <collide/world.h>

#include "server/base/arena.h"

/* All zeros is an empty diff. */
typedef struct world_diff {
    struct world_diff_step *steps;
    size_t count;
    arena memory;
} world_diff;

typedef struct world_diff_step {
    struct world_diff_step *next;
    cld_collider collider; /* with no shape if it was removed */
} world_diff_step;

/* Only reads the worlds, and may outlive them. False, leaving the diff empty, when it would have
 * more than `max_steps` or memory runs out. */
bool world_diff_find(world_diff *changes, const cld_world *before, const cld_world *after,
                     size_t max_steps);

/* Removing what isn't there is no error. A failure leaves the steps before it applied. */
cld_status world_diff_apply(const world_diff *changes, cld_world *world);
cld_status world_diff_apply_step(cld_world *world, const cld_collider *collider);

void world_diff_free(world_diff *changes);

enum {
    MATCH_SAMPLES = 16,
    MAX_MATCH_CANDIDATES = 64, /* how many a search should offer, to stay cheap */
};

/* A sample of a world's colliders, to be looked up in other worlds. It borrows from the world. */
typedef struct world_matcher {
    cld_collider samples[MATCH_SAMPLES];
    size_t count, best_score;
} world_matcher;

world_matcher world_matcher_make(const cld_world *world);

/* Whether the candidate has most of the sample, and more than any offered before it. */
bool world_matcher_offer(world_matcher *matcher, const cld_world *candidate);

#endif
