/* Fails the Nth allocation, for rising N, of a start and of each request of script.jsonl. */
#include <stdlib.h>

#include "server/base/log.h"
#include "server/ops/op_table.h"
#include "tests/support/failing_malloc.h"
#include "tests/support/files.h"
#include "tests/support/local.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

enum { MOST_STEPS = 64, SLICES = 4 };

/* A run without failures: its replies, and the worlds before each step and after a restart. */
static struct {
    const char *lines[MOST_STEPS], *replies[MOST_STEPS], *states[MOST_STEPS + 1], *restarted;
    size_t count;
} script;

static settings config;

/* Logging and syncing are stubbed out, since the test starts the service thousands of times. */
void quiet_log(log_level level, const char *format, ...) __asm__("__wrap_log_line");
int skipped_fsync(int fd) __asm__("__wrap_fsync");
int skipped_fdatasync(int fd) __asm__("__wrap_fdatasync");

void quiet_log(log_level level, const char *format, ...) {
    (void)level, (void)format;
}

int skipped_fsync(int fd) {
    return fd < 0;
}

int skipped_fdatasync(int fd) {
    return fd < 0;
}

static void start(local_service *local) {
    error_info err;
    ck_assert_msg(local_open(local, &config, &err), "%s", err.message);
}

/* Asks about every collider that a `list` in the world gives. */
static void describe_world(local_service *local, const char *world, buffer *state) {
    char *names =
        strdup(local_ask(local, scratch_text("{\"op\":\"list\",\"world\":\"%s\"}", world)));
    char *rest = strchr(names, '[');
    for (const char *name; (name = strsep(&rest, "[,]")) != NULL;) {
        if (name[0] == '"') {
            const char *get =
                scratch_text("{\"op\":\"get\",\"world\":\"%s\",\"name\":%s}", world, name);
            buffer_printf(state, "%s %s", name, local_ask(local, get));
        }
    }
    free(names);
    buffer_add_text(state,
                    local_ask(local, scratch_text("{\"op\":\"pairs\",\"world\":\"%s\"}", world)));
}

static const char *describe(local_service *local) {
    static const char *const worlds[] = {"default", "match", "kept", "tmj", "tmx", "geojson"};
    buffer state = {0};
    buffer_add_text(&state, local_ask(local, "{\"op\":\"worlds\"}"));
    for (size_t i = 0; i < sizeof worlds / sizeof *worlds; i++) {
        describe_world(local, worlds[i], &state);
    }
    const char *text = scratch_text("%s", buffer_text(&state));
    buffer_free(&state);
    return text;
}

static const char *describe_restart(void) {
    local_service local;
    start(&local);
    const char *state = describe(&local);
    local_close(&local);
    return state;
}

static void assert_same(const char *found, const char *expected, const char *line, long nth) {
    size_t at = 0;
    while (found[at] != '\0' && found[at] == expected[at]) {
        at++;
    }
    size_t from = at > 100 ? at - 100 : 0;
    ck_assert_msg(found[at] == expected[at], "allocation %ld of %s:\n%.300s\nshould be\n%.300s",
                  nth, line, found + from, expected + from);
}

static void prepare(void) {
    static const world_source sources[] = {
        {"default", "tests/faults/levels/colliders.json"},
        {"tmj", "tests/faults/levels/map.tmj"},
        {"tmx", "tests/faults/levels/map.tmx"},
        {"ldtk", "tests/import/fixtures/mine.ldtk"},
        {"geojson", "tests/faults/levels/zones.geojson"},
    };
    config = settings_default();
    config.sources = sources;
    config.source_count = sizeof sources / sizeof *sources;
    config.state = scratch_path("state");
    local_service local;
    start(&local);
    char *rest = (char *)scratch_read("tests/faults/script.jsonl");
    for (size_t i = 0;; script.count = ++i) {
        ck_assert_uint_lt(i, MOST_STEPS);
        script.states[i] = describe(&local);
        if (*rest == '\0') {
            break;
        }
        script.lines[i] = strsep(&rest, "\n");
        script.replies[i] = scratch_text("%s", local_ask(&local, script.lines[i]));
    }
    local_close(&local);
    script.restarted = describe_restart();
}

