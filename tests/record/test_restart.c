/* A recorded match through stops, kills, a full disk and --record-max. */
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/ops/op_table.h"
#include "server/record/reader.h"
#include "tests/record/match.h"
#include "tests/support/failing_malloc.h"
#include "tests/support/files.h"
#include "tests/support/random.h"

#define STATS "{\"op\":\"stats\"}"
#define WORLDS "{\"op\":\"worlds\"}"

static test_daemon start_recording(void) {
    return daemon_start(ARGS("--record", scratch_path("recordings"), match_level()));
}

static void assert_same_reply(test_peer *client, local_service *twin, const char *line) {
    const char *expected = local_ask(twin, line);
    const char *reply = peer_ask(client, line);
    ck_assert_msg(strlen(reply) + 1 == strlen(expected) && !strncmp(reply, expected, strlen(reply)),
                  "%.300s\ngave %.900s\nnot %.900s", line, reply, expected);
}

static void play_beside_twin(test_peer *client, local_service *twin, int first, int last) {
    for (int frame = first; frame <= last; frame++) {
        buffer lines = match_frame(frame, true);
        for (char *rest = lines.bytes; rest != NULL;) {
            assert_same_reply(client, twin, strsep(&rest, "\n"));
        }
        buffer_free(&lines);
    }
}

static void await_written(int frame) {
    for (bool written = false; !written; usleep(20000)) {
        const char *path = find_recording("*-m.rec.open");
        recording_reader reader;
        error_info err;
        if (path != NULL) {
            written = reader_open(&reader, path, CHECK_END, &err) &&
                      reader_last_label(&reader).end.shots == (uint64_t)frame * SHOTS_A_FRAME;
            reader_close(&reader);
        }
    }
}

/* The twin never stops. Sensor events, verdicts and errors must all be the same as its. */
START_TEST(a_match_goes_on_after_kills_and_stops_as_if_nothing_had_happened) {
    static const int LAST_FRAMES[] = {0, 5, 300, 301, 455, 700, 720};
    settings twin_config = *match_settings(true);
    twin_config.record = scratch_path("twin");
    local_service twin;
    must_open(&twin, &twin_config);
    for (int run = 0, next = 0; run < 7; next = LAST_FRAMES[run++] + 1) {
        test_daemon server = start_recording();
        test_peer client = peer_connect(server.port);
        assert_same_reply(&client, &twin, WORLDS);
        if (run > 0) {
            assert_same_reply(
                &client, &twin,
                "{\"op\":\"verdicts\",\"world\":\"m\",\"before\":9999,\"limit\":200}");
        }
        play_beside_twin(&client, &twin, next, LAST_FRAMES[run]);
        peer_close(&client);
        if (run == 2 || run == 4) {
            await_written(LAST_FRAMES[run]);
            daemon_kill(&server);
        } else {
            daemon_stop(&server);
        }
    }
    local_close(&twin);
    buffer log = {0};
    ck_assert_int_eq(daemon_run(ARGS("--check", "--replay", find_recording("*.open")), &log), 0);
    assert_has(log.bytes, "1440 shots judged again, 0 differ");
    buffer_free(&log);
}

START_TEST(restored_matches_share_their_level_and_keep_their_ttl) {
    local_service local;
    must_open(&local, match_settings(true));
    long level_size = number_after(ask(&local, STATS), "\"used\":");
    for (int i = 0; i < 10; i++) {
        ask(&local,
            "{\"op\":\"world-create\",\"world\":\"m%d\",\"base\":\"default\",\"record\":true}", i);
    }
    ask(&local, "{\"op\":\"world-create\",\"world\":\"brief\",\"ttl\":0.3,\"record\":true}");
    local_close(&local);

    must_open(&local, match_settings(true));
    assert_has(ask(&local, STATS), "\"worlds\":12,");
    ck_assert_int_lt(number_after(ask(&local, STATS), "\"used\":"), level_size * 3 / 2);
    /* Watching does not keep it alive. */
    while (strstr(ask(&local, "{\"op\":\"changes\",\"world\":\"brief\"}"), REPLY_OK) != NULL) {
        usleep(20000);
        uv_run(&local.loop, UV_RUN_NOWAIT);
    }
    local_close(&local);
    ck_assert_ptr_nonnull(find_recording("*-brief.rec"));
}

START_TEST(a_match_keeps_its_own_level_when_the_file_changes_or_goes) {
    local_service local;
    settings config = *match_settings(true);
    must_open(&local, &config);
    play_frames(&local, 0, 20, true);
    const char *before = describe_world(&local, "m", NAN);
    local_close(&local);
    scratch_write("level.json", "{\"colliders\":{\"door\":{\"radius\":1},\"new\":{\"radius\":2}}}");
    config.source_count = (size_t)_i;
    config.max_world_memory = 100000;
    must_open(&local, &config);
    ck_assert(strcmp(describe_world(&local, "m", NAN), before) == 0);
    local_close(&local);
}

