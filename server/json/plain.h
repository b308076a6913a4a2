/* The fast path for plain request lines. A fuzzer holds it equal to cJSON. */
#ifndef SERVER_JSON_PLAIN_H
#define SERVER_JSON_PLAIN_H

#include <cjson/cJSON.h>

#include "server/base/arena.h"

/* The tree that cJSON would build, in one pass. NULL for a line that is wrong or has an escape, and
 * when memory runs out: the slow path then decides. */
cJSON *json_parse_plain(const char *text, size_t length, arena *memory);

/* Adds a last child, linked as cJSON does it. */
static inline void json_append(cJSON *parent, cJSON *child) {
    if (parent->child == NULL) {
        parent->child = child;
    } else {
        child->prev = parent->child->prev;
        child->prev->next = child;
    }
    parent->child->prev = child;
}

#endif
