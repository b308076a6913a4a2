/* Characters that walk a tile layer with `slide`, beside the loop of sweeps that it replaces. */
#include <math.h>

#include "tests/bench/engine.h"

enum { SIDE = 384, WALKERS = 500, FRAMES = 40, MOST_SWEEPS = 4 };

/* In tiles a frame. */
#define SPEED 0.15
#define FALL 0.1

typedef struct walk {
    const char *name;
    cld_shape_def shape;
    cld_slide_options options;
} walk;

typedef struct walker {
    cld_body body;
    cld_vec by;
} walker;

/* Moves a walker for one frame, and says whether it met anything. */
typedef bool mover(const cld_world *world, const walk *kind, walker *who);

static bool slide(const cld_world *world, const walk *kind, walker *who) {
    cld_slide_result result;
    must_work(
        cld_slide(world, &who->body, &(cld_move){.by = who->by}, &kind->options, NULL, &result));
    who->body.pose = result.pose;
    return result.contact_count > 0;
}

static bool sweep_loop(const cld_world *world, const walk *kind, walker *who) {
    (void)kind;
    cld_search search = {.view = cld_world_now(world), .limit = 1};
    cld_vec by = who->by;
    int met = 0;
    for (; met < MOST_SWEEPS && hypot(by.x, by.y) > 1e-9; met++) {
        cld_hits hits;
        must_work(cld_search_sweep(&search, &who->body, by, false, &hits));
        cld_hit hit = hits.count > 0 ? hits.items[0] : (cld_hit){.t = 1};
        cld_hits_free(&hits);
        who->body.pose.x += hit.t * by.x;
        who->body.pose.y += hit.t * by.y;
        if (hit.name == NULL) {
            break;
        }
        double into = by.x * hit.normal.x + by.y * hit.normal.y;
        by = (cld_vec){(1 - hit.t) * (by.x - into * hit.normal.x),
                       (1 - hit.t) * (by.y - into * hit.normal.y)};
    }
    return met > 0;
}

/* CPU seconds for each move. Every walker starts by a wall, and keeps its heading. */
static double time_walk(const cld_world *world, const walk *kind, mover *move, uint64_t seed,
                        double *share_met) {
    scene caves = scene_make(TILES, SIDE, seed);
    cld_shape *shape;
    must_work(cld_shape_create(&kind->shape, NULL, NULL, &shape));
    walker walkers[WALKERS];
    for (size_t i = 0; i < WALKERS; i++) {
        cld_vec place = scene_place(&caves);
        double heading = rng_real(&caves.random, 0, 2 * M_PI);
        walkers[i] =
            (walker){cld_body_make(shape, (cld_pose){place.x, place.y, 0}, CLD_FIT_EXACT),
                     {SPEED * cos(heading), kind->options.up.y != 0 ? FALL : SPEED * sin(heading)}};
    }
    int met = 0;
    double start = cpu_seconds(0);
    for (int i = 0; i < FRAMES * WALKERS; i++) {
        met += move(world, kind, &walkers[i % WALKERS]);
    }
    double seconds = cpu_seconds(0) - start;
    cld_shape_release(shape);
    scene_free(&caves);
    *share_met = (double)met / (FRAMES * WALKERS);
    return seconds / (FRAMES * WALKERS);
}

void bench_slide(const options *run) {
    static const cld_vec spine[] = {{0, -0.5}, {0, 0.5}};
    const cld_shape_def box = {.type = CLD_BOX, .width = 0.8, .height = 1.8};
    const cld_shape_def capsule = {
        .type = CLD_CAPSULE, .points = spine, .point_count = 2, .radius = 0.4};
    const cld_slide_options gravity = {.up = {0, -1}, .step = 0.3, .snap = 0.3};
    const walk walks[] = {{"top-down, box", box},
                          {"top-down, capsule", capsule},
                          {"platformer, box", box, gravity},
                          {"platformer, capsule", capsule, gravity}};
    cld_world *world;
    must_work(cld_world_create(&(cld_world_options){.history = CLD_DEFAULT_HISTORY}, &world));
    put_tile_layer(world, SIDE);
    print_table("A slide in a layer of 384 x 384 tiles, in core",
                "walk | moves that meet a wall | slide | loop of sweeps | ratio");
    for (size_t i = 0; i < COUNT(walks); i++) {
        series slides = {0}, sweeps = {0};
        double share_met = 0;
        for (int round = 0; round < run->rounds; round++) {
            series_add(&sweeps, time_walk(world, &walks[i], sweep_loop, run->seed, &share_met));
            series_add(&slides, time_walk(world, &walks[i], slide, run->seed, &share_met));
        }
        printf("| %s | %.0f%% | %s | %s | %.1fx |\n", walks[i].name, 100 * share_met,
               time_cell(series_median(&slides)).text, time_cell(series_median(&sweeps)).text,
               series_ratio(&sweeps, &slides));
    }
    cld_world_destroy(world);
}
