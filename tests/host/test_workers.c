/* Costly requests leave the event loop. The service runs in this process, so a job that a test has
 * begun stays open until the test turns the loop. */
#include <assert.h>

#include "server/net/scheduler.h"
#include "server/ops/op_table.h"
#include "server/rpc/execute.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"
#include "tests/host/rig.h"

enum { LEVEL = 20000, MAX_LOOP_STEPS = 3 * SLICE_STEPS };

static settings config;
static local_service daemon_;
static local_service *const local = &daemon_;

static void prepare(void) {
    config = settings_default();
}

static void start_with_level(void) {
    use_level(&config, boxes(0, LEVEL, 1));
    open_service(local, &config);
}

/* Another connection, which is given time slices by hand. */
typedef struct peer {
    session *client;
    buffer out;
    const char *line;
    bool waiting;
    int slices;
} peer;

static void wake(void *owner, bool ok) {
    ck_assert(ok);
    ((peer *)owner)->waiting = false;
}

static void give_slice(peer *self) {
    assert(self->line != NULL);
    session_turn turn = {.steps = SLICE_STEPS, .max_output = SIZE_MAX};
    session_next next =
        session_run(self->client, &(request_line){self->line, strlen(self->line)}, 1, &turn);
    ck_assert_int_le(SLICE_STEPS - turn.steps, MAX_LOOP_STEPS);
    self->waiting = next == SESSION_PENDING || next == SESSION_HELD;
    self->line = turn.lines_run == 0 ? self->line : NULL;
    self->slices++;
}

static void begin(peer *self, const char *line) {
    *self = (peer){.client = session_open(local->daemon, &self->out, wake, self), .line = line};
    give_slice(self);
}

static void await_wake(const peer *self) {
    while (self->waiting) {
        uv_run(&local->loop, UV_RUN_ONCE);
    }
}

static const char *hang_up(peer *self) {
    const char *reply = scratch_text("%s", buffer_text(&self->out));
    session_close(self->client);
    buffer_free(&self->out);
    return reply;
}

static const char *finish(peer *self) {
    for (await_wake(self); self->line != NULL; await_wake(self)) {
        give_slice(self);
    }
    return hang_up(self);
}

static long jobs(const char *count) {
    return number_after(strstr(ASK(local, "{'op':'stats'}"), "\"jobs\":"), quoted("'%s':", count));
}

/* The reply that the handler gives when it is simply called, with no budget. */
static const char *run_directly(const char *line) {
    buffer out = {0};
    arena memory = {0};
    request call;
    request_init(&call, local->client, &memory);
    ck_assert(request_parse(&call, (request_line){line, strlen(line)}, NULL));
    call.out = &out;
    call.world = resolve_world(local->client, text_of(&call, FIELD_WORLD));
    call.view = cld_world_now(call.world->live);
    call.work = (cld_work){.steps = INT64_MAX};
    reply_begin(&out, call.id);
    ck_assert_msg(request_execute(&call, MAX_REPLY), "%s", call.err.message);
    const char *reply = scratch_text("%s" REPLY_END, buffer_text(&out));
    buffer_free(&out);
    arena_free(&memory);
    return reply;
}

static const char *pellets(void) {
    const char *ends = "[600,0]";
    for (int i = 1; i < 256; i++) {
        ends = scratch_text("%s,[600,%d]", ends, i);
    }
    return ends;
}

static const char *costly_request(int which) {
    const char *const REQUESTS[] = {
        "'op':'pairs'",
        "'op':'overlap','shape':{'radius':1e4},'limit':100000",
        "'op':'nearest','point':[0,0],'limit':100000",
        "'op':'sweep','shape':{'width':900,'height':1},'by':[0,400],'all':true,'limit':100000",
        "'op':'render'",
        quoted("'op':'shoot','from':[-1,-1],'pierce':64,'pellets':[%s]", pellets()),
        "'op':'visible','points':{'eye':[300.5,151.5]},'targets':['box'],'exposure':true",
        quoted("'op':'put','colliders':%s", boxes(500, 1500, 2)),
        quoted("'op':'put','colliders':%s", boxes(500, 5000, 2)),
        quoted("'op':'tick','tick':1,'poses':%s", members(5000, "[1,2]")),
        quoted("'op':'slide','moves':%s", members(2000, "[5,0]")),
    };
    return which < (int)(sizeof REQUESTS / sizeof *REQUESTS) ? REQUESTS[which] : NULL;
}