START_TEST(costly_requests_are_recorded_from_their_workers) {
    local_service local;
    must_open(&local, match_settings(true));
    play_frames(&local, 0, 3, true);
    ask(&local, "{\"op\":\"move\",\"world\":\"m\",\"name\":\"door\",\"x\":900%*s}", 200000, "");
    assert_has(ask(&local,
                   "{\"op\":\"validate-hit\",\"world\":\"m\",\"target\":\"door\","
                   "\"from\":[890,1],\"to\":[910,1]%*s}",
                   200000, ""),
               "\"hit\"");
    assert_has(ask(&local, STATS), "\"jobs\":{\"open\":0,\"total\":2,");
    local_close(&local);
    must_open(&local, match_settings(true));
    assert_has(ask(&local, "{\"op\":\"verdicts\",\"world\":\"m\",\"target\":\"door\"}"),
               "\"number\":7,");
    local_close(&local);
    ck_assert_int_eq(daemon_run(ARGS("--check", "--replay", find_recording("*.open")), NULL), 0);
}
END_TEST

START_TEST(a_large_change_is_recorded_among_small_ones) {
    local_service local;
    must_open(&local, match_settings(true));
    play_frames(&local, 0, 2, true);
    buffer colliders = {0};
    for (int i = 0; i < 2000; i++) {
        buffer_printf(&colliders, ",\"far%d\":{\"x\":%d,\"radius\":1,\"data\":%d}", i, 900 + 3 * i,
                      i);
    }
    assert_has(ask(&local, "{\"op\":\"put\",\"world\":\"m\",\"colliders\":{%s}}",
                   buffer_text(&colliders) + 1),
               REPLY_OK);
    buffer_free(&colliders);
    play_frames(&local, 3, 4, true);
    local_close(&local);
    must_open(&local, match_settings(true));
    assert_has(ask(&local, "{\"op\":\"get\",\"world\":\"m\",\"name\":\"far1999\"}"),
               "\"data\":1999");
    assert_has(ask(&local, "{\"op\":\"worlds\"}"), scratch_text("\"tick\":%d", match_tick(4)));
    local_close(&local);
}
END_TEST

/* The shot between two ordinary ones has a long `id`. */
START_TEST(a_very_large_shot_is_recorded_but_not_kept_in_memory) {
    local_service local;
    must_open(&local, match_settings(true));
    play_frames(&local, 0, 0, true);
    for (int i = 0; i < 3; i++) {
        ask(&local, "{\"op\":\"shoot\",\"world\":\"m\",\"from\":[0,0],\"to\":[9,9],\"id\":\"%*s\"}",
            i == 1 ? 70000 * (1 + _i) : 1, "");
    }
    for (int start = 0; start < 2; start++) {
        const char *listed = ask(&local, "{\"op\":\"verdicts\",\"world\":\"m\"}");
        assert_has(listed, "\"number\":1,");
        assert_has(listed, "\"number\":3,");
        ck_assert_uint_lt(strlen(listed), 2000);
        local_close(&local);
        must_open(&local, match_settings(true));
    }
    local_close(&local);
    test_daemon replay = daemon_start(ARGS("--replay", find_recording("*.open")));
    test_peer client = peer_connect(replay.port);
    assert_has(peer_ask(&client, "{\"op\":\"verdicts\",\"world\":\"m\"}"), "\"number\":2,");
    peer_close(&client);
    daemon_stop(&replay);
}
END_TEST

static off_t size_of(const char *path) {
    struct stat about;
    ck_assert_int_eq(stat(path, &about), 0);
    return about.st_size;
}

START_TEST(a_torn_tail_is_cut_and_the_recording_goes_on) {
    const char *path = record_match(10);
    off_t whole = size_of(path);
    local_service local;
    must_open(&local, match_settings(true));
    play_frames(&local, 11, 12, true);
    local_close(&local);
    ck_assert_int_eq(truncate(path, whole + 30), 0);
    take_log();

    must_open(&local, match_settings(true));
    assert_has(take_log(), scratch_text("%s has a torn tail; its last 30 bytes are cut", path));
    assert_has(ask(&local, WORLDS), "\"tick\":10,");
    play_frames(&local, 11, 20, true);
    local_close(&local);
    ck_assert_int_eq(daemon_run(ARGS("--check", "--replay", path), NULL), 0);
}

