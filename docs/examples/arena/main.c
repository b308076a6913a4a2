/* A game server for a 64-player arena. It tells collided of each tick, and has it judge every claim
 * twice: at the moment the shooter saw, and without rewinding. Time is simulated.
 *
 *     cc *.c $(pkg-config --cflags --libs collide-client) -lm -o arena && ./arena [ADDRESS [SEED]]
 */
#include <collide/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "claims.h"

enum { FIRST_SHOT = TICK_RATE + 1 /* once there is a past to lie about */ };

typedef struct tally {
    int claims;
    int right_with_at, right_without; /* accepted if honest, and refused if not */
} tally;

static void give_up(const char *why) {
    (void)fprintf(stderr, "arena: %s\n", why);
    exit(EXIT_FAILURE);
}

static void check(collide_value *reply) {
    if (!collide_ok(reply)) {
        give_up(collide_error_message(reply));
    }
    collide_free(reply);
}

static void start_match(collide_client *daemon, const game *arena) {
    check(collide_call(daemon, "{'op':'world-create','world':'arena','ttl':60}"));
    for (int i = 0; i < WALLS; i++) {
        const wall *w = &arena->walls[i];
        check(collide_call(daemon,
                           "{'op':'put','name':'wall%d','collider':"
                           "{'type':'rect','x':%g,'y':%g,'width':%g,'height':%g}}",
                           i, w->min.x, w->min.y, w->max.x - w->min.x, w->max.y - w->min.y));
    }
    for (int who = 0; who < PLAYERS; who++) {
        check(collide_call(daemon,
                           "{'op':'put','name':'p%d','collider':{'type':'circle','radius':%g}}",
                           who, PLAYER_RADIUS));
    }
}

static void record_tick(collide_client *daemon, const game *arena) {
    collide_append(daemon, "{'op':'tick','tick':%d,'poses':{", arena->now);
    for (int who = 0; who < PLAYERS; who++) {
        vec place = arena->ticks[arena->now][who].position;
        collide_append(daemon, who ? ",'p%d':[%g,%g]" : "'p%d':[%g,%g]", who, place.x, place.y);
    }
    collide_append(daemon, "},'teleports':[");
    for (int who = 0, count = 0; who < PLAYERS; who++) {
        if (game_respawned_since(arena, who, arena->now - 1)) {
            collide_append(daemon, count++ ? ",'p%d'" : "'p%d'", who);
        }
    }
    check(collide_call(daemon, "]}"));
}

/* The client supplies the target, the ray and `at`. The rules are the server's. */
static void send_claim(collide_client *daemon, const claim *shot, bool rewind) {
    collide_append(daemon, "{'op':'validate-hit','shooter':'p%d','target':'p%d',", shot->shooter,
                   shot->target);
    if (rewind) {
        collide_append(daemon, "'at':%g,'max_rewind':%g,", shot->at, MAX_REWIND);
    }
    if (!collide_send(daemon, "'from':[%g,%g],'to':[%g,%g],'reach':%g,'range':%g,'margin':%g}",
                      shot->from.x, shot->from.y, shot->to.x, shot->to.y, REACH, RANGE, MARGIN)) {
        give_up("out of memory");
    }
}

/* Only "hit" does damage. A valid shot at a life that has since ended does none. */
static const char *verdict_of(const collide_value *reply) {
    if (collide_true(collide_get(reply, "valid"))) {
        return collide_true(collide_get(reply, "gone")) ? "gone" : "hit";
    }
    if (!collide_ok(reply) && strcmp(collide_error_code(reply), "out-of-history") != 0) {
        give_up(collide_error_message(reply));
    }
    return collide_ok(reply) ? collide_string(collide_get(reply, "reason")) : "out-of-history";
}

static void judge(collide_client *daemon, const claim_kind *kind, const claim *shot, tally *score) {
    send_claim(daemon, shot, true);
    send_claim(daemon, shot, false);
    collide_value *rewound = collide_receive(daemon), *present = collide_receive(daemon);
    score->claims++;
    /* Stricter than the game needs: a cheat must be refused for the right reason. */
    if (strcmp(verdict_of(rewound), kind->verdict) == 0) {
        score->right_with_at++;
    } else {
        printf("%s, p%d at p%d, tick %.3f: %s\n", kind->title, shot->shooter, shot->target,
               shot->at, collide_json(rewound, NULL));
    }
    score->right_without +=
        (strcmp(verdict_of(present), "hit") == 0) == (strcmp(kind->verdict, "hit") == 0);
    collide_free(rewound);
    collide_free(present);
}

static bool report(const tally *scores) {
    bool perfect = true;
    printf("%-36s %7s %9s %12s  %s\n", "", "claims", "with at", "without at", "verdict");
    for (int k = 0; k < CLAIM_KINDS; k++) {
        const tally *score = &scores[k];
        printf("%s  %-34s %7d %8.1f%% %11.1f%%  %s\n",
               k == 0   ? "accepted\n"
               : k == 1 ? "refused\n"
                        : "",
               claim_kinds[k].title, score->claims, 100.0 * score->right_with_at / score->claims,
               100.0 * score->right_without / score->claims, claim_kinds[k].verdict);
        perfect &= score->claims > 0 && score->right_with_at == score->claims;
    }
    return perfect;
}

int main(int argc, char **argv) {
    static game arena;
    unsigned long seed = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
    collide_client *daemon =
        collide_open(&(collide_options){.address = argc > 1 ? argv[1] : NULL, .world = "arena"});
    if (!daemon) {
        give_up("out of memory");
    }
    printf("%d players for %d s at %d Hz, with 20 to 200 ms of lag; seed %lu\n\n", PLAYERS,
           TICKS / TICK_RATE, TICK_RATE, seed);
    game_start(&arena, seed);
    start_match(daemon, &arena);
    tally scores[CLAIM_KINDS] = {0};
    while (arena.now < TICKS) {
        game_step(&arena);
        record_tick(daemon, &arena);
        for (int k = 0; arena.now >= FIRST_SHOT && k < CLAIM_KINDS; k++) {
            for (int n = 0; n < claim_kinds[k].each_tick; n++) {
                claim shot;
                if (claim_find(&arena, &claim_kinds[k], &shot)) {
                    judge(daemon, &claim_kinds[k], &shot, &scores[k]);
                }
            }
        }
    }
    check(collide_call(daemon, "{'op':'world-drop','world':'arena'}"));
    collide_close(daemon);
    if (!report(scores)) {
        give_up("with `at`, every share should be 100%");
    }
    return EXIT_SUCCESS;
}
