#include "server/import/json_fields.h"

#include <string.h>
#include <strings.h>

bool error_at_line(error_info *err, const cJSON *json) {
    if (err->line == 0) {
        err->line = json_line(json);
    }
    return false;
}

const cJSON *field(const cJSON *object, const char *key) {
    const cJSON *value = object != NULL ? find_member(object, key) : NULL;
    return is_given(value) ? value : NULL;
}

bool field_is(const cJSON *object, const char *key, const char *word) {
    const char *text = cJSON_GetStringValue(field(object, key));
    return text != NULL && strcasecmp(text, word) == 0;
}

bool value_number(const cJSON *value, const char *key, double *number, error_info *err) {
    value_reader reader = file_reader(err);
    return read_number(&reader, value, key, number);
}

bool field_number(const cJSON *object, const char *key, double *number, error_info *err) {
    const cJSON *value = object != NULL ? find_member(object, key) : NULL;
    return value == NULL || value_number(value, key, number, err);
}

bool field_integer(const cJSON *object, const char *key, int64_t min, int64_t max, int64_t *integer,
                   error_info *err) {
    value_reader reader = file_reader(err);
    const cJSON *value = field(object, key);
    double number = (double)*integer;
    if (value != NULL && !read_integer(&reader, value, key, (double)min, (double)max, &number)) {
        return false;
    }
    *integer = (int64_t)number;
    return true;
}

bool field_text(const cJSON *object, const char *key, const char **text, error_info *err) {
    value_reader reader = file_reader(err);
    const cJSON *value = field(object, key);
    if (cJSON_IsString(value)) {
        *text = value->valuestring;
        return true;
    }
    return value == NULL || refuse_type(&reader, value, key, "text in quotes");
}

bool field_objects(const cJSON *object, const char *key, const cJSON **list, error_info *err) {
    const cJSON *value = field(object, key);
    if (value == NULL) {
        return true;
    }
    if (!cJSON_IsArray(value)) {
        return FAIL_AT(err, value, QUOTED " must be a list", key);
    }
    for (const cJSON *item = value->child; item != NULL; item = item->next) {
        if (!cJSON_IsObject(item)) {
            return FAIL_AT(err, item, "each item of " QUOTED " must be an object", key);
        }
    }
    *list = value;
    return true;
}

bool field_require(const cJSON *object, const char *key, error_info *err) {
    return field(object, key) != NULL || FAIL_AT(err, object, QUOTED " is missing", key);
}

size_t json_count(const cJSON *list) {
    return list != NULL ? count_children(list) : 0;
}

bool json_check_keys(const cJSON *value, bool deep, arena *memory, error_info *err) {
    value_reader values = {.memory = memory, .err = err, .code = ERROR_BAD_FILE};
    if (cJSON_IsObject(value) &&
        !check_distinct_keys(&values, value, value->string != NULL ? value->string : "an object",
                             NULL)) {
        return false;
    }
    for (const cJSON *item = value->child; deep && item != NULL; item = item->next) {
        bool deferred = item->string != NULL && strcmp(item->string, "properties") == 0;
        if (item->child != NULL && !deferred && !json_check_keys(item, true, memory, err)) {
            return false;
        }
    }
    return true;
}

cJSON *json_append(arena *memory, cJSON *parent, const char *key, cJSON value, error_info *err) {
    cJSON *node = arena_alloc(memory, sizeof *node);
    if (node == NULL) {
        error_from_status(err, CLD_NO_MEMORY);
        return NULL;
    }
    *node = value;
    node->string = (char *)key;
    node->next = node->prev = NULL;
    cJSON_AddItemToArray(parent, node);
    return node;
}
