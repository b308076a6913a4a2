/* Durable state, as a client of the real daemon sees it. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "tests/store/rig.h"
#include "tests/support/daemon.h"

static file_path state, level;
static test_daemon server;
static test_peer client;

/* Requests and replies are written here with ' for ", and this turns them back. */
static const char *quoted(char *text) {
    for (char *mark = strchr(text, '\''); mark != NULL; mark = strchr(mark, '\'')) {
        *mark = '"';
    }
    return text;
}

static void write_level(const char *colliders) {
    char text[512];
    (void)snprintf(text, sizeof text, "{'colliders':{%s}}", colliders);
    files_write_text(folder.text, "level.json", quoted(text));
}

static void prepare(void) {
    state = path_join(folder.text, "state");
    level = path_join(folder.text, "level.json");
    write_level("'wall':{'width':4,'height':1},'door':{'radius':1},'crate':{'radius':2}");
}

static void connect_to(test_daemon started) {
    server = started;
    client = peer_connect(server.port);
}

static void start(void) {
    connect_to(daemon_start(ARGS("--state", state.text, level.text)));
}

static void crash(void) {
    daemon_kill(&server);
    peer_close(&client);
}

static void stop(void) {
    peer_close(&client);
    daemon_stop(&server);
}

static void expect(const char *part, const char *format, ...) PRINTF_LIKE(2);

static void expect(const char *part, const char *format, ...) {
    char *request;
    va_list rest;
    va_start(rest, format);
    ck_assert_int_gt(vasprintf(&request, format, rest), 0);
    va_end(rest);
    char wanted[512];
    (void)snprintf(wanted, sizeof wanted, "%s", part);
    const char *reply = peer_ask(&client, quoted(request));
    ck_assert_msg(strstr(reply, quoted(wanted)) != NULL, "%.200s gave %.500s, without %s", request,
                  reply, wanted);
    free(request);
}

#define DO(...) expect("'ok':true", __VA_ARGS__)

static void expect_in(const char *world, const char *name, const char *part) {
    expect(part, "{'op':'get','world':'%s','name':'%s'}", world, name);
}

/* The whole reply to a `get` is the same after a crash. */
START_TEST(a_collider_comes_back_exactly) {
    start();
    DO("{'op':'put','name':'é\\'','collider':{'type':'compound','x':0.30000000000000004,'angle':1,"
       "'tags':['a'],'sensor':true,'data':{'k':[1,'\\n']},'parts':[{'radius':1e-9,'label':'head'},"
       "{'type':'mask','rows':['#.','##'],'cell':0.5,'y':2}]}}");
    const char *get = "{\"op\":\"get\",\"name\":\"é\\\"\"}";
    char *before = strdup(peer_ask(&client, get));
    assert_has(before, "0.30000000000000004");
    crash();
    start();
    ck_assert_str_eq(peer_ask(&client, get), before);
    free(before);
    stop();
}

/* The daemon is killed amid pipelined changes, which are large enough for compactions. */
START_TEST(every_acknowledged_change_outlives_a_kill) {
    enum { ROUNDS = 6, SENT = 60, PADDING = 20000 };
    const char *policy = _i == 0 ? "second" : "always";
    int acknowledged[ROUNDS];
    for (int round = 0; round <= ROUNDS; round++) {
        connect_to(daemon_start(ARGS("--state", state.text, "--fsync", policy)));
        for (int past = 0; past < round; past++) {
            for (int i = 0; i < acknowledged[past]; i++) {
                expect("'inside':true", "{'op':'point-in','name':'%d.%d','point':[%d,0]}", past, i,
                       i);
            }
        }
        if (round == ROUNDS) {
            break;
        }
        for (int i = 0; i < SENT; i++) {
            buffer line = {0};
            buffer_printf(&line,
                          "{'op':'put','colliders':{'%d.%d':{'type':'point','x':%d},"
                          "'pad':{'radius':1,'data':'%*s'}}}",
                          round, i, i, PADDING, "");
            peer_say(&client, quoted(buffer_text(&line)));
            buffer_free(&line);
        }
        acknowledged[round] = SENT - 7 * round;
        for (int i = 0; i < acknowledged[round]; i++) {
            ck_assert_str_eq(peer_read(&client), "{\"ok\":true,\"count\":2}");
        }
        crash();
    }
    stop();
}

START_TEST(changes_are_laid_over_files_that_were_edited) {
    start();
    DO("{'op':'move','name':'wall','x':7}");
    DO("{'op':'put','name':'door','collider':{'radius':5}}");
    DO("{'op':'delete','name':'crate'}");
    crash();
    write_level("'wall':{'width':9,'height':1},'door':{'radius':3},'crate':{'radius':4},"
                "'new':{'radius':6}");
    start();
    expect_in("default", "wall", "'x':7");
    expect_in("default", "wall", "'width':9");
    expect_in("default", "door", "'radius':5");
    expect("'names':['door','new','wall']", "{'op':'list'}");
    DO("{'op':'revert','name':'door'}");
    DO("{'op':'revert','name':'crate'}");
    crash();
    write_level("'door':{'radius':8},'crate':{'radius':4}");
    start();
    expect_in("default", "door", "'radius':8");
    expect("'names':['crate','door']", "{'op':'list'}");
    stop();
}

