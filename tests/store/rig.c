#include "tests/store/rig.h"

#include <stdio.h>

file_path folder;

static void make_folder(void) {
    folder = files_empty_folder(scratch_path("store"));
}

void use_folder(TCase *tests) {
    tcase_add_checked_fixture(tests, make_folder, NULL);
}

static bool describe(void *user, const record *change, error_info *err) {
    static const char *const verbs[] = {"create", "drop", "put", "move", "delete", "forget"};
    rig *test = user;
    size_t length = strlen(test->restored);
    FILE *out = fmemopen(test->restored + length, sizeof test->restored - length, "w");
    (void)fprintf(out, "%s %s", verbs[change->type], change->world);
    if (change->name != NULL) {
        (void)fprintf(out, " %s", change->name);
    }
    if (change->text != NULL) {
        (void)fprintf(out, " %.16s", change->text);
    }
    if (change->type == RECORD_PUT || change->type == RECORD_MOVE) {
        (void)fprintf(out, " %g", change->pose.x);
    }
    (void)fputc(';', out);
    return fclose(out) == 0 || FAIL(err, ERROR_TOO_LARGE, "too much was restored");
}

static void on_synced(void *user, uint64_t commit, bool ok) {
    rig *test = user;
    if (ok) {
        test->synced = commit;
    } else {
        test->failed_syncs++;
    }
}

static void close_loop(rig *test) {
    uv_run(&test->loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&test->loop), 0);
}

bool rig_try_open(rig *test, const char *path) {
    *test = (rig){0};
    ck_assert_int_eq(uv_loop_init(&test->loop), 0);
    test->state =
        store_open(path, &test->loop, &(store_hooks){describe, on_synced, test}, &test->err);
    if (test->state == NULL) {
        close_loop(test);
    }
    return test->state != NULL;
}

void rig_open(rig *test) {
    ck_assert_msg(rig_try_open(test, folder.text), "%s", test->err.message);
}

void rig_close(rig *test) {
    store_close(test->state);
    close_loop(test);
}

void rig_commit(rig *test, const record *changes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        store_add(test->state, &changes[i]);
    }
    ck_assert_msg(store_commit(test->state, &test->err), "%s", test->err.message);
}

void rig_settle(rig *test) {
    store_sync(test->state);
    uv_run(&test->loop, UV_RUN_DEFAULT);
}

void rig_add_ballast(rig *test) {
    static char text[1024 * 1024 + 1];
    memset(text, 'b', sizeof text - 1);
    store_add(test->state, &CREATE("ballast", text));
    store_add(test->state, &DROP("ballast"));
}

void rig_compact(rig *test) {
    uint64_t before = store_get_status(test->state).compactions;
    rig_add_ballast(test);
    rig_commit(test, NULL, 0);
    rig_settle(test);
    ck_assert_uint_eq(store_get_status(test->state).compactions, before + 1);
}

const char *restored_from(const char *path) {
    static rig test;
    ck_assert_msg(rig_try_open(&test, path), "%s", test.err.message);
    rig_close(&test);
    return test.restored;
}
