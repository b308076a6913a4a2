/* Files that are cut, corrupted, missing or too new. */
#include <stdio.h>

#include "server/store/journal.h"
#include "tests/store/rig.h"

enum { COMMITS = 3 };

/* What is restored after each commit of the journal, and where that commit ends. */
static const char *const states[COMMITS + 1] = {
    "put w a box 1;",
    "put w a box 2;",
    "create v {};put v b circle 3;put w a box 2;",
    "create v {};put v b circle 3;delete w a;",
};
static size_t ends[COMMITS + 1];

static void fill(void) {
    rig test;
    rig_open(&test);
    COMMIT(&test, PUT("w", "a", "box", 1));
    rig_compact(&test);
    size_t snapshot_size = store_get_status(test.state).bytes - FILE_HEADER_SIZE;
    ends[0] = FILE_HEADER_SIZE;
    COMMIT(&test, MOVE("w", "a", 2));
    ends[1] = store_get_status(test.state).bytes - snapshot_size;
    COMMIT(&test, CREATE("v", "{}"), PUT("v", "b", "circle", 3));
    ends[2] = store_get_status(test.state).bytes - snapshot_size;
    COMMIT(&test, DELETE("w", "a"));
    ends[3] = store_get_status(test.state).bytes - snapshot_size;
    rig_close(&test);
}

static size_t commits_within(size_t length) {
    size_t count = 0;
    while (count < COMMITS && ends[count + 1] <= length) {
        count++;
    }
    return count;
}

/* The start is refused in words that name the file, and no file changes. */
static const char *refusal(const char *name) {
    static rig test;
    buffer before = files_contents(folder.text);
    ck_assert_msg(!rig_try_open(&test, folder.text), "restored %s", test.restored);
    buffer after = files_contents(folder.text);
    ck_assert(before.length == after.length &&
              memcmp(before.bytes, after.bytes, after.length) == 0);
    buffer_free(&before);
    buffer_free(&after);
    ck_assert_int_eq(test.err.code, ERROR_STORAGE);
    ck_assert_str_eq(test.restored, "");
    assert_has(test.err.message, path_join(folder.text, name).text);
    assert_has(test.err.message, "backup");
    return test.err.message;
}

/* The start keeps that many commits, and what is appended next is read back too. */
static void assert_recovers(size_t commits, bool warns) {
    rig test;
    rig_open(&test);
    ck_assert_str_eq(test.restored, states[commits]);
    ck_assert_int_eq(strstr(log_take(), "torn tail") != NULL, warns);
    COMMIT(&test, MOVE("z", "z", 9));
    rig_close(&test);
    char expected[200];
    (void)snprintf(expected, sizeof expected, "%smove z z 9;", states[commits]);
    ck_assert_str_eq(restored_from(folder.text), expected);
    ck_assert_str_eq(log_take(), "");
}

START_TEST(a_journal_cut_or_zeroed_anywhere_keeps_its_whole_commits) {
    bool zeroed = _i == 1;
    buffer file = files_read(folder.text, JOURNAL);
    for (size_t cut = file.length; cut-- > 0;) {
        file.bytes[cut] = 0;
        files_write(folder.text, JOURNAL, file.bytes, zeroed ? file.length : cut);
        if (cut < FILE_HEADER_SIZE) {
            refusal(JOURNAL);
        } else {
            assert_recovers(commits_within(cut), zeroed || ends[commits_within(cut)] != cut);
        }
    }
    buffer_free(&file);
}

START_TEST(leftover_bytes_after_the_last_commit_are_cut) {
    buffer file = files_read(folder.text, JOURNAL);
    for (int extra = 1; extra < 60; extra++) {
        buffer_add_byte(&file, (char)(extra * 37));
        files_write(folder.text, JOURNAL, file.bytes, file.length);
        assert_recovers(COMMITS, true);
    }
    buffer_free(&file);
}

