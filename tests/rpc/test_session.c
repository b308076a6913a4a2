/* What only shows between the session and its loop. */
#include "server/ops/op_table.h"
#include "tests/support/local.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

START_TEST(a_slow_start_does_not_count_as_idle_time) {
    settings config = settings_default();
    config.state = scratch_path("state");
    local_service first;
    error_info err;
    ck_assert(local_open(&first, &config, &err));
    assert_has(local_ask(&first, "{\"op\":\"world-create\",\"world\":\"z\",\"durable\":true,"
                                 "\"ttl\":30}"),
               REPLY_OK);
    local_close(&first);

    /* As if the loop had been made a minute before the files were read. */
    uv_loop_t loop;
    ck_assert_int_eq(uv_loop_init(&loop), 0);
    loop.time -= loop.time < 60000 ? loop.time : 60000;
    service *daemon = service_open(&OP_TABLE, &config, &loop, &err);
    ck_assert_ptr_nonnull(daemon);
    uv_run(&loop, UV_RUN_NOWAIT);
    service_close(daemon);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);

    ck_assert(local_open(&first, &config, &err));
    assert_has(local_ask(&first, "{\"op\":\"use\",\"world\":\"z\"}"), REPLY_OK);
    local_close(&first);
}
END_TEST

/* Runs the line to its end, also if a worker writes it, and lets no sync start meanwhile. */
static session_next run_one(local_service *self, const char *line) {
    for (;;) {
        session_turn turn = {.steps = INT32_MAX, .max_output = SIZE_MAX};
        session_next next =
            session_run(self->client, &(request_line){line, strlen(line)}, 1, &turn);
        if (turn.lines_run == 1) {
            return next;
        }
        ck_assert(next == SESSION_HELD && !session_end_turn(self->client));
        for (self->waiting = true; self->waiting;) {
            uv_run(&self->loop, UV_RUN_ONCE);
        }
    }
}

START_TEST(a_turn_s_changes_share_one_sync) {
    static const char PUT[] = "{\"op\":\"put\",\"name\":\"a\",\"collider\":{\"radius\":1}}";
    settings config = settings_default();
    config.state = scratch_path("state");
    config.fsync_always = true;
    local_service self;
    error_info err;
    ck_assert(local_open(&self, &config, &err));
    ck_assert_int_eq(run_one(&self, PING), SESSION_READY);
    ck_assert(!session_end_turn(self.client));
    ck_assert_int_eq(run_one(&self, PUT), SESSION_READY);
    ck_assert_int_eq(run_one(&self, PUT), SESSION_READY);
    ck_assert(session_end_turn(self.client));
    for (self.waiting = true; self.waiting;) {
        uv_run(&self.loop, UV_RUN_ONCE);
    }

    /* Closing must not send a reply ahead of its sync either. */
    ck_assert_int_eq(run_one(&self, PUT), SESSION_READY);
    ck_assert_int_eq(run_one(&self, "GET / HTTP/1.1"), SESSION_HELD);
    local_close(&self);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_slow_start_does_not_count_as_idle_time);
    tcase_add_test(tests, a_turn_s_changes_share_one_sync);
}