START_TEST(a_damaged_recording_is_named_and_set_aside_and_the_others_go_on) {
    const char *path = record_match(10);
    const char *folder = scratch_path("recordings"), *name = strrchr(path, '/') + 1;
    buffer file = files_read(folder, name);
    files_write(folder, "20000101T000000.000Z-older.rec.open", file.bytes, file.length);
    files_write(folder, "19990101T000000.000Z-oldest.rec.open", file.bytes, file.length);
    file.bytes[file.length / 2] ^= 1;
    files_write(folder, name, file.bytes, file.length);
    buffer_free(&file);
    local_service local;
    must_open(&local, match_settings(true));
    assert_has(take_log(), scratch_text("the recording %s is damaged at byte ", path));
    assert_has(ask(&local, WORLDS), "\"tick\":10,");
    local_close(&local);
    ck_assert(find_recording("*-m.rec.open.refused") && find_recording("*-older.rec.open") &&
              find_recording("*-oldest.rec"));
}

/* Poses in full precision, which make a long file of few ticks. */
static void play_crowd(local_service *local, int count, int ticks) {
    rng random = {5};
    for (int i = 0; i < count; i++) {
        ask(local, "{\"op\":\"put\",\"world\":\"m\",\"name\":\"%d\",\"collider\":{\"radius\":1}}",
            i);
    }
    for (int tick = 1; tick <= ticks; tick++) {
        buffer line = {0};
        buffer_printf(&line, "{\"op\":\"tick\",\"world\":\"m\",\"tick\":%d,\"poses\":{", tick);
        for (int i = 0; i < count; i++) {
            double x = rng_real(&random, -99, 99), y = rng_real(&random, -99, 99);
            buffer_printf(&line, "\"%d\":[%.17g,%.17g,%.17g]%s", i, x, y, x / 7,
                          i + 1 < count ? "," : "}}");
        }
        assert_has(local_ask(local, buffer_text(&line)), REPLY_OK);
        buffer_free(&line);
        local_ask(local, "{\"op\":\"shoot\",\"world\":\"m\",\"from\":[0,0],\"to\":[9,9]}");
    }
}

/* Damage near the start shows that it is never read. The longer history needs a wider window. */
START_TEST(a_start_reads_only_the_end_of_a_long_match) {
    enum { TICKS = 400, DAMAGE_AT = 40000 };
    int history = _i == 0 ? 8 : 150;
    local_service local;
    must_open(&local, match_settings(true));
    ask(&local, "{\"op\":\"world-create\",\"world\":\"m\",\"history\":%d,\"record\":true}",
        history);
    play_crowd(&local, 1000, TICKS);
    const char *oldest = describe_world(&local, "m", TICKS - history + 1);
    const char *question = "{\"op\":\"verdicts\",\"world\":\"m\",\"before\":999,\"limit\":50}";
    const char *verdicts = ask(&local, "%s", question);
    local_close(&local);
    const char *folder = scratch_path("recordings"), *path = find_recording("*.open");
    buffer file = files_read(folder, strrchr(path, '/') + 1);
    memset(file.bytes + DAMAGE_AT, 0, 300000);
    files_write(folder, strrchr(path, '/') + 1, file.bytes, file.length);
    buffer_free(&file);

    must_open(&local, match_settings(true));
    ck_assert(strcmp(describe_world(&local, "m", TICKS - history + 1), oldest) == 0);
    ck_assert(strcmp(ask(&local, "%s", question), verdicts) == 0);
    local_close(&local);
    ck_assert_int_eq(daemon_run(ARGS("--check", "--replay", path), NULL), 1);
}

static void limit_file_size(void) {
    if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){40000, 40000}) != 0) {
        abort();
    }
}

START_TEST(on_a_full_disk_the_match_goes_on_and_its_recording_stops) {
    settings twin_config = *match_settings(true);
    twin_config.record = scratch_path("twin");
    local_service twin;
    must_open(&twin, &twin_config);
    test_daemon server = daemon_spawn(ARGS(daemon_program(), "--listen=127.0.0.1:0", "--record",
                                           scratch_path("recordings"), match_level()),
                                      limit_file_size);
    daemon_await_port(&server);
    test_peer client = peer_connect(server.port);
    play_beside_twin(&client, &twin, 0, 150);
    daemon_await_log(&server, "the recording of world \"m\" stopped: cannot write");
    play_beside_twin(&client, &twin, 151, 160);
    assert_has(peer_ask(&client, STATS), "\"active\":0,\"stopped\":1");
    assert_has(peer_ask(&client, WORLDS), "\"recording\":false");
    assert_ok(&client, "{\"op\":\"world-drop\",\"world\":\"m\"}");
    peer_close(&client);
    daemon_stop(&server);
    local_close(&twin);
    ck_assert_int_eq(daemon_run(ARGS("--check", "--replay", find_recording("*-m.rec")), NULL), 0);
}

