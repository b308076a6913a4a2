#include "server.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RIFLE_DAMAGE = 12, PELLET_DAMAGE = 5, BLAST_DAMAGE = 60, BLAST_TICKS = 8 };

void give_up(const char *why) {
    (void)fprintf(stderr, "arena: %s\n", why);
    exit(EXIT_FAILURE);
}

collide_value *must(collide_value *reply) {
    if (!collide_ok(reply)) {
        give_up(collide_error_message(reply));
    }
    return reply;
}

/* Notes what to do with the reply to a request that was just queued; NULL for nothing. */
static void on_reply(server *host, reply_handler *handle, int subject, bool queued) {
    if (!queued) {
        give_up("out of memory");
    }
    host->awaited[host->awaited_count].handle = handle;
    host->awaited[host->awaited_count++].subject = subject;
}

/* The round trip: the first receive sends all that was queued. */
static void take_replies(server *host) {
    for (int i = 0; i < host->awaited_count; i++) {
        collide_value *reply = collide_receive(host->daemon);
        /* A client chooses `at`, so this error is a refusal like any other. */
        if (strcmp(collide_error_code(reply), "out-of-history") != 0) {
            must(reply);
        }
        if (host->awaited[i].handle) {
            host->awaited[i].handle(host, reply, host->awaited[i].subject);
        }
        collide_free(reply);
    }
    host->requests += host->awaited_count;
    host->round_trips++;
    host->awaited_count = 0;
}

/* Actors are named p0, p1 and so on. */
static int player_named(const char *name) {
    int number = name[0] == 'p' ? (int)strtol(name + 1, NULL, 10) : NOBODY;
    return number < PLAYERS ? number : NOBODY;
}

static const char *team_of(int who) {
    return who % 2 ? "east" : "west";
}

static vec point_of(const collide_value *pair) {
    return (vec){collide_number(collide_at(pair, 0)), collide_number(collide_at(pair, 1))};
}

/* ---- The match ---- */

void server_create_match(server *host, const char *world) {
    collide_value *stats = must(collide_call(host->daemon, "{'op':'stats'}"));
    collide_append(host->daemon, "{'op':'world-create','world':%s,'base':'default'", world);
    if (collide_get(stats, "recordings")) {
        collide_append(host->daemon, ",'record':true");
    }
    collide_free(must(collide_call(host->daemon, ",'ttl':60}")));
    collide_free(stats);
}

void server_add_actors(server *host) {
    collide_client *daemon = host->daemon;
    for (int actor = 0; actor < ACTORS; actor++) {
        collide_append(daemon, "{'op':'put','name':'p%d','collider':{'type':'compound','parts':[",
                       actor);
        for (const part *p = parts_of(actor); p->label; p++) {
            collide_append(daemon, "{'label':%s,'x':%g,'y':%g,'width':%g,'height':%g}", p->label,
                           p->x, p->y, p->width, p->height);
            if (p[1].label) {
                collide_append(daemon, ",");
            }
        }
        on_reply(host, NULL, 0,
                 actor == TRUCK
                     ? collide_send(daemon, "],'tags':['truck']}}")
                     : collide_send(daemon, ",{'label':'body','radius':%g}],'tags':[%s]}}",
                                    PLAYER_RADIUS, team_of(actor)));
    }
}

/* ---- Shots ---- */

/* Only "hit" does damage. A good shot at a life that has since ended does none. */
static const char *outcome_of(const collide_value *hit, const collide_value *gone) {
    bool on_shield = strcmp(collide_string(collide_get(hit, "part")), "shield") == 0;
    return collide_true(gone) ? "gone" : on_shield ? "shield" : "hit";
}

static const char *verdict_of(const claim *shot, const collide_value *reply) {
    /* A misspelt tag turns the walls off, so the reply's own verdict means nothing. */
    if (collide_get(reply, "unknown_tags")) {
        return "unknown_tags";
    }
    if (!collide_true(collide_get(reply, "valid"))) {
        return collide_ok(reply) ? collide_string(collide_get(reply, "reason"))
                                 : collide_error_code(reply);
    }
    if (!shot->shotgun) {
        return outcome_of(collide_get(reply, "hit"), collide_get(reply, "gone"));
    }
    const collide_value *hit = collide_first(collide_first(collide_get(reply, "shots")));
    return player_named(collide_string(collide_get(hit, "name"))) == shot->target
               ? outcome_of(hit, collide_get(hit, "gone"))
               : "miss";
}

static void hurt(server *host, int shooter, int victim, int damage) {
    if (victim != NOBODY && are_enemies(shooter, victim)) {
        host->arena->players[victim].health -= damage;
    }
}

