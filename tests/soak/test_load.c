/* A mixed load in rounds, each of which leaves the daemon as it found it: matches come and go with
 * their connections, while one match runs throughout, files are reloaded and the journal grows.
 * Some requests of every kind are padded to long lines, which sends them to the workers. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

enum {
    WALLS = 300,
    MATCHES = 4,
    PLAYERS = 16,
    VIEWERS = 3,
    TICKS = 20, /* in each round */
    BRIEF_ROUNDS = 6,
    LONG_LINE = 101000,
    PADDED_EVERY = 23, /* requests; a prime, so that each kind has its turn */
    /* The growth that still counts as flat: the heap fragments a little. */
    SLACK_PERCENT = 5,
    SLACK_BYTES = 512 << 10,
};

typedef struct match {
    test_peer client;
    buffer requests;
    int pending, tick;
} match;

typedef struct load {
    test_daemon server;
    match lasting;
    rng random;
    const char *levels[2], *oversized_put;
    long versions[VIEWERS];
    int round;
} load;

/* Ends a request that has been written to `requests`. */
static void queue(match *game) {
    static int queued;
    buffer_printf(&game->requests, "}%*s\n", ++queued % PADDED_EVERY == 0 ? LONG_LINE : 0, "");
    game->pending++;
}

#define QUEUE(game, ...) (buffer_printf(&(game)->requests, "{\"op\":" __VA_ARGS__), queue(game))

static void send_queued(match *game) {
    peer_send(&game->client, game->requests.bytes, game->requests.length);
    buffer_free(&game->requests);
}

static void expect_replies(match *game) {
    for (; game->pending > 0; game->pending--) {
        assert_has(peer_read(&game->client), REPLY_OK);
    }
}

static const char *level_text(int shift) {
    buffer text = {0};
    for (int i = 0; i < WALLS; i++) {
        buffer_printf(&text, "%c{\"name\":\"wall%d\",\"x\":%d,\"y\":%d,\"width\":4,\"height\":1}",
                      i == 0 ? '[' : ',', i + shift, i % 20 * 5 + shift, i / 20 * 7);
    }
    const char *level = scratch_text("%s]", buffer_text(&text));
    buffer_free(&text);
    return level;
}

static void queue_spawn(match *game, int player) {
    QUEUE(game, "\"put\",\"name\":\"p%d\",\"collider\":{\"radius\":1,\"tags\":[\"player\"]}",
          player);
}

static void queue_players(match *game) {
    QUEUE(game, "\"put\",\"name\":\"zone\",\"collider\":{\"radius\":40,\"sensor\":true}");
    for (int player = 0; player < PLAYERS; player++) {
        queue_spawn(game, player);
    }
}

static void queue_tick(match *game, rng *random) {
    int victim = rng_int(random, 0, PLAYERS - 1);
    QUEUE(game, "\"delete\",\"name\":\"p%d\"", victim);
    queue_spawn(game, victim);
    buffer_printf(&game->requests, "{\"op\":\"tick\",\"tick\":%d,\"poses\":", ++game->tick);
    for (int player = 0; player < PLAYERS; player++) {
        buffer_printf(&game->requests, "%c\"p%d\":[%g,%g]", player == 0 ? '{' : ',', player,
                      rng_real(random, 0, 100), rng_real(random, 0, 100));
    }
    buffer_add_byte(&game->requests, '}');
    queue(game);
    QUEUE(game, "\"validate-hit\",\"target\":\"p%d\",\"from\":[0,0],\"to\":[99,99],\"at\":%g",
          victim, game->tick > 1 ? game->tick - 0.5 : 1);
    QUEUE(game, "\"shoot\",\"from\":[0,-1],\"pellets\":[[99,99],[50,99]],\"pierce\":3");
    QUEUE(game, "\"overlap\",\"shape\":\"zone\"");
    QUEUE(game, "\"slide\",\"moves\":{\"p0\":[1,1],\"p1\":[-1,0]}");
    QUEUE(game, "\"visible\",\"viewers\":[\"p0\"],\"targets\":[\"player\"]");
}

static match open_match(load *state, int number) {
    match game = {.client = peer_connect(state->server.port)};
    QUEUE(&game, "\"world-create\",\"world\":\"%d-%d\",\"base\":\"default\",\"%s\":%s",
          state->round, number, number == 0 ? "durable" : "record", number <= 1 ? "true" : "false");
    QUEUE(&game, "\"use\",\"world\":\"%d-%d\"", state->round, number);
    queue_players(&game);
    for (int i = 0; i < TICKS; i++) {
        queue_tick(&game, &state->random);
    }
    QUEUE(&game, "\"shoot\",\"from\":[0,-1],\"to\":[9,9],\"id\":\"%*s\"", LONG_LINE, "");
    QUEUE(&game, "\"world-drop\",\"world\":\"%d-%d\"", state->round, number);
    return game;
}

static void misbehave(const load *state) {
    test_peer rude = peer_connect(state->server.port);
    assert_error(&rude, "nonsense", "bad-json");
    assert_error(&rude, JSON({"op" : "get", "name" : "nobody"}), "unknown-collider");
    peer_send_text(&rude, JSON({"op" : "render"}) "\n" JSON({"op" : "reload"}) "\n{\"op\":");
    peer_close(&rude);
}