START_TEST(a_durable_world_keeps_its_own_copy_of_its_base) {
    start();
    DO("{'op':'world-create','world':'kept','base':'default','durable':true,'history':2}");
    DO("{'op':'world-create','world':'dropped','durable':true}");
    DO("{'op':'world-create','world':'match','base':'default'}");
    DO("{'op':'move','world':'kept','name':'door','y':3}");
    DO("{'op':'delete','world':'kept','name':'crate'}");
    DO("{'op':'world-drop','world':'dropped'}");
    crash();
    write_level("'other':{'radius':1}");
    start();
    expect("'names':['door','wall']", "{'op':'list','world':'kept'}");
    expect_in("kept", "door", "'y':3");
    expect_in("dropped", "door", "unknown-world");
    expect_in("match", "door", "unknown-world");
    DO("{'op':'tick','world':'kept','tick':1}");
    DO("{'op':'tick','world':'kept','tick':9}");
    expect("out-of-history", "{'op':'hull-of','world':'kept','name':'door','at':2}");
    stop();
}

START_TEST(ticks_and_refused_requests_are_not_stored) {
    start();
    DO("{'op':'put','name':'p','collider':{'radius':1,'x':1}}");
    buffer before = files_contents(state.text);
    DO("{'op':'tick','tick':50,'poses':{'p':[20,0],'door':[30,0]}}");
    expect("bad-shape", "{'op':'put','colliders':{'q':{'radius':1},'r':{'radius':-1}}}");
    expect("unknown-collider", "{'op':'move','name':'nobody','x':1}");
    buffer after = files_contents(state.text);
    ck_assert_uint_eq(after.length, before.length);
    buffer_free(&before);
    buffer_free(&after);
    crash();
    start();
    expect("'inside':true", "{'op':'point-in','name':'p','point':[1,0]}");
    expect("'inside':true", "{'op':'point-in','name':'door','point':[0,0]}");
    DO("{'op':'tick','tick':1}");
    stop();
}

START_TEST(a_world_that_one_start_lacks_is_kept_for_the_next) {
    buffer source = {0};
    buffer_printf(&source, "side=%s", level.text);
    connect_to(daemon_start(ARGS("--state", state.text, "--world", buffer_text(&source))));
    DO("{'op':'move','world':'side','name':'door','x':4}");
    stop();
    start();
    expect_in("side", "door", "unknown-world");
    stop();
    rig test;
    ck_assert(rig_try_open(&test, state.text));
    rig_compact(&test);
    rig_close(&test);
    connect_to(daemon_start(ARGS("--state", state.text, "--world", buffer_text(&source))));
    expect_in("side", "door", "'x':4");
    stop();
    buffer_free(&source);
}

static void expect_no_start(const char *reason) {
    buffer log = {0};
    ck_assert_int_eq(daemon_run(ARGS("--listen", "127.0.0.1:0", "--state", state.text), &log), 1);
    assert_has(log.bytes, reason);
    buffer_free(&log);
}

START_TEST(a_second_daemon_is_turned_away) {
    start();
    expect_no_start("in use by another collided");
    DO("{'op':'delete','name':'door'}");
    stop();
}

START_TEST(a_torn_tail_is_a_warning_and_damage_is_an_error) {
    start();
    DO("{'op':'delete','name':'door'}");
    DO("{'op':'delete','name':'wall'}");
    stop();
    buffer file = files_read(state.text, "journal");
    file.bytes[52] ^= 1;
    files_write(state.text, "journal", file.bytes, file.length);
    expect_no_start("journal is damaged at byte 33");
    file.bytes[52] ^= 1;
    files_write(state.text, "journal", file.bytes, file.length - 3);
    buffer_free(&file);
    start();
    daemon_await_log(&server, "torn tail");
    expect("'names':['crate','wall']", "{'op':'list'}");
    stop();
}

static void limit_file_size(rlim_t size) {
    struct rlimit limit;
    ck_assert_int_eq(prlimit(server.pid, RLIMIT_FSIZE, NULL, &limit), 0);
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    ck_assert_int_eq(prlimit(server.pid, RLIMIT_FSIZE, &limit, NULL), 0);
}

