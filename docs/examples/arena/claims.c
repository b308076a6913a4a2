#include "claims.h"

static const double MUZZLE = PLAYER_RADIUS + 1, BARREL = 30, RAY_LENGTH = 1200;
enum { ATTEMPTS = 64, SUBSTEPS = 32 };

static vec target_of(const screen *view, const claim *shot) {
    return screen_pose(view, shot->target, shot->at).position;
}

static bool has_respawned(const screen *view, const claim *shot) {
    return screen_pose(view, shot->target, shot->at).life !=
           poses_now(view->arena)[shot->target].life;
}

static bool is_fair_game(const screen *view, const claim *shot) {
    return !has_respawned(view, shot) && vec_distance(shot->from, target_of(view, shot)) < RANGE;
}

static ray aim(claim *shot, vec point) {
    ray line = {shot->from, vec_angle(shot->from, point), 0};
    shot->to = vec_along(shot->from, line.angle, RAY_LENGTH);
    return line;
}

/* What the shooter's screen shows on a ray, and what is there now. */
static impact seen(const screen *view, const claim *shot, ray line) {
    return screen_trace(view, shot->at, shot->shooter, NOBODY, line);
}

static impact there_now(const screen *view, const claim *shot, ray line) {
    return screen_trace(view, view->arena->now, shot->shooter, shot->target, line);
}

static bool is_target(const claim *shot, impact first) {
    return first.what == shot->target && !first.on_shield;
}

/* ---- Honest claims ---- */

/* Whether an actor has, since `at`, been at or within a pixel of where the shooter is now. */
static bool has_passed(const screen *view, const claim *shot, int actor) {
    ray eye = {poses_now(view->arena)[shot->shooter].position, 0, 1};
    for (int step = (int)(shot->at * SUBSTEPS); step <= view->arena->now * SUBSTEPS; step++) {
        if (screen_trace_actor(view, (double)step / SUBSTEPS, actor, eye).distance == 0) {
            return true;
        }
    }
    return false;
}

/* Such an actor is not rewound: it blocks if it now stands between the muzzle and the spot. */
static bool is_cut_off(const screen *view, const claim *shot, vec spot) {
    spot = to_world(poses_now(view->arena)[shot->target],
                    to_local(screen_pose(view, shot->target, shot->at), spot));
    ray line = {shot->from, vec_angle(shot->from, spot), shot->radius};
    for (int actor = 0; actor < ACTORS; actor++) {
        impact first = screen_trace_actor(view, view->arena->now, actor, line);
        if (actor != shot->shooter && actor != shot->target &&
            first.distance < vec_distance(shot->from, spot) && has_passed(view, shot, actor)) {
            return true;
        }
    }
    return false;
}

/* Aims imperfectly, so that some hits only graze, and fires from a free muzzle. The screen doesn't
 * show `unseen` in the way. */
static bool hits_on_screen(const screen *view, claim *shot, int unseen) {
    vec point = vec_along(target_of(view, shot), game_random(view->arena, -PI, PI),
                          game_random(view->arena, 0, PLAYER_RADIUS));
    ray line = aim(shot, point);
    impact first = screen_trace(view, shot->at, shot->shooter, unseen, line);
    shot->from = vec_along(line.from, line.angle, MUZZLE);
    return is_target(shot, first) && first.distance > MUZZLE &&
           there_now(view, shot, line).distance > MUZZLE &&
           !is_cut_off(view, shot, vec_along(line.from, line.angle, first.distance));
}

static bool rifle(const screen *view, claim *shot) {
    return is_fair_game(view, shot) && hits_on_screen(view, shot, NOBODY);
}

static bool shotgun(const screen *view, claim *shot) {
    shot->shotgun = true;
    return rifle(view, shot);
}

/* In the past, the gunner's present place is inside the truck. */
static bool from_truck(const screen *view, claim *shot) {
    return is_fair_game(view, shot) && hits_on_screen(view, shot, TRUCK);
}

static bool from_anothers_place(const screen *view, claim *shot) {
    impact here = seen(view, shot, (ray){shot->from, 0, 0});
    return here.distance == 0 && is_fair_game(view, shot) && hits_on_screen(view, shot, here.what);
}

/* So far that the middle of the sentry's bounds is on the other side. */
static bool has_barrel_through(const screen *view, const claim *shot) {
    ray barrel = {shot->from, poses_now(view->arena)[shot->shooter].angle, 0};
    impact first = there_now(view, shot, barrel);
    return first.what < NOBODY && first.distance < (BARREL - PLAYER_RADIUS) / 2;
}

static bool barrel_in_wall(const screen *view, claim *shot) {
    return has_barrel_through(view, shot) && rifle(view, shot);
}

