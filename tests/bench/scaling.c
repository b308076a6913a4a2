/* How libcollide's queries grow with the world, and what the past costs. */
#include <collide/tick.h>
#include <stdlib.h>

#include "tests/bench/engine.h"

enum { PROBES = 10000, SIZES = 3, TYPICAL_REWIND = 12 };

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
static double time_queries(scene *world, engine_state *state, task job, double newest,
                           double rewind) {
    size_t count = job == TASK_PAIRS ? 1 : PROBES;
    probe *probes = allocate(count, sizeof *probes);
    for (size_t i = 0; i < count; i++) {
        probes[i] = scene_probe(world, job);
        probes[i].at = newest - rng_real(&world->random, 0, rewind);
    }
    double cost = engine_time(&core_engine, state, job, probes, count);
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
                series_add(&costs[s], time_queries(&worlds[s], states[s], queries[q].job, 0, 0));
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

typedef struct timeline {
    scene world;
    engine_state *state;
    size_t movers;
    int64_t newest;
} timeline;

/* Gives the CPU seconds that the tick took. */
static double advance(timeline *past) {
    cld_placement *poses = allocate(past->movers, sizeof *poses);
    for (size_t i = 0; i < past->movers; i++) {
        item *mover = &past->world.items[i];
        item_step(mover);
        mover->pose.angle += 0.01;
        poses[i] = (cld_placement){.name = mover->name, .pose = mover->pose};
    }
    cld_tick tick = {.number = ++past->newest, .poses = poses, .pose_count = past->movers};
    cld_tick_report report;
    double start = cpu_seconds(0);
    must_work(cld_world_tick(core_engine_world(past->state), &tick, NULL, &report));
    double cost = cpu_seconds(0) - start;
    cld_tick_report_free(&report);
    free(poses);
    return cost;
}

static void compare_past(const options *run, size_t count, size_t movers) {
    timeline past = {.world = scene_make(UNIFORM, count, run->seed), .movers = movers};
    past.state = core_engine.build(&past.world, true);
    while (past.newest <= CLD_DEFAULT_HISTORY) {
        advance(&past);
    }
    static const double rewinds[] = {0, TYPICAL_REWIND, CLD_DEFAULT_HISTORY};
    series ticks = {0};
    for (size_t q = 0; queries[q].job != TASK_JUMP; q++) {
        series costs[COUNT(rewinds)] = {0};
        ticks.count = 0;
        for (int round = 0; round < run->rounds; round++) {
            series_add(&ticks, advance(&past));
            /* Whichever comes first after the tick warms the cache for the others. */
            for (size_t turn = 0; turn < COUNT(rewinds); turn++) {
                size_t r = (turn + (size_t)round) % COUNT(rewinds);
                series_add(&costs[r], time_queries(&past.world, past.state, queries[q].job,
                                                   r ? (double)past.newest : 0, rewinds[r]));
            }
        }
        double near = series_ratio(&costs[1], costs), far = series_ratio(&costs[2], costs);
        printf("| %s, %zu moving | %s | %s | %.2fx | %.2fx | 2x at most, %s |\n",
               count_cell(count).text, movers, queries[q].name,
               time_cell(series_median(costs)).text, near, far, goal_mark(near <= 2 && far <= 2));
    }
    printf("| %s, %zu moving | `tick` | %s | | | |\n", count_cell(count).text, movers,
           time_cell(series_median(&ticks)).text);
    core_engine.destroy(past.state);
    scene_free(&past.world);
}

void bench_past(const options *run) {
    print_table("The past against the present, in core",
                "colliders | query | now | up to 12 ticks ago | up to 128 ticks ago | goal");
    compare_past(run, 2000, 64);
    compare_past(run, 10000, 10000);
    if (!run->quick) {
        compare_past(run, 100000, 1000);
    }
}
