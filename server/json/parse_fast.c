/* Works on a copy of the line, so that strings can be ended where they stand. Each function returns
 * the byte after what it read, or NULL. */
#include "server/json/parse_fast.h"

#include <string.h>

#include "server/base/number.h"
#include "server/base/text.h"
#include "server/json/parse.h"
#include "server/json/validate.h"

/* Strings and numbers are read a word at a time, so the copy ends in zeros. */
enum { WORD = sizeof(uint64_t), PADDING = NUMBER_SCAN_PADDING };

static inline char *skip_space(char *at) {
    while (__builtin_expect((unsigned char)*at <= ' ', 0) && json_is_space(*at)) {
        at++;
    }
    return at;
}

/* Stops at a quote, a backslash, a control character or a byte beyond ASCII. */
static inline char *skip_plain_ascii(char *at) {
    const uint64_t ones = EACH_BYTE;
    for (;; at += WORD) {
        uint64_t word = load_word(at);
        /* A byte's top bit is set if it was, or if a subtraction borrows. Flipping bit 1 puts the
         * quote just after the controls. A borrow can only mark bytes after the first true stop. */
        uint64_t stops = ((word ^ ones * 2) - ones * 0x21) | ((word ^ ones * '\\') - ones) | word;
        if ((stops &= ones * 0x80) != 0) {
            return at + __builtin_ctzll(stops) / 8;
        }
    }
}

__attribute__((always_inline)) static inline char *scan_string(char *at, char **text) {
    if (*at != '"') {
        return NULL;
    }
    *text = at + 1;
    for (at = skip_plain_ascii(at + 1); *at != '"'; at = skip_plain_ascii(at)) {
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

static char *scan_long_number(char *at, cJSON *value) {
    const char *end = number_scan(at, &value->valuedouble);
    bool plain = end != NULL && end - at <= JSON_MAX_NUMBER_LENGTH &&
                 !json_may_be_rounded(value->valuedouble);
    return plain ? at + (end - at) : NULL;
}

static char *scan_container(char *at, cJSON *container, int depth, arena *memory);

__attribute__((always_inline)) static inline char *scan_value(char *at, cJSON *value, int depth,
                                                              arena *memory) {
    if (*at > '"' && *at <= '9') {
        value->type = cJSON_Number;
        const char *end = number_scan_short(at, &value->valuedouble);
        return end != NULL ? at + (end - at) : scan_long_number(at, value);
    }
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
        return NULL;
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
    cJSON *last = NULL;
    for (cJSON **link = &container->child;; link = &last->next) {
        cJSON *child = new_value(memory);
        if (child == NULL) {
            return NULL;
        }
        child->prev = last;
        *link = last = child;
        at = object ? scan_key(at, child) : at;
        at = at != NULL ? scan_value(at, child, depth, memory) : NULL;
        if (at == NULL) {
            return NULL;
        }
        at = *at == ',' ? at : skip_space(at);
        if (*at != ',') {
            container->child->prev = last; /* as cJSON links them */
            return *at == closer ? at + 1 : NULL;
        }
        at = skip_space(at + 1);
    }
}

cJSON *json_parse_plain(const char *text, size_t length, arena *memory) {
    char *copy = arena_alloc(memory, length + PADDING);
    cJSON *root = new_value(memory);
    if (copy == NULL || root == NULL) {
        return NULL;
    }
    memset(mempcpy(copy, text, length), 0, PADDING);
    char *end = scan_value(skip_space(copy), root, 0, memory);
    return end != NULL && skip_space(end) == copy + length ? root : NULL;
}