START_TEST(record_max_deletes_only_the_oldest_finished_recordings) {
    settings config = *match_settings(true);
    config.record_max = (size_t)size_of(record_match(0)) * 7 / 2;
    scratch_write("recordings/disputed.rec", "kept under a name of its own");
    local_service local;
    must_open(&local, &config);
    for (int i = 1; i <= 4; i++) {
        ask(&local,
            "{\"op\":\"world-create\",\"world\":\"%d\",\"base\":\"default\",\"record\":true}", i);
        ask(&local, "{\"op\":\"world-drop\",\"world\":\"%d\"}", i);
    }
    local_close(&local);
    ck_assert(!find_recording("*-1.rec") && !find_recording("*-2.rec"));
    ck_assert(find_recording("*-3.rec") && find_recording("*-4.rec"));
    ck_assert(find_recording("*-m.rec.open") && find_recording("disputed.rec"));
}

START_TEST(a_name_is_never_a_path) {
    const char *names[] = {"../../x", "/", ".", "é \\\"", scratch_text("%0255d", 7)};
    local_service local;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        must_open(&local, match_settings(true));
        ask(&local, "{\"op\":\"world-create\",\"world\":\"%s\",\"record\":true}", names[i]);
        local_close(&local);
    }
    must_open(&local, match_settings(true));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_has(ask(&local, WORLDS), scratch_text("{\"name\":\"%s\",", names[i]));
    }
    local_close(&local);
    ck_assert_ptr_nonnull(find_recording("*Z-______x.rec.open"));
}

/* Running out of memory must not be taken for damage, which would cost the match. */
START_TEST(a_start_restores_the_match_or_says_out_of_memory) {
    settings config = settings_default();
    config.record = scratch_path("recordings");
    buffer file = files_read("tests/record/version-1", "match.rec");
    files_empty_folder(config.record);
    files_write(config.record, "20000101T000000.000Z-m.rec.open", file.bytes, file.length);
    buffer_free(&file);
    long nth = 0;
    for (bool failed = true; failed;) {
        local_service local;
        error_info err;
        failing_malloc_begin(++nth, _i == 1);
        bool started = local_open(&local, &config, &err);
        failed = failing_malloc_end();
        if (started) {
            assert_has(ask(&local, WORLDS), "\"recording\":true");
            local_close(&local);
        } else {
            ck_assert_msg(failed && err.code == ERROR_OUT_OF_MEMORY, "%ld: %s", nth, err.message);
        }
    }
    ck_assert_int_gt(nth, 50);
}

/* Whichever allocation fails, on either thread, a file that is left has no gap in it. */
START_TEST(without_memory_a_recording_stops_or_is_whole) {
    settings config = settings_default();
    config.record = scratch_path("recordings");
    char *script = (char *)scratch_read("tests/record/version-1/match.jsonl");
    const char *lines[12];
    for (size_t i = 0; i < 12; i++) {
        lines[i] = strsep(&script, "\n");
    }
    long nth = 0;
    for (bool failed = true; failed;) {
        files_empty_folder(config.record);
        local_service local;
        must_open(&local, &config);
        failing_malloc_begin(++nth, false);
        for (size_t i = 0; i < 12 && !local.closed; i++) {
            local_ask(&local, lines[i]);
        }
        local_close(&local);
        failed = failing_malloc_end();
        const char *path = find_recording("*");
        settings replaying = settings_default();
        replaying.replays = (cld_names){&path, path != NULL};
        error_info err;
        ck_assert_msg(service_check(&OP_TABLE, &replaying, &err), "%ld: %s", nth, err.message);
    }
    ck_assert_int_gt(nth, 50);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_match_goes_on_after_kills_and_stops_as_if_nothing_had_happened);
    tcase_add_test(tests, restored_matches_share_their_level_and_keep_their_ttl);
    tcase_add_loop_test(tests, a_match_keeps_its_own_level_when_the_file_changes_or_goes, 0, 2);
    tcase_add_test(tests, costly_requests_are_recorded_from_their_workers);
    tcase_add_test(tests, a_large_change_is_recorded_among_small_ones);
    tcase_add_loop_test(tests, a_very_large_shot_is_recorded_but_not_kept_in_memory, 0, 2);
    tcase_add_test(tests, a_torn_tail_is_cut_and_the_recording_goes_on);
    tcase_add_test(tests, a_damaged_recording_is_named_and_set_aside_and_the_others_go_on);
    tcase_add_loop_test(tests, a_start_reads_only_the_end_of_a_long_match, 0, 2);
    tcase_add_test(tests, on_a_full_disk_the_match_goes_on_and_its_recording_stops);
    tcase_add_test(tests, record_max_deletes_only_the_oldest_finished_recordings);
    tcase_add_test(tests, a_name_is_never_a_path);
    tcase_add_loop_test(tests, a_start_restores_the_match_or_says_out_of_memory, 0, 2);
    tcase_add_test(tests, without_memory_a_recording_stops_or_is_whole);
}
