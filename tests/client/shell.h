/* Runs collide as a user does. */
#ifndef TESTS_CLIENT_SHELL_H
#define TESTS_CLIENT_SHELL_H

#include "tests/support/daemon.h"

/* Puts the built programs on PATH, and points collide at this address. */
void shell_point_at(const char *address);

/* Starts a daemon and points collide at it. Without arguments its world has "ball", a unit circle
 * at the origin, and "wall", a 2 x 4 rectangle at (5,-2) with the tag "solid". */
test_daemon shell_start_daemon(const char *const *arguments);

/* Starts a script in sh. */
test_daemon shell_spawn(const char *script);

/* Waits for it, and compares its exit status, and its output and errors together, in which a star
 * stands for any text. */
void shell_await(test_daemon *shell, int status, const char *pattern);
void shell_expect(const char *script, int status, const char *pattern);

#endif