static void take_verdict(server *host, const collide_value *reply, int index) {
    claim *shot = &host->claims[index];
    (void)snprintf(shot->verdict, sizeof shot->verdict, "%s", verdict_of(shot, reply));
    if (!shot->shotgun && strcmp(shot->verdict, "hit") == 0) {
        hurt(host, shot->shooter, shot->target, RIFLE_DAMAGE);
    }
    for (const collide_value *pellet = collide_first(collide_get(reply, "shots")); pellet;
         pellet = collide_next(pellet)) {
        const collide_value *hit = collide_first(pellet);
        if (strcmp(outcome_of(hit, collide_get(hit, "gone")), "hit") == 0) {
            hurt(host, shot->shooter, player_named(collide_string(collide_get(hit, "name"))),
                 PELLET_DAMAGE);
        }
    }
}

static void take_comparison(server *host, const collide_value *reply, int index) {
    claim *shot = &host->claims[index];
    shot->hits_without_at = strcmp(verdict_of(shot, reply), "hit") == 0;
}

/* A shot's request, up to its time. The client chose the ray; the rules are the server's. */
static void append_shot(collide_client *daemon, const claim *shot) {
    if (shot->shotgun) {
        collide_append(daemon, "{'op':'shoot','pellets':[[%g,%g]", shot->to.x, shot->to.y);
        for (int i = 0; i < 4; i++) {
            vec to = vec_along(shot->from, vec_angle(shot->from, shot->to) + 0.06 * (i - 1.5),
                               RANGE / 2);
            collide_append(daemon, ",[%g,%g]", to.x, to.y);
        }
        collide_append(daemon, "]");
    } else {
        collide_append(daemon, "{'op':'validate-hit','target':'p%d','targets':[%s],", shot->target,
                       team_of(shot->shooter + 1));
        collide_append(daemon, "'to':[%g,%g],'margin':%g", shot->to.x, shot->to.y, MARGIN);
    }
    if (shot->blockers) {
        collide_append(daemon, ",'tags':[%s]", shot->blockers);
    }
    collide_append(daemon, ",'shooter':'p%d','from':[%g,%g],'radius':%g,'reach':%g,'range':%g",
                   shot->shooter, shot->from.x, shot->from.y, shot->radius, REACH, RANGE);
}

static void judge_claims(server *host) {
    for (int i = 0; i < host->claim_count; i++) {
        append_shot(host->daemon, &host->claims[i]);
        on_reply(host, take_verdict, i,
                 collide_send(host->daemon, ",'at':%g,'max_rewind':%g}", host->claims[i].at,
                              MAX_REWIND));
        /* Only for the demo's table. */
        append_shot(host->daemon, &host->claims[i]);
        on_reply(host, take_comparison, i, collide_send(host->daemon, ",'dry_run':true}"));
    }
}

/* ---- Movement ---- */

static bool has_respawned(const game *arena, int who) {
    return arena->poses[arena->now % HISTORY][who].life !=
           arena->poses[(arena->now - 1) % HISTORY][who].life;
}

/* Puts what ignores walls in its place, turns the runners, and takes the dead to their spawns. */
static void place_actors(server *host) {
    game *arena = host->arena;
    for (int actor = 0; actor < ACTORS; actor++) {
        pose body = poses_now(arena)[actor];
        on_reply(host, NULL, 0,
                 collide_send(host->daemon, "{'op':'move','name':'p%d','x':%g,'y':%g,'angle':%g}",
                              actor, body.position.x, body.position.y, body.angle));
    }
    /* Switching a door's solidity is part of history, and leaves no trail as a move would. */
    bool open = doors_are_open(arena->now);
    for (int door = 0; door < DOORS && (arena->now == 1 || open != doors_are_open(arena->now - 1));
         door++) {
        collide_append(host->daemon, "{'op':'update','name':'door%d','solid':", door);
        on_reply(host, NULL, 0, collide_send(host->daemon, open ? "false}" : "true}"));
    }
}

static void take_positions(server *host, const collide_value *reply, int subject) {
    (void)subject;
    for (const collide_value *move = collide_first(collide_get(reply, "moves")); move;
         move = collide_next(move)) {
        int who = player_named(collide_key(move));
        poses_now(host->arena)[who].position = point_of(collide_get(move, "to"));
        host->arena->players[who].blocked = collide_count(collide_get(move, "contacts")) > 0;
        host->arena->players[who].stuck = collide_true(collide_get(move, "stuck"));
    }
}

/* A runner that starts in something, at a crowded spawn or under the truck, is pushed out first. */
static void slide_runners(server *host) {
    collide_append(host->daemon, "{'op':'slide','max_push':60,'moves':{");
    for (int who = FIRST_RUNNER; who < PLAYERS; who++) {
        vec by = vec_along((vec){0, 0}, host->arena->players[who].heading, SPEED);
        collide_append(host->daemon, who > FIRST_RUNNER ? ",'p%d':[%g,%g]" : "'p%d':[%g,%g]", who,
                       by.x, by.y);
    }
    on_reply(host, take_positions, 0, collide_send(host->daemon, "}}"));
}

