/* The game itself: walls, running players and what a client sees. It knows nothing of collided, so
 * its idea of a hit is a second opinion. Lengths are in metres, and time is in ticks. */
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PLAYERS = 64,
    TICK_RATE = 60,
    TICKS = 30 * TICK_RATE,
    FENCES = 8, /* the first walls: thin, upright, and each with a player hugging either side */
    CAMPERS = 2 * FENCES,
    WALLS = FENCES + 12,
};

#define PLAYER_RADIUS 0.5
#define FENCE_WIDTH 0.05
#define FENCE_GAP 0.02 /* between a fence and its campers */

typedef struct vec {
    double x, y;
} vec;

typedef struct wall {
    vec min, max;
} wall;

typedef struct player {
    vec position;
    double heading;
    int life; /* goes up at each respawn */
} player;

typedef struct game {
    uint64_t random;
    wall walls[WALLS];
    double lag[PLAYERS]; /* how old the world on each player's screen is */
    int now;
    player ticks[TICKS + 1][PLAYERS];
} game;

void game_start(game *arena, uint64_t seed);
void game_step(game *arena);
double game_random(game *arena, double least, double most);

/* Where a player is drawn at a moment before now. */
vec game_seen(const game *arena, int who, double at);
bool game_respawned_since(const game *arena, int who, double at);

enum { HIT_NOTHING = -1, HIT_WALL = -2 };

typedef struct impact {
    int what; /* a player, or one of the above */
    double distance;
} impact;

/* The first thing on a ray, the shooter aside. */
impact game_trace(const game *arena, double at, int shooter, vec from, double angle);

vec vec_along(vec from, double angle, double distance);
vec vec_between(vec a, vec b, double share);
double vec_angle(vec from, vec to);
double vec_distance(vec a, vec b);

#endif
