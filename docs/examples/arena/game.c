#include "game.h"

#include <stddef.h>
#include <string.h>

static const vec CENTER = {512, 320};
static const double ROAD_RADIUS = 130, TURN_RATE = 0.12, LEAST_LAG = 0.020, MOST_LAG = 0.200;

vec to_world(pose frame, vec point) {
    double c = cos(frame.angle), s = sin(frame.angle);
    return (vec){frame.position.x + c * point.x - s * point.y,
                 frame.position.y + s * point.x + c * point.y};
}

vec to_local(pose frame, vec point) {
    return to_world((pose){.angle = -frame.angle},
                    (vec){point.x - frame.position.x, point.y - frame.position.y});
}

const part *parts_of(int actor) {
    static const part rifleman[] = {{"gun", 5, -1, 8, 2}, {NULL}};
    static const part sentry[] = {{"gun", 5, -1, 25, 2}, {NULL}};
    static const part charger[] = {{"shield", 9, -7, 2, 14}, {NULL}};
    static const part truck[] = {{"rear", -28, -18, 3, 36},
                                 {"cab", 25, -18, 12, 36},
                                 {"left", -25, -18, 50, 3},
                                 {"right", -25, 15, 50, 3},
                                 {NULL}};
    return actor == TRUCK      ? truck
           : actor < SENTRIES  ? sentry
           : is_charger(actor) ? charger
                               : rifleman;
}

double bounding_radius(int actor) {
    return actor == TRUCK ? 42 : actor < SENTRIES ? 31 : 14;
}

/* Knuth's linear congruential generator, so that a seed gives the same game everywhere. */
double game_random(game *arena, double least, double most) {
    arena->random = arena->random * 6364136223846793005U + 1442695040888963407U;
    return least + (most - least) * (double)(arena->random >> 11) * 0x1p-53;
}

static void drive_truck(game *arena) {
    pose *poses = poses_now(arena);
    double around = arena->now * SPEED / ROAD_RADIUS;
    poses[TRUCK] = (pose){vec_along(CENTER, around, ROAD_RADIUS), around + PI / 2, 0};
    poses[GUNNER].position = to_world(poses[TRUCK], (vec){-36, 0});
    poses[GUNNER].angle = poses[TRUCK].angle + PI;
    poses[PASSENGER].position = to_world(poses[TRUCK], (vec){10, 0});
    poses[PASSENGER].angle = poses[TRUCK].angle;
}

void game_start(game *arena, uint64_t seed) {
    arena->random = seed;
    for (int who = 0; who < PLAYERS; who++) {
        double lag = who == GUNNER ? MOST_LAG : game_random(arena, LEAST_LAG, MOST_LAG);
        arena->players[who] = (player){.lag = lag * TICK_RATE, .enemy = NOBODY};
    }
    memcpy(poses_now(arena), arena->posts, sizeof arena->posts);
    drive_truck(arena);
}

static void respawn(game *arena, int who) {
    pose *body = &poses_now(arena)[who];
    int spawn = 2 * (int)game_random(arena, 0, SPAWNS / 2.0) + who % 2;
    body->position = vec_along(arena->spawns[spawn].position, game_random(arena, -PI, PI), 20);
    body->angle = arena->players[who].heading = vec_angle(body->position, CENTER);
    body->life++;
    arena->players[who].health = FULL_HEALTH;
}

static double turn_towards(double angle, double goal, double rate) {
    return angle + fmax(-rate, fmin(rate, remainder(goal - angle, 2 * PI)));
}

static int nearest_enemy(game *arena, int who) {
    const pose *poses = poses_now(arena);
    int nearest = NOBODY;
    double least = INFINITY;
    for (int other = FIRST_RUNNER; other < PLAYERS; other++) {
        double distance = arena->players[who].sees[other]
                              ? vec_distance(poses[who].position, poses[other].position)
                              : INFINITY;
        if (distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

/* Wanders, leaning to the middle of the map and veering from obstacles, and aims at its enemy. */
static void steer(game *arena, int who) {
    player *bot = &arena->players[who];
    pose *poses = poses_now(arena), *body = &poses[who];
    bool fighting = bot->enemy != NOBODY;
    double aim = fighting ? vec_angle(body->position, poses[bot->enemy].position) : bot->heading;
    double veer = who % 4 < 2 ? 0.1 : -0.1;
    bot->heading += game_random(arena, -0.2, 0.2) + (bot->blocked ? veer : 0);
    bot->heading = fighting && is_charger(who)
                       ? turn_towards(bot->heading, aim, TURN_RATE)
                       : turn_towards(bot->heading, vec_angle(body->position, CENTER), 0.008);
    body->angle = turn_towards(body->angle, aim, TURN_RATE);
    if (fighting && bot->rocket.state == UNFIRED && game_random(arena, 0, 1) < 0.002) {
        bot->rocket = (rocket){.state = FLYING, .position = body->position, .angle = aim};
    }
}

void game_step(game *arena) {
    const pose *before = poses_now(arena);
    arena->now++;
    memcpy(poses_now(arena), before, sizeof arena->poses[0]);
    drive_truck(arena);
    for (int who = 0; who < PLAYERS; who++) {
        arena->players[who].enemy = nearest_enemy(arena, who);
    }
    for (int who = 0; who < SENTRIES; who++) {
        poses_now(arena)[who].angle += 0.02;
    }
    for (int who = FIRST_RUNNER; who < PLAYERS; who++) {
        if (arena->players[who].health <= 0 || arena->players[who].stuck) {
            respawn(arena, who);
        } else {
            steer(arena, who);
        }
    }
}