static void record_tick(server *host) {
    collide_append(host->daemon, "{'op':'tick','tick':%d,'teleports':[", host->arena->now);
    for (int who = FIRST_RUNNER, count = 0; who < PLAYERS; who++) {
        if (has_respawned(host->arena, who)) {
            collide_append(host->daemon, count++ ? ",'p%d'" : "'p%d'", who);
        }
    }
    on_reply(host, NULL, 0, collide_send(host->daemon, "]}"));
}

/* ---- Rockets ---- */

static void take_flight(server *host, const collide_value *reply, int owner) {
    rocket *flying = &host->arena->players[owner].rocket;
    const collide_value *hit = collide_first(collide_first(collide_get(reply, "shots")));
    flying->start = flying->position;
    /* The blast is a little off the surface, so that a fence has it on one side only. */
    flying->position = hit ? vec_along(point_of(collide_get(hit, "point")), flying->angle, -0.1)
                           : vec_along(flying->position, flying->angle, ROCKET_SPEED);
    flying->flown = hit ? collide_number(collide_get(hit, "t")) : 1;
    flying->state = hit ? EXPLODING : FLYING;
}

static void take_blast(server *host, const collide_value *reply, int owner) {
    const collide_value *exposure = collide_get(collide_get(reply, "exposure"), "blast");
    for (const collide_value *seen = collide_first(exposure); seen; seen = collide_next(seen)) {
        hurt(host, owner, player_named(collide_key(seen)),
             (int)(BLAST_DAMAGE * collide_number(seen)));
    }
    host->arena->players[owner].rocket.state = FADING;
    host->arena->players[owner].rocket.since = host->arena->now;
    host->blasts++;
}

/* A marker, which blocks nothing, shows the rocket or its blast in the inspector. */
static void show_rocket(server *host, int owner, double radius) {
    vec place = host->arena->players[owner].rocket.position;
    on_reply(host, NULL, 0,
             collide_send(host->daemon,
                          "{'op':'put','name':'rocket%d','collider':"
                          "{'x':%g,'y':%g,'radius':%g,'solid':false,'tags':['rocket']}}",
                          owner, place.x, place.y, radius));
}

/* One tick of flight, through the world as it moved during that tick. */
static void fly_rocket(server *host, int owner) {
    const rocket *own = &host->arena->players[owner].rocket;
    vec from = own->position, to = vec_along(from, own->angle, ROCKET_SPEED);
    int now = host->arena->now;
    if (own->state == FLYING) {
        show_rocket(host, owner, 3);
        on_reply(host, take_flight, owner,
                 collide_send(host->daemon,
                              "{'op':'shoot','from':[%g,%g],'to':[%g,%g],'at':%d,'until':%d,"
                              "'ignore':['p%d'],'dry_run':true}",
                              from.x, from.y, to.x, to.y, now - 1, now, owner));
    } else if (own->state == EXPLODING) {
        show_rocket(host, owner, BLAST_RADIUS);
        on_reply(
            host, take_blast, owner,
            collide_send(host->daemon,
                         "{'op':'visible','points':{'blast':[%g,%g]},'targets':['east','west'],"
                         "'within':%g,'exposure':true}",
                         from.x, from.y, BLAST_RADIUS));
    } else if (own->state == FADING && now == own->since + BLAST_TICKS) {
        host->arena->players[owner].rocket.state = UNFIRED;
        on_reply(host, NULL, 0,
                 collide_send(host->daemon, "{'op':'delete','name':'rocket%d'}", owner));
    }
}

/* ---- Fog of war ---- */

static void take_sightings(server *host, const collide_value *reply, int subject) {
    (void)subject;
    for (const collide_value *list = collide_first(collide_get(reply, "sees")); list;
         list = collide_next(list)) {
        player *viewer = &host->arena->players[player_named(collide_key(list))];
        memset(viewer->sees, 0, sizeof viewer->sees);
        for (const collide_value *name = collide_first(list); name; name = collide_next(name)) {
            viewer->sees[player_named(collide_string(name))] = true;
        }
    }
}

/* Teammates are always shown, so a team looks only for the other. Players hide nobody. */
static void look_around(server *host, int team) {
    collide_append(host->daemon, "{'op':'visible','targets':[%s],'within':%g,", team_of(team + 1),
                   RANGE);
    collide_append(host->daemon, "'blockers':['walls','fences','bricks','doors','truck'],");
    collide_append(host->daemon, "'viewers':['p%d'", team);
    for (int who = team + 2; who < PLAYERS; who += 2) {
        collide_append(host->daemon, ",'p%d'", who);
    }
    on_reply(host, take_sightings, 0, collide_send(host->daemon, "]}"));
}

/* No request needs the reply to another, so they all go at once. */
void server_play_tick(server *host) {
    judge_claims(host);
    game_step(host->arena);
    place_actors(host);
    slide_runners(host);
    record_tick(host);
    for (int who = 0; who < PLAYERS; who++) {
        fly_rocket(host, who);
    }
    look_around(host, 0);
    look_around(host, 1);
    take_replies(host);
}