static bool wide_from_wall(const screen *view, claim *shot) {
    ray to_wall = {shot->from, view->arena->posts[shot->shooter].angle, 0};
    impact behind = there_now(view, shot, to_wall);
    if (behind.what != FENCE) {
        return false;
    }
    shot->radius = 2;
    shot->from = vec_along(to_wall.from, to_wall.angle, behind.distance - shot->radius);
    ray line = aim(shot, target_of(view, shot));
    ray wide = {vec_along(line.from, line.angle, 1), line.angle, shot->radius};
    impact first = seen(view, shot, wide);
    return cos(line.angle - to_wall.angle) < -0.3 && is_fair_game(view, shot) &&
           first.what == shot->target && !is_charger(shot->target) && first.distance > BARREL &&
           screen_trace(view, shot->at, shot->shooter, shot->target, wide).distance >
               first.distance + BARREL &&
           !is_cut_off(view, shot, target_of(view, shot));
}

/* ---- Cheats ---- */

static bool wide_miss(const screen *view, claim *shot) {
    vec center = target_of(view, shot);
    double aside = PLAYER_RADIUS + MARGIN + game_random(view->arena, 0.01, 4);
    ray line = aim(shot, vec_along(center, vec_angle(shot->from, center) + PI / 2, aside));
    line.radius = MARGIN;
    return is_fair_game(view, shot) &&
           screen_trace_actor(view, shot->at, shot->target, line).what == NOBODY;
}

static bool through_wall(const screen *view, claim *shot) {
    return is_fair_game(view, shot) &&
           seen(view, shot, aim(shot, target_of(view, shot))).what == WALL;
}

/* The cheat has found a weapon whose filter the game's author mistyped. */
static bool misspelt_tag(const screen *view, claim *shot) {
    shot->blockers = "wals";
    return through_wall(view, shot);
}

/* Exactly along the joint of two bricks, where rounding can leave a crack. */
static bool through_seam(const screen *view, claim *shot) {
    for (const wall *w = view->walls; w < view->walls + view->wall_count; w++) {
        vec offset = w->kind == BRICK ? to_local(w->frame, shot->from) : (vec){INFINITY, 0};
        ray line = {to_world(w->frame, (vec){0, offset.y}),
                    w->frame.angle - copysign(PI / 2, offset.y), 0};
        if (fabs(offset.x) < PLAYER_RADIUS - 1 && w > view->walls && w[-1].kind == BRICK &&
            vec_distance(to_world(w[-1].frame, (vec){w[-1].size.x, 0}), w->frame.position) < 0.01) {
            shot->from = line.from;
            shot->to = vec_along(line.from, line.angle, RAY_LENGTH);
            double distance = screen_trace_actor(view, shot->at, shot->target, line).distance;
            return is_fair_game(view, shot) && distance > fabs(offset.y) + w->size.y &&
                   distance < RANGE;
        }
    }
    return false;
}

/* The shot touches nothing: it stops short of a slanted polyline, but within MARGIN of the sentry
 * who leans on its other side. */
static bool margin_through_fence(const screen *view, claim *shot) {
    shot->target = shot->shooter % 2 ? 0 : 1;
    pose post = view->arena->posts[shot->target];
    vec end = to_world(post, (vec){PLAYER_RADIUS + MARGIN / 2, 0});
    double barrel = screen_pose(view, shot->target, shot->at).angle;
    bool clear = seen(view, shot, aim(shot, end)).distance > vec_distance(shot->from, end);
    shot->to = end;
    return clear && to_local(post, shot->from).x > PLAYER_RADIUS + MARGIN &&
           cos(barrel - post.angle) < -0.2 && is_fair_game(view, shot);
}

/* Fires from beyond something of that kind, though within REACH of the shooter's shape. */
static bool muzzle_beyond(const screen *view, claim *shot, int kind, double angle, double length) {
    impact first = there_now(view, shot, (ray){shot->from, angle, 0});
    shot->from = vec_along(shot->from, angle, length);
    return first.what == kind && first.distance < length && is_fair_game(view, shot) &&
           is_target(shot, seen(view, shot, aim(shot, target_of(view, shot))));
}

static bool barrel_through_wall(const screen *view, claim *shot) {
    return has_barrel_through(view, shot) &&
           muzzle_beyond(view, shot, FENCE, poses_now(view->arena)[shot->shooter].angle, BARREL);
}

static bool through_closed_door(const screen *view, claim *shot) {
    shot->at = view->arena->now - MAX_REWIND;
    return doors_are_open((int)shot->at) &&
           muzzle_beyond(view, shot, DOOR, view->arena->posts[shot->shooter].angle,
                         PLAYER_RADIUS + REACH - 1);
}

static bool inside_sealed_truck(const screen *view, claim *shot) {
    shot->target = PASSENGER;
    shot->at = view->arena->now - game_random(view->arena, 8, MAX_REWIND);
    return is_target(shot, seen(view, shot, aim(shot, target_of(view, shot))));
}

static bool behind_shield(const screen *view, claim *shot) {
    shot->at = view->arena->now - game_random(view->arena, 0, MAX_REWIND);
    ray line = aim(shot, target_of(view, shot));
    impact first = seen(view, shot, line);
    double past_shield = vec_distance(shot->from, target_of(view, shot)) - PLAYER_RADIUS - 0.5;
    shot->from = vec_along(line.from, line.angle, past_shield);
    return first.what == shot->target && first.on_shield && first.distance > 0 &&
           past_shield < PLAYER_RADIUS + REACH && is_fair_game(view, shot) &&
           there_now(view, shot, line).distance > past_shield;
}

