/* A 64-player arena in which collided does all the movement, shots, rockets and fog of war, in one
 * round trip a tick. The clients are bots with lag, and some of their claims are lies.
 *
 *     cc *.c $(pkg-config --cflags --libs collide-client) -lm -o arena
 *     collided arena.tmj &
 *     ./arena [--live] [--seconds N] [ADDRESS [SEED]]
 *
 * --live plays in real time, to be watched; otherwise time is simulated.
 */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "audit.h"
#include "claims.h"

enum {
    FIRST_SHOT = HISTORY, /* once there is a past to lie about */
    RELOAD_TICKS = 30,
    /* Between two claims of a special kind. Someone who watches should mostly see the game. */
    SPECIAL_TICKS = 10,
    LIVE_SPECIAL_TICKS = 300,
};

typedef struct tally {
    int claims;
    int right_with_at, right_without; /* accepted if honest, and refused if not */
    int next_tick;
} tally;

static game arena;
static screen view = {.arena = &arena};
static server host = {.arena = &arena};
static tally scores[CLAIM_KINDS];
static audit audits;
static int kinds[MAX_CLAIMS]; /* of the server's claims */

/* Reads the colliders of one of the map's layers: as walls of a kind, or else into `places`. */
static void read_layer(const char *layer, int kind, pose *places, size_t count) {
    collide_value *list = must(collide_call(host.daemon, "{'op':'list','tags':[%s]}", layer));
    const collide_value *names = collide_get(list, "names");
    if (collide_count(names) != count) {
        give_up("the daemon's default world must be arena.tmj");
    }
    for (size_t i = 0; i < count; i++) {
        collide_value *reply = must(collide_call(host.daemon, "{'op':'get','name':%s}",
                                                 collide_string(collide_at(names, i))));
        const collide_value *collider = collide_get(reply, "collider");
        if (places) {
            places[i] = pose_from_json(collider);
        } else if (!screen_add_walls(&view, kind, collider)) {
            give_up("the map has too many walls");
        }
        collide_free(reply);
    }
    collide_free(list);
}

static void read_map(void) {
    read_layer("spawns", 0, arena.spawns, SPAWNS);
    read_layer("posts", 0, arena.posts, SENTRIES);
    read_layer("walls", WALL, NULL, 1);
    read_layer("fences", FENCE, NULL, 2);
    read_layer("bricks", BRICK, NULL, 16);
    read_layer("doors", DOOR, NULL, DOORS);
}

static void gather_claims(int special_ticks) {
    for (int who = 0; who < PLAYERS; who++) {
        int kind = is_charger(who) ? SHOTGUN : RIFLE;
        if ((arena.now + who) % RELOAD_TICKS == 0 &&
            claim_make(&view, kind, who, arena.players[who].enemy,
                       &host.claims[host.claim_count])) {
            kinds[host.claim_count++] = kind;
        }
    }
    for (int kind = FIRST_SPECIAL; kind < CLAIM_KINDS; kind++) {
        if (arena.now >= scores[kind].next_tick &&
            claim_find(&view, kind, &host.claims[host.claim_count])) {
            kinds[host.claim_count++] = kind;
            scores[kind].next_tick =
                arena.now + (int)(special_ticks * game_random(&arena, 0.5, 1.5));
        }
    }
}

/* Stricter than a game needs: a cheat must be refused for the right reason. */
static void score_claims(void) {
    for (int i = 0; i < host.claim_count; i++) {
        const claim *shot = &host.claims[i];
        const claim_kind *kind = &claim_kinds[kinds[i]];
        tally *score = &scores[kinds[i]];
        bool right = strcmp(shot->verdict, kind->verdict) == 0;
        score->claims++;
        score->right_with_at += right;
        score->right_without += shot->hits_without_at == (kinds[i] < FIRST_CHEAT);
        if (!right) {
            printf("tick %d, %s: p%d at p%d got \"%s\"\n", arena.now - 1, kind->title,
                   shot->shooter, shot->target, shot->verdict);
        }
    }
    host.claim_count = 0;
}

