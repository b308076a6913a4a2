/* A world as plainly as it can be kept: an array, copied whole at every tick. A twin is a real
 * world and its model, changed together at random. */
#ifndef TESTS_WORLD_MODEL_H
#define TESTS_WORLD_MODEL_H

#include "tests/world/scene.h"

enum { MODEL_NAMES = 300, MODEL_SHAPES = 16, MODEL_TAGS = 3, MODEL_FRAMES = 16 };

/* What all twins of one run draw from. Names are in byte order. */
typedef struct stage {
    uint64_t seed;
    rng random;
    size_t name_count;
    label names[MODEL_NAMES];
    cld_shape *shapes[MODEL_SHAPES];
    cld_vec center;
    double spread;
    unsigned lives;
    bool steady; /* as in a game: most changes are ticks, in which most colliders take a small step
                  */
} stage;

typedef struct item {
    bool live;
    cld_collider collider;
    unsigned life, jumps;
} item;

typedef struct snapshot {
    int64_t tick;
    item items[MODEL_NAMES];
} snapshot;

typedef struct twin {
    stage *stage;
    cld_world *world;
    uint32_t history;
    snapshot now;
    snapshot frames[MODEL_FRAMES]; /* the latest ticks, oldest first */
    size_t frame_count;
    int64_t first_tick;
} twin;

void stage_open(stage *set, uint64_t seed);
void stage_close(stage *set);
cld_vec random_point(stage *set);
cld_body random_body(stage *set);
cld_names random_tags(stage *set);
const char *random_name(stage *set);

/* `base` may be NULL. */
twin *twin_create(stage *set, twin *base, test_allocator *memory);
void twin_destroy(twin *pair);

/* One random put, move, delete, tick or handover; the model follows only if it succeeds. */
cld_status twin_change(twin *pair, cld_work *work);

/* A random moment, as the world and as the model see it. */
cld_view twin_moment(twin *pair, snapshot *seen);

/* An item `share` of the way from one tick to the next. */
item item_between(item earlier, item later, double share);
cld_body item_body(const item *one);

#endif
