/* Moves in a world large enough to use the move buffer, which no answer may reveal. */
#include "core/world/world.h"
#include "tests/world/audit.h"
#include "tests/world/scene.h"

/* Each disc has a row to itself, so whatever is in a row is that disc. */
enum { DISCS = 2500, ROW = 4, COLUMNS = 5000, CHANGES = 3000, RESTLESS = 40, IDLE_MOVERS = 200 };

typedef struct rows {
    test_allocator memory;
    cld_world *world;
    cld_shape *disc;
    double x[DISCS];
    rng random;
} rows;

static cld_pose pose_in(size_t row, double x) {
    return (cld_pose){x, (double)(row * ROW), 0};
}

static void fill(rows *scene) {
    scene->memory = test_allocator_make();
    scene->world = new_world(NULL, 2, &scene->memory);
    tick(scene->world, (cld_tick){.number = -1}); /* so that moves stay in the discs' own tree */
    scene->disc = circle(1);
    scene->random = (rng){11};
    for (size_t row = 0; row < DISCS; row++) {
        scene->x[row] = rng_int(&scene->random, 0, COLUMNS);
        put(scene->world, numbered("d", row).text, cld_shape_retain(scene->disc), scene->x[row],
            pose_in(row, 0).y);
    }
}

static void empty(rows *scene) {
    cld_world_destroy(scene->world);
    cld_shape_release(scene->disc);
    ck_assert_uint_eq(scene->memory.live_bytes, 0);
}

static uint32_t waiting_in(const cld_world *world) {
    const cld__move_buffer *move_buffer =
        (const cld__move_buffer *)world->present.catalog.move_buffer;
    return move_buffer != NULL ? move_buffer->leaf.count : 0;
}

/* Each kind of search finds the disc, and only once. */
static void expect_at(cld_view view, size_t row, double x) {
    label name = numbered("d", row);
    double y = pose_in(row, x).y;
    REQUIRE(strcmp(names_at(view, x, y), name.text) == 0, "overlap of %s", name.text);
    cld_search search = {.view = view, .limit = SIZE_MAX};
    cld_hits hits;
    MUST(cld_search_ray(&search, (cld_vec){-ROW, y}, (cld_vec){COLUMNS + ROW, y}, true, &hits));
    REQUIRE(strcmp(names_of(&hits), name.text) == 0, "ray through %s", name.text);
    MUST(cld_search_nearest(&search, &(cld_nearby){.point = {x, y}, .within = 2}, &hits));
    REQUIRE(strcmp(names_of(&hits), name.text) == 0, "nearest to %s", name.text);
}

static cld_status move_or_replace(rows *scene, size_t row, double x, bool replace) {
    label name = numbered("d", row);
    cld_collider collider = {.name = name.text, .shape = scene->disc, .pose = pose_in(row, x)};
    return replace ? cld_world_put(scene->world, &collider, 1, NULL)
                   : cld_world_move(scene->world, name.text, collider.pose);
}

/* Gives the change ever more memory until it succeeds, and gives the number of failures. */
static size_t starve(rows *scene, size_t row, double x, bool replace) {
    for (size_t failures = 0;; failures++) {
        scene->memory.fail_from = scene->memory.requests + 1 + failures;
        cld_status status = move_or_replace(scene, row, x, replace);
        scene->memory.fail_from = 0;
        if (status == CLD_OK) {
            scene->x[row] = x;
            return failures;
        }
        REQUIRE(status == CLD_NO_MEMORY, "row %zu", row);
        expect_at(cld_world_now(scene->world), row, scene->x[row]);
    }
}

static void expect_all(const cld_world *world, const double *x) {
    audit_world(world);
    for (size_t row = 0; row < RESTLESS; row++) {
        expect_at(cld_world_now(world), row, x[row]);
    }
}

START_TEST(waiting_moves_survive_copies_deletes_and_failures) {
    static rows scene;
    fill(&scene);
    cld_world *copy = NULL;
    double copied[RESTLESS];
    size_t failures = 0, full = 0;
    for (int i = 0; i < CHANGES; i++) {
        if (i % 100 == 0) {
            copy = new_world(scene.world, 0, &scene.memory);
            memcpy(copied, scene.x, sizeof copied);
        }
        size_t row = rng_bits(&scene.random) % (i % 3 == 0 ? RESTLESS : DISCS);
        if (i % 7 == 0) {
            MUST(cld_world_delete(scene.world, numbered("d", row).text));
            MUST(move_or_replace(&scene, row, scene.x[row], true));
        }
        /* A short step leaves the old entry where searches meet it too. */
        double x = i % 2 == 0 ? rng_int(&scene.random, 0, COLUMNS) : fabs(scene.x[row] - 0.5);
        failures += starve(&scene, row, x, i % 5 == 0);
        full += waiting_in(scene.world) == CLD__BVH_WIDTH;
        expect_at(cld_world_now(scene.world), row, x);
        if (i % 100 == 99) {
            expect_all(scene.world, scene.x);
            expect_all(copy, copied);
            cld_world_destroy(copy);
        }
    }
    ck_assert(failures > 100 && full > 10);
    empty(&scene);
}
END_TEST

START_TEST(the_past_is_right_while_moves_wait_in_it) {
    static rows scene;
    fill(&scene);
    /* With this many idle movers, no tick rebuilds them, so the discs stay in the catalog. */
    for (int64_t number = 0; number < 2; number++) {
        for (size_t i = 0; i < IDLE_MOVERS; i++) {
            put(scene.world, numbered("idle", i).text, circle(1), (double)number, -100);
        }
        tick(scene.world, (cld_tick){.number = number});
    }
    size_t waiting = 0;
    for (int64_t number = 2; number < 40; number++) {
        double before[RESTLESS];
        memcpy(before, scene.x, sizeof before);
        for (int i = 0; i < RESTLESS / 4; i++) {
            size_t row = rng_bits(&scene.random) % RESTLESS;
            starve(&scene, row,
                   i % 2 == 0 ? rng_int(&scene.random, 0, COLUMNS) : fabs(scene.x[row] - 0.5),
                   false);
        }
        tick(scene.world, (cld_tick){.number = number});
        waiting += waiting_in(scene.world);
        for (size_t row = 0; row < RESTLESS; row++) {
            expect_at(view_at(scene.world, (double)number - 1), row, before[row]);
            expect_at(view_at(scene.world, (double)number - 0.5), row,
                      (before[row] + scene.x[row]) / 2);
        }
    }
    ck_assert_uint_gt(waiting, 40);
    expect_all(scene.world, scene.x);
    empty(&scene);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, waiting_moves_survive_copies_deletes_and_failures);
    tcase_add_test(tests, the_past_is_right_while_moves_wait_in_it);
}
