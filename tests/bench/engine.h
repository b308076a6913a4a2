/* One interface over libcollide, Box2D and Chipmunk, so that each gets the same queries. */
#ifndef TESTS_BENCH_ENGINE_H
#define TESTS_BENCH_ENGINE_H

#include <collide/collide.h>

#include "tests/bench/scene.h"

typedef struct engine_state engine_state;

/* Gives the answer as a number. For a region that is how many were found, or with `identify` the
 * sum of their identity_of. A ray that hits nothing gives RAY_LENGTH. */
typedef double engine_task(engine_state *state, const probe *question, bool identify);

typedef struct engine {
    const char *name;
    /* How far an answer may be from libcollide's, and the fraction of answers that may be farther:
     * rounding decides the near ties differently. */
    double tolerance, near_ties;
    /* TASK_TOUCH and TASK_DEPTH need a state that is not indexed, and the others one that is. */
    engine_state *(*build)(const scene *world, bool indexed);
    void (*destroy)(engine_state *state);
    engine_task *tasks[TASK_COUNT]; /* NULL where a peer has no such query */

    /* The rest are NULL for the peers. */
    void (*look_ahead)(engine_state *state, const probe *probes, size_t count);
    /* Moves the first `count` items to their poses. Returns the CPU seconds taken. */
    double (*tick)(engine_state *state, int64_t number, const item *items, size_t count);
    /* For the parts that use no world. */
    struct {
        __typeof__(cld_shape_create) *shape_create;
        __typeof__(cld_shape_release) *shape_release;
        __typeof__(cld_point_in) *point_in;
        __typeof__(cld_convex_hull) *convex_hull;
        __typeof__(cld_enclosing_circle) *enclosing_circle;
    } api;
} engine;

extern const engine core_engine, box2d_engine, chipmunk_engine;

/* Puts caves as one compound of merged rectangles, as the daemon makes of a Tiled layer. */
void put_tile_layer(cld_world *world, size_t side);

static inline double identity_of(size_t index) {
    rng mixer = {index};
    return (double)(rng_bits(&mixer) >> 40);
}

/* CPU seconds for each probe. A batch of moves ends with a query, so that none can be put off. */
double engine_time(const engine *kind, engine_state *state, task job, const probe *probes,
                   size_t count);

#endif
