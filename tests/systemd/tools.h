/* For tests that run the shipped files under the real tools. Strings last until the test ends. */
#ifndef TESTS_SYSTEMD_TOOLS_H
#define TESTS_SYSTEMD_TOOLS_H

#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

/* The output of a command, which must succeed. */
const char *output_of(const char *const *command);

/* Replaces every `old`, of which there must be one at least. */
const char *replaced(const char *text, const char *old, const char *replacement);

/* What follows the first `label`, to the end of its line. */
const char *line_after(const char *text, const char *label);

/* A TCP socket on a free port, which child processes inherit. `host` is in host byte order. */
int listening_socket(uint32_t host, int *port);

#endif