START_TEST(a_costly_request_gets_the_same_reply_from_a_worker) {
    start_with_level();
    const char *members = NULL;
    for (int i = 0; (members = costly_request(i)) != NULL; i++) {
        DO(local, "{'op':'world-create','world':'a%d','base':'default'}", i);
        DO(local, "{'op':'world-create','world':'b%d','base':'default'}", i);
        peer costly;
        begin(&costly, quoted("{'id':'x','world':'a%d',%s}", i, members));
        ck_assert_msg(costly.waiting && costly.out.length == 0, "%.40s ran on the loop", members);
        ck_assert_msg(strcmp(finish(&costly),
                             run_directly(quoted("{'id':'x','world':'b%d',%s}", i, members))) == 0,
                      "%.40s gave another reply", members);
        ck_assert_int_eq(jobs("total"), i + 1);
        const char *moved =
            scratch_text("%s", ASK(local, "{'op':'get','world':'a%d','name':'c599'}", i));
        ck_assert_str_eq(moved, ASK(local, "{'op':'get','world':'b%d','name':'c599'}", i));
    }
    local_close(local);
}
END_TEST

/* The request is short, and the collider large. */
START_TEST(so_does_one_that_copies_much_data) {
    static const char *const REQUESTS[] = {"{'op':'changes'}", "{'op':'get','name':'a'}",
                                           "{'op':'update','name':'a','tags':['t']}"};
    open_service(local, &config);
    DO(local, "{'op':'put','name':'a','collider':{'radius':1,'data':'%*s'}}", 3 * (int)MIB, "");
    peer costly;
    begin(&costly, quoted("%s", REQUESTS[_i]));
    ck_assert(costly.waiting);
    assert_has(finish(&costly), REPLY_OK);
    local_close(local);
}
END_TEST

#define FIND_ALL "{'op':'overlap','world':'m','shape':{'radius':1e4},'limit':100000%s}"

START_TEST(a_long_read_sees_its_world_as_it_was_and_holds_up_nothing) {
    start_with_level();
    DO(local, "{'op':'world-create','world':'m','base':'default','history':2}");
    DO(local, "{'op':'tick','world':'m','tick':1}");
    const char *line = quoted(FIND_ALL, _i == 0 ? "" : ",'at':1");
    const char *expected = run_directly(line);
    peer reader;
    begin(&reader, line);
    for (int tick = 2; tick < 10; tick++) {
        DO(local, "{'op':'tick','world':'m','tick':%d,'poses':{'c0':[1e6,%d]}}", tick, tick);
    }
    DO(local, "{'op':'delete','world':'m','name':'c1'}");
    DO(local, "{'op':'world-drop','world':'m'}");
    ck_assert(reader.waiting);
    ck_assert(strcmp(finish(&reader), expected) == 0);
    local_close(local);
}
END_TEST

/* Both fail at their last member, or neither does. */
START_TEST(a_large_change_is_all_or_none_and_later_ones_wait_for_it) {
    start_with_level();
    bool fails = _i % 2 == 1;
    const char *large =
        _i < 2
            ? quoted(
                  "{'op':'put','colliders':{'c0':{'x':7,'radius':1},%.*s,'c9999':{'radius':%d}}}",
                  (int)strlen(boxes(1, 1500, 2)) - 2, boxes(1, 1500, 2) + 1, fails ? -1 : 1)
            : quoted("{'op':'tick','tick':1,'teleports':['%s'],'poses':%s}",
                     fails ? "nobody" : "c1", members(5000, "[7,0]"));
    peer writer;
    peer follower;
    begin(&writer, large);
    begin(&follower, quoted("{'op':'move','name':'c0','y':5}"));
    ck_assert(writer.waiting && follower.waiting);
    assert_has(ASK(local, "{'op':'get','name':'c0'}"), "\"x\":0,\"y\":0,");
    DO(local, "{'op':'world-create','world':'m','base':'default'}");
    DO(local, "{'op':'tick','world':'m','tick':1}");
    ck_assert(writer.waiting);
    assert_has(finish(&writer), fails ? "\"ok\":false" : REPLY_OK);
    assert_has(finish(&follower), REPLY_OK);
    assert_has(ASK(local, "{'op':'get','name':'c0'}"),
               fails ? "\"x\":0,\"y\":5," : "\"x\":7,\"y\":5,");
    assert_has(ASK(local, "{'op':'get','world':'m','name':'c0'}"), "\"x\":0,\"y\":0,");
    local_close(local);
}
END_TEST

