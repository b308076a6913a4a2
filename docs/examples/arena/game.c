#include "game.h"

#include <math.h>

static const double PI = 3.14159265358979323846;
static const double SIDE = 80, SPEED = 9.0 / TICK_RATE, LEAST_LAG = 0.020, MOST_LAG = 0.200;
enum { RESPAWN_INTERVAL = 6 };

vec vec_along(vec from, double angle, double distance) {
    return (vec){from.x + distance * cos(angle), from.y + distance * sin(angle)};
}

vec vec_between(vec a, vec b, double share) {
    return (vec){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

double vec_angle(vec from, vec to) {
    return atan2(to.y - from.y, to.x - from.x);
}

double vec_distance(vec a, vec b) {
    return hypot(b.x - a.x, b.y - a.y);
}

/* Knuth's linear congruential generator, so that a seed gives the same game everywhere. */
double game_random(game *arena, double least, double most) {
    arena->random = arena->random * 6364136223846793005U + 1442695040888963407U;
    return least + (most - least) * (double)(arena->random >> 11) * 0x1p-53;
}

static bool has_room(const game *arena, vec place) {
    for (const wall *w = arena->walls; w < arena->walls + WALLS; w++) {
        vec nearest = {fmin(fmax(place.x, w->min.x), w->max.x),
                       fmin(fmax(place.y, w->min.y), w->max.y)};
        if (vec_distance(place, nearest) <= PLAYER_RADIUS) {
            return false;
        }
    }
    return place.x > 0 && place.x < SIDE && place.y > 0 && place.y < SIDE;
}

static void spawn(game *arena, player *runner) {
    do {
        runner->position.x = game_random(arena, 0, SIDE);
        runner->position.y = game_random(arena, 0, SIDE);
    } while (!has_room(arena, runner->position));
    runner->heading = game_random(arena, -PI, PI);
    runner->life++;
}

/* Two rows of four fences, with three rows of four pillars around them. */
static void build_walls(wall *walls) {
    for (int i = 0; i < WALLS; i++) {
        bool fence = i < FENCES;
        int column = i % 4, row = (fence ? i : i - FENCES) / 4;
        vec corner = {(fence ? 10 : 14) + 18.0 * column, (fence ? 16 : 4) + 34.0 * row};
        vec size = fence ? (vec){FENCE_WIDTH, 14} : (vec){4, 4};
        walls[i] = (wall){corner, {corner.x + size.x, corner.y + size.y}};
    }
}

void game_start(game *arena, uint64_t seed) {
    arena->random = seed;
    arena->now = 0;
    build_walls(arena->walls);
    for (int who = 0; who < PLAYERS; who++) {
        arena->lag[who] = game_random(arena, LEAST_LAG, MOST_LAG) * TICK_RATE;
        player *first = &arena->ticks[0][who];
        *first = (player){0};
        if (who < CAMPERS) {
            const wall *fence = &arena->walls[who / 2];
            first->position.x = who % 2 ? fence->max.x + FENCE_GAP + PLAYER_RADIUS
                                        : fence->min.x - FENCE_GAP - PLAYER_RADIUS;
            first->position.y = game_random(arena, fence->min.y + 2, fence->max.y - 2);
            first->heading = PI / 2;
        } else {
            spawn(arena, first);
        }
    }
}

static void patrol(player *camper, const wall *fence) {
    double y = camper->position.y + copysign(SPEED, camper->heading);
    if (y > fence->min.y + 2 && y < fence->max.y - 2) {
        camper->position.y = y;
    } else {
        camper->heading = -camper->heading;
    }
}

static void run(game *arena, player *runner) {
    runner->heading += game_random(arena, -0.15, 0.15);
    vec next = vec_along(runner->position, runner->heading, SPEED);
    if (has_room(arena, next)) {
        runner->position = next;
    } else {
        runner->heading = game_random(arena, -PI, PI);
    }
}

void game_step(game *arena) {
    player *players = arena->ticks[++arena->now];
    for (int who = 0; who < PLAYERS; who++) {
        players[who] = arena->ticks[arena->now - 1][who];
        if (who < CAMPERS) {
            patrol(&players[who], &arena->walls[who / 2]);
        } else {
            run(arena, &players[who]);
        }
    }
    if (arena->now % RESPAWN_INTERVAL == 0) {
        spawn(arena, &players[(int)game_random(arena, CAMPERS, PLAYERS)]);
    }
}

vec game_seen(const game *arena, int who, double at) {
    const player *before = &arena->ticks[(int)at][who], *after = &arena->ticks[(int)at + 1][who];
    return vec_between(before->position, after->position,
                       before->life == after->life ? at - floor(at) : 0);
}

bool game_respawned_since(const game *arena, int who, double at) {
    return arena->ticks[(int)at][who].life != arena->ticks[arena->now][who].life;
}

static double distance_to_wall(const wall *w, vec from, vec direction) {
    double x1 = (w->min.x - from.x) / direction.x, x2 = (w->max.x - from.x) / direction.x;
    double y1 = (w->min.y - from.y) / direction.y, y2 = (w->max.y - from.y) / direction.y;
    double enter = fmax(0, fmax(fmin(x1, x2), fmin(y1, y2)));
    return enter <= fmin(fmax(x1, x2), fmax(y1, y2)) ? enter : INFINITY;
}

static double distance_to_player(vec center, vec from, vec direction) {
    vec offset = {center.x - from.x, center.y - from.y};
    double ahead = offset.x * direction.x + offset.y * direction.y;
    double aside = offset.x * direction.y - offset.y * direction.x;
    if (fabs(aside) > PLAYER_RADIUS) {
        return INFINITY;
    }
    double half_chord = sqrt(PLAYER_RADIUS * PLAYER_RADIUS - aside * aside);
    return ahead + half_chord < 0 ? INFINITY : fmax(0, ahead - half_chord);
}

impact game_trace(const game *arena, double at, int shooter, vec from, double angle) {
    vec direction = {cos(angle), sin(angle)};
    impact first = {HIT_NOTHING, INFINITY};
    for (int i = 0; i < WALLS; i++) {
        double distance = distance_to_wall(&arena->walls[i], from, direction);
        if (distance < first.distance) {
            first = (impact){HIT_WALL, distance};
        }
    }
    for (int who = 0; who < PLAYERS; who++) {
        double distance = distance_to_player(game_seen(arena, who, at), from, direction);
        if (who != shooter && distance < first.distance) {
            first = (impact){who, distance};
        }
    }
    return first;
}
