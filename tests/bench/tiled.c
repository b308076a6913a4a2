#include "tests/bench/tiled.h"

#include <math.h>
#include <stdlib.h>

#include "tests/bench/server.h"

/* Tile 1 is a full cell, and tile 2 a slope. */
void write_map(const char *path, int side, terrain kind, uint64_t seed) {
    rng random = {seed};
    FILE *out = fopen(path, "w");
    emit(out,
         "{\"type\":\"map\",\"orientation\":\"orthogonal\",\"width\":%d,\"height\":%d,"
         "\"tilewidth\":16,\"tileheight\":16,\"tilesets\":[{\"firstgid\":1,\"name\":\"rock\","
         "\"tilewidth\":16,\"tileheight\":16,\"tilecount\":2,\"columns\":2,\"tiles\":[{\"id\":0,"
         "\"properties\":[{\"name\":\"solid\",\"type\":\"bool\",\"value\":true}]},{\"id\":1,"
         "\"objectgroup\":{\"type\":\"objectgroup\",\"objects\":[{\"id\":1,\"x\":0,\"y\":0,"
         "\"polygon\":[{\"x\":0,\"y\":16},{\"x\":16,\"y\":16},{\"x\":16,\"y\":0}]}]}}]}],"
         "\"layers\":[{\"type\":\"tilelayer\",\"id\":1,\"name\":\"ground\",\"width\":%d,"
         "\"height\":%d,\"data\":",
         side, side, side, side);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            double rock = sin(x * 0.11 + 2 * sin(y * 0.07)) + sin(y * 0.13 + 2 * sin(x * 0.05));
            int tile = kind == CAVES ? rock > 0 : rng_int(&random, 0, kind == SLOPES ? 2 : 1);
            emit(out, "%c%d", x || y ? ',' : '[', tile);
        }
    }
    emit(out, "]}]}\n");
    must(fclose(out) == 0, path);
}

static void load_map(const options *run, int side, terrain kind) {
    static const char *const names[] = {"caves", "half solid at random",
                                        "a third solid and a third slopes, at random"};
    char *path = text_of("%s/map.tmj", run->folder);
    write_map(path, side, kind, run->seed);
    series times = {0};
    struct rusage usage = {0};
    for (int round = 0; round < 3; round++) {
        double start = wall_seconds();
        if (!exits_cleanly(start_program(run, (const char *[]){run->daemon, "--check", path, NULL}),
                           &usage)) {
            die_with_log(run, run->daemon);
        }
        series_add(&times, wall_seconds() - start);
    }
    double seconds = series_median(&times), peak = (double)usage.ru_maxrss / 1024;
    printf("| %d x %d | %s | %s | %.0f MiB | 1 s and 200 MiB, %s |\n", side, side, names[kind],
           time_cell(seconds).text, peak, goal_mark(seconds < 1 && peak < 200));
    free(path);
}

void bench_tiled(const options *run) {
    print_table("Loading a Tiled map", "tiles | filled with | time | peak memory | goal");
    load_map(run, MAP_SIDE / 2, CAVES);
    load_map(run, MAP_SIDE, CAVES);
    load_map(run, MAP_SIDE, NOISE);
    load_map(run, MAP_SIDE, SLOPES);
}
