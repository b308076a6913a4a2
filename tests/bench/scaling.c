/* How libcollide's queries grow with the world, and what ticks and the past cost. */
#include <collide/world.h>
#include <stdlib.h>

#include "tests/bench/engine.h"
#include "tests/bench/server.h"

enum { PROBES = 5000, SIZES = 3, TYPICAL_REWIND = 12 };
static const double PAST_GOAL = 1.5;

static const struct {
    const char *name;
    task job;
} queries[] = {
    {"`point-in` by name", TASK_POINT},
    {"`overlap`", TASK_REGION},
    {"`raycast`", TASK_RAY},
    {"`sweep`", TASK_SWEEP},
    {"`nearest`", TASK_NEAREST},
    {"`validate-hit`", TASK_SHOT},
    {"`pairs`, for each collider", TASK_PAIRS},
    {"`move` anywhere", TASK_JUMP}, /* last, as it changes the scene, and has no past */
};

/* `newest` is the world's tick, and `rewind` how far back the probes reach; both 0 for now. */
static double time_queries(scene *world, const engine *kind, engine_state *state, task job,
                           double newest, double rewind) {
    size_t count = job == TASK_PAIRS ? 1 : PROBES;
    probe *probes = allocate(count, sizeof *probes);
    for (size_t i = 0; i < count; i++) {
        probes[i] = scene_probe(world, job);
        probes[i].at = newest - rng_real(&world->random, 0, rewind);
    }
    double cost = engine_time(kind, state, job, probes, count);
    free(probes);
    return job == TASK_PAIRS ? cost / (double)world->count : cost;
}

void bench_growth(const options *run) {
    scene worlds[SIZES];
    engine_state *states[SIZES];
    size_t count = run->quick ? 1000 : 10000;
    for (size_t s = 0; s < SIZES; s++, count *= 10) {
        worlds[s] = scene_make(UNIFORM, count, run->seed);
        states[s] = core_engine.build(&worlds[s], true);
    }
    print_table("Growth with the number of colliders, in core",
                run->quick ? "query | 1k | 10k | 100k | growth"
                           : "query | 10k | 100k | 1M | growth");
    for (size_t q = 0; q < COUNT(queries); q++) {
        series costs[SIZES] = {0};
        for (int round = 0; round < run->rounds; round++) {
            for (size_t s = 0; s < SIZES; s++) {
                series_add(&costs[s],
                           time_queries(&worlds[s], &core_engine, states[s], queries[q].job, 0, 0));
            }
        }
        printf("| %s |", queries[q].name);
        for (size_t s = 0; s < SIZES; s++) {
            printf(" %s |", time_cell(series_median(&costs[s])).text);
        }
        printf(" %.1fx |\n", series_ratio(&costs[SIZES - 1], &costs[0]));
    }
    for (size_t s = 0; s < SIZES; s++) {
        core_engine.destroy(states[s]);
        scene_free(&worlds[s]);
    }
}

/* A world whose first `movers` items step and turn at every tick. */
typedef struct timeline {
    scene world;
    const engine *kind;
    engine_state *state;
    size_t movers;
    int64_t newest;
} timeline;

/* Returns the CPU seconds that the tick took. */
static double advance(timeline *past) {
    for (size_t i = 0; i < past->movers; i++) {
        item_step(&past->world.items[i]);
        past->world.items[i].pose.angle += 0.01;
    }
    return past->kind->tick(past->state, ++past->newest, past->world.items, past->movers);
}

/* Starts ours and the base's, if there is one. Returns how many. */
static size_t start_timelines(const options *run, size_t count, size_t movers, int ticks,
                              timeline both[FIRST_PEER]) {
    size_t started = 0;
    for (; run != NULL; run = run->base) {
        timeline *past = &both[started++];
        *past = (timeline){
            .world = scene_make(UNIFORM, count, run->seed), .kind = run->core, .movers = movers};
        past->state = past->kind->build(&past->world, true);
        while (past->newest <= ticks) {
            advance(past);
        }
    }
    return started;
}

static void end_timelines(timeline *both, size_t count) {
    for (size_t i = 0; i < count; i++) {
        both[i].kind->destroy(both[i].state);
        scene_free(&both[i].world);
    }
}

