/* Seeded levels for the mover's property tests. A level is drawn in tiles, then scaled, rotated and
 * placed near or far from the origin. Its player, "p", has a random shape, and its position is
 * rounded after each step as a game's would be. */
#ifndef TESTS_MOVER_STAGE_H
#define TESTS_MOVER_STAGE_H

#include "tests/world/scene.h"

enum { CAVE_SIDE = 16, CAVE_PARTITION = 11, TERRAIN_COLUMNS = 24, TERRAIN_HEIGHT = 40 };

typedef enum rounding { ROUND_NONE, ROUND_FLOAT, ROUND_DECIMALS } rounding;

typedef struct stage {
    int seed, step;
    rng random;
    cld_world *world;
    double unit; /* the side of a tile */
    cld_pose pose;
    rounding rounding;
    double error;    /* the most that rounding moves the player, or the skin if that is more */
    cld_shape *room; /* what the player must never leave, or NULL */
    cld_slide_options options;
} stage;

/* Fails the test, and names the seed and the step. */
#define HOLDS(at, condition, format, ...)                                                          \
    REQUIRE(condition, "seed %d, step %d: " format, (at)->seed, (at)->step, __VA_ARGS__)

/* Runs `play` on a new stage for each seed. The environment's COLLIDE_ROUNDS multiplies the count,
 * and COLLIDE_SEED picks out one seed. */
void for_stages(int count, void (*play)(stage *at));

/* Uniform between 0 and 1. */
double chance(stage *at);
/* In tiles. Mostly as keys or a stick give it, and now and then far or tiny. */
cld_vec random_move(stage *at);

/* From tiles to world space, and back. */
cld_vec stage_vector(const stage *at, double x, double y);
cld_pose stage_pose(const stage *at, double x, double y);
cld_vec stage_tiles(const stage *at, cld_pose pose);

/* A closed room of tiles or of slanted walls, with rocks, and cut in two by a polyline. */
void build_cave(stage *at);
/* Walled ground of slopes up to 45 degrees; if `rough`, also of ledges and cliffs. Sets `up`. */
void build_terrain(stage *at, bool rough);
/* A convex 64-gon, as the hull fit of a round compound is. */
cld_shape *oval(double half_width, double half_height);
/* The player is at most a tile wide and two high, and holds its own origin. */
void add_player(stage *at, double x, double y);

cld_body player(const stage *at);
cld_pose rounded(const stage *at, cld_pose pose);
double distance_between(cld_pose a, cld_pose b);

/* Whether a sweep of the player from `pose` starts inside a wall, or hits one. */
bool is_in_wall(const stage *at, cld_pose pose);
bool is_blocked(const stage *at, cld_pose pose, cld_vec by);

/* Slides the player, and rounds its position. */
cld_slide_result slide_and_round(stage *at, cld_move move);
/* The same, and checks that it is in the room and in no wall. */
cld_slide_result take_step(stage *at, cld_move move);

#endif
