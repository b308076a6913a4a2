#include "claims.h"

#include <math.h>

static const double MUZZLE = PLAYER_RADIUS + 0.1, RAY_LENGTH = 120;
enum { ATTEMPTS = 40 };

static vec target_of(const game *arena, const claim *shot) {
    return game_seen(arena, shot->target, shot->at);
}

static impact fire(const game *arena, claim *shot, vec aim) {
    double angle = vec_angle(shot->from, aim);
    shot->to = vec_along(shot->from, angle, RAY_LENGTH);
    return game_trace(arena, shot->at, shot->shooter, shot->from, angle);
}

static bool target_is_fair(const game *arena, const claim *shot) {
    return !game_respawned_since(arena, shot->target, shot->at) &&
           vec_distance(shot->from, target_of(arena, shot)) < RANGE;
}

/* Aims imperfectly, so that some hits only graze, and fires from the muzzle. */
static bool hits_on_screen(game *arena, claim *shot) {
    vec aim = target_of(arena, shot);
    aim.x += game_random(arena, -PLAYER_RADIUS, PLAYER_RADIUS);
    aim.y += game_random(arena, -PLAYER_RADIUS, PLAYER_RADIUS);
    impact first = fire(arena, shot, aim);
    shot->from = vec_along(shot->from, vec_angle(shot->from, aim), MUZZLE);
    return first.what == shot->target && first.distance > MUZZLE;
}

static bool honest(game *arena, claim *shot) {
    return target_is_fair(arena, shot) && hits_on_screen(arena, shot);
}

static bool wide_miss(game *arena, claim *shot) {
    vec center = target_of(arena, shot);
    double distance = vec_distance(shot->from, center);
    double aside = PLAYER_RADIUS + MARGIN + game_random(arena, 0.001, 0.3);
    if (distance <= aside) {
        return false;
    }
    double angle = vec_angle(shot->from, center) + asin(aside / distance);
    shot->to = vec_along(shot->from, angle, RAY_LENGTH);
    return target_is_fair(arena, shot);
}

static bool through_wall(game *arena, claim *shot) {
    vec center = target_of(arena, shot);
    impact first = fire(arena, shot, center);
    return target_is_fair(arena, shot) && first.what == HIT_WALL;
}

/* Just across the fence from a camper. */
static vec across_fence(int camper, vec center) {
    double offset = PLAYER_RADIUS + FENCE_GAP + FENCE_WIDTH + FENCE_GAP;
    return (vec){camper % 2 ? center.x - offset : center.x + offset, center.y};
}

/* The shot touches nothing: it stops short of the fence, but within MARGIN of who hides there. */
static bool margin_through_fence(game *arena, claim *shot) {
    if (shot->target >= CAMPERS || !target_is_fair(arena, shot)) {
        return false;
    }
    vec center = target_of(arena, shot), end = across_fence(shot->target, center);
    bool clear = fire(arena, shot, end).distance > vec_distance(shot->from, end);
    shot->to = end;
    return clear && (shot->from.x < end.x) == (end.x < center.x);
}

/* The muzzle is within REACH of the shooter, but pokes through the fence. */
static bool muzzle_through_fence(game *arena, claim *shot) {
    shot->from = across_fence(shot->shooter, shot->from);
    return shot->shooter < CAMPERS && target_is_fair(arena, shot) &&
           fire(arena, shot, target_of(arena, shot)).what == shot->target;
}

static bool false_origin(game *arena, claim *shot) {
    vec center = target_of(arena, shot), truth = shot->from;
    shot->from = vec_between(truth, center, 0.5);
    return vec_distance(truth, shot->from) > PLAYER_RADIUS + REACH && target_is_fair(arena, shot) &&
           fire(arena, shot, center).what == shot->target;
}

static bool beyond_range(game *arena, claim *shot) {
    impact first = fire(arena, shot, target_of(arena, shot));
    return first.what == shot->target && first.distance > RANGE;
}

static bool old_tick(game *arena, claim *shot) {
    shot->at = arena->now - game_random(arena, MAX_REWIND + 0.001, 4 * MAX_REWIND);
    return honest(arena, shot);
}

static bool future_tick(game *arena, claim *shot) {
    bool hits = honest(arena, shot);
    shot->at = arena->now + game_random(arena, 0.001, MAX_REWIND);
    return hits;
}

static bool respawned(game *arena, claim *shot) {
    return game_respawned_since(arena, shot->target, shot->at) &&
           vec_distance(shot->from, target_of(arena, shot)) < RANGE && hits_on_screen(arena, shot);
}

/* Aims where the target would be if a respawn were a very fast run. */
static bool respawn_trail(game *arena, claim *shot) {
    int tick = (int)shot->at;
    const player *dead = &arena->ticks[tick][shot->target];
    const player *reborn = &arena->ticks[tick + 1][shot->target];
    if (dead->life == reborn->life) {
        return false;
    }
    vec ghost = vec_between(dead->position, reborn->position, shot->at - tick);
    double distance = vec_distance(shot->from, ghost);
    double off = vec_angle(shot->from, dead->position) - vec_angle(shot->from, ghost);
    double aside = fabs(sin(off)) * vec_distance(shot->from, dead->position);
    return fire(arena, shot, ghost).distance > distance && distance < RANGE &&
           aside > PLAYER_RADIUS + MARGIN;
}

const claim_kind claim_kinds[CLAIM_KINDS] = {
    {"honest hits", "hit", 10, honest},
    {"a miss, claimed as a hit", "miss", 1, wide_miss},
    {"through a wall", "blocked", 1, through_wall},
    {"through a thin wall, by the margin", "blocked", 1, margin_through_fence},
    {"from the far side of a wall", "bad-origin", 1, muzzle_through_fence},
    {"from somewhere else", "bad-origin", 1, false_origin},
    {"from too far away", "out-of-range", 1, beyond_range},
    {"at an old tick", "too-old", 1, old_tick},
    {"at a future tick", "out-of-history", 1, future_tick},
    {"at someone who has respawned", "gone", 1, respawned},
    {"between a death and its respawn", "miss", 1, respawn_trail},
};

/* Players pass through each other here, and no shot gets out through someone who is there now. */
static bool is_crowded(const game *arena, int shooter) {
    const player *players = arena->ticks[arena->now];
    for (int who = 0; who < PLAYERS; who++) {
        if (who != shooter && !(who < CAMPERS && who / 2 == shooter / 2) &&
            vec_distance(players[who].position, players[shooter].position) <=
                MUZZLE + PLAYER_RADIUS) {
            return true;
        }
    }
    return false;
}

bool claim_find(game *arena, const claim_kind *kind, claim *shot) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        int shooter = (int)game_random(arena, 0, PLAYERS);
        /* A client predicts its own movement, so it sees itself now and the others late. */
        *shot = (claim){.shooter = shooter,
                        .target = (int)game_random(arena, 0, PLAYERS),
                        .from = arena->ticks[arena->now][shooter].position,
                        .at = arena->now - arena->lag[shooter]};
        bool in_the_open = !is_crowded(arena, shooter) &&
                           game_trace(arena, shot->at, shooter, shot->from, 1).distance > 0;
        if (shot->target != shooter && in_the_open && kind->make(arena, shot)) {
            return true;
        }
    }
    return false;
}
