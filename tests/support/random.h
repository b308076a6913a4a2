/* Seeded random numbers (SplitMix64), so that a failing case can be replayed from its seed. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_bits(rng *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* From `least` to `most`, both included. */
static inline int rng_int(rng *random, int least, int most) {
    return least + (int)(rng_bits(random) % (uint64_t)(most - least + 1));
}

static inline double rng_real(rng *random, double least, double most) {
    return least + (most - least) * ((double)(rng_bits(random) >> 11) * 0x1p-53);
}

#endif
