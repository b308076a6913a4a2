/* Resident memory follows what is used. Sanitizers replace the allocator, so this runs without. */
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

enum { LEVEL = 100000, BATCH = 10000, ALLOWANCE = 24 << 20 };

static const char *boxes(int first, int count, int width) {
    buffer text = {0};
    for (int i = first; i < first + count; i++) {
        buffer_printf(&text, "%c\"c%d\":{\"x\":%d,\"y\":%d,\"width\":%d.%d,\"height\":1}",
                      i > first ? ',' : '{', i, i % 400 * 9, i / 400 * 3, width, i);
    }
    const char *whole = scratch_text("%s}", buffer_text(&text));
    buffer_free(&text);
    return whole;
}

static const char *write_level(int width) {
    return scratch_write("level.json", scratch_text("{\"colliders\":%s}", boxes(0, LEVEL, width)));
}

static void expect_settled(const test_daemon *server, test_peer *client, long most_used) {
    long used = 0;
    do {
        used = number_after(peer_ask(client, JSON({"op" : "stats"})), "\"used\":");
    } while (used > most_used);
    daemon_await_memory_below(server, 2 * used + ALLOWANCE);
}

START_TEST(memory_is_given_back_after_reloads) {
    test_daemon server = daemon_start(ARGS(write_level(1)));
    test_peer client = peer_connect(server.port);
    long level = number_after(peer_ask(&client, JSON({"op" : "stats"})), "\"used\":");
    for (int round = 0; round < 4; round++) {
        write_level(1 + round / 2);
        assert_ok(&client, JSON({"op" : "reload"}));
    }
    expect_settled(&server, &client, level + level / 10);
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

START_TEST(and_after_drops_and_deletes) {
    test_daemon server = daemon_start(NULL);
    test_peer client = peer_connect(server.port);
    assert_ok(&client, JSON({"op" : "world-create", "world" : "big"}));
    for (int first = 0; first < 2 * LEVEL; first += BATCH) {
        assert_ok(&client, scratch_text("{\"op\":\"put\",\"world\":\"big\",\"colliders\":%s}",
                                        boxes(first, BATCH, 1)));
    }
    ck_assert_int_gt(daemon_memory(&server), 2L * ALLOWANCE);
    for (int first = 0; _i == 1 && first < 2 * LEVEL; first += BATCH) {
        buffer deletes = {0};
        for (int i = first; i < first + BATCH; i++) {
            buffer_printf(&deletes, "{\"op\":\"delete\",\"world\":\"big\",\"name\":\"c%d\"}\n", i);
        }
        peer_send(&client, deletes.bytes, deletes.length);
        buffer_free(&deletes);
        for (int i = 0; i < BATCH; i++) {
            assert_has(peer_read(&client), REPLY_OK);
        }
    }
    if (_i == 0) {
        assert_ok(&client, JSON({"op" : "world-drop", "world" : "big"}));
    }
    expect_settled(&server, &client, _i == 0 ? 1 << 20 : ALLOWANCE);
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, memory_is_given_back_after_reloads);
    tcase_add_loop_test(tests, and_after_drops_and_deletes, 0, 2);
}
