#include "server/rpc/nul_escape.h"

#include "server/json/read.h"

/* U+FFFF, which is no character, stands in for each NUL. */
#define STAND_IN "\xEF\xBF\xBF"

static const cJSON *parse_with_stand_ins(request_line line, arena *memory) {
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

static bool has_stand_in(const char *text) {
    return text != NULL && strstr(text, STAND_IN) != NULL;
}

static bool holds_stand_in(const cJSON *container) {
    for (const cJSON *child = container->child; child != NULL; child = child->next) {
        if (has_stand_in(child->string) || has_stand_in(child->valuestring) ||
            holds_stand_in(child)) {
            return true;
        }
    }
    return false;
}

static bool stands_in_a_shape(const cJSON *request) {
    static const char *const SHAPE_KEYS[] = {"collider", "shape", "a", "b"};
    bool found = false;
    for (size_t i = 0; i < sizeof SHAPE_KEYS / sizeof *SHAPE_KEYS; i++) {
        const cJSON *shape = find_member(request, SHAPE_KEYS[i]);
        found |= shape != NULL && holds_stand_in(shape);
    }
    const cJSON *colliders = find_member(request, "colliders");
    for (const cJSON *one = colliders != NULL ? colliders->child : NULL; one != NULL;
         one = one->next) {
        found |= holds_stand_in(one);
    }
    return found;
}

const cJSON *nul_explain(request_line line, arena *memory, error_info *err) {
    const cJSON *request = parse_with_stand_ins(line, memory);
    if (request == NULL) {
        return NULL;
    }
    err->code = stands_in_a_shape(request) ? ERROR_BAD_SHAPE : err->code;
    const cJSON *id = find_member(request, "id");
    return id != NULL && !has_stand_in(id->valuestring) ? id : NULL;
}
