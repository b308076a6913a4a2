/* The one load generator, for every server. It formats and parses nothing while it is timed: it
 * sends slices of a ready script, and compares each byte that comes back with a recording. */
#ifndef TESTS_BENCH_LOAD_H
#define TESTS_BENCH_LOAD_H

#include "tests/bench/server.h"

/* Every depth divides this, and this divides the length of every script. */
enum { MAX_DEPTH = 128 };

/* Messages end to end; message i is the bytes from starts[i] to starts[i + 1]. */
typedef struct tape {
    char *bytes;
    size_t length;
    size_t *starts;
    size_t count;
    FILE *out;
} tape;

typedef struct script {
    const server *target;
    tape requests, replies;
    size_t next; /* where the next run goes on */
} script;

void script_open(script *play, const server *target, size_t count);
/* Where to write the next request. */
FILE *script_add(script *play);
/* Adds a Redis command, given as words with a space between. */
void script_add_redis(script *play, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Plays it once through, and keeps the replies for the caller to check. */
void script_record(script *play);
/* Records the requests of a recorded script again, as another server answers them. */
void script_record_again(script *copy, const script *source, const server *target);
const char *script_reply(const script *play, size_t index);
bool script_reply_is(const script *play, size_t index, const char *expected);
void script_free(script *play);

/* Seconds for each request. */
typedef struct load_costs {
    series wall, server_cpu;
} load_costs;

/* Each connection sends `depth` requests, and waits for their replies before it sends more. */
void load_round(script *play, size_t connections, size_t depth, double seconds, load_costs *costs);

#endif
