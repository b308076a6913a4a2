/* Generated Tiled maps. */
#ifndef TESTS_BENCH_TILED_H
#define TESTS_BENCH_TILED_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAP_SIDE = 1000 };

typedef enum terrain { CAVES, NOISE, SLOPES } terrain;

static inline bool cave_is_solid(int x, int y) {
    return sin(x * 0.11 + 2 * sin(y * 0.07)) + sin(y * 0.13 + 2 * sin(x * 0.05)) > 0;
}

/* One tile layer, named "ground". */
void write_map(const char *path, int side, terrain kind, uint64_t seed);

#endif
