/* libcollide beside the base commit, Box2D and Chipmunk: pairs, the broad phase, casts and memory.
 */
#include <math.h>
#include <stdlib.h>

#include "tests/bench/engine.h"
#include "tests/bench/server.h"

enum { CHECKED_PROBES = 3000, MEMORY_GOAL = 400, TILE_LAYER_SIDE = 384 };

typedef struct contest {
    const options *run;
    scene world;
    const engine *engines[CONTENDERS]; /* NULL for one that takes no part */
    engine_state *states[CONTENDERS];
    const char *title;
    size_t probe_count;
    bool short_casts;
} contest;

double engine_time(const engine *kind, engine_state *state, task job, const probe *probes,
                   size_t count) {
    engine_task *ask = kind->tasks[job];
    bool ahead = job == TASK_JUMPS && kind->look_ahead != NULL;
    double start = cpu_seconds(0);
    for (size_t i = 0; i < count; i++) {
        if (ahead && i % PROBES_AHEAD == 0) {
            kind->look_ahead(state, &probes[i],
                             count - i < PROBES_AHEAD ? count - i : PROBES_AHEAD);
        }
        ask(state, &probes[i], false);
    }
    if (task_moves(job)) {
        kind->tasks[TASK_REGION](state, probes, false);
    }
    return (cpu_seconds(0) - start) / (double)count;
}

static probe next_probe(contest *game, task job) {
    probe question = scene_probe(&game->world, job);
    if (game->short_casts) {
        probe_shorten(&question);
    }
    return question;
}

static bool takes_part(const contest *game, size_t contender, task job) {
    return game->engines[contender] != NULL && game->engines[contender]->tasks[job] != NULL;
}

/* Compares answers one by one, and gives the mean of libcollide's. */
static double check_agreement(contest *game, task job) {
    double sum = 0;
    int differences[CONTENDERS] = {0};
    for (int i = 0; i < CHECKED_PROBES; i++) {
        probe question = next_probe(game, job);
        sum += core_engine.tasks[job](game->states[OURS], &question, false);
        double ours = core_engine.tasks[job](game->states[OURS], &question, true);
        for (size_t e = BASE; e < CONTENDERS; e++) {
            if (!takes_part(game, e, job)) {
                continue;
            }
            const engine *other = game->engines[e];
            double theirs = other->tasks[job](game->states[e], &question, true);
            differences[e] += !(fabs(theirs - ours) <= other->tolerance);
            if (differences[e] > other->near_ties * CHECKED_PROBES) {
                die("%s: %s disagrees on %d of %d answers to task %d", game->title,
                    e == BASE ? "the base" : other->name, differences[e], i + 1, job);
            }
        }
    }
    return sum / CHECKED_PROBES;
}

/* Times the task, checks the answers, and gives the mean of libcollide's. */
static double race(contest *game, task job, series costs[CONTENDERS]) {
    probe *probes = allocate(game->probe_count, sizeof *probes);
    for (int round = 0; round < game->run->rounds; round++) {
        for (size_t i = 0; i < game->probe_count; i++) {
            probes[i] = next_probe(game, job);
        }
        for (size_t turn = 0; turn < CONTENDERS; turn++) {
            size_t e = (turn + (size_t)round) % CONTENDERS;
            if (takes_part(game, e, job)) {
                costs[e].name = game->engines[e]->name;
                series_add(&costs[e], engine_time(game->engines[e], game->states[e], job, probes,
                                                  game->probe_count));
            }
        }
    }
    free(probes);
    return check_agreement(game, task_moves(job) ? TASK_REGION : job);
}

static void duel(contest *game, task job, const char *what, double goal) {
    series costs[CONTENDERS] = {0};
    double mean = race(game, job, costs);
    char *label = job == TASK_REGION ? text_of("%s: %s (%.1f hits)", game->title, what, mean)
                  : job == TASK_TOUCH
                      ? text_of("%s: %s (%.0f%% yes)", game->title, what, 100 * mean)
                      : text_of("%s: %s", game->title, what);
    print_duel(label, costs, goal);
    free(label);
}

static void contest_start(contest *game, layout kind, size_t count, bool with_peers) {
    game->world = scene_make(kind, count, game->run->seed);
    game->engines[OURS] = game->run->core;
    game->engines[BASE] = game->run->base ? game->run->base->core : NULL;
    game->engines[FIRST_PEER] = with_peers ? &box2d_engine : NULL;
    game->engines[FIRST_PEER + 1] = with_peers ? &chipmunk_engine : NULL;
    for (size_t e = 0; e < CONTENDERS; e++) {
        if (game->engines[e] != NULL) {
            game->states[e] = game->engines[e]->build(&game->world, kind != COUPLES);
        }
    }
}

static void contest_end(contest *game) {
    for (size_t e = 0; e < CONTENDERS; e++) {
        if (game->engines[e] != NULL) {
            game->engines[e]->destroy(game->states[e]);
        }
    }
    scene_free(&game->world);
}

void bench_pairs(const options *run) {
    contest game = {.run = run, .title = "two 8-gons", .probe_count = 200000};
    contest_start(&game, COUPLES, 4096, true);
    duel(&game, TASK_TOUCH, "yes or no", 2);
    duel(&game, TASK_DEPTH, "with depth", 1);
    contest_end(&game);
}

