/* The state of a match, and its rules. Lengths are in pixels, and time is in ticks. */
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define PI 3.14159265358979323846
#define PLAYER_RADIUS 7.0
#define SPEED 2.0
#define ROCKET_SPEED 7.0
#define BLAST_RADIUS 48.0

/* The rules for shots. docs/hit-validation.md says how to choose them. */
#define MARGIN 1.0
#define REACH 12.0
#define RANGE 400.0
#define MAX_REWIND 15.0

enum { TICK_RATE = 60, HISTORY = 64, DOORS = 2, SPAWNS = 8, FULL_HEALTH = 100, NOBODY = -1 };

/* What moves. Odd players are the team "east", and even ones "west". Only runners die. */
enum {
    SENTRIES = 4,      /* the first players stand against a fence or a door, and only turn */
    GUNNER = SENTRIES, /* hangs on the back of the truck */
    PASSENGER,         /* is sealed inside it */
    FIRST_RUNNER,
    PLAYERS = 64,
    TRUCK = PLAYERS,
    ACTORS,
};

typedef struct vec {
    double x, y;
} vec;

static inline vec vec_along(vec from, double angle, double distance) {
    return (vec){from.x + distance * cos(angle), from.y + distance * sin(angle)};
}

static inline double vec_angle(vec from, vec to) {
    return atan2(to.y - from.y, to.x - from.x);
}

static inline double vec_distance(vec a, vec b) {
    return hypot(b.x - a.x, b.y - a.y);
}

typedef struct pose {
    vec position;
    double angle;
    int life; /* goes up at each respawn */
} pose;

/* Between world space and a pose's own frame. */
vec to_world(pose frame, vec point);
vec to_local(pose frame, vec point);

/* A rectangle of an actor's shape, in its own frame. A player has a round body too. */
typedef struct part {
    const char *label; /* NULL ends a list */
    double x, y, width, height;
} part;

const part *parts_of(int actor);

/* No part of an actor is farther than this from its position. */
double bounding_radius(int actor);

typedef struct rocket {
    enum { UNFIRED, FLYING, EXPLODING, FADING } state;
    vec position;
    double angle;
    vec start;    /* of the last tick's flight */
    double flown; /* the share of that tick before it hit something, or 1 */
    int since;    /* the tick at which it exploded */
} rocket;

typedef struct player {
    double lag;     /* how old the world on its screen is */
    double heading; /* where it runs; the pose's angle is where it aims */
    int health;
    bool blocked;       /* its last move met something */
    bool stuck;         /* it had no way out of something, and is crushed */
    bool sees[PLAYERS]; /* the enemies that its client is sent */
    int enemy;          /* the nearest runner that it can see, or NOBODY */
    rocket rocket;
} player;

typedef struct game {
    uint64_t random;
    int now;
    pose spawns[SPAWNS], posts[SENTRIES]; /* from the map; a post faces its fence or door */
    player players[PLAYERS];
    pose poses[HISTORY][ACTORS]; /* a ring, by tick */
} game;

static inline pose *poses_now(game *arena) {
    return arena->poses[arena->now % HISTORY];
}

static inline bool are_enemies(int a, int b) {
    return a % 2 != b % 2;
}

/* These players carry a shield and a shotgun, and charge. */
static inline bool is_charger(int who) {
    return who >= FIRST_RUNNER && who % 8 >= 6;
}

static inline bool doors_are_open(int tick) {
    return tick % (2 * TICK_RATE) < TICK_RATE;
}

double game_random(game *arena, double least, double most);

/* Needs the spawns and the posts. Every runner starts dead, and so spawns in the first tick. */
void game_start(game *arena, uint64_t seed);

/* Begins the next tick: drives the truck, respawns the dead, and lets the bots aim and steer. It
 * tests no collision, and moves no runner. */
void game_step(game *arena);

#endif
