/* --replay and --check --replay, of whole recordings, damaged ones and the version 1 fixture. */
#include <math.h>

#include "server/record/reader.h"
#include "tests/record/match.h"
#include "tests/support/files.h"
#include "tests/support/random.h"

/* match.rec is what version 1 recorded of match.jsonl, with a restart before tick 6. Never make it
 * again: every later release must read these bytes. */
#define FIXTURE "tests/record/version-1"

enum { FRAMES = 900, SAMPLES = 60 };

static bool try_replay(local_service *local, const char *path, error_info *err) {
    static const char *paths[1];
    static settings config;
    paths[0] = path;
    config = settings_default();
    config.replays = (cld_names){paths, 1};
    return local_open(local, &config, err);
}

static void open_replay(local_service *local, const char *path) {
    error_info err;
    ck_assert_msg(try_replay(local, path, &err), "%s", err.message);
}

typedef struct sample {
    double at;
    const char *world, *shot, *verdict;
} sample;

static sample take_sample(local_service *live, int frame) {
    buffer lines = match_frame(frame, true);
    sample taken = {.at = match_tick(frame) - frame % 4 * 0.75};
    taken.shot = scratch_text("%s", strrchr(lines.bytes, '\n') + 1);
    taken.world = describe_world(live, "m", taken.at);
    taken.verdict = ask(live, "%.*s,\"dry_run\":true}", (int)strlen(taken.shot) - 1, taken.shot);
    buffer_free(&lines);
    return taken;
}

START_TEST(any_moment_in_any_order_is_as_it_was_live) {
    enum { SPACING = FRAMES / SAMPLES };
    sample samples[SAMPLES];
    local_service local;
    must_open(&local, match_settings(true));
    play_frames(&local, 0, 0, true);
    for (int i = 0; i < SAMPLES; i++) {
        play_frames(&local, i * SPACING + 1, (i + 1) * SPACING, true);
        samples[i] = take_sample(&local, (i + 1) * SPACING);
    }
    const char *end = describe_world(&local, "m", NAN);
    local_close(&local);

    open_replay(&local, find_recording("*"));
    rng random = {3};
    for (int i = 0; i < SAMPLES; i++) {
        int chosen = i < SAMPLES / 2 ? 2 * i + 1 : rng_int(&random, 0, SAMPLES - 1);
        const sample *each = &samples[chosen];
        ck_assert_msg(strcmp(describe_world(&local, "m", each->at), each->world) == 0, "%g",
                      each->at);
        ck_assert_str_eq(ask(&local, "%s", each->shot), each->verdict);
        ck_assert_str_eq(ask(&local, "{\"verdict\":%d,%s", (chosen + 1) * SPACING * SHOTS_A_FRAME,
                             each->shot + 1),
                         each->verdict);
    }
    ck_assert(strcmp(describe_world(&local, "m", NAN), end) == 0);
    assert_has(ask(&local, "{\"op\":\"verdicts\",\"world\":\"m\",\"limit\":1}"), "\"total\":1800,");
    local_close(&local);
}

START_TEST(a_replay_is_read_only_and_knows_its_range) {
    static const char *const SHOT = "\"op\":\"validate-hit\",\"world\":\"m#1\",\"target\":\"bob\","
                                    "\"from\":[3,0],\"to\":[20,0]";
    local_service local;
    open_replay(&local, FIXTURE "/match.rec");
    assert_has(ask(&local, "{\"op\":\"worlds\"}"),
               "{\"name\":\"m#1\",\"colliders\":5,\"tick\":12,\"read_only\":true,\"replay\":true}");
    assert_has(ask(&local, "{\"op\":\"tick\",\"world\":\"m\",\"tick\":9}"),
               REPLY_CODE("read-only"));
    assert_has(ask(&local, "{\"op\":\"world-drop\",\"world\":\"m\"}"), REPLY_CODE("read-only"));
    assert_has(ask(&local, "{\"op\":\"list\",\"world\":\"m#1\",\"at\":13}"),
               "\"oldest\":1,\"newest\":12");
    assert_has(ask(&local, "{%s,\"at\":0}", SHOT), "\"oldest\":1,\"newest\":12");
    assert_has(ask(&local, "{%s,\"now\":13}", SHOT), REPLY_CODE("out-of-history"));
    assert_has(ask(&local, "{%s,\"at\":1,\"max_rewind\":2}", SHOT), "\"reason\":\"hit\"");
    assert_has(ask(&local, "{%s,\"at\":1,\"max_rewind\":2,\"now\":5}", SHOT), "too-old");
    assert_has(ask(&local, "{%s,\"verdict\":5}", SHOT), "the recording has 4 shots");
    assert_has(ask(&local, "{%s,\"verdict\":1,\"now\":5}", SHOT), "not both");
    assert_has(ask(&local, "{\"op\":\"shoot\",\"world\":\"m#1\",\"from\":[12,4],\"to\":[12,4.1],"
                           "\"at\":1,\"until\":12,\"tags\":[\"player\"]}"),
               "\"name\":\"bob\"");
    /* The live world had too little history for this gap. */
    assert_has(ask(&local, "{\"op\":\"get\",\"world\":\"m#1\",\"name\":\"bob\",\"at\":7}"),
               "\"y\":2,");
    assert_has(ask(&local, "{\"op\":\"world-create\",\"world\":\"copy\",\"base\":\"m\"}"),
               REPLY_OK);
    assert_has(ask(&local, "{\"op\":\"verdicts\",\"world\":\"m\",\"limit\":1}"), "\"total\":4,");
    local_close(&local);
}

