/* Viewers that see much share a cache of the blockers, and a lone viewer never has one. Both must
 * see the same. */
#include "tests/geometry/scene.h"
#include "tests/support/allocator.h"
#include "tests/visibility/view.h"

#include <stdio.h>
#include <stdlib.h>

enum { BEACONS = 12, BODIES = 9, VIEWERS = 24, PLAYERS = 40 };

static const char *const TARGETS[] = {"player", "beacon"}, *const BLOCKERS[] = {"wall", "player"};
static char names[PLAYERS][4];

/* Each target's exposure plus one, by viewer and by the number that is its name; 0 if unseen. */
typedef struct sight {
    double of[PLAYERS][PLAYERS];
    size_t first_viewer, count;
} sight;

static cld_status note(void *user, size_t viewer, const cld_sighting *seen, size_t count) {
    sight *all = user;
    for (size_t i = 0; i < count; i++) {
        all->of[all->first_viewer + viewer][strtoul(seen[i].name, NULL, 10)] = 1 + seen[i].exposure;
    }
    all->count += count;
    return CLD_OK;
}

static void add_numbered(cld_world *world, size_t number, const char *tag, cld_body body) {
    (void)snprintf(names[number], sizeof names[number], "%zu", number % PLAYERS);
    add_body(world, names[number], tag, body);
}

/* Returns the steps of one query for all viewers, over those of one query for each. */
static double compare_with_lone_viewers(const cld_world *world, cld_visibility query, int seed) {
    static sight together, alone;
    together = alone = (sight){0};
    cld_view now = cld_world_now(world);
    cld_work shared = {INT64_MAX}, separate = {INT64_MAX};
    ck_assert_int_eq(cld_visible(&now, &query, &shared, note, &together), CLD_OK);
    for (size_t i = 0; i < query.viewer_count; i++) {
        cld_visibility one = query;
        one.viewers += i;
        one.viewer_count = 1;
        alone.first_viewer = i;
        ck_assert_int_eq(cld_visible(&now, &one, &separate, note, &alone), CLD_OK);
        for (size_t j = 0; j < PLAYERS; j++) {
            if (fabs(together.of[i][j] - alone.of[i][j]) > 1e-6) {
                ck_abort_msg("seed %d: viewer %zu has %.9g of target %zu, but %.9g alone", seed, i,
                             together.of[i][j] - 1, j, alone.of[i][j] - 1);
            }
        }
    }
    return (double)(INT64_MAX - shared.steps) / (double)(INT64_MAX - separate.steps);
}

static bool one_in(scene *stage, int count) {
    return rng_int(&stage->random, 1, count) == 1;
}

/* The first viewer stands in a stack of beacons, so that the others get the cache. */
static void check_scene(scene *stage, int seed) {
    static model models[BODIES];
    cld_world *world = empty_world();
    bool players_block = one_in(stage, 3);
    for (size_t i = 0; i < BODIES; i++) {
        cld_body body = moved(scene_body(stage, &models[i]), scene_motion(stage), i < 3 ? 0 : 3);
        if (players_block && i % 2 == 0) {
            /* Whether one point hides another at the same place is down to rounding. */
            double size = 2 * stage->unit;
            body = scene_place(stage, one_in(stage, 2) ? box(size, size) : circle(size));
        }
        add_numbered(world, i, i % 2 == 0 ? "player" : "wall", body);
    }
    cld_viewer viewers[VIEWERS] = {
        {.point = {stage->origin.x + 200 * stage->unit, stage->origin.y}}};
    for (size_t i = 0; i < BEACONS; i++) {
        add_numbered(world, BODIES + i, "beacon",
                     at(circle(stage->unit), viewers[0].point.x, viewers[0].point.y));
    }
    for (size_t i = 1; i < VIEWERS; i++) {
        cld_vec point = i % 4 == 0 ? scene_point_near(stage, &models[i % 3]) : scene_point(stage);
        cld_vec away = scene_motion(stage);
        double scale = i % 4 == 0 ? 0 : i % 2 == 0 ? 3 : rng_real(&stage->random, 0, 5);
        viewers[i] = (cld_viewer){i < BODIES && i % 4 != 0 ? names[i] : NULL,
                                  {point.x + scale * away.x, point.y + scale * away.y}};
    }
    cld_visibility query = cld_visibility_make(viewers, VIEWERS, (cld_names){TARGETS, 2});
    query.blockers = (cld_names){BLOCKERS, players_block ? 2 : 0};
    query.within = rng_real(&stage->random, 0, 60) * stage->unit;
    query.spread = one_in(stage, 4) ? rng_real(&stage->random, 0, 3) : INFINITY;
    query.margin = one_in(stage, 4) ? rng_real(&stage->random, 0, 2) * stage->unit : 0;
    query.peek = one_in(stage, 8) ? rng_real(&stage->random, 0, 2) * stage->unit : 0;
    query.exposure = one_in(stage, 4);
    compare_with_lone_viewers(world, query, seed);
    cld_world_destroy(world);
}

