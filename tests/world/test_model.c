/* Worlds against brute force, under random changes, copies and failures. */
#include "core/world/world.h"
#include "tests/world/audit.h"
#include "tests/world/oracle.h"

enum { TWINS = 3, SEEDS = 15, STEPS = 160, QUERIES = 3, MOST_WORLDS = STEPS + TWINS };

/* Set COLLIDE_SEED to try other seeds. */
static uint64_t seed_for(int run) {
    const char *first = getenv("COLLIDE_SEED");
    return (first != NULL ? (uint64_t)strtoull(first, NULL, 10) : 0) + (uint64_t)run;
}

typedef struct run {
    stage set;
    twin *twins[TWINS];
    test_allocator memories[MOST_WORLDS]; /* one for each world there has been */
    size_t world_count;
    test_allocator *owners[TWINS];
} run;

static void replace_twin(run *all, size_t index, twin *base) {
    test_allocator *memory = &all->memories[all->world_count++];
    *memory = test_allocator_make();
    twin *made = twin_create(&all->set, base, memory);
    if (all->twins[index] != NULL) {
        twin_destroy(all->twins[index]);
    }
    all->twins[index] = made;
    all->owners[index] = memory;
}

static void begin_run(run *all, uint64_t seed) {
    *all = (run){0};
    stage_open(&all->set, seed);
    for (size_t i = 0; i < TWINS; i++) {
        replace_twin(all, i, NULL);
    }
}

static void end_run(run *all) {
    for (size_t i = 0; i < TWINS; i++) {
        audit_world(all->twins[i]->world);
        twin_destroy(all->twins[i]);
    }
    for (size_t i = 0; i < all->world_count; i++) {
        ck_assert_uint_eq(all->memories[i].live_bytes, 0);
        ck_assert_uint_eq(all->memories[i].live_blocks, 0);
    }
    stage_close(&all->set);
}

/* Mostly the first, so that it builds up a history. Now and then one becomes a copy of another. */
static size_t choose_twin(run *all) {
    rng *random = &all->set.random;
    size_t index = rng_int(random, 0, 2) > 0 ? 0 : (size_t)rng_int(random, 0, TWINS - 1);
    if (rng_int(random, 0, index == 0 ? 80 : 6) == 0) {
        replace_twin(all, index, all->twins[rng_int(random, 0, TWINS - 1)]);
    }
    return index;
}

START_TEST(queries_equal_brute_force) {
    static run all;
    begin_run(&all, seed_for(_i));
    for (int step = 0; step < STEPS; step++) {
        twin *pair = all.twins[choose_twin(&all)];
        MUST(twin_change(pair, NULL));
        for (int i = 0; i < QUERIES; i++) {
            MUST(check_query(i == 0 ? all.twins[step % TWINS] : pair, NULL));
        }
        if (step % 16 == 0) {
            audit_world(pair->world);
        }
    }
    end_run(&all);
}
END_TEST

typedef cld_status action(twin *pair, cld_work *work);
typedef enum shortage { WORLD_MEMORY, SCRATCH_MEMORY, BUDGET, SHORTAGES } shortage;

/* Repeats the same action with more and more of what is short, until it succeeds. After each
 * failure the world must still equal its model. Gives the number of failures. */
static size_t starve(twin *pair, test_allocator *memory, action *act, shortage lacking) {
    rng start = pair->stage->random;
    for (size_t failures = 0, allowed = 0;; failures++, allowed += 1 + allowed / 6) {
        test_allocator scratch = test_allocator_make();
        cld_work work = {lacking == BUDGET ? (int64_t)(allowed * allowed * 16) : INT64_MAX,
                         &scratch.allocator};
        scratch.fail_from = lacking == SCRATCH_MEMORY ? 1 + allowed * allowed / 4 + allowed : 0;
        memory->fail_from = lacking == WORLD_MEMORY ? memory->requests + 1 + allowed : 0;
        pair->stage->random = start;
        cld_status status = act(pair, &work);
        memory->fail_from = 0;
        REQUIRE(scratch.live_blocks == 0, "seed %lu", pair->stage->seed);
        if (status == CLD_OK) {
            return failures;
        }
        REQUIRE(status == (lacking == BUDGET ? CLD_TOO_COSTLY : CLD_NO_MEMORY), "seed %lu: %s",
                pair->stage->seed, cld_status_text(status));
        if (act == twin_change) {
            audit_world(pair->world);
            MUST(check_query(pair, NULL));
        }
    }
}

START_TEST(a_call_that_fails_changes_nothing) {
    static run all;
    begin_run(&all, seed_for(_i));
    size_t failures = 0;
    for (int step = 0; step < (all.set.name_count < MODEL_NAMES ? STEPS : STEPS / 4); step++) {
        size_t index = choose_twin(&all);
        shortage lacking = step % 2 == 0 ? WORLD_MEMORY : (shortage)(step / 2 % SHORTAGES);
        failures += starve(all.twins[index], all.owners[index], twin_change, lacking);
        starve(all.twins[index], all.owners[index], check_query, (shortage)(step % SHORTAGES));
    }
    ck_assert_uint_gt(failures, 20);
    end_run(&all);
}
END_TEST

/* Small steps keep colliders in the mover store, across epochs and through failures. */
START_TEST(steady_movers_equal_brute_force) {
    static run all;
    begin_run(&all, seed_for(_i));
    all.set.steady = true;
    size_t with_movers = 0, with_ended_epochs = 0;
    for (int step = 0; step < STEPS; step++) {
        size_t index = choose_twin(&all);
        twin *pair = all.twins[index];
        if (step % (all.set.name_count < MODEL_NAMES ? 3 : 20) == 0) {
            starve(pair, all.owners[index], twin_change, (shortage)(step / 3 % SHORTAGES));
            audit_world(pair->world);
        }
        MUST(twin_change(pair, NULL));
        for (int i = 0; i < QUERIES; i++) {
            MUST(check_query(pair, NULL));
        }
        const cld__catalog *catalog = &pair->world->present.catalog;
        with_movers += catalog->mover_count > catalog->stale_movers;
        with_ended_epochs += pair->world->history.ended > 0;
    }
    ck_assert(with_movers > STEPS / 4 && with_ended_epochs > 0);
    end_run(&all);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, queries_equal_brute_force, 0, SEEDS);
    tcase_add_loop_test(tests, a_call_that_fails_changes_nothing, 0, 4);
    tcase_add_loop_test(tests, steady_movers_equal_brute_force, 0, 5);
}
