#include "tests/protocol/schema.h"

#include <assert.h>
#include <check.h>
#include <math.h>

#include "server/ops/op_table.h"
#include "tests/support/scratch.h"

static const char *check_value(const cJSON *json, const char *type, const char *path);

/* Whether the type, which may be followed by closing brackets, is `name` or `name<...>`. */
static bool type_is(const char *type, const char *name) {
    return strcspn(type, "<>") == strlen(name) && strncmp(type, name, strlen(name)) == 0;
}

static const named_type *base_of(const named_type *type) {
    return type->base != NULL ? op_table_type(&OP_TABLE, type->base, strlen(type->base)) : NULL;
}

static const type_member *member_of(const named_type *type, const char *key) {
    for (; type != NULL; type = base_of(type)) {
        for (const type_member *member = type->members; member->key != NULL; member++) {
            if (same_key(member->key, key)) {
                return member;
            }
        }
    }
    return NULL;
}

static const char *check_items(const cJSON *json, const char *type, const char *path) {
    const char *problem = NULL;
    for (const cJSON *item = json->child; item != NULL && problem == NULL; item = item->next) {
        problem = check_value(item, type, path);
    }
    return problem;
}

static const char *check_member(const cJSON *json, const named_type *type) {
    const type_member *member = member_of(type, json->string);
    const char *path = scratch_text("%s.%s", type->name, json->string);
    if (member == NULL) {
        return scratch_text("%s is not described", path);
    }
    if ((member->flags & NULLABLE) != 0 && cJSON_IsNull(json)) {
        return NULL;
    }
    bool list = (member->flags & ONE_OR_LIST) != 0 && cJSON_IsArray(json);
    return (list ? check_items : check_value)(json, member->type, path);
}

/* `first` is the first of the object's members that `type` describes. */
static const char *check_object(const cJSON *json, const cJSON *first, const named_type *type) {
    assert(type != NULL);
    for (const named_type *each = type; each != NULL; each = base_of(each)) {
        for (const type_member *member = each->members; member->key != NULL; member++) {
            if ((member->flags & REQUIRED) != 0 && find_member(json, member->key) == NULL) {
                return scratch_text("%s.%s is missing", type->name, member->key);
            }
        }
    }
    const char *problem = NULL;
    for (const cJSON *item = first; item != NULL && problem == NULL; item = item->next) {
        problem = check_member(item, type);
    }
    return problem;
}

static bool is_one_of(const cJSON *json, const char *const *values) {
    while (*values != NULL && !(cJSON_IsString(json) && same_key(*values, json->valuestring))) {
        values++;
    }
    return *values != NULL;
}

static const char *check_value(const cJSON *json, const char *type, const char *path) {
    const named_type *named = op_table_type(&OP_TABLE, type, strcspn(type, "<>"));
    bool is_pair = cJSON_IsArray(json) && count_children(json) == 2;
    if (named != NULL && named->members != NULL && cJSON_IsObject(json)) {
        return check_object(json, json->child, named);
    }
    if (type_is(type, "point") && is_pair) {
        return check_items(json, "number", path);
    }
    if ((type_is(type, "list") && cJSON_IsArray(json)) || (type_is(type, "pair") && is_pair) ||
        (type_is(type, "map") && cJSON_IsObject(json))) {
        return check_items(json, strchr(type, '<') + 1, path);
    }
    bool is_integer = cJSON_IsNumber(json) && json->valuedouble == floor(json->valuedouble);
    bool matches = type_is(type, "json") || (type_is(type, "boolean") && cJSON_IsBool(json)) ||
                   (type_is(type, "number") && cJSON_IsNumber(json)) ||
                   (type_is(type, "integer") && is_integer) ||
                   (type_is(type, "string") && cJSON_IsString(json)) ||
                   (named != NULL && named->values != NULL && is_one_of(json, named->values));
    return matches ? NULL : scratch_text("%s is no %.*s", path, (int)strcspn(type, "<>"), type);
}

static const named_type *reply_type(const cJSON *request) {
    const char *name = find_member(request, "op")->valuestring;
    const operation *op = OP_TABLE.operations;
    while (!same_key(op->name, name)) {
        op++;
    }
    return op_table_type(&OP_TABLE, op->reply, strlen(op->reply));
}

const char *schema_mismatch(const char *request, const char *reply) {
    arena memory = {0};
    error_info err;
    const cJSON *json = json_parse_line(reply, strlen(reply), &memory, &err);
    ck_assert_msg(json != NULL, "not JSON: %.1000s", reply);
    const cJSON *ok = find_member(json, "ok");
    const char *problem = NULL;
    if (cJSON_IsTrue(ok)) {
        const cJSON *asked = json_parse_line(request, strlen(request), &memory, &err);
        problem = check_object(json, ok->next, reply_type(asked));
    }
    arena_free(&memory);
    return problem;
}
