#include "server/json/parse.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "server/json/parse_fast.h"
#include "server/json/validate.h"

/* Every cJSON parse writes a global, so threads take turns. Text goes to it in pieces of at
 * most this size, so that a request never waits long behind a level that is loading. */
enum { PIECE_SIZE = 16 * 1024 };
static pthread_mutex_t cjson_lock = PTHREAD_MUTEX_INITIALIZER;

/* cJSON's hooks are process-wide; outside a parse of ours they are malloc and free. */
static _Thread_local arena *current_arena;

static void *hook_allocate(size_t size) {
    return current_arena != NULL ? arena_alloc(current_arena, size) : malloc(size);
}

static void hook_free(void *block) {
    if (current_arena == NULL) {
        free(block);
    }
}

/* The text has passed the syntax check, so NULL can only mean that memory ran out. */
static cJSON *run_cjson(const char *text, const char *end, arena *memory) {
    static bool hooked;
    if (pthread_mutex_lock(&cjson_lock) != 0) {
        return NULL;
    }
    if (!hooked) {
        cJSON_InitHooks(&(cJSON_Hooks){hook_allocate, hook_free});
        hooked = true;
    }
    current_arena = memory;
    cJSON *value = cJSON_ParseWithLengthOpts(text, (size_t)(end - text), NULL, false);
    current_arena = NULL;
    return pthread_mutex_unlock(&cjson_lock) == 0 ? value : NULL;
}

/* The functions below walk text that has passed the syntax check. */

static const char *skip_string(const char *at) {
    for (;;) {
        at = strchr(at + 1, '"');
        size_t backslashes = 0;
        while (*(at - backslashes - 1) == '\\') {
            backslashes++;
        }
        if (backslashes % 2 == 0) {
            return at + 1;
        }
    }
}

static bool is_opener(char byte) {
    return byte == '{' || byte == '[';
}

static bool is_closer(char byte) {
    return byte == '}' || byte == ']';
}

static bool is_separator(char byte) {
    return json_is_space(byte) || byte == ',' || byte == ':';
}

static const char *skip_separators(const char *at) {
    while (is_separator(*at)) {
        at++;
    }
    return at;
}

static const char *skip_scalar(const char *at) {
    if (*at == '"') {
        return skip_string(at);
    }
    while (*at != '\0' && !is_separator(*at) && !is_closer(*at)) {
        at++;
    }
    return at;
}

/* The end of the value, or NULL for a container larger than a piece. */
static const char *piece_end(const char *start) {
    if (!is_opener(*start)) {
        return skip_scalar(start);
    }
    const char *at = start;
    int depth = 0;
    do {
        depth += is_opener(*at) - is_closer(*at);
        at = *at == '"' ? skip_string(at) : at + 1;
    } while (depth > 0 && at - start < PIECE_SIZE);
    return depth == 0 ? at : NULL;
}

/* Adds a last child, linked as cJSON does it. */
static void append_child(cJSON *parent, cJSON *child) {
    if (parent->child == NULL) {
        parent->child = child;
    } else {
        child->prev = parent->child->prev;
        child->prev->next = child;
    }
    parent->child->prev = child;
}

static cJSON *parse_in_pieces(const char **at, arena *memory) {
    const char *start = skip_separators(*at);
    *at = piece_end(start);
    if (*at != NULL) {
        return run_cjson(start, *at, memory);
    }
    cJSON *container = arena_alloc(memory, sizeof *container);
    if (container == NULL) {
        return NULL;
    }
    bool object = *start == '{';
    *container = (cJSON){.type = object ? cJSON_Object : cJSON_Array};
    for (*at = skip_separators(start + 1); !is_closer(**at); *at = skip_separators(*at)) {
        const cJSON *key = object ? parse_in_pieces(at, memory) : container;
        cJSON *child = key != NULL ? parse_in_pieces(at, memory) : NULL;
        if (child == NULL) {
            return NULL;
        }
        child->string = key->valuestring;
        append_child(container, child);
    }
    (*at)++;
    return container;
}

typedef struct position {
    const char *at;
    int line;
} position;

/* Gives where the token began. */
static const char *pass_token(position *place) {
    for (; is_separator(*place->at) || is_closer(*place->at); place->at++) {
        place->line += *place->at == '\n';
    }
    const char *token = place->at;
    place->at = is_opener(*token) ? token + 1 : skip_scalar(token);
    return token;
}

/* cJSON keeps neither positions nor digits, so the tree and the text are walked side by side. */
static bool annotate(cJSON *value, position *place, arena *memory) {
    const char *token = pass_token(place);
    value->valueint = place->line;
    if (value->string != NULL) {
        token = pass_token(place);
    }
    size_t length = (size_t)(place->at - token);
    if (value->type == cJSON_Number && json_may_be_rounded(value->valuedouble) &&
        strspn(token, "-0123456789") == length) {
        value->valuestring = arena_copy(memory, token, length);
        return value->valuestring != NULL;
    }
    for (cJSON *child = value->child; child != NULL; child = child->next) {
        if (!annotate(child, place, memory)) {
            return false;
        }
    }
    return true;
}

static cJSON *finish(cJSON *root, position start, arena *memory, error_info *err) {
    if (root == NULL || !annotate(root, &start, memory)) {
        error_from_status(err, CLD_NO_MEMORY);
        return NULL;
    }
    return root;
}

cJSON *json_parse_document(const char *text, size_t length, arena *memory, error_info *err) {
    if (!json_check_syntax(text, length, JSON_MAX_FILE_DEPTH, err)) {
        return NULL;
    }
    const char *at = text;
    return finish(parse_in_pieces(&at, memory), (position){.at = text, .line = 1}, memory, err);
}

cJSON *json_parse_line(const char *text, size_t length, arena *memory, error_info *err) {
    cJSON *root = json_parse_plain(text, length, memory);
    if (root != NULL || !json_check_syntax(text, length, JSON_MAX_DEPTH, err)) {
        return root;
    }
    const char *at = text;
    return finish(parse_in_pieces(&at, memory), (position){.at = text}, memory, err);
}