START_TEST(a_full_queue_says_busy_and_cheap_requests_go_on) {
    config.max_jobs = 2;
    start_with_level();
    peer readers[3];
    for (int i = 0; i < 3; i++) {
        begin(&readers[i], quoted("{'op':'pairs'}"));
    }
    assert_has(finish(&readers[2]), REPLY_CODE("busy"));
    ck_assert_int_eq(jobs("open"), 2);
    DO(local, "{'op':'tick','tick':1}");
    /* Queries don't take the places of changes. */
    DO(local, "{'op':'put','colliders':%s}", boxes(0, 1500, 2));
    assert_has(finish(&readers[0]), REPLY_OK);
    assert_has(finish(&readers[1]), REPLY_OK);
    DO(local, "{'op':'pairs'}");
    local_close(local);
}
END_TEST

/* Lines are parsed on the loop, or by a worker. */
START_TEST(jobs_hold_a_bounded_number_of_parsed_bytes) {
    enum { READERS = 12 };
    int padding = _i == 0 ? 90000 : 110000;
    config.max_line = (size_t)padding + 100;
    start_with_level();
    const char *line = quoted("{'op':'pairs'}%*s", padding, "");
    peer readers[READERS];
    for (int i = 0; i < READERS; i++) {
        begin(&readers[i], line);
        ck_assert(readers[i].waiting);
    }
    ck_assert_uint_le(local->daemon->job_line_bytes, 3 * config.max_line);
    ck_assert_int_le(jobs("open"), 3);
    DO(local, "{'op':'pairs'}");
    for (int i = 0; i < READERS; i++) {
        assert_has(finish(&readers[i]), REPLY_OK);
    }
    local_close(local);
}
END_TEST

/* At each stage of a long line's job. */
START_TEST(a_closed_connection_leaves_its_change_whole_or_undone) {
    open_service(local, &config);
    long empty = memory_used(local);
    peer writer;
    begin(&writer, quoted("{'op':'put','colliders':%s}", boxes(0, LEVEL, 1)));
    for (int stage = 0; stage < _i; stage++) {
        stage % 2 == 0 ? await_wake(&writer) : give_slice(&writer);
    }
    ck_assert_str_eq(hang_up(&writer), "");
    long used = memory_used(local);
    long count = number_after(ASK(local, "{'op':'worlds'}"), "\"colliders\":");
    ck_assert(count == LEVEL ? _i >= 2 : count == 0 && used == empty && _i < 3);
    DO(local, "{'op':'tick','tick':1}");
    local_close(local);
}
END_TEST

START_TEST(many_worlds_are_listed_and_counted_in_slices) {
    enum { WORLDS = 5000 };
    open_service(local, &config);
    DO(local, "{'op':'put','colliders':%s}", boxes(0, 3, 1));
    buffer expected = {0};
    for (int i = 0; i < WORLDS; i++) {
        DO(local, "{'op':'world-create','world':'w%04d','base':'default'}", i);
        if (i > 0 && i < WORLDS - 1) {
            buffer_printf(&expected, ",{'name':'w%04d','colliders':3,'tick':null}", i);
        }
    }
    peer lister;
    begin(&lister, quoted("{'id':1,'op':'worlds','after':'w0000','limit':%d}", WORLDS - 2));
    ck_assert(strcmp(finish(&lister), quoted("{'id':1,'ok':true,'worlds':[%s],'truncated':true}\n",
                                             buffer_text(&expected) + 1)) == 0);
    ck_assert_int_gt(lister.slices, 2);
    buffer_free(&expected);
    begin(&lister, quoted("{'op':'stats'}"));
    const char *stats = finish(&lister);
    ck_assert_int_gt(lister.slices, 2);
    assert_has(stats, quoted("{'ok':true,'version':"));
    assert_has(stats, quoted("'worlds':%d,'colliders':%d,", WORLDS + 1, 3 * (WORLDS + 1)));
    /* A long line is parsed once, not for each slice. */
    int slices = lister.slices;
    begin(&lister, quoted("{'op':'stats'}%*s", SLICE_STEPS, ""));
    assert_has(finish(&lister), quoted("'worlds':%d,", WORLDS + 1));
    ck_assert_int_eq(lister.slices, slices + 1);
    begin(&lister, quoted("{'op':'worlds'}"));
    hang_up(&lister);
    local_close(local);
}
END_TEST

