/* What the store keeps, and how it behaves while the disk works. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/store/rig.h"

static struct stat about(const char *name) {
    struct stat found;
    ck_assert_int_eq(stat(path_join(folder.text, name).text, &found), 0);
    return found;
}

/* Run with a compaction before each of the commits, and with none. */
START_TEST(records_fold_alike_wherever_the_snapshot_falls) {
    const record changes[] = {
        PUT("w", "moved", "one", 1),
        MOVE("w", "moved", 2),
        MOVE("w", "filed", 3),
        MOVE("w", "filed", 4),
        MOVE("w", "replaced", 5),
        PUT("w", "replaced", "two", 6),
        PUT("w", "deleted", "three", 7),
        DELETE("w", "deleted"),
        DELETE("w", "back"),
        PUT("w", "back", "four", 8),
        PUT("w", "reverted", "five", 9),
        FORGET("w", "reverted"),
        MOVE("w", "reverted", 10),
        DELETE("w", "forgotten"),
        FORGET("w", "forgotten"),
        CREATE("dropped", "{}"),
        PUT("dropped", "a", "six", 11),
        DROP("dropped"),
        PUT("again", "old", "seven", 12),
        CREATE("again", "options"),
        PUT("again", "new", "eight", 13),
        CREATE("empty", ""),
    };
    rig test;
    rig_open(&test);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        if (i == (size_t)_i) {
            rig_compact(&test);
        }
        rig_commit(&test, &changes[i], 1);
    }
    rig_close(&test);
    ck_assert_str_eq(restored_from(folder.text),
                     "create again options;put again new eight 13;create empty ;"
                     "put w back four 8;delete w deleted;move w filed 4;put w moved one 2;"
                     "put w replaced two 6;move w reverted 10;");
    ck_assert_str_eq(log_take(), "");
}

START_TEST(a_retracted_commit_is_gone_and_an_empty_one_takes_nothing_back) {
    rig test;
    rig_open(&test);
    COMMIT(&test, MOVE("w", "a", 1));
    COMMIT(&test, MOVE("w", "a", 2), MOVE("w", "b", 2));
    store_retract(test.state);
    COMMIT(&test, MOVE("w", "c", 3));
    rig_commit(&test, NULL, 0);
    store_retract(test.state);
    rig_close(&test);
    ck_assert_str_eq(restored_from(folder.text), "move w a 1;move w c 3;");
}

static void idle(uv_timer_t *timer) {
    (void)timer;
}

START_TEST(a_commit_is_synced_unasked) {
    rig test;
    rig_open(&test);
    uv_timer_t keep_alive;
    uv_timer_init(&test.loop, &keep_alive);
    uv_timer_start(&keep_alive, idle, 10, 10);
    COMMIT(&test, MOVE("w", "a", 1));
    while (test.synced < 1) {
        uv_run(&test.loop, UV_RUN_ONCE);
    }
    ck_assert_int_eq(test.failed_syncs, 0);
    uv_close((uv_handle_t *)&keep_alive, NULL);
    rig_close(&test);
}

START_TEST(a_commit_during_a_sync_gets_the_next_one) {
    rig test;
    rig_open(&test);
    COMMIT(&test, MOVE("w", "a", 1));
    store_sync(test.state);
    COMMIT(&test, MOVE("w", "a", 2));
    ck_assert_uint_eq(store_sync(test.state), 2);
    while (test.synced < 2) {
        uv_run(&test.loop, UV_RUN_ONCE);
    }
    rig_close(&test);
}

START_TEST(the_folder_stays_small_and_private) {
    umask(0);
    file_path inner = path_join(folder.text, "a/b");
    rig test;
    ck_assert(rig_try_open(&test, inner.text));
    for (int round = 0; round < 5; round++) {
        COMMIT(&test, MOVE("w", "a", round));
        rig_compact(&test);
    }
    off_t size = about("a/b/snapshot").st_size + about("a/b/journal").st_size;
    ck_assert_int_eq((off_t)store_get_status(test.state).bytes, size);
    rig_close(&test);
    buffer all = files_contents(inner.text);
    ck_assert_uint_lt(all.length, 200);
    buffer_free(&all);
    ck_assert_uint_eq(about("a/b").st_mode & 0777, 0700);
    ck_assert_uint_eq(about("a/b/snapshot").st_mode & 0777, 0600);
    ck_assert_uint_eq(about("a/b/journal").st_mode & 0777, 0600);
}

START_TEST(a_large_state_is_not_rewritten_for_small_changes) {
    static char text[700 * 1000];
    memset(text, 'x', sizeof text - 1);
    rig test;
    rig_open(&test);
    COMMIT(&test, PUT("w", "a", text, 1), PUT("w", "b", text, 2), PUT("w", "c", text, 3));
    rig_settle(&test);
    rig_add_ballast(&test);
    COMMIT(&test, DELETE("w", "b"));
    rig_settle(&test);
    ck_assert_uint_eq(store_get_status(test.state).compactions, 1);
    rig_close(&test);
    ck_assert_str_eq(restored_from(folder.text),
                     "put w a xxxxxxxxxxxxxxxx 1;delete w b;put w c xxxxxxxxxxxxxxxx 3;");
}

START_TEST(a_folder_has_one_store_at_a_time) {
    rig first;
    rig second;
    rig_open(&first);
    ck_assert(!rig_try_open(&second, folder.text));
    assert_has(second.err.message, "in use by another collided");
    rig_close(&first);
    rig_open(&second);
    rig_close(&second);
}

START_TEST(a_file_is_no_folder) {
    files_write_text(folder.text, "file", "");
    rig test;
    ck_assert(!rig_try_open(&test, path_join(folder.text, "file").text));
    assert_has(test.err.message, "Not a directory");
}

START_TEST(a_backup_holds_off_compaction_but_not_changes) {
    rig test;
    rig_open(&test);
    int lock = open(path_join(folder.text, "backup.lock").text, O_RDONLY);
    ck_assert_int_eq(flock(lock, LOCK_EX | LOCK_NB), 0);
    rig_add_ballast(&test);
    COMMIT(&test, MOVE("w", "a", 1));
    rig_settle(&test);
    ck_assert_uint_eq(test.synced, 1);
    ck_assert_uint_eq(store_get_status(test.state).compactions, 0);
    ck_assert_int_eq(flock(lock, LOCK_UN), 0);
    rig_settle(&test);
    ck_assert_uint_eq(store_get_status(test.state).compactions, 1);
    ck_assert_int_eq(flock(lock, LOCK_EX | LOCK_NB), 0);
    close(lock);
    rig_close(&test);
}

void add_tests(TCase *tests) {
    use_folder(tests);
    tcase_add_loop_test(tests, records_fold_alike_wherever_the_snapshot_falls, 0, 23);
    tcase_add_test(tests, a_retracted_commit_is_gone_and_an_empty_one_takes_nothing_back);
    tcase_add_test(tests, a_commit_is_synced_unasked);
    tcase_add_test(tests, a_commit_during_a_sync_gets_the_next_one);
    tcase_add_test(tests, the_folder_stays_small_and_private);
    tcase_add_test(tests, a_large_state_is_not_rewritten_for_small_changes);
    tcase_add_test(tests, a_folder_has_one_store_at_a_time);
    tcase_add_test(tests, a_file_is_no_folder);
    tcase_add_test(tests, a_backup_holds_off_compaction_but_not_changes);
}
