/* Carries out commands, pipelined, and prints their replies in order. */
#ifndef CLIENT_CLI_RUNNER_H
#define CLIENT_CLI_RUNNER_H

#include "client/cli/show.h"

enum { MAX_IN_FLIGHT = 1024 }; /* deep enough to hide the round trip */

typedef struct runner {
    collide_client *client;
    const collide_value *operations, *types; /* of the operation table */
    output_style style;
    size_t line; /* of standard input, or 0 */

    struct {
        output_style style;
        size_t line;
    } in_flight[MAX_IN_FLIGHT];
    size_t in_flight_count;

    outcome worst;
    bool disconnected; /* a request failed because the connection did */
} runner;

/* Each may leave its reply for runner_finish to print. */
void runner_words(runner *run, char *const *items, size_t count);
void runner_line(runner *run, const char *line);

void runner_finish(runner *run);

/* Runs the lines of standard input. */
void runner_script(runner *run);

#endif
