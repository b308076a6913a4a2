/* Works on a copy of the line, so that strings can be ended where they stand. Each function returns
 * the byte after what it read, or NULL. */
#include "server/json/plain.h"

#include <string.h>

#include "server/base/number.h"
#include "server/base/text.h"
#include "server/json/parse.h"
#include "server/json/syntax.h"

static inline char *skip_space(char *at) {
    while ((unsigned char)*at <= ' ' && json_is_space(*at)) {
        at++;
    }
    return at;
}

static inline char *scan_string(char *at, char **text) {
    if (*at != '"') {
        return NULL;
    }
    *text = ++at;
    while (*at != '"') {
        if ((signed char)*at >= ' ' && *at != '\\') {
            at++;
            continue;
        }
        size_t length = utf8_length(at);
        if (length < 2) {
            return NULL;
        }
        at += length;
    }
    *at = '\0';
    return at + 1;
}

static char *scan_word(char *at, const char *word, int type, cJSON *value) {
    value->type = type;
    return strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static char *scan_container(char *at, cJSON *container, int depth, arena *memory);

static inline char *scan_value(char *at, cJSON *value, int depth, arena *memory) {
    switch (*at) {
    case '"':
        value->type = cJSON_String;
        return scan_string(at, &value->valuestring);
    case '{':
    case '[':
        return depth < JSON_MAX_DEPTH ? scan_container(at, value, depth + 1, memory) : NULL;
    case 't':
        return scan_word(at, "true", cJSON_True, value);
    case 'f':
        return scan_word(at, "false", cJSON_False, value);
    case 'n':
        return scan_word(at, "null", cJSON_NULL, value);
    default:
        value->type = cJSON_Number;
        const char *end = number_scan(at, &value->valuedouble);
        return end != NULL && end - at <= JSON_MAX_NUMBER_LENGTH ? at + (end - at) : NULL;
    }
}

static inline char *scan_key(char *at, cJSON *member) {
    at = scan_string(at, &member->string);
    if (at == NULL) {
        return NULL;
    }
    at = skip_space(at);
    return *at == ':' ? skip_space(at + 1) : NULL;
}

static inline cJSON *new_value(arena *memory) {
    cJSON *value = arena_alloc(memory, sizeof *value);
    if (value != NULL) {
        *value = (cJSON){0};
    }
    return value;
}

static char *scan_container(char *at, cJSON *container, int depth, arena *memory) {
    bool object = *at == '{';
    char closer = object ? '}' : ']';
    container->type = object ? cJSON_Object : cJSON_Array;
    at = skip_space(at + 1);
    if (*at == closer) {
        return at + 1;
    }
    for (;;) {
        cJSON *child = new_value(memory);
        if (child == NULL) {
            return NULL;
        }
        json_append(container, child);
        at = object ? scan_key(at, child) : at;
        at = at != NULL ? scan_value(at, child, depth, memory) : NULL;
        if (at == NULL) {
            return NULL;
        }
        at = skip_space(at);
        if (*at != ',') {
            return *at == closer ? at + 1 : NULL;
        }
        at = skip_space(at + 1);
    }
}

cJSON *json_parse_plain(const char *text, size_t length, arena *memory) {
    char *copy = arena_copy(memory, text, length);
    cJSON *root = new_value(memory);
    if (copy == NULL || root == NULL) {
        return NULL;
    }
    char *end = scan_value(skip_space(copy), root, 0, memory);
    return end != NULL && skip_space(end) == copy + length ? root : NULL;
}
