/* Failing calls and power cuts at every point of a script, which has a restart and a compaction. */
#include <stdio.h>
#include <unistd.h>

#include "tests/store/power_cut.h"
#include "tests/store/rig.h"
#include "tests/support/failing_malloc.h"

enum { MOST_STATES = 32, CUTS_AT_EACH_POINT = 6 };

/* Every state that the journal has been in, and the part of the trace where a power cut may leave
 * it: from when its write began, until a later one is reported as synced. */
typedef struct story {
    struct era {
        char state[512];
        uint64_t commit; /* that a sync must reach to make it safe; 0 once that is past */
        size_t from, until;
    } eras[MOST_STATES];
    size_t count, current;
    uint64_t commits;
    int changes;
} story;

static struct era *begin_era(story *told) {
    struct era *next = &told->eras[told->count++];
    *next = told->eras[told->current];
    next->from = trace_length();
    next->until = SIZE_MAX;
    next->commit = 0;
    return next;
}

/* Commits two records, so that half a commit would show. */
static void change(story *told, rig *test, bool retracted) {
    int number = ++told->changes;
    char world[16];
    (void)snprintf(world, sizeof world, "w%02d", number);
    struct era *next = begin_era(told);
    size_t length = strlen(next->state);
    (void)snprintf(next->state + length, sizeof next->state - length, "create %s {};move %s a %d;",
                   world, world, number);
    store_add(test->state, &CREATE(world, "{}"));
    store_add(test->state, &MOVE(world, "a", number));
    if (!store_commit(test->state, &test->err)) {
        ck_assert(test->err.code == ERROR_STORAGE || test->err.code == ERROR_OUT_OF_MEMORY);
        told->count--;
        return;
    }
    told->commits++;
    if (retracted) {
        store_retract(test->state);
        next = begin_era(told);
    }
    next->commit = told->commits;
    told->current = told->count - 1;
}

static bool turn(story *told, rig *test) {
    bool more = uv_run(&test->loop, UV_RUN_ONCE) != 0;
    for (size_t safe = 0; safe < told->count; safe++) {
        if (told->eras[safe].commit == 0 || told->eras[safe].commit > test->synced) {
            continue;
        }
        for (size_t i = 0; i < safe; i++) {
            if (told->eras[i].until == SIZE_MAX) {
                told->eras[i].until = trace_length();
            }
        }
    }
    return more;
}

static bool start(story *told, rig *test) {
    told->commits = 0;
    for (size_t i = 0; i < told->count; i++) {
        told->eras[i].commit = 0;
    }
    if (!rig_try_open(test, folder.text)) {
        ck_assert_msg(strstr(test->err.message, "a backup") == NULL, "%s", test->err.message);
        return false;
    }
    ck_assert_str_eq(test->restored, told->eras[told->current].state);
    return true;
}

static void sync_and_wait(story *told, rig *test) {
    store_sync(test->state);
    while (turn(told, test)) {
    }
}

static void run_script(story *told) {
    *told = (story){.eras[0].until = SIZE_MAX, .count = 1};
    trace_begin();
    rig test;
    if (start(told, &test)) {
        change(told, &test, false);
        change(told, &test, true);
        rig_close(&test);
    }
    if (start(told, &test)) {
        change(told, &test, false);
        sync_and_wait(told, &test);
        rig_add_ballast(&test);
        change(told, &test, false);
        /* Changes go on during the syncs before and after the rotation, and during the merge. */
        for (int round = 0; round < 4; round++) {
            store_sync(test.state);
            change(told, &test, false);
            turn(told, &test);
        }
        change(told, &test, false);
        sync_and_wait(told, &test);
        rig_close(&test);
    }
    trace_end();
}

static void check_power_cut(const story *told, size_t events, rng *luck) {
    file_path after = files_empty_folder(scratch_path("after"));
    power_cut(events, luck, after.text);
    rig test;
    ck_assert_msg(rig_try_open(&test, after.text), "after %zu events: %s", events,
                  test.err.message);
    bool allowed = false;
    for (const struct era *era = told->eras; era < told->eras + told->count; era++) {
        allowed |=
            era->from <= events && events < era->until && strcmp(era->state, test.restored) == 0;
    }
    ck_assert_msg(allowed, "after %zu events: %s", events, test.restored);
    /* It goes on from there, and finishes any compaction. */
    rig_settle(&test);
    rig_close(&test);
    ck_assert_int_eq(test.failed_syncs, 0);
    ck_assert_int_ne(access(path_join(after.text, "journal.old").text, F_OK), 0);
    ck_assert_int_ne(access(path_join(after.text, "journal.new").text, F_OK), 0);
    ck_assert_str_eq(restored_from(after.text), test.restored);
}