static void say_long(test_peer *client, const char *line) {
    peer_send_text(client, line);
    static char padding[LONG_LINE];
    peer_send(client, memset(padding, ' ', sizeof padding), sizeof padding);
    peer_send_text(client, "\n");
}

/* A dashboard reads the matches while they tick and are dropped, and then vanishes. The change is
 * too large for the world's limit, so the world is recounted while its copies change. */
static void watch(const load *state) {
    static const char *const OPS[] = {"render", "pairs", "changes", "verdicts"};
    test_peer viewer = peer_connect(state->server.port);
    for (int i = 0; i < 2 * MATCHES; i++) {
        char line[100];
        ck_assert_int_gt(snprintf(line, sizeof line, "{\"op\":\"%s\",\"world\":\"%d-%d\"}",
                                  OPS[(i + state->round) % 4], state->round, i / 2),
                         0);
        say_long(&viewer, line);
        const char *reply = peer_read(&viewer);
        assert_has(reply, strstr(reply, REPLY_OK) != NULL ? REPLY_OK : "unknown-world");
        assert_ok(&viewer,
                  i % 2 == 0 ? JSON({"op" : "worlds", "detail" : true}) : JSON({"op" : "stats"}));
    }
    assert_error(&viewer, state->oversized_put, "out-of-memory");
    say_long(&viewer, state->round % 2 == 0 ? JSON({"op" : "render"})
                                            : JSON({"op" : "move", "name" : "wall5", "x" : 1}));
    peer_close(&viewer);
}

/* Viewers follow the lasting match at once, through its ticks and reloads. */
static void follow(load *state) {
    match viewers[VIEWERS];
    for (int i = 0; i < VIEWERS; i++) {
        viewers[i] = (match){.client = peer_connect(state->server.port)};
        QUEUE(&viewers[i], "\"changes\",\"since\":%ld", state->versions[i]);
        send_queued(&viewers[i]);
    }
    for (int i = 0; i < VIEWERS; i++) {
        const char *reply = peer_read(&viewers[i].client);
        ck_assert((strstr(reply, "\"full\"") != NULL) == (state->versions[i] == 0));
        state->versions[i] = number_after(reply, "\"version\":");
        peer_close(&viewers[i].client);
    }
}

static void run_round(load *state) {
    scratch_write("level.json", state->levels[++state->round % 2]);
    ck_assert_int_eq(kill(state->server.pid, SIGHUP), 0);
    match games[MATCHES];
    for (int i = 0; i < MATCHES; i++) {
        games[i] = open_match(state, i);
        send_queued(&games[i]);
    }
    misbehave(state);
    for (int i = 0; i < TICKS; i++) {
        queue_tick(&state->lasting, &state->random);
    }
    QUEUE(&state->lasting, "\"reload\"");
    send_queued(&state->lasting);
    follow(state);
    watch(state);
    for (int i = 0; i < MATCHES; i++) {
        expect_replies(&games[i]);
        peer_close(&games[i].client);
    }
    expect_replies(&state->lasting);
}

/* Compares means, since a compaction or a reload makes a brief peak. The first quarter of the
 * time is left out, for the heap to settle. */
static void soak(load *state, long seconds) {
    enum { QUARTERS = 4 };
    long sums[QUARTERS] = {0};
    long samples[QUARTERS] = {0};
    time_t start = time(NULL);
    for (long elapsed = 0; elapsed < seconds; elapsed = time(NULL) - start) {
        for (int i = 0; i < BRIEF_ROUNDS; i++) {
            run_round(state);
        }
        sums[QUARTERS * elapsed / seconds] += daemon_memory(&state->server);
        samples[QUARTERS * elapsed / seconds]++;
    }
    if (samples[1] == 0 || samples[3] == 0) {
        ck_abort_msg("the soak is too short; raise SOAK_SECONDS");
        return;
    }
    long early = sums[1] / samples[1];
    long late = sums[3] / samples[3];
    printf("%d rounds in %ld s; mean memory %ld KiB in the second quarter, %ld KiB in the last\n",
           state->round, seconds, early >> 10, late >> 10);
    ck_assert_int_le(late, early + early / 100 * SLACK_PERCENT + SLACK_BYTES);
}

START_TEST(reloads_under_a_mixed_load) {
    load state = {.random = {1}, .levels = {level_text(0), level_text(1)}};
    state.server = daemon_start(ARGS(scratch_write("level.json", state.levels[0]), "--state",
                                     scratch_path("state"), "--record", scratch_path("recordings"),
                                     "--max-world-memory", "2M"));
    state.oversized_put = scratch_text(
        "{\"op\":\"put\",\"name\":\"big\",\"collider\":{\"radius\":1,\"data\":\"%*s\"}}", 2 << 20,
        "");
    state.lasting.client = peer_connect(state.server.port);
    queue_players(&state.lasting);
    for (int i = 0; i < BRIEF_ROUNDS; i++) {
        run_round(&state);
    }
    const char *seconds = getenv("SOAK_SECONDS");
    if (seconds != NULL) {
        soak(&state, strtol(seconds, NULL, 10));
    }
    const char *stats = peer_ask(&state.lasting.client, JSON({"op" : "stats"}));
    ck_assert_int_gt(number_after(strstr(stats, "\"jobs\":"), "\"total\":"), 10L * BRIEF_ROUNDS);
    peer_close(&state.lasting.client);
    daemon_stop(&state.server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, reloads_under_a_mixed_load);
}
