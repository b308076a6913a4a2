/* The daemon is stopped while requests are laid before it, so that only its choices decide the
 * order. Ticks show how far a connection has got. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "server/net/scheduler.h"
#include "tests/net/fixture.h"

typedef struct contest {
    test_daemon server;
    test_peer costly, cheap;
    int ticks;
} contest;

/* A search that takes more than a turn. */
#define COSTLY JSON({"op" : "pairs", "world" : "crowd", "limit" : 100000})

static contest contest_start(const char *max_work) {
    const char *path = scratch_path("socket");
    contest c = {.server = daemon_start(
                     ARGS("--listen", scratch_text("unix:%s", path), "--max-work", max_work))};
    c.costly = peer_connect_unix(path);
    c.cheap = peer_connect_unix(path);
    assert_ok(&c.cheap, JSON({"op" : "world-create", "world" : "crowd"}));
    for (int i = 0; i < 700; i++) {
        assert_ok(&c.cheap, scratch_text("{\"op\":\"put\",\"world\":\"crowd\",\"name\":\"%d\","
                                         "\"collider\":{\"radius\":1}}",
                                         i));
    }
    assert_ok(&c.costly, JSON({"op" : "tick", "tick" : 0}));
    return c;
}

static void contest_finish(contest *c) {
    daemon_stop(&c->server);
    peer_close(&c->costly);
    peer_close(&c->cheap);
}

static void pause_daemon(const contest *c) {
    ck_assert(kill(c->server.pid, SIGSTOP) == 0 && waitpid(c->server.pid, NULL, WUNTRACED) > 0);
}

/* Returns how many of the costly client's requests were begun before the cheap one's was run. */
static long race(contest *c, int requests) {
    pause_daemon(c);
    int start = c->ticks;
    for (int i = 0; i < requests; i++) {
        peer_say(&c->costly, scratch_text("{\"op\":\"tick\",\"tick\":%d}\n" COSTLY, ++c->ticks));
    }
    peer_say(&c->cheap, JSON({"op" : "worlds"}));
    ck_assert_int_eq(kill(c->server.pid, SIGCONT), 0);
    const char *worlds = peer_read(&c->cheap);
    assert_has(worlds, "\"default\"");
    long begun = number_after(strstr(worlds, "\"default\""), "\"tick\":") - start;
    for (int i = 0; i < requests; i++) {
        assert_has(peer_read(&c->costly), REPLY_OK);
        assert_has(peer_read(&c->costly), REPLY_CODE("too-costly"));
    }
    return begun;
}

START_TEST(a_costly_pipeline_holds_others_up_by_at_most_one_request) {
    contest c = contest_start("200000");
    ck_assert_int_le(race(&c, 10), 1);
    ck_assert_int_le(race(&c, 10), 1);
    contest_finish(&c);
}
END_TEST

START_TEST(costly_requests_from_many_connections_do_not_add_up) {
    enum { CROWD = 20 };
    contest c = contest_start("200000");
    test_peer crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = peer_connect_unix(scratch_path("socket"));
        assert_ok(&crowd[i], PING);
    }
    pause_daemon(&c);
    for (int i = 0; i < CROWD; i++) {
        peer_say(&crowd[i], COSTLY);
    }
    peer_say(&c.cheap, JSON({"op" : "stats"}));
    ck_assert_int_eq(kill(c.server.pid, SIGCONT), 0);
    ck_assert_int_le(number_after(strstr(peer_read(&c.cheap), "\"jobs\":"), "\"total\":"), 1);
    for (int i = 0; i < CROWD; i++) {
        assert_has(peer_read(&crowd[i]), REPLY_CODE("too-costly"));
        peer_close(&crowd[i]);
    }
    contest_finish(&c);
}
END_TEST

static long jobs(contest *c, const char *count) {
    return number_after(strstr(peer_ask(&c->cheap, JSON({"op" : "stats"})), "\"jobs\":"), count);
}

/* Uncancelled, the query would outlast the test's timeout. */
START_TEST(a_client_that_vanishes_cancels_its_query) {
    contest c = contest_start("1000000000000");
    buffer ring = {0};
    for (int i = 0; i < 20000; i++) {
        buffer_printf(&ring, ",[%d,%d]", i, i % 2 * 1000000);
    }
    const char *points = buffer_text(&ring) + 1;
    for (int i = 0; i < 2; i++) {
        assert_ok(&c.cheap, scratch_text("{\"op\":\"put\",\"name\":\"%d\",\"collider\":{\"type\":"
                                         "\"polygon\",\"angle\":0.7,\"x\":%g,\"points\":[%s]}}",
                                         i, i / 100.0, points));
    }
    buffer_free(&ring);
    test_peer leaver = peer_connect(c.server.port);
    peer_say(&leaver, JSON({"op" : "pair-collide", "a" : "0", "b" : "1", "detail" : true}));
    while (jobs(&c, "\"open\":") == 0) {
    }
    peer_close(&leaver);
    while (jobs(&c, "\"open\":") == 1) {
    }
    ck_assert_int_eq(jobs(&c, "\"cancelled\":"), 1);
    contest_finish(&c);
}
END_TEST