START_TEST(version_1_replays_as_its_requests_play) {
    local_service live, replay;
    settings config = settings_default();
    config.record = scratch_path("recordings");
    must_open(&live, &config);
    open_replay(&replay, FIXTURE "/match.rec");
    const char *round = "m#1";
    for (char *rest = (char *)scratch_read(FIXTURE "/match.jsonl"); *rest != '\0';) {
        const char *line = strsep(&rest, "\n");
        assert_has(local_ask(&live, line), REPLY_OK);
        round = strstr(line, "\"reset\"") != NULL ? "m" : round;
        if (strstr(line, "\"tick\":") != NULL) {
            double tick = (double)number_after(line, "\"tick\":");
            ck_assert_str_eq(describe_world(&replay, round, tick),
                             describe_world(&live, "m", tick));
        }
    }
    assert_has(ask(&replay, "{\"op\":\"verdicts\",\"world\":\"m\",\"reason\":\"blocked\"}"),
               "[{\"number\":3,\"tick\":5,\"world\":\"m#1\",\"request\":{\"op\":\"validate-hit\"");
    local_close(&replay);
    local_close(&live);
}

/* Writes the recording again with the first letter of `text` changed, and right checksums. */
static const char *rewrite(const char *path, const char *text, char letter) {
    recording_reader reader;
    error_info err;
    ck_assert(reader_open(&reader, path, CHECK_EVERYTHING, &err));
    buffer file = {0}, content = {0}, frame = {0}, commit = {0};
    buffer_add(&file, RECORDING_MAGIC "\1\0\0\0", RECORDING_HEADER_SIZE);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    for (size_t i = 0; i < reader.chunk_count; i++) {
        ck_assert(reader_load(&reader, i, &content, &err));
        char *found = memmem(content.bytes, content.length, text, strlen(text));
        if (found != NULL) {
            *found = letter;
        }
        ck_assert(chunk_compress(context, &content, &frame, &err));
        chunk_encode(&commit, &reader.chunks[i].label, &frame, file.length);
        buffer_add(&file, commit.bytes, commit.length);
    }
    files_write(scratch_path(""), "changed.rec", file.bytes, file.length);
    ZSTD_freeCCtx(context);
    buffer_free(&file), buffer_free(&content), buffer_free(&frame), buffer_free(&commit);
    reader_close(&reader);
    return scratch_path("changed.rec");
}

START_TEST(check_lists_the_shots_that_differ) {
    buffer log = {0};
    const char *path = rewrite(record_match(40), "hit\",\"hit", 'b');
    ck_assert_int_eq(daemon_run(ARGS("--check", "--replay", path), &log), 1);
    assert_has(log.bytes, "  recorded: {\"ok\":true,\"valid\":true,\"reason\":\"bit\"");
    assert_has(log.bytes, "  now:      {\"ok\":true,\"valid\":true,\"reason\":\"hit\"");
    assert_has(log.bytes, "80 shots judged again, ");
    buffer_free(&log);
}

START_TEST(any_changed_byte_is_refused_by_name) {
    buffer file = files_read(FIXTURE, "match.rec");
    const char *path = scratch_path("damaged.rec");
    for (size_t at = 0; at < file.length; at++) {
        file.bytes[at] ^= 0x10;
        files_write(scratch_path(""), "damaged.rec", file.bytes, file.length);
        file.bytes[at] ^= 0x10;
        local_service local;
        error_info err;
        ck_assert_msg(!try_replay(&local, path, &err), "byte %zu", at);
        assert_has(err.message, path);
        assert_has(err.message, at < RECORDING_MAGIC_SIZE    ? "is not a recording"
                                : at < RECORDING_HEADER_SIZE ? "has format version"
                                                             : "is damaged at byte");
    }
    buffer_free(&file);
}

START_TEST(a_file_cut_anywhere_replays_its_whole_chunks) {
    buffer file = files_read(FIXTURE, "match.rec");
    const char *path = scratch_path("cut.rec");
    size_t replayed = 0, warned = 0;
    for (size_t length = 0; length < file.length; length++) {
        files_write(scratch_path(""), "cut.rec", file.bytes, length);
        local_service local;
        error_info err;
        if (try_replay(&local, path, &err)) {
            replayed++;
            warned += strstr(take_log(), "cut.rec has a torn tail") != NULL;
            local_close(&local);
        } else {
            ck_assert_uint_eq(replayed, 0);
            assert_has(err.message, "cut.rec ends before its level does");
        }
    }
    ck_assert(replayed > file.length / 2 && warned + 10 > replayed);
    buffer_free(&file);
}

START_TEST(a_wrong_path_or_a_taken_name_stops_the_start) {
    static const char *const CASES[][2] = {
        {"--replay=tests/record/none.rec", "cannot read the recording tests/record/none.rec"},
        {"--replay=tests/record", "tests/record is not a recording"},
        {"--replay=" FIXTURE "/match.jsonl", "match.jsonl is not a recording"},
        {"--replay=" FIXTURE "/match.rec", "there is one of that name already"}};
    buffer log = {0};
    ck_assert_int_eq(
        daemon_run(ARGS("--listen=127.0.0.1:0", "--replay=" FIXTURE "/match.rec", CASES[_i][0]),
                   &log),
        1);
    assert_has(log.bytes, CASES[_i][1]);
    buffer_free(&log);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, any_moment_in_any_order_is_as_it_was_live);
    tcase_add_test(tests, a_replay_is_read_only_and_knows_its_range);
    tcase_add_test(tests, version_1_replays_as_its_requests_play);
    tcase_add_test(tests, check_lists_the_shots_that_differ);
    tcase_add_test(tests, any_changed_byte_is_refused_by_name);
    tcase_add_test(tests, a_file_cut_anywhere_replays_its_whole_chunks);
    tcase_add_loop_test(tests, a_wrong_path_or_a_taken_name_stops_the_start, 0, 4);
}
