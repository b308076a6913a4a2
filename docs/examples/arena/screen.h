/* What a lagging client sees. It traces rays with its own arithmetic, so its idea of a hit is a
 * second opinion on the daemon's. A game's server needs none of this. */
#ifndef ARENA_SCREEN_H
#define ARENA_SCREEN_H

#include <collide/client.h>

#include "game.h"

/* What a ray can meet, besides an actor. */
enum { WALL = -2, BRICK = -3, FENCE = -4, DOOR = -5 };

enum { MAX_WALLS = 256 };

typedef struct wall {
    int kind;
    pose frame;
    vec size; /* of a rectangle from the frame's origin; an edge of a polyline has no height */
} wall;

typedef struct screen {
    game *arena;
    wall walls[MAX_WALLS];
    int wall_count;
} screen;

/* The pose in a collider's JSON. */
pose pose_from_json(const collide_value *collider);

/* Adds a rect, a polyline or a compound of rects. False if there is no room. */
bool screen_add_walls(screen *view, int kind, const collide_value *collider);

/* Where an actor is drawn at a moment up to now. */
pose screen_pose(const screen *view, int actor, double at);

typedef struct ray {
    vec from;
    double angle;
    double radius; /* shapes are grown by this, with square corners */
} ray;

typedef struct impact {
    int what; /* an actor, a kind of wall, or NOBODY */
    double distance;
    bool on_shield;
    const wall *wall; /* if it is one */
} impact;

/* The distance from a point to the nearest wall. */
double screen_clearance(const screen *view, double at, vec point);

impact screen_trace_walls(const screen *view, double at, ray shot);
impact screen_trace_actor(const screen *view, double at, int actor, ray shot);

/* The first thing on a ray, apart from the shooter and one other actor, or NOBODY. */
impact screen_trace(const screen *view, double at, int shooter, int other, ray shot);

#endif
