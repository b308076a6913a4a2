#include "server/import/json_fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "server/json/read.h"

bool blame_line(error_info *err, const cJSON *json) {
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

bool number_from_text(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

bool value_number(const cJSON *value, const char *what, double *number, error_info *err) {
    if (cJSON_IsNumber(value)) {
        *number = value->valuedouble;
    } else if (!cJSON_IsString(value)) {
        return FAIL_AT(err, value, "%s must be a number", what);
    } else if (!number_from_text(value->valuestring, number)) {
        return FAIL_AT(err, value, "%s must be a number, not \"%.40s\"", what, value->valuestring);
    }
    if (!(fabs(*number) <= CLD_MAX_NUMBER)) {
        return FAIL_AT(err, value, "%s must be at most %g in size", what, CLD_MAX_NUMBER);
    }
    return true;
}

bool field_number(const cJSON *object, const char *key, double *number, error_info *err) {
    const cJSON *value = object != NULL ? find_member(object, key) : NULL;
    return value == NULL || value_number(value, key, number, err);
}

bool field_whole(const cJSON *object, const char *key, int64_t least, int64_t most, int64_t *whole,
                 error_info *err) {
    const cJSON *value = field(object, key);
    double number = 0;
    if (value == NULL) {
        return true;
    }
    if (!value_number(value, key, &number, err)) {
        return false;
    }
    if (number != floor(number) || number < (double)least || number > (double)most) {
        return FAIL_AT(err, value,
                       "%s must be a whole number from %" PRId64 " to %" PRId64 ", not %.15g", key,
                       least, most, number);
    }
    *whole = (int64_t)number;
    return true;
}

bool field_text(const cJSON *object, const char *key, const char **text, error_info *err) {
    const cJSON *value = field(object, key);
    if (value == NULL) {
        return true;
    }
    if (!cJSON_IsString(value)) {
        return FAIL_AT(err, value, "%s must be a string", key);
    }
    *text = value->valuestring;
    return true;
}

bool field_objects(const cJSON *object, const char *key, const cJSON **list, error_info *err) {
    const cJSON *value = field(object, key);
    if (value == NULL) {
        return true;
    }
    if (!cJSON_IsArray(value)) {
        return FAIL_AT(err, value, "%s must be a list", key);
    }
    for (const cJSON *item = value->child; item != NULL; item = item->next) {
        if (!cJSON_IsObject(item)) {
            return FAIL_AT(err, item, "each item of %s must be an object", key);
        }
    }
    *list = value;
    return true;
}

bool field_require(const cJSON *object, const char *key, error_info *err) {
    return field(object, key) != NULL || FAIL_AT(err, object, "%s is missing", key);
}

size_t tree_count(const cJSON *list) {
    return list != NULL ? count_children(list) : 0;
}

bool tree_check_keys(const cJSON *value, bool deep, arena *memory, error_info *err) {
    value_reader values = {.memory = memory, .err = err, .code = ERROR_BAD_FILE};
    if (cJSON_IsObject(value) &&
        !check_distinct_keys(&values, value, value->string != NULL ? value->string : "an object",
                             NULL)) {
        return false;
    }
    for (const cJSON *item = value->child; deep && item != NULL; item = item->next) {
        if (item->child != NULL && !tree_check_keys(item, true, memory, err)) {
            return false;
        }
    }
    return true;
}

cJSON *tree_add(arena *memory, cJSON *parent, const char *key, cJSON value, error_info *err) {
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