/* The goals are for large worlds. */
static void index_duels(const options *run, layout kind, size_t count, bool with_moves) {
    char *title =
        text_of("%s %s", count_cell(count).text, kind == UNIFORM ? "uniform" : "clustered");
    contest game = {.run = run, .title = title, .probe_count = 10000};
    bool large = count >= 100000;
    contest_start(&game, kind, count, true);
    duel(&game, TASK_REGION, "region", large ? 4 : 0);
    duel(&game, TASK_RAY, "nearest ray hit", large ? 2 : 0);
    if (with_moves) {
        duel(&game, TASK_STEP, "move a step", 0);
        duel(&game, TASK_JUMP, "move anywhere", 4);
        duel(&game, TASK_JUMPS, "move anywhere, 32 names at a time", 0);
    }
    contest_end(&game);
    free(title);
}

void bench_index(const options *run) {
    index_duels(run, UNIFORM, 2000, false);
    index_duels(run, UNIFORM, 100000, true);
    if (!run->quick) {
        index_duels(run, CLUSTERED, 100000, false);
        index_duels(run, UNIFORM, 1000000, false);
    }
}

typedef struct cast_row {
    const char *name;
    task job;
    bool is_short;
    double goal, goal_in_tiles;
} cast_row;

/* clang-format off */
static const cast_row CASTS[] = {
    {"nearest ray hit", TASK_RAY, false, 1.5, 0},
    {"capsule, long", TASK_CAPSULE, false, 2.5, 0},
    {"box, long", TASK_BOX, false, 2.5, 0},
    {"capsule, short", TASK_CAPSULE, true, 2.5, 6},
    {"box, short", TASK_BOX, true, 2.5, 6},
};
/* clang-format on */

/* A ratio that misses its goal is in bold. */
static void print_cast(const options *run, const series costs[CONTENDERS], double goal) {
    printf(" %s", time_cell(series_median(&costs[OURS])).text);
    if (run->base) {
        double ratio = series_ratio(&costs[BASE], &costs[OURS]);
        printf(run->base_is_first_release && ratio < goal ? ", **%.2fx**" : ", %.2fx", ratio);
    }
    printf(" |");
}

void bench_casts(const options *run) {
    static const size_t sizes[] = {2000, 10000, 100000, TILE_LAYER_SIDE};
    enum { TILE_SCENE = COUNT(sizes) - 1 };
    series costs[COUNT(CASTS)][COUNT(sizes)][CONTENDERS] = {0};
    for (size_t s = 0; s < COUNT(sizes); s++) {
        contest game = {.run = run, .title = "casts", .probe_count = run->quick ? 3000 : 10000};
        contest_start(&game, s == TILE_SCENE ? TILES : UNIFORM, sizes[s], false);
        for (size_t row = 0; row < COUNT(CASTS); row++) {
            game.short_casts = CASTS[row].is_short;
            race(&game, CASTS[row].job, costs[row][s]);
        }
        contest_end(&game);
    }
    print_table("Rays and shape casts, in core: time, and speed against the base",
                "cast | 2k 8-gons | 10k | 100k | 384 x 384 tiles | goal");
    for (size_t row = 0; row < COUNT(CASTS); row++) {
        const cast_row *cast = &CASTS[row];
        printf("| %s |", cast->name);
        for (size_t s = 0; s < COUNT(sizes); s++) {
            print_cast(run, costs[row][s], s == TILE_SCENE ? cast->goal_in_tiles : cast->goal);
        }
        if (run->base_is_first_release) {
            printf(cast->goal_in_tiles > 0 ? " %gx; %gx in tiles" : " %gx", cast->goal,
                   cast->goal_in_tiles);
        }
        printf(" |\n");
    }
}

static void print_memory(const char *holder, double bytes, size_t count, bool has_goal) {
    double each = bytes / (double)count;
    printf("| %s | %.0f |", holder, each);
    if (has_goal) {
        printf(" %d, %s", MEMORY_GOAL, goal_mark(each <= MEMORY_GOAL));
    }
    printf(" |\n");
}

/* In a new process, so that no freed memory is used again. */
static void engine_memory(const options *run, const engine *kind, scene *world, const char *label) {
    pid_t child = fork_on_core(run->client_core);
    if (child == 0) {
        probe question = scene_probe(world, TASK_REGION);
        double before = resident_bytes(0);
        kind->tasks[TASK_REGION](kind->build(world, true), &question, false);
        print_memory(label, resident_bytes(0) - before, world->count, kind == &core_engine);
        exit(EXIT_SUCCESS);
    }
    if (!exits_cleanly(child, NULL)) {
        die("%s failed", kind->name);
    }
}

void bench_memory(const options *run) {
    scene world = scene_make(UNIFORM, run->quick ? 100000 : 1000000, run->seed);
    char *title = text_of("Memory for %s distinct 8-gons", count_cell(world.count).text);
    print_table(title, "held by | resident bytes each | goal");
    engine_memory(run, &core_engine, &world, "libcollide, with names");
    if (run->base) {
        engine_memory(run, run->base->core, &world, "the base's libcollide");
    }
    server daemon = start_collided(run, NULL);
    double before = resident_bytes(daemon.pid);
    put_scene(&daemon, &world, "default");
    print_memory("the daemon, with names", resident_bytes(daemon.pid) - before, world.count, true);
    stop_server(&daemon);
    engine_memory(run, &box2d_engine, &world, "Box2D's tree and shapes: floats, no names");
    engine_memory(run, &chipmunk_engine, &world, "Chipmunk's tree and shapes: no names");
    free(title);
    scene_free(&world);
}