/* Only `stats`, and the version that `changes` begins with, may differ from run to run. */
static void assert_reply(const char *reply, size_t step, size_t failed_step, long nth) {
    ck_assert_ptr_nonnull(reply);
    if (strstr(script.lines[step], "\"stats\"") != NULL) {
        assert_has(reply, REPLY_OK);
    } else if (strstr(script.lines[step], "\"changes\"") != NULL) {
        assert_has(reply, strstr(script.replies[step], "\"tick\""));
    } else {
        assert_same(reply, script.replies[step], script.lines[failed_step], nth);
    }
}

/* With no room even for an error the connection is closed, so this opens an equivalent one. */
static void reconnect(local_service *local, size_t step) {
    ck_assert(local_reconnect(local));
    for (size_t i = 0; i < step; i++) {
        if (strstr(script.lines[i], "\"use\"") != NULL) {
            local_ask(local, script.lines[i]);
        }
    }
}

/* Runs the whole script with a failure in one step. Returns whether it had `nth` allocations. */
static bool run_with_failure(size_t step, long nth, bool lasting) {
    const char *line = script.lines[step];
    files_empty_folder(config.state);
    local_service local;
    start(&local);
    for (size_t i = 0; i < step; i++) {
        local_ask(&local, script.lines[i]);
    }
    failing_malloc_begin(nth, lasting);
    const char *reply = local_ask(&local, line);
    bool failed = failing_malloc_end();
    if (reply == NULL || strstr(reply, REPLY_CODE("out-of-memory")) != NULL) {
        ck_assert(failed && local.closed == (reply == NULL));
        if (local.closed) {
            reconnect(&local, step);
        }
        assert_same(describe(&local), script.states[step], line, nth);
        reply = local_ask(&local, line);
    }
    assert_reply(reply, step, step, nth);
    /* What a failure did to history, sensors or overrides shows only in later answers. */
    for (size_t i = step + 1; i < script.count; i++) {
        assert_reply(local_ask(&local, script.lines[i]), i, step, nth);
    }
    assert_same(describe(&local), script.states[script.count], line, nth);
    local_close(&local);
    assert_same(describe_restart(), script.restarted, line, nth);
    return failed;
}

START_TEST(a_request_gives_its_answer_or_changes_nothing) {
    for (size_t step = (size_t)_i / 2; step < script.count; step += SLICES) {
        for (long nth = 1; run_with_failure(step, nth, _i % 2 == 1); nth++) {
        }
    }
}

START_TEST(a_start_loads_everything_or_says_out_of_memory) {
    long nth = 0;
    for (bool failed = true; failed;) {
        local_service local;
        error_info err;
        failing_malloc_begin(++nth, _i == 1);
        bool started = local_open(&local, &config, &err);
        failed = failing_malloc_end();
        if (started) {
            assert_same(describe(&local), script.restarted, "the start", nth);
            local_close(&local);
        } else {
            ck_assert_msg(failed && err.code == ERROR_OUT_OF_MEMORY, "%ld: %s", nth, err.message);
        }
    }
    ck_assert_int_gt(nth, 50);
}

START_TEST(the_script_has_every_operation_succeed) {
    for (size_t each = 0; each < OP_TABLE.count; each++) {
        const char *op = scratch_text("\"op\":\"%s\"", OP_TABLE.operations[each].name);
        bool found = false;
        for (size_t i = 0; i < script.count; i++) {
            found |= strstr(script.lines[i], op) != NULL && strstr(script.replies[i], REPLY_OK);
        }
        ck_assert_msg(found, "script.jsonl needs a request with %s", op);
    }
    ck_assert_uint_gt(OP_TABLE.count, 20);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, prepare, NULL);
    tcase_add_test(tests, the_script_has_every_operation_succeed);
    tcase_add_loop_test(tests, a_start_loads_everything_or_says_out_of_memory, 0, 2);
    tcase_add_loop_test(tests, a_request_gives_its_answer_or_changes_nothing, 0, 2 * SLICES);
}
