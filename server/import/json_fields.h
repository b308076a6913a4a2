/* json/read.h's readers by member name, for files that other programs write. Unknown members are
 * ignored, a `null` one counts as absent, and a number may be quoted, as every XML attribute is. */
#ifndef SERVER_IMPORT_JSON_FIELDS_H
#define SERVER_IMPORT_JSON_FIELDS_H

#include "server/json/read.h"

/* Like FAIL, for a bad-file at the line of a value. */
#define FAIL_AT(err, json, ...)                                                                    \
    (error_format(err, ERROR_BAD_FILE, __VA_ARGS__), (err)->line = json_line(json), false)

static inline value_reader file_reader(error_info *err) {
    return (value_reader){.err = err, .code = ERROR_BAD_FILE, .quoted_numbers = true};
}

/* Sets the error's line to that of `json`, unless it has one. Always false. */
bool error_at_line(error_info *err, const cJSON *json);

/* NULL when it is absent, or when `object` is NULL or no object. */
const cJSON *field(const cJSON *object, const char *key);

/* Whether the member is this word, in any letter case. */
bool field_is(const cJSON *object, const char *key, const char *word);

/* Each leaves its result unchanged when the member is absent. Numbers are within CLD_MAX_NUMBER.
 * field_number refuses null, which is how JavaScript writes NaN. */
bool field_number(const cJSON *object, const char *key, double *number, error_info *err);
bool field_integer(const cJSON *object, const char *key, int64_t min, int64_t max, int64_t *integer,
                   error_info *err);
bool field_text(const cJSON *object, const char *key, const char **text, error_info *err);
/* A list of objects. */
bool field_objects(const cJSON *object, const char *key, const cJSON **list, error_info *err);

bool field_require(const cJSON *object, const char *key, error_info *err);

/* `key` names the value in the message. */
bool value_number(const cJSON *value, const char *key, double *number, error_info *err);

/* 0 for NULL. */
size_t json_count(const cJSON *list);

/* Refuses a key that an object has twice; with `deep`, in the values too, except in `properties`,
 * which the importers check as they read them. */
bool json_check_keys(const cJSON *value, bool deep, arena *memory, error_info *err);

/* Adds a copy of `value`, which shares its children, to the end of `parent` (or NULL). `key` is
 * NULL in a list. Returns NULL when memory runs out. */
cJSON *json_append(arena *memory, cJSON *parent, const char *key, cJSON value, error_info *err);

#endif
