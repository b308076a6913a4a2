/* The game's server: all that it asks of collided. This is the part to copy. */
#ifndef ARENA_SERVER_H
#define ARENA_SERVER_H

#include <collide/client.h>

#include "game.h"

enum { MAX_CLAIMS = 128, MAX_REQUESTS = 2 * MAX_CLAIMS + 4 * PLAYERS + 16, VERDICT_SIZE = 24 };

/* What a client says that it shot. The server supplies the shooter, from the connection. */
typedef struct claim {
    int shooter, target;
    vec from, to;
    double at;
    double radius;        /* of the projectile */
    bool shotgun;         /* the server traces the pellets, and the verdict is the middle one's */
    const char *blockers; /* a weapon's own rule: the tag of what stops it. NULL for all solids */
    char verdict[VERDICT_SIZE];
    bool hits_without_at; /* for comparison: would it hit if nothing were rewound? */
} claim;

typedef struct server server;

/* Acts on a reply. `subject` is the index of the claim or player that the request was about. */
typedef void reply_handler(server *host, const collide_value *reply, int subject);

struct server {
    collide_client *daemon;
    game *arena;
    claim claims[MAX_CLAIMS]; /* that have come in since the last tick */
    int claim_count;
    struct {
        reply_handler *handle;
        int subject;
    } awaited[MAX_REQUESTS];
    int awaited_count;
    long requests, round_trips, blasts;
};

/* Any failure ends the program. */
_Noreturn void give_up(const char *why);
collide_value *must(collide_value *reply);

/* Copies the level into a world for the match, which is recorded if the daemon can. */
void server_create_match(server *host, const char *world);

/* Queues them, to go with the first tick. */
void server_add_actors(server *host);

/* Judges the claims, and plays the next tick, in one round trip. */
void server_play_tick(server *host);

#endif