START_TEST(viewers_see_the_same_together_as_alone) {
    for_scenes(150, false, check_scene);
}
END_TEST

/* Round players among pillars, which are one collider. */
static cld_world *make_arena(cld_viewer *viewers, size_t count) {
    cld_world *world = empty_world();
    rng random = {1};
    cld_part pillars[25];
    for (size_t i = 0; i < COUNT(pillars); i++) {
        size_t row = i / 5;
        pillars[i] = (cld_part){box(2, 2), {20.0 * (double)(i % 5), 20.0 * (double)row, 0}};
    }
    add_body(world, "pillars", "wall", at(compound(pillars, COUNT(pillars)), 0, 0));
    for (size_t i = 0; i < count; i++) {
        double x = rng_real(&random, 0, 80);
        add_numbered(world, i, "player", at(circle(0.5), x, rng_real(&random, 0, 80)));
        viewers[i] = (cld_viewer){names[i]};
    }
    return world;
}

START_TEST(viewers_in_the_open_share_most_of_their_work) {
    cld_viewer viewers[PLAYERS];
    cld_world *world = make_arena(viewers, PLAYERS);
    cld_visibility query = cld_visibility_make(viewers, PLAYERS, (cld_names){TARGETS, 1});
    ck_assert_double_lt(compare_with_lone_viewers(world, query, 0), 0.2);
    cld_world_destroy(world);
    release_shapes();
}
END_TEST

START_TEST(the_cache_fails_cleanly_for_want_of_memory_or_steps) {
    cld_viewer viewers[BEACONS];
    cld_world *world = make_arena(viewers, BEACONS);
    cld_visibility query = cld_visibility_make(viewers, BEACONS, (cld_names){TARGETS, 1});
    cld_view now = cld_world_now(world);
    static sight seen;
    seen.count = 0;
    ck_assert_int_eq(cld_visible(&now, &query, NULL, note, &seen), CLD_OK);
    size_t all = seen.count;
    cld_status status = CLD_NO_MEMORY;
    for (size_t limit = 1; status != CLD_OK; limit++) {
        test_allocator memory = test_allocator_make();
        memory.fail_from = _i == 0 ? limit : 0;
        cld_work work = {_i == 0 ? INT64_MAX : 17 * (int64_t)limit, &memory.allocator};
        seen.count = 0;
        status = cld_visible(&now, &query, &work, note, &seen);
        ck_assert_int_eq(status, seen.count == all ? CLD_OK
                                 : _i == 0         ? CLD_NO_MEMORY
                                                   : CLD_TOO_COSTLY);
        ck_assert_uint_eq(memory.live_blocks, 0);
    }
    cld_world_destroy(world);
    release_shapes();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, viewers_see_the_same_together_as_alone);
    tcase_add_test(tests, viewers_in_the_open_share_most_of_their_work);
    tcase_add_loop_test(tests, the_cache_fails_cleanly_for_want_of_memory_or_steps, 0, 2);
}
