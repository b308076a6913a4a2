/* Reloads beside a model of the rules: small edits go in as diffs, and large ones whole. */
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

enum { NAMES = 400, ROUNDS = 12, CHANGES = 40 };

/* A radius of 0 stands for no collider. */
typedef struct slot {
    int file_radius, file_x;
    int radius, x;
    bool overridden, moved;
    int moved_x;
} slot;

static slot slots[NAMES];

static void take_from_file(slot *one) {
    if (!one->overridden) {
        one->radius = one->file_radius;
        one->x = one->moved ? one->moved_x : one->file_x;
    }
}

static const char *edit_level(rng *random, int one_in) {
    buffer text = {0};
    buffer_add_text(&text, "{\"colliders\":{\"fixed\":{\"radius\":1}");
    for (int i = 0; i < NAMES; i++) {
        slot *one = &slots[i];
        if (rng_int(random, 1, one_in) == 1) {
            one->file_radius = rng_int(random, 0, 4);
            one->file_x = rng_int(random, 0, 9);
        }
        if (one->file_radius > 0) {
            buffer_printf(&text, ",\"c%d\":{\"x\":%d,\"radius\":%d}", i, one->file_x,
                          one->file_radius);
        }
        take_from_file(one);
    }
    buffer_add_text(&text, "}}");
    const char *path = scratch_write("level.json", buffer_text(&text));
    buffer_free(&text);
    return path;
}

static const char *client_change(rng *random) {
    int i = rng_int(random, 0, NAMES - 1);
    slot *one = &slots[i];
    int choice = rng_int(random, 0, 3);
    if (choice == 0 && one->file_radius > 0) {
        one->overridden = one->moved = false;
        take_from_file(one);
        return scratch_text("{\"op\":\"revert\",\"name\":\"c%d\"}", i);
    }
    if (choice == 1 && one->radius > 0) {
        one->moved = true;
        one->x = one->moved_x = rng_int(random, 10, 19);
        return scratch_text("{\"op\":\"move\",\"name\":\"c%d\",\"x\":%d}", i, one->x);
    }
    one->moved = false;
    if (choice == 2 && one->radius > 0) {
        one->overridden = one->file_radius > 0;
        one->radius = 0;
        return scratch_text("{\"op\":\"delete\",\"name\":\"c%d\"}", i);
    }
    one->overridden = true;
    one->radius = 9;
    one->x = 0;
    return scratch_text("{\"op\":\"put\",\"name\":\"c%d\",\"collider\":{\"radius\":9}}", i);
}

static void assert_as_modelled(test_peer *client) {
    for (int i = 0; i < NAMES; i++) {
        const slot *one = &slots[i];
        assert_has(peer_ask(client, scratch_text("{\"op\":\"get\",\"name\":\"c%d\"}", i)),
                   one->radius > 0 ? scratch_text("\"x\":%d,\"y\":0,\"angle\":0,\"radius\":%d}",
                                                  one->x, one->radius)
                                   : REPLY_CODE("unknown-collider"));
    }
}

START_TEST(reloads_and_a_restart_keep_what_clients_did) {
    rng random = {(uint64_t)_i};
    bool ticking = _i == 1;
    const char *const *arguments = ARGS(edit_level(&random, 1), "--state", scratch_path("state"));
    test_daemon server = daemon_start(arguments);
    test_peer client = peer_connect(server.port);
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < CHANGES; i++) {
            assert_ok(&client, client_change(&random));
        }
        if (ticking) {
            assert_ok(&client, scratch_text("{\"op\":\"tick\",\"tick\":%d}", round));
        }
        edit_level(&random, round % 3 == 0 ? 1 : 5);
        assert_ok(&client, "{\"op\":\"reload\"}");
        assert_as_modelled(&client);
    }
    peer_close(&client);
    daemon_stop(&server);

    server = daemon_start(arguments);
    client = peer_connect(server.port);
    assert_as_modelled(&client);
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

START_TEST(a_folder_of_worlds_may_lie_among_the_default_levels) {
    scratch_write("etc/maps/arena.json", "{\"colliders\":{\"a\":{\"radius\":1}}}");
    scratch_write("etc/old/arena.json", "");
    test_daemon server =
        daemon_start(ARGS(scratch_path("etc"), "--worlds", scratch_path("etc/maps/")));
    assert_has(daemon_log(&server), "world \"arena\": 1 collider");
    assert_has(daemon_log(&server), "etc/old: skipped");
    ck_assert_ptr_null(strstr(daemon_log(&server), "etc/maps: skipped"));
    daemon_stop(&server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reloads_and_a_restart_keep_what_clients_did, 0, 2);
    tcase_add_test(tests, a_folder_of_worlds_may_lie_among_the_default_levels);
}