START_TEST(a_changed_byte_anywhere_stops_the_start) {
    static const char flips[] = {0x01, 0x40, (char)0xff};
    const char *name = _i == 0 ? JOURNAL : SNAPSHOT;
    buffer file = files_read(folder.text, name);
    for (size_t at = 0; at < file.length; at++) {
        char place[40];
        (void)snprintf(place, sizeof place, "damaged at byte %zu:",
                       at < FILE_HEADER_SIZE ? 0 : ends[_i == 0 ? commits_within(at) : 0]);
        for (size_t i = 0; i < sizeof flips; i++) {
            file.bytes[at] = (char)(file.bytes[at] ^ flips[i]);
            files_write(folder.text, name, file.bytes, file.length);
            const char *message = refusal(name);
            ck_assert_msg(strstr(message, place) != NULL || (at >= 8 && at < 12), "%s", message);
            file.bytes[at] = (char)(file.bytes[at] ^ flips[i]);
        }
    }
    buffer_free(&file);
}

START_TEST(a_hole_before_whole_commits_is_damage_and_the_advice_works) {
    buffer file = files_read(folder.text, JOURNAL);
    memset(file.bytes + ends[1], 0, ends[2] - ends[1]);
    files_write(folder.text, JOURNAL, file.bytes, file.length);
    char advice[40];
    (void)snprintf(advice, sizeof advice, "truncate -s %zu ", ends[1]);
    assert_has(refusal(JOURNAL), advice);
    files_write(folder.text, JOURNAL, file.bytes, ends[1]);
    assert_recovers(1, false);
    buffer_free(&file);
}

START_TEST(a_snapshot_cut_anywhere_stops_the_start) {
    buffer file = files_read(folder.text, SNAPSHOT);
    for (size_t cut = 0; cut < file.length; cut++) {
        files_write(folder.text, SNAPSHOT, file.bytes, cut);
        refusal(SNAPSHOT);
    }
    buffer_free(&file);
}

START_TEST(a_missing_or_newer_file_stops_the_start) {
    const char *name = _i == 0 ? JOURNAL : SNAPSHOT;
    buffer file = files_read(folder.text, name);
    file.bytes[8] = STORE_VERSION + 1;
    files_write(folder.text, name, file.bytes, file.length);
    buffer_free(&file);
    assert_has(refusal(name), scratch_text("format version %d", STORE_VERSION + 1));
    files_remove(folder.text, name);
    assert_has(refusal(name), "is missing");
}

START_TEST(a_journal_that_is_being_folded_must_be_there_and_whole) {
    rig test;
    rig_open(&test);
    disk_break(CALL_RENAME, 3, true);
    rig_add_ballast(&test);
    rig_commit(&test, NULL, 0);
    rig_settle(&test);
    rig_close(&test);
    ck_assert(disk_mend());
    buffer file = files_read(folder.text, OLD_JOURNAL);
    for (size_t cut = 0; cut <= ends[COMMITS]; cut++) {
        files_write(folder.text, OLD_JOURNAL, file.bytes, cut);
        refusal(OLD_JOURNAL);
    }
    buffer_free(&file);
    files_remove(folder.text, OLD_JOURNAL);
    assert_has(refusal(JOURNAL), "generation 3 where 2 should follow");
}

void add_tests(TCase *tests) {
    use_folder(tests);
    tcase_add_checked_fixture(tests, fill, NULL);
    tcase_add_loop_test(tests, a_journal_cut_or_zeroed_anywhere_keeps_its_whole_commits, 0, 2);
    tcase_add_test(tests, leftover_bytes_after_the_last_commit_are_cut);
    tcase_add_loop_test(tests, a_changed_byte_anywhere_stops_the_start, 0, 2);
    tcase_add_test(tests, a_hole_before_whole_commits_is_damage_and_the_advice_works);
    tcase_add_test(tests, a_snapshot_cut_anywhere_stops_the_start);
    tcase_add_loop_test(tests, a_missing_or_newer_file_stops_the_start, 0, 2);
    tcase_add_test(tests, a_journal_that_is_being_folded_must_be_there_and_whole);
}
