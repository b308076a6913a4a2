#include "server/rpc/nul_escape.h"

#include "server/json/read.h"

/* Each NUL is replaced by the noncharacter U+FFFF, so that the line can be parsed. */
#define PLACEHOLDER "\xEF\xBF\xBF"

static const cJSON *parse_with_placeholders(request_line line, arena *memory) {
    char *copy = arena_copy(memory, line.text, line.length);
    if (copy == NULL) {
        return NULL;
    }
    for (char *at = copy; (at = strchr(at, '\\')) != NULL && at[1] != '\0'; at += 2) {
        if (strncmp(at + 1, "u0000", strlen("u0000")) == 0) {
            memset(at + 2, 'f', 4);
        }
    }
    error_info ignored;
    return json_parse_line(copy, line.length, memory, &ignored);
}

static bool has_placeholder(const char *text) {
    return text != NULL && strstr(text, PLACEHOLDER) != NULL;
}

static bool tree_has_placeholder(const cJSON *container) {
    for (const cJSON *child = container->child; child != NULL; child = child->next) {
        if (has_placeholder(child->string) || has_placeholder(child->valuestring) ||
            tree_has_placeholder(child)) {
            return true;
        }
    }
    return false;
}

static bool shape_has_placeholder(const cJSON *request) {
    static const char *const SHAPE_KEYS[] = {"collider", "shape", "a", "b"};
    bool found = false;
    for (size_t i = 0; i < sizeof SHAPE_KEYS / sizeof *SHAPE_KEYS; i++) {
        const cJSON *shape = find_member(request, SHAPE_KEYS[i]);
        found |= shape != NULL && tree_has_placeholder(shape);
    }
    const cJSON *colliders = find_member(request, "colliders");
    for (const cJSON *one = colliders != NULL ? colliders->child : NULL; one != NULL;
         one = one->next) {
        found |= tree_has_placeholder(one);
    }
    return found;
}

const cJSON *nul_explain(request_line line, arena *memory, error_info *err) {
    const cJSON *request = parse_with_placeholders(line, memory);
    if (request == NULL) {
        return NULL;
    }
    err->code = shape_has_placeholder(request) ? ERROR_BAD_SHAPE : err->code;
    const cJSON *id = find_member(request, "id");
    return id != NULL && !has_placeholder(id->valuestring) ? id : NULL;
}
