/* The fast path for plain request lines. A fuzzer holds it equal to cJSON. */
#ifndef SERVER_JSON_PARSE_FAST_H
#define SERVER_JSON_PARSE_FAST_H

#include <cjson/cJSON.h>
#include <math.h>
#include <stdbool.h>

#include "server/base/arena.h"

/* The tree that cJSON would build, in one pass. NULL for a line that is wrong, has an escape or
 * a huge number, and when memory runs out: the slow path then decides. */
cJSON *json_parse_plain(const char *text, size_t length, arena *memory);

/* From 2^53 on, several integers read as one double. */
static inline bool json_may_be_rounded(double number) {
    return fabs(number) >= 0x1p53;
}

#endif