/* A round is several ticks, so that it includes its part of any periodic work. */
static void compare_ticks(const options *run, size_t count, size_t movers, int history, int ticks,
                          double goal) {
    timeline both[FIRST_PEER];
    size_t sides = start_timelines(run, count, movers, history, both);
    series costs[FIRST_PEER] = {0};
    for (int round = 0; round < run->rounds; round++) {
        for (size_t side = 0; side < sides; side++) {
            double sum = 0;
            for (int i = 0; i < ticks; i++) {
                sum += advance(&both[side]);
            }
            series_add(&costs[side], sum / ticks);
        }
    }
    double cost = series_median(&costs[OURS]);
    printf("| %s | %zu | %s | %s | %s |\n", count_cell(count).text, movers, time_cell(cost).text,
           time_cell(cost / (double)movers).text,
           base_cell(run, &costs[OURS], &costs[BASE], goal).text);
    end_timelines(both, sides);
}

/* The first tick also turns the colliders into movers. */
static void print_daemon_ticks(const options *run, size_t count) {
    scene world = scene_make(UNIFORM, count, run->seed);
    server daemon = start_collided(run, NULL);
    put_scene(&daemon, &world, "default");
    series costs = {0};
    bool fits = true;
    for (int number = 0; number < run->rounds; number++) {
        collide_append(daemon.control, "{'op':'tick','tick':%d,'poses':{", number);
        for (item *mover = world.items; mover < world.items + count; mover++) {
            item_step(mover);
            collide_append(daemon.control, mover > world.items ? ",%s:[%g,%g,%g]" : "%s:[%g,%g,%g]",
                           mover->name, mover->pose.x, mover->pose.y, mover->pose.angle);
        }
        double before = cpu_seconds(daemon.pid);
        collide_value *reply = collide_call(daemon.control, "}}");
        series_add(&costs, cpu_seconds(daemon.pid) - before);
        fits &= collide_ok(reply);
        collide_free(reply);
    }
    double cost = series_median(&costs);
    printf("| %s, in the daemon (goal: within its default limits, %s) | %zu | %s | %s | |\n",
           count_cell(count).text, goal_mark(fits), count, time_cell(cost).text,
           time_cell(cost / (double)count).text);
    stop_server(&daemon);
    scene_free(&world);
}

void bench_ticks(const options *run) {
    print_table("A tick, in core", "colliders | moving | tick | each mover | vs base");
    compare_ticks(run, 2000, 64, CLD_DEFAULT_HISTORY, 512, 0);
    compare_ticks(run, 10000, 10000, CLD_DEFAULT_HISTORY, 32, 5);
    if (!run->quick) {
        compare_ticks(run, 100000, 1000, CLD_DEFAULT_HISTORY, 64, 0);
        compare_ticks(run, 100000, 100000, 2, 4, 0);
    }
    print_daemon_ticks(run, 100000);
}

enum { NOW, NEAR_PAST, FAR_PAST, REWINDS };

static void time_rewinds(timeline *past, task job, size_t round, series costs[REWINDS]) {
    static const double rewinds[REWINDS] = {0, TYPICAL_REWIND, CLD_DEFAULT_HISTORY};
    advance(past);
    /* Whichever comes first after the tick warms the cache for the others. */
    for (size_t turn = 0; turn < REWINDS; turn++) {
        size_t r = (turn + round) % REWINDS;
        series_add(&costs[r], time_queries(&past->world, past->kind, past->state, job,
                                           r == NOW ? 0 : (double)past->newest, rewinds[r]));
    }
}

void bench_past(const options *run) {
    print_table("The past against the present, with 10,000 movers, in core",
                "query | now | vs base | cost up to 12 ticks ago | cost up to 128 ticks ago | vs "
                "base | goal");
    timeline both[FIRST_PEER];
    size_t sides = start_timelines(run, 10000, 10000, CLD_DEFAULT_HISTORY, both);
    for (size_t q = 0; queries[q].job != TASK_JUMP; q++) {
        series costs[FIRST_PEER][REWINDS] = {0};
        for (int round = 0; round < run->rounds; round++) {
            for (size_t side = 0; side < sides; side++) {
                time_rewinds(&both[side], queries[q].job, (size_t)round, costs[side]);
            }
        }
        const series *ours = costs[OURS], *base = costs[BASE];
        double near = series_ratio(&ours[NEAR_PAST], ours),
               far = series_ratio(&ours[FAR_PAST], ours);
        printf("| %s | %s | %s | %.2fx | %.2fx | %s | %gx at most, %s |\n", queries[q].name,
               time_cell(series_median(ours)).text, speedup_cell(ours, base).text, near, far,
               speedup_cell(&ours[FAR_PAST], &base[FAR_PAST]).text, PAST_GOAL,
               goal_mark(near <= PAST_GOAL && far <= PAST_GOAL));
    }
    end_timelines(both, sides);
}