/* As `nc -N` does. */
START_TEST(a_client_that_only_stops_sending_gets_its_replies_in_order) {
    contest c = contest_start("10000000");
    test_peer sender = peer_connect(c.server.port);
    const char *expected = scratch_text("%s", peer_ask(&c.cheap, COSTLY));
    peer_say(&sender, COSTLY "\n" PING "\n" COSTLY);
    ck_assert_int_eq(shutdown(sender.socket, SHUT_WR), 0);
    ck_assert(strcmp(peer_read(&sender), expected) == 0);
    assert_has(peer_read(&sender), "\"protocol\"");
    ck_assert(strcmp(peer_read(&sender), expected) == 0);
    peer_expect_end(&sender);
    contest_finish(&c);
}
END_TEST

typedef struct runner {
    scheduler_entry entry;
    scheduler *sched;
    int64_t cost, spent;
    int runs;
} runner;

static void run(void *owner) {
    runner *self = owner;
    self->spent += self->cost;
    self->runs++;
    scheduler_charge(self->sched, &self->entry, self->cost, false);
    scheduler_join(self->sched, &self->entry);
}

static void close_scheduler(scheduler *sched, uv_loop_t *loop) {
    scheduler_close(sched);
    uv_run(loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(loop), 0);
}

START_TEST(whoever_ran_on_arrival_waits_for_the_next_poll) {
    uv_loop_t loop;
    scheduler sched;
    ck_assert_int_eq(uv_loop_init(&loop), 0);
    scheduler_open(&sched, &loop, run);
    runner only = {.entry.owner = &only, .sched = &sched, .cost = SLICE_STEPS};
    ck_assert(scheduler_may_skip_queue(&sched, &only.entry));
    run(&only);
    for (int round = 1; round <= 3; round++) {
        uv_run(&loop, UV_RUN_ONCE);
        ck_assert_int_eq(only.runs, round);
    }
    scheduler_leave(&sched, &only.entry);
    ck_assert(!scheduler_may_skip_queue(&sched, &only.entry));
    close_scheduler(&sched, &loop);
}
END_TEST

START_TEST(a_crowd_that_arrives_together_leaves_the_loop_turning) {
    enum { CROWD = 50, AT_ONCE = 4 };
    uv_loop_t loop;
    scheduler sched;
    ck_assert_int_eq(uv_loop_init(&loop), 0);
    scheduler_open(&sched, &loop, run);
    runner crowd[CROWD];
    for (runner *each = crowd; each < crowd + CROWD; each++) {
        *each = (runner){.entry.owner = each, .sched = &sched, .cost = ITERATION_STEPS / AT_ONCE};
        if (scheduler_may_skip_queue(&sched, &each->entry)) {
            run(each);
        } else {
            scheduler_join(&sched, &each->entry);
        }
        ck_assert_int_eq(each->runs, each < crowd + AT_ONCE);
    }
    for (int next = AT_ONCE; next < CROWD; next++) {
        ck_assert_int_eq(crowd[next].runs, 0);
        uv_run(&loop, UV_RUN_ONCE);
        ck_assert_int_eq(crowd[next].runs, 1);
        ck_assert(scheduler_may_skip_queue(&sched, &(scheduler_entry){0}));
    }
    close_scheduler(&sched, &loop);
}
END_TEST

START_TEST(the_queue_shares_steps_equally_with_a_poll_after_each_turn) {
    enum { ROUNDS = 1000, DEAREST = 100 * SLICE_STEPS };
    uv_loop_t loop;
    scheduler sched;
    ck_assert_int_eq(uv_loop_init(&loop), 0);
    scheduler_open(&sched, &loop, run);
    runner runners[] = {{.cost = DEAREST}, {.cost = DEAREST / 10}, {.cost = SLICE_STEPS}};
    for (runner *each = runners; each < runners + 3; each++) {
        each->sched = &sched;
        each->entry.owner = each;
        scheduler_join(&sched, &each->entry);
    }
    for (int round = 1; round <= ROUNDS; round++) {
        uv_run(&loop, UV_RUN_ONCE);
        ck_assert_int_eq(runners[0].runs + runners[1].runs + runners[2].runs, round);
    }
    ck_assert_int_le(llabs(runners[0].spent - runners[2].spent), DEAREST);
    ck_assert_int_le(llabs(runners[1].spent - runners[2].spent), DEAREST / 10);
    close_scheduler(&sched, &loop);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_costly_pipeline_holds_others_up_by_at_most_one_request);
    tcase_add_test(tests, costly_requests_from_many_connections_do_not_add_up);
    tcase_add_test(tests, a_client_that_vanishes_cancels_its_query);
    tcase_add_test(tests, a_client_that_only_stops_sending_gets_its_replies_in_order);
    tcase_add_test(tests, whoever_ran_on_arrival_waits_for_the_next_poll);
    tcase_add_test(tests, a_crowd_that_arrives_together_leaves_the_loop_turning);
    tcase_add_test(tests, the_queue_shares_steps_equally_with_a_poll_after_each_turn);
}
