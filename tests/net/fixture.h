/* A daemon with one connection, for the tests of this folder. */
#ifndef TESTS_NET_FIXTURE_H
#define TESTS_NET_FIXTURE_H

#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

typedef struct fixture {
    test_daemon server;
    test_peer client;
} fixture;

fixture fixture_start(const char *const *arguments);

/* Checks that the connection still works, and that the daemon stops cleanly. */
void fixture_finish(fixture *both);

/* A ping of exactly `length` bytes. */
const char *padded_ping(int length);

/* Puts a collider whose `get`, GET_BIG, has a reply of over `length` bytes. */
void put_big(test_peer *client, int length);
#define GET_BIG "{\"op\":\"get\",\"name\":\"big\"}"

/* Sends the line `count` times in one go. */
void say_many(test_peer *client, const char *line, int count);

/* Expects the daemon to exit without listening, having said this. */
void expect_exit(const char *const *arguments, int status, const char *said);

#endif
