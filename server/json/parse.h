/* Strict JSON text into a cJSON tree that lives in an arena; never cJSON_Delete it. Any thread may
 * parse. Strings in the tree are valid UTF-8 and whole: \u0000 is refused. Numbers may be infinite,
 * keys may repeat, and `valueint` is not the number: see json_line. */
#ifndef SERVER_JSON_PARSE_H
#define SERVER_JSON_PARSE_H

#include <cjson/cJSON.h>

#include "server/base/arena.h"
#include "server/base/error.h"

enum { JSON_MAX_DEPTH = 32, JSON_MAX_FILE_DEPTH = 128 };

/* A request. `text[length]` is a newline or a NUL, and no newline comes before it. Fails with
 * bad-json, too-large or out-of-memory. */
cJSON *json_parse_line(const char *text, size_t length, arena *memory, error_info *err);

/* A file's UTF-8 text with no byte-order mark; `text[length]` is a NUL. Fails as above, with the
 * line, the column and the cause (a trailing comma, a comment) in the message. */
cJSON *json_parse_document(const char *text, size_t length, arena *memory, error_info *err);

/* The line that a value of a document begins on; 0 in a request. */
static inline int json_line(const cJSON *value) {
    return value->valueint;
}

/* The digits, as written, of an integer too large for a double to be trusted with, such as a 64-bit
 * id. NULL for any other value. */
static inline const char *json_long_integer(const cJSON *value) {
    return value->type == cJSON_Number ? value->valuestring : NULL;
}

#endif
