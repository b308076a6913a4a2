/* Generated Tiled maps. */
#ifndef TESTS_BENCH_TILED_H
#define TESTS_BENCH_TILED_H

#include <stdint.h>

enum { MAP_SIDE = 1000 };

typedef enum terrain { CAVES, NOISE, SLOPES } terrain;

/* One tile layer, named "ground". */
void write_map(const char *path, int side, terrain kind, uint64_t seed);

#endif