static bool teammate(const screen *view, claim *shot) {
    shot->target ^= 1;
    return shot->target != shot->shooter && rifle(view, shot);
}

static bool false_origin(const screen *view, claim *shot) {
    vec center = target_of(view, shot);
    double distance = vec_distance(shot->from, center);
    shot->from = vec_along(shot->from, vec_angle(shot->from, center), distance / 2);
    return distance / 2 > BARREL + REACH + 1 && is_fair_game(view, shot) &&
           is_target(shot, seen(view, shot, aim(shot, center)));
}

static bool beyond_range(const screen *view, claim *shot) {
    impact first = seen(view, shot, aim(shot, target_of(view, shot)));
    return first.what == shot->target && first.distance > RANGE;
}

static bool old_tick(const screen *view, claim *shot) {
    shot->at = view->arena->now - game_random(view->arena, MAX_REWIND + 0.001, 4 * MAX_REWIND);
    return rifle(view, shot);
}

static bool future_tick(const screen *view, claim *shot) {
    bool hits = rifle(view, shot);
    shot->at = view->arena->now + game_random(view->arena, 0.001, MAX_REWIND);
    return hits;
}

static bool respawned(const screen *view, claim *shot) {
    return has_respawned(view, shot) && vec_distance(shot->from, target_of(view, shot)) < RANGE &&
           hits_on_screen(view, shot, NOBODY);
}

/* Aims where the target would be if a respawn were a very fast run. */
static bool respawn_trail(const screen *view, claim *shot) {
    shot->at = view->arena->now - game_random(view->arena, 0, MAX_REWIND);
    pose dead = screen_pose(view, shot->target, shot->at);
    pose reborn = screen_pose(view, shot->target, ceil(shot->at));
    vec ghost = vec_along(dead.position, vec_angle(dead.position, reborn.position),
                          fmod(shot->at, 1) * vec_distance(dead.position, reborn.position));
    ray line = aim(shot, ghost);
    line.radius = MARGIN;
    return dead.life != reborn.life && vec_distance(shot->from, ghost) < RANGE &&
           screen_trace_actor(view, shot->at, shot->target, line).what == NOBODY;
}

const claim_kind claim_kinds[CLAIM_KINDS] = {
    {"rifle hits", "hit", rifle},
    {"shotgun hits, traced by the daemon", "hit", shotgun},
    {"from the back of a moving truck", "hit", from_truck, GUNNER, GUNNER + 1},
    {"from where another just stood", "hit", from_anothers_place},
    {"while the barrel is in a wall", "hit", barrel_in_wall, 0, SENTRIES},
    {"a wide shot that leaves a wall", "hit", wide_from_wall, 0, SENTRIES},
    {"a miss, claimed as a hit", "miss", wide_miss},
    {"through a wall", "blocked", through_wall},
    {"through a wall, by a misspelt tag", "unknown_tags", misspelt_tag},
    {"through the seam of two bricks", "blocked", through_seam},
    {"through a polyline, by the margin", "blocked", margin_through_fence},
    {"from a barrel that is through a wall", "bad-origin", barrel_through_wall, 0, SENTRIES},
    {"through a door that is closed now", "bad-origin", through_closed_door, 0, SENTRIES},
    {"from inside a sealed truck", "blocked", inside_sealed_truck, GUNNER, GUNNER + 1},
    {"from behind the target's shield", "shield", behind_shield},
    {"at a teammate", "bad-target", teammate},
    {"from somewhere else", "bad-origin", false_origin},
    {"from too far away", "out-of-range", beyond_range},
    {"at an old tick", "too-old", old_tick},
    {"at a future tick", "out-of-history", future_tick},
    {"at someone who has respawned", "gone", respawned},
    {"between a death and its respawn", "miss", respawn_trail},
};

bool claim_make(const screen *view, int kind, int shooter, int target, claim *shot) {
    game *arena = view->arena;
    /* A client predicts its own movement, so it sees itself now and the others late. */
    *shot = (claim){.shooter = shooter,
                    .target = target,
                    .from = poses_now(arena)[shooter].position,
                    .at = arena->now - arena->players[shooter].lag};
    return target != NOBODY && are_enemies(shooter, target) && claim_kinds[kind].make(view, shot);
}

bool claim_find(const screen *view, int kind, claim *shot) {
    game *arena = view->arena;
    int first = claim_kinds[kind].first,
        end = claim_kinds[kind].end ? claim_kinds[kind].end : PLAYERS;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        int shooter = (int)game_random(arena, first, end);
        int target =
            attempt % 2 ? arena->players[shooter].enemy : (int)game_random(arena, 0, PLAYERS);
        if (claim_make(view, kind, shooter, target, shot)) {
            return true;
        }
    }
    return false;
}