START_TEST(a_power_cut_anywhere_leaves_a_whole_state_no_older_than_the_last_sync) {
    story told;
    run_script(&told);
    ck_assert_uint_ne(told.eras[told.count - 2].until, SIZE_MAX);
    rng luck = {1};
    for (size_t events = 0; events <= trace_length(); events++) {
        for (int cut = 0; cut < CUTS_AT_EACH_POINT; cut++) {
            check_power_cut(&told, events, cut == 0 ? NULL : &luck);
        }
    }
}

START_TEST(a_failure_anywhere_loses_nothing_that_was_accepted) {
    bool of_memory = _i / 2 == 1;
    bool lasting = _i % 2 == 1;
    long nth = 0;
    for (bool failed = true; failed;) {
        nth++;
        files_empty_folder(folder.text);
        if (of_memory) {
            failing_malloc_begin(nth, lasting);
        } else {
            disk_break(CALL_ANY, nth, lasting);
        }
        story told;
        run_script(&told);
        failed = of_memory ? failing_malloc_end() : disk_mend();
        const char *restored = restored_from(folder.text);
        /* A disk that fails for good between a commit and its retraction has the last word. */
        bool stuck =
            lasting && !of_memory && told.count == 4 && strcmp(restored, told.eras[2].state) == 0;
        ck_assert_msg(stuck || strcmp(restored, told.eras[told.current].state) == 0,
                      "failure %ld: %s", nth, restored);
        check_power_cut(&told, trace_length(), NULL);
    }
    ck_assert_int_gt(nth, 15);
}

static void assert_refused(rig *test, const char *reason) {
    store_add(test->state, &MOVE("w", "refused", 0));
    ck_assert(!store_commit(test->state, &test->err));
    ck_assert_int_eq(test->err.code, ERROR_STORAGE);
    assert_has(test->err.message, reason);
    ck_assert(store_get_status(test->state).failing);
}

START_TEST(a_full_disk_refuses_changes_until_there_is_room) {
    rig test;
    rig_open(&test);
    COMMIT(&test, MOVE("w", "a", 1));
    disk_break(CALL_WRITE | CALL_CUT, 1, true);
    assert_refused(&test, "No space left");
    log_take();
    assert_refused(&test, "cannot store");
    ck_assert_str_eq(log_take(), "");
    disk_mend();
    COMMIT(&test, DELETE("w", "b"));
    ck_assert(!store_get_status(test.state).failing);
    rig_close(&test);
    ck_assert_str_eq(restored_from(folder.text), "move w a 1;delete w b;");
}

/* Runs with the failed pages still in memory, and with them lost. */
START_TEST(after_a_failed_sync_only_a_rewrite_makes_the_data_safe) {
    bool lost = _i == 1;
    rig test;
    rig_open(&test);
    COMMIT(&test, MOVE("w", "a", 1));
    disk_break(CALL_SYNC, 1, false);
    store_sync(test.state);
    uv_run(&test.loop, UV_RUN_ONCE);
    ck_assert_int_ge(test.failed_syncs, 1);
    assert_refused(&test, "Input/output error");
    if (lost) {
        file_path journal = path_join(folder.text, "journal");
        ck_assert(truncate(journal.text, 40) == 0 && truncate(journal.text, 400) == 0);
    }
    rig_settle(&test);
    ck_assert_uint_eq(test.synced, lost ? 0 : 1);
    ck_assert_int_eq(store_get_status(test.state).failing, lost);
    rig_close(&test);
}

START_TEST(a_failed_compaction_is_tried_again) {
    rig test;
    rig_open(&test);
    rig_add_ballast(&test);
    COMMIT(&test, MOVE("w", "a", 1));
    disk_break(CALL_RENAME | CALL_REMOVE, _i, true);
    rig_settle(&test);
    assert_has(log_take(), "compaction failed");
    COMMIT(&test, MOVE("w", "b", 2));
    disk_mend();
    clock_skip(60000);
    rig_settle(&test);
    ck_assert_uint_eq(store_get_status(test.state).compactions, 1);
    ck_assert_uint_lt(store_get_status(test.state).bytes, 200);
    rig_close(&test);
    ck_assert_str_eq(restored_from(folder.text), "move w a 1;move w b 2;");
}

void add_tests(TCase *tests) {
    use_folder(tests);
    tcase_add_test(tests, a_power_cut_anywhere_leaves_a_whole_state_no_older_than_the_last_sync);
    tcase_add_loop_test(tests, a_failure_anywhere_loses_nothing_that_was_accepted, 0, 4);
    tcase_add_test(tests, a_full_disk_refuses_changes_until_there_is_room);
    tcase_add_loop_test(tests, after_a_failed_sync_only_a_rewrite_makes_the_data_safe, 0, 2);
    tcase_add_loop_test(tests, a_failed_compaction_is_tried_again, 1, 5);
}
