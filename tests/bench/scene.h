/* Seeded scenes of irregular convex 8-gons, or of tiles, and queries on them. */
#ifndef TESTS_BENCH_SCENE_H
#define TESTS_BENCH_SCENE_H

#include <math.h>

#include "tests/bench/bench.h"
#include "tests/support/random.h"

enum { CORNERS = 8, NAME_SIZE = 12 };

/* A square region of this side meets about ten 8-gons. A ray crosses about eight. */
#define REGION_SIDE 28.0
#define RAY_LENGTH 200.0
/* A character's move in one frame, at most. It is 0.8 wide and 1.8 tall, and a tile is 1 by 1. */
#define SHORT_CAST_LENGTH 1.0

typedef enum layout {
    UNIFORM,   /* one to every 100 square units, of radius 1 to 3 */
    CLUSTERED, /* in clusters of 1,000 with space between, of radius 0.5 to 100 */
    COUPLES,   /* as UNIFORM, but each odd one lies by the one before; half of them overlap it */
    TILES,     /* no items, but one tile layer of caves; `count` is its side */
} layout;

/* Every number has three decimals at most, so that text and memory hold the same scene. */
typedef struct item {
    cld_vec corners[CORNERS]; /* counter-clockwise */
    cld_pose pose;
    double radius;
    char name[NAME_SIZE]; /* "c" and its index */
} item;

typedef struct scene {
    item *items;
    size_t count;
    layout kind;
    double side;
    rng random;
} scene;

scene scene_make(layout kind, size_t count, uint64_t seed);
void scene_free(scene *world);

/* A random place, where the items are. Among tiles, it is where a character fits, near a wall. */
cld_vec scene_place(scene *world);

/* Moves it a short way along its angle. */
void item_step(item *shape);

/* By plain arithmetic, to check servers' answers: 0 inside. */
double item_distance(const item *shape, cld_vec point);

/* The members of a `colliders` object, with its braces. */
void scene_write(const scene *world, size_t first, size_t count, FILE *out);

enum { MAP_SIDE = 1000 };

typedef enum terrain { CAVES, NOISE, SLOPES } terrain;

static inline bool cave_is_solid(int x, int y) {
    return sin(x * 0.11 + 2 * sin(y * 0.07)) + sin(y * 0.13 + 2 * sin(x * 0.05)) > 0;
}

/* A Tiled map with one tile layer, named "ground". */
void write_map(const char *path, int side, terrain kind, uint64_t seed);

typedef enum task {
    TASK_TOUCH,   /* whether the item and the next collide */
    TASK_DEPTH,   /* how deep they do */
    TASK_REGION,  /* what meets the square about `from` */
    TASK_RAY,     /* how far the ray from `from` to `to` gets */
    TASK_STEP,    /* move the item a short way, from `from` to `to` */
    TASK_JUMP,    /* move the item to `to`, which is anywhere */
    TASK_JUMPS,   /* the same, after telling the engine of the next PROBES_AHEAD names */
    TASK_POINT,   /* whether `from` is in the item */
    TASK_SWEEP,   /* how far a circle gets along the ray */
    TASK_CAPSULE, /* how far a character's capsule does */
    TASK_BOX,     /* how far a character's box does */
    TASK_NEAREST, /* how far the nearest is from `from` */
    TASK_SHOT,    /* the verdict on the ray as a shot at the item */
    TASK_PAIRS,   /* how many pairs collide */
    TASK_COUNT,
} task;

enum { PROBES_AHEAD = 32 };

static inline bool task_moves(task job) {
    return job == TASK_STEP || job == TASK_JUMP || job == TASK_JUMPS;
}

typedef struct probe {
    uint32_t index; /* of the item, as is `name` */
    char name[NAME_SIZE];
    cld_vec from, to;
    double angle; /* of the item, after a move */
    double at;    /* a past tick, or 0 for now */
} probe;

/* Shortens a cast to SHORT_CAST_LENGTH. */
void probe_shorten(probe *question);

/* A random case of the task. A move is applied to the scene too. */
probe scene_probe(scene *world, task kind);

#endif
