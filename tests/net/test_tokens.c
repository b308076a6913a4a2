#include <stdlib.h>

#include "tests/net/fixture.h"

#define AUTH JSON({"op" : "auth", "token" : "s3cret word"})
#define PUT JSON({"op" : "put", "name" : "a", "collider" : {"radius" : 1}})

static const char *token_option(const char *text) {
    return scratch_text("--token-file=%s", scratch_write("token", text));
}

static const char *read_token_option(const char *text) {
    return scratch_text("--read-token-file=%s", scratch_write("read-token", text));
}

static void check_both_tokens(fixture f) {
    assert_error(&f.client, PING, "unauthorized");
    assert_error(&f.client, JSON({"op" : "auth", "token" : "s3cret"}), "unauthorized");
    assert_ok(&f.client, AUTH);
    assert_ok(&f.client, PUT);
    test_peer reader = peer_connect(f.server.port);
    assert_ok(&reader, JSON({"op" : "auth", "token" : "s3cret reader"}));
    assert_ok(&reader, JSON({"op" : "get", "name" : "a"}));
    assert_error(&reader, PUT, "unauthorized");
    peer_close(&reader);
    ck_assert_ptr_null(strstr(daemon_log(&f.server), "s3cret"));
    fixture_finish(&f);
}

START_TEST(tokens_are_trimmed_and_never_logged) {
    check_both_tokens(fixture_start(ARGS(token_option("\xef\xbb\xbf \ts3cret word\r\n\n"),
                                         read_token_option("s3cret reader"))));
}
END_TEST

START_TEST(tokens_come_from_credentials) {
    ck_assert_int_eq(setenv("CREDENTIALS_DIRECTORY", scratch_path(""), 1), 0);
    fixture open = fixture_start(NULL);
    fixture_finish(&open);
    scratch_write("collided.token", "s3cret word\n");
    scratch_write("collided.read-token", "s3cret reader\n");
    check_both_tokens(fixture_start(NULL));
}
END_TEST

static void expect_refusal(const char *first, const char *second, const char *said) {
    expect_exit(ARGS("--listen=127.0.0.1:0", first, second), 1, said);
}

START_TEST(a_token_that_cannot_work_stops_the_start) {
    char quotes[3000] = {0};
    memset(quotes, '"', sizeof quotes - 1);
    expect_refusal(token_option(" \n"), NULL, "empty");
    expect_refusal(token_option("\xff\xfe"), NULL, "not UTF-8");
    expect_refusal(token_option(scratch_text("%04090d", 0)), NULL, "too long");
    expect_refusal(token_option(scratch_text("%099999d", 0)), NULL, "too long");
    expect_refusal(token_option(quotes), NULL, "too long");
    expect_refusal("--token-file", scratch_path("missing"), "missing: No such file");
    expect_refusal("--token-file", scratch_path(""), "Is a directory");
    expect_refusal(read_token_option("a"), NULL, "--token-file");
    expect_refusal(read_token_option("a"), token_option("a\n"), "the same");
}
END_TEST

START_TEST(the_longest_token_fits_a_line_with_the_longest_world) {
    const char *token = scratch_text("%03582d", 0);
    fixture f = fixture_start(ARGS(token_option(token)));
    const char *world = scratch_text("%0255d", 0);
    assert_ok(
        &f.client,
        scratch_text("{\"id\":1,\"op\":\"auth\",\"token\":\"%s\",\"world\":\"%s\"}", token, world));
    daemon_stop(&f.server);
    peer_close(&f.client);
}
END_TEST

START_TEST(a_line_is_judged_by_the_limit_in_force_at_its_turn) {
    fixture f = fixture_start(ARGS(token_option("s3cret word")));
    test_peer stranger = peer_connect(f.server.port);
    assert_error(&stranger, padded_ping(4096), "unauthorized");
    assert_error(&stranger, scratch_text("%s\n" AUTH, padded_ping(4097)), "too-large");
    peer_expect_end(&stranger);

    stranger = peer_connect(f.server.port);
    peer_send_text(&stranger, padded_ping(100000));
    assert_has(peer_read(&stranger), REPLY_CODE("too-large"));
    peer_expect_end(&stranger);

    assert_ok(&f.client, scratch_text(AUTH "\n%s\n%s", padded_ping(5000), padded_ping(100000)));
    assert_has(peer_read(&f.client), REPLY_OK);
    assert_has(peer_read(&f.client), REPLY_OK);
    fixture_finish(&f);
}
END_TEST

START_TEST(a_stranger_is_closed_after_a_while) {
    fixture f = fixture_start(ARGS(token_option("s3cret word")));
    assert_ok(&f.client, AUTH);
    test_peer stranger = peer_connect(f.server.port);
    assert_error(&stranger, PING, "unauthorized");
    peer_send_text(&stranger, "{");
    assert_has(peer_read(&stranger), "within 10 seconds");
    peer_expect_end(&stranger);
    fixture_finish(&f);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, tokens_are_trimmed_and_never_logged);
    tcase_add_test(tests, tokens_come_from_credentials);
    tcase_add_test(tests, a_token_that_cannot_work_stops_the_start);
    tcase_add_test(tests, the_longest_token_fits_a_line_with_the_longest_world);
    tcase_add_test(tests, a_line_is_judged_by_the_limit_in_force_at_its_turn);
    tcase_add_test(tests, a_stranger_is_closed_after_a_while);
}