/* Rounded down, so that 100.0 means all. */
static double percent(int some, int all) {
    return all > 0 ? floor(1000.0 * some / all) / 10 : 0;
}

/* Whether every verdict was right and, if `needs_all`, every kind of claim was made. */
static bool report_claims(bool needs_all) {
    printf("%-38s %7s %9s %12s  %s\n", "", "claims", "with at", "without at", "verdict");
    bool perfect = true;
    for (int k = 0; k < CLAIM_KINDS; k++) {
        const tally *score = &scores[k];
        printf("%s", k == 0 ? "accepted\n" : k == FIRST_CHEAT ? "refused\n" : "");
        printf("  %-36s %7d %8.1f%% %11.1f%%  %s\n", claim_kinds[k].title, score->claims,
               percent(score->right_with_at, score->claims),
               percent(score->right_without, score->claims), claim_kinds[k].verdict);
        perfect &= (score->claims > 0 || !needs_all) && score->right_with_at == score->claims;
    }
    return perfect;
}

static bool report_audits(bool needs_all) {
    printf("\n%-38s %7s %9s\n", "", "checks", "right");
    bool perfect = true;
    for (int k = 0; k < AUDIT_KINDS; k++) {
        printf("  %-36s %7d %8.1f%%\n", audit_titles[k], audits.checked[k],
               percent(audits.right[k], audits.checked[k]));
        perfect &= (audits.checked[k] > 0 || !needs_all) && audits.right[k] == audits.checked[k];
    }
    return perfect;
}

static void wait_for_tick(struct timespec start, int tick) {
    long long nanoseconds = start.tv_nsec + 1000000000LL * tick / TICK_RATE;
    struct timespec due = {start.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}

static void play(long seconds, bool live) {
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    while (arena.now < seconds * TICK_RATE) {
        if (arena.now >= FIRST_SHOT) {
            gather_claims(live ? LIVE_SPECIAL_TICKS : SPECIAL_TICKS);
        }
        server_play_tick(&host);
        score_claims();
        audit_tick(&audits, &view);
        if (live) {
            wait_for_tick(start, arena.now);
        }
    }
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"live", no_argument, NULL, 'l'}, {"seconds", required_argument, NULL, 's'}, {0}};
    enum { FULL_GAME = 30, LONGEST_GAME = 86400 };
    bool live = false;
    long seconds = FULL_GAME;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        live |= option == 'l';
        seconds = option == 's' ? strtol(optarg, NULL, 10) : seconds;
        if (option == '?' || seconds < 1 || seconds > LONGEST_GAME) {
            give_up("usage: arena [--live] [--seconds 1..86400] [ADDRESS [SEED]]");
        }
    }
    const char *address = optind < argc ? argv[optind] : NULL;
    unsigned long seed = optind + 1 < argc ? strtoul(argv[optind + 1], NULL, 10) : 1;
    host.daemon = collide_open(&(collide_options){.address = address, .world = "arena"});
    if (!host.daemon) {
        give_up("out of memory");
    }
    printf("%d players for %ld s at %d Hz, with 20 to 200 ms of lag; seed %lu\n", PLAYERS, seconds,
           TICK_RATE, seed);
    server_create_match(&host, "arena");
    read_map();
    game_start(&arena, seed);
    server_add_actors(&host);
    play(seconds, live);
    collide_free(must(collide_call(host.daemon, "{'op':'world-drop','world':'arena'}")));
    collide_close(host.daemon);
    printf("%d ticks, %ld requests in %ld round trips, %ld blasts\n\n", arena.now, host.requests,
           host.round_trips, host.blasts);
    bool needs_all = !live && seconds >= FULL_GAME;
    bool perfect = report_claims(needs_all);
    perfect &= report_audits(needs_all);
    if (!perfect) {
        give_up("every row should have claims or checks, and 100% of them right");
    }
    return EXIT_SUCCESS;
}