START_TEST(a_full_disk_refuses_changes_while_the_rest_goes_on) {
    start();
    DO("{'op':'put','name':'big','collider':{'radius':1,'data':'%8000s'}}", "");
    buffer file = files_read(state.text, "journal");
    limit_file_size(file.length + 10);
    buffer_free(&file);
    expect("'storage'", "{'op':'put','name':'refused','collider':{'radius':1}}");
    expect("'storage'", "{'op':'move','name':'door','x':50}");
    expect("'storage'", "{'op':'delete','name':'wall'}");
    expect("'storage'", "{'op':'world-create','world':'w','durable':true}");
    expect("'inside':true", "{'op':'point-in','name':'door','point':[0,0]}");
    DO("{'op':'tick','tick':1}");
    DO("{'op':'world-create','world':'w'}");
    DO("{'op':'put','world':'w','name':'a','collider':{'radius':1}}");
    limit_file_size(RLIM_INFINITY);
    DO("{'op':'delete','name':'crate'}");
    expect("'names':['big','door','wall']", "{'op':'list'}");
    crash();
    start();
    expect("'names':['big','door','wall']", "{'op':'list'}");
    stop();
}

START_TEST(the_documented_backup_of_a_running_daemon_starts) {
    start();
    DO("{'op':'delete','name':'door'}");
    file_path copy = path_join(folder.text, "copy");
    file_path lock = path_join(state.text, "backup.lock");
    files_empty_folder(copy.text);
    test_daemon backup =
        daemon_spawn(ARGS("flock", lock.text, "find", state.text, "-maxdepth", "1", "-type", "f",
                          "-exec", "cp", "-a", "-t", copy.text, "{}", "+"),
                     NULL);
    ck_assert_int_eq(daemon_wait(&backup, NULL), 0);
    DO("{'op':'delete','name':'wall'}");
    stop();
    state = copy;
    start();
    expect("'names':['crate','wall']", "{'op':'list'}");
    stop();
}

/* Never make this folder again: it stands for those that users have. It has every kind of record.
 */
START_TEST(a_version_1_folder_is_read) {
    files_empty_folder(state.text);
    files_copy("tests/store/version-1", state.text);
    /* The first start upgrades it. */
    for (int round = 0; round < 2; round++) {
        start();
        expect("'names':['door','player','wall']", "{'op':'list'}");
        expect_in("default", "wall", "'x':7.5");
        expect_in("default", "door", "'radius':1");
        expect_in("default", "player", "'x':0.1,'y':-2,'angle':3");
        expect_in("default", "player", "'data':{'team':'rød'}");
        expect("'names':['crate','door','wall','zone']", "{'op':'list','world':'kept'}");
        expect_in("kept", "zone", "'sensor':true");
        expect_in("dropped", "zone", "unknown-world");
        stop();
    }
    buffer snapshot = files_read(state.text, "snapshot");
    ck_assert_int_eq(snapshot.bytes[strlen("collided")], 2);
    buffer_free(&snapshot);
}

/* Nor this one. It has a whole image, one of changes, and one that was dropped. */
START_TEST(a_version_2_folder_is_read) {
    files_empty_folder(state.text);
    files_copy("tests/store/version-2", state.text);
    start();
    expect("'names':['door','mask','p1','p2','p3','p4','wall']", "{'op':'list'}");
    expect_in("default", "door", "'x':0,");
    expect("'names':['door','mask','p0','p2','p3','p4','p5','wall','zone']",
           "{'op':'list','world':'kept'}");
    expect_in("kept", "wall", "'x':7.5");
    expect_in("kept", "mask", "'rows':['...#','#...','....']");
    expect_in("kept", "zone", "'senses':['player']");
    expect("'names':['door','mask','p1','p2','p3','p4','p5','wall']",
           "{'op':'list','world':'later'}");
    expect_in("later", "p2", "'x':2,'y':3");
    expect_in("later", "door", "'x':-1,");
    expect_in("dropped", "door", "unknown-world");
    stop();
}

void add_tests(TCase *tests) {
    use_folder(tests);
    tcase_add_checked_fixture(tests, prepare, NULL);
    tcase_add_test(tests, a_collider_comes_back_exactly);
    tcase_add_loop_test(tests, every_acknowledged_change_outlives_a_kill, 0, 2);
    tcase_add_test(tests, changes_are_laid_over_files_that_were_edited);
    tcase_add_test(tests, a_durable_world_keeps_its_own_copy_of_its_base);
    tcase_add_test(tests, ticks_and_refused_requests_are_not_stored);
    tcase_add_test(tests, a_world_that_one_start_lacks_is_kept_for_the_next);
    tcase_add_test(tests, a_second_daemon_is_turned_away);
    tcase_add_test(tests, a_torn_tail_is_a_warning_and_damage_is_an_error);
    tcase_add_test(tests, a_full_disk_refuses_changes_while_the_rest_goes_on);
    tcase_add_test(tests, the_documented_backup_of_a_running_daemon_starts);
    tcase_add_test(tests, a_version_1_folder_is_read);
    tcase_add_test(tests, a_version_2_folder_is_read);
}
