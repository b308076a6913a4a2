/* What a game server pays for a frame in each client, beside plain JSON on a socket. */
#include <stdlib.h>
#include <string.h>

#include "tests/bench/server.h"

typedef struct language {
    const char *label, *command, *package;
    double goal; /* the most that it may cost, as a ratio to plain JSON; or 0 */
} language;

static const language LANGUAGES[] = {
    {"Python", "/usr/bin/python3 -B tests/bench/frame.py", "client/python", 1.2},
    {"Node", "node tests/bench/frame.mjs", "client/node", 0},
};

enum { PLAIN, CLIENT, BASE_CLIENT, COLUMNS };

/* The program takes ADDRESS ROUNDS PACKAGE..., and prints a line of costs for each round. */
static void run_program(const options *run, const server *daemon, const language *chosen,
                        series costs[COLUMNS]) {
    const char *base_daemon = run->base != NULL ? run->base->daemon : NULL;
    char *base = base_daemon == NULL
                     ? text_of("%s", "")
                     : text_of("'%.*s%s'", (int)(strlen(base_daemon) - strlen("build/collided")),
                               base_daemon, chosen->package);
    char *command = text_of("%s 127.0.0.1:%d %d %s %s", chosen->command, daemon->port, run->rounds,
                            chosen->package, base);
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c): the command is our own */
    must(output != NULL, "popen");
    for (char line[256]; fgets(line, sizeof line, output) != NULL;) {
        char *rest = line;
        for (int column = 0; column < (run->base != NULL ? COLUMNS : BASE_CLIENT); column++) {
            series_add(&costs[column], strtod(rest, &rest));
        }
    }
    if (pclose(output) != 0 || costs[CLIENT].count != run->rounds) {
        die("%s failed", command);
    }
    free(command);
    free(base);
}

static void measure(const options *run, const server *daemon, const language *chosen) {
    series costs[COLUMNS] = {0};
    run_program(run, daemon, chosen, costs);
    double ratio = series_ratio(&costs[CLIENT], &costs[PLAIN]);
    printf("| %s | %s | %s | %.2f%s | %s |\n", chosen->label,
           time_cell(series_median(&costs[CLIENT])).text,
           time_cell(series_median(&costs[PLAIN])).text, ratio,
           chosen->goal > 0
               ? text_of("; at most %g: %s", chosen->goal, goal_mark(ratio <= chosen->goal))
               : "",
           speedup_cell(&costs[CLIENT], &costs[BASE_CLIENT]).text);
}

void bench_clients(const options *run) {
    server daemon = start_collided(run, NULL);
    print_table(
        "The client's CPU time for a frame: a tick of 64 poses and 10 shots",
        "language | the client | plain JSON on a socket | cost ratio | speed against the base");
    for (size_t i = 0; i < COUNT(LANGUAGES); i++) {
        measure(run, &daemon, &LANGUAGES[i]);
    }
    stop_server(&daemon);
}
