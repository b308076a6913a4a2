/* Who sees whom in caves: `visible` beside one ray for each pair, which is only a sample. */
#include <math.h>
#include <stdlib.h>

#include "tests/bench/engine.h"

enum { SIDE = 256, PLAYERS = 64, REPEATS = 20 };

static const char *const TAGS[] = {"player"};

typedef struct crowd {
    cld_world *world;
    cld_viewer viewers[PLAYERS]; /* with their names and positions */
    char names[PLAYERS][NAME_SIZE];
    bool sees[PLAYERS][PLAYERS];
    int seen_count;
} crowd;

static void make_crowd(crowd *all, uint64_t seed) {
    must_work(cld_world_create(&(cld_world_options){0}, &all->world));
    put_tile_layer(all->world, SIDE);
    scene caves = scene_make(TILES, SIDE, seed);
    cld_shape *box;
    must_work(cld_shape_create(&(cld_shape_def){.type = CLD_BOX, .width = 0.8, .height = 1.8}, NULL,
                               NULL, &box));
    for (int i = 0; i < PLAYERS; i++) {
        (void)snprintf(all->names[i], NAME_SIZE, "p%d", i);
        cld_vec place = scene_place(&caves);
        all->viewers[i] = (cld_viewer){all->names[i], place};
        cld_collider player = {
            .name = all->names[i], .shape = box, .pose = {place.x, place.y, 0}, .tags = {TAGS, 1}};
        must_work(cld_world_put(all->world, &player, 1, NULL));
    }
    cld_shape_release(box);
    scene_free(&caves);
}

static cld_status note_sightings(void *user, size_t viewer, const cld_sighting *seen,
                                 size_t count) {
    crowd *all = user;
    for (size_t i = 0; i < count; i++) {
        all->sees[viewer][strtoul(seen[i].name + 1, NULL, 10)] = true;
    }
    all->seen_count += (int)count;
    return CLD_OK;
}

/* Each of these returns how many ordered pairs see each other. */

static int ask_visible(crowd *all, double within) {
    cld_view view = cld_world_now(all->world);
    cld_visibility query = cld_visibility_make(all->viewers, PLAYERS, (cld_names){TAGS, 1});
    query.within = fmin(query.within, within);
    all->seen_count = 0;
    must_work(cld_visible(&view, &query, NULL, note_sightings, all));
    return all->seen_count;
}

static int cast_rays(crowd *all, double within) {
    cld_search search = {
        .view = cld_world_now(all->world), .filter.without = {TAGS, 1}, .limit = 1};
    int clear = 0;
    for (int a = 0; a < PLAYERS; a++) {
        for (int b = 0; b < a; b++) {
            cld_vec from = all->viewers[a].point, to = all->viewers[b].point;
            if (fabs(to.x - from.x) > within || hypot(to.x - from.x, to.y - from.y) > within) {
                continue;
            }
            cld_hits hits;
            must_work(cld_search_ray(&search, from, to, false, &hits));
            if (hits.count == 0 && !(all->sees[a][b] && all->sees[b][a])) {
                die("a ray joins p%d and p%d, who are said not to see each other", a, b);
            }
            clear += hits.count == 0 ? 2 : 0;
            cld_hits_free(&hits);
        }
    }
    return clear;
}

static int time_calls(int (*ask)(crowd *all, double within), crowd *all, double within,
                      series *costs) {
    int seen = 0;
    double start = cpu_seconds(0);
    for (int i = 0; i < REPEATS; i++) {
        seen = ask(all, within);
    }
    series_add(costs, (cpu_seconds(0) - start) / REPEATS);
    return seen;
}

static void compare(const options *run, const char *label, double within, bool has_goal) {
    crowd all = {0};
    make_crowd(&all, run->seed);
    series computed = {0}, sampled = {0};
    int seen = 0, found = 0;
    for (int round = 0; round < run->rounds; round++) {
        seen = time_calls(ask_visible, &all, within, &computed);
        found = time_calls(cast_rays, &all, within, &sampled);
    }
    double ratio = series_ratio(&sampled, &computed);
    printf("| %s | %s, %d | %s, %d | %.2fx |", label, time_cell(series_median(&computed)).text,
           seen, time_cell(series_median(&sampled)).text, found, ratio);
    printf(has_goal ? " 1x, %s |\n" : " |\n", goal_mark(ratio >= 1));
    cld_world_destroy(all.world);
}

void bench_visible(const options *run) {
    print_table("Who sees whom among 64 players in caves of 256 x 256 tiles, in core",
                "range | `visible`: time, sightings | a ray for each pair: time, sightings | vs "
                "rays | goal");
    compare(run, "any", INFINITY, true);
    compare(run, "40 tiles", 40, false);
}
