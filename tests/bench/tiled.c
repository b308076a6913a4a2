/* How long a large Tiled map takes to load. */
#include <stdlib.h>

#include "tests/bench/server.h"

/* Returns the peak memory, in MiB. */
static double time_check(const options *run, const char *path, series *times) {
    struct rusage usage = {0};
    double start = wall_seconds();
    if (!exits_cleanly(start_program(run, (const char *[]){run->daemon, "--check", path, NULL}),
                       &usage)) {
        die_with_log(run, run->daemon);
    }
    series_add(times, wall_seconds() - start);
    return (double)usage.ru_maxrss / 1024;
}

static void load_map(const options *run, int side, terrain kind) {
    static const char *const names[] = {"caves", "half solid at random",
                                        "a third solid and a third slopes, at random"};
    char *path = text_of("%s/map.tmj", run->folder);
    write_map(path, side, kind, run->seed);
    series times = {0}, base = {0};
    double peak = 0;
    for (int round = 0; round < 3; round++) {
        peak = time_check(run, path, &times);
        if (run->base) {
            time_check(run->base, path, &base);
        }
    }
    double seconds = series_median(&times);
    printf("| %d x %d | %s | %s | %s | %.0f MiB | 1 s and 200 MiB, %s |\n", side, side, names[kind],
           time_cell(seconds).text, speedup_cell(&times, &base).text, peak,
           goal_mark(seconds < 1 && peak < 200));
    free(path);
}

void bench_tiled(const options *run) {
    print_table("Loading a Tiled map", "tiles | filled with | time | vs base | peak memory | goal");
    load_map(run, MAP_SIDE, CAVES);
    load_map(run, MAP_SIDE, NOISE);
    load_map(run, MAP_SIDE, SLOPES);
}