/* Otherwise those of many dashboards would add up in one iteration of the loop. */
START_TEST(a_listing_does_not_run_as_a_cheap_request) {
    static const char *const OPS[] = {"verdicts", "worlds", "stats"};
    open_service(local, &config);
    peer lister = {.line = quoted("{'op':'%s'}", OPS[_i])};
    lister.client = session_open(local->daemon, &lister.out, wake, &lister);
    session_turn turn = {.steps = SLICE_STEPS, .max_output = SIZE_MAX, .cheap_only = true};
    request_line line = {lister.line, strlen(lister.line)};
    ck_assert_int_eq(session_run(lister.client, &line, 1, &turn), SESSION_YIELD);
    ck_assert_uint_eq(lister.out.length, 0);
    assert_has(finish(&lister), REPLY_OK);
    local_close(local);
}
END_TEST

/* A disk that turns slow in the middle of a burst can catch one write on the loop. */
START_TEST(writes_to_a_slow_disk_leave_the_loop) {
    config.state = scratch_path("state");
    open_service(local, &config);
    for (int i = 0; i < 10 * _i; i++) {
        DO(local, "{'op':'put','name':'a','collider':{'radius':1}}");
    }
    slow_disk.enabled = true;
    DO(local, "{'op':'put','name':'a','collider':{'radius':1}}");
    DO(local, "{'op':'move','name':'a','x':1}");
    DO(local, "{'op':'slide','moves':{'a':[1,0]}}");
    DO(local, "{'op':'update','name':'a','tags':['t']}");
    DO(local, "{'op':'world-create','world':'m','base':'default','durable':true}");
    DO(local, "{'op':'delete','world':'m','name':'a'}");
    DO(local, "{'op':'world-drop','world':'m'}");
    ck_assert_int_ge(slow_disk.writes, 7);
    ck_assert_int_le(slow_disk.writes_on_loop, _i);
    local_close(local);
    open_service(local, &config);
    assert_has(ASK(local, "{'op':'get','name':'a'}"), "\"x\":2,");
    local_close(local);
}
END_TEST

/* Trailing spaces make a line long, which sends it to a worker however cheap it is. */
START_TEST(every_example_gets_the_same_reply_from_a_worker) {
    config.sources = &(world_source){DEFAULT_WORLD, "docs/examples/demo.json"};
    config.source_count = 1;
    local_service twin;
    open_service(local, &config);
    open_service(&twin, &config);
    long expected_jobs = 0;
    for (const operation *op = OP_TABLE.operations; op < OP_TABLE.operations + OP_TABLE.count;
         op++) {
        if (operation_needs_world(op) && !op->on_loop && !op->on_worker) {
            ck_assert_str_eq(local_ask(local, scratch_text("%s%*s", op->example, SLICE_STEPS, "")),
                             local_ask(&twin, op->example));
            ck_assert_int_eq(jobs("total"), ++expected_jobs);
        }
    }
    local_close(&twin);
    local_close(local);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, prepare, NULL);
    tcase_add_test(tests, a_costly_request_gets_the_same_reply_from_a_worker);
    tcase_add_loop_test(tests, so_does_one_that_copies_much_data, 0, 3);
    tcase_add_loop_test(tests, a_long_read_sees_its_world_as_it_was_and_holds_up_nothing, 0, 2);
    tcase_add_loop_test(tests, a_large_change_is_all_or_none_and_later_ones_wait_for_it, 0, 4);
    tcase_add_test(tests, every_example_gets_the_same_reply_from_a_worker);
    tcase_add_loop_test(tests, jobs_hold_a_bounded_number_of_parsed_bytes, 0, 2);
    tcase_add_test(tests, a_full_queue_says_busy_and_cheap_requests_go_on);
    tcase_add_loop_test(tests, a_closed_connection_leaves_its_change_whole_or_undone, 0, 4);
    tcase_add_test(tests, many_worlds_are_listed_and_counted_in_slices);
    tcase_add_loop_test(tests, a_listing_does_not_run_as_a_cheap_request, 0, 3);
    tcase_add_loop_test(tests, writes_to_a_slow_disk_leave_the_loop, 0, 2);
}
