/* One interface over libcollide, Box2D and Chipmunk, so that each gets the very same questions. */
#ifndef TESTS_BENCH_ENGINE_H
#define TESTS_BENCH_ENGINE_H

#include "tests/bench/scene.h"

typedef struct engine_state engine_state;

/* Gives the answer as a number. For a region that is how many were found, or with `identify` the
 * sum of their identity_of. A ray that hits nothing gives RAY_LENGTH. */
typedef double engine_task(engine_state *state, const probe *question, bool identify);

typedef struct engine {
    const char *name;
    /* How far an answer may be from libcollide's, and the share of answers that may be farther:
     * rounding decides the near ties differently. */
    double tolerance, near_ties;
    /* TASK_TOUCH and TASK_DEPTH need a state that is not indexed, and the others one that is. */
    engine_state *(*build)(const scene *world, bool indexed);
    void (*destroy)(engine_state *state);
    engine_task *tasks[TASK_COUNT];
    /* NULL for the peers, which are handed their shapes and have no names to look up. */
    void (*look_ahead)(engine_state *state, const probe *probes, size_t count);
} engine;

extern const engine core_engine, box2d_engine, chipmunk_engine;

struct cld_world *core_engine_world(engine_state *state);

static inline double identity_of(size_t index) {
    rng mixer = {index};
    return (double)(rng_bits(&mixer) >> 40);
}

/* CPU seconds for each probe. A batch of moves ends with a query, so that none can be put off. */
double engine_time(const engine *kind, engine_state *state, task job, const probe *probes,
                   size_t count);

#endif
