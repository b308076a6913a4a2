/* Reading and building the trees of files that other programs write. A `null` member counts as
 * absent, and a number may be in quotes, as every XML attribute is. */
#ifndef SERVER_IMPORT_JSON_FIELDS_H
#define SERVER_IMPORT_JSON_FIELDS_H

#include "server/json/parse.h"

/* Like FAIL, for a bad-file at the line of a value. */
#define FAIL_AT(err, json, ...)                                                                    \
    (error_format(err, ERROR_BAD_FILE, __VA_ARGS__), (err)->line = json_line(json), false)

/* Gives the fault the line of `json` unless it has a nearer one. Always false. */
bool blame_line(error_info *err, const cJSON *json);

/* NULL when it is absent, or when `object` is NULL or no object. */
const cJSON *field(const cJSON *object, const char *key);

/* Whether the member is this word, in any letter case. */
bool field_is(const cJSON *object, const char *key, const char *word);

/* Each leaves its result alone when the member is absent. Numbers are within CLD_MAX_NUMBER.
 * field_number refuses null, which is how JavaScript writes NaN. */
bool field_number(const cJSON *object, const char *key, double *number, error_info *err);
bool field_whole(const cJSON *object, const char *key, int64_t least, int64_t most, int64_t *whole,
                 error_info *err);
bool field_text(const cJSON *object, const char *key, const char **text, error_info *err);
/* A list of objects. */
bool field_objects(const cJSON *object, const char *key, const cJSON **list, error_info *err);

bool field_require(const cJSON *object, const char *key, error_info *err);

/* Whether all of the text is one finite number. */
bool number_from_text(const char *text, double *number);
/* `what` names the value in the message. */
bool value_number(const cJSON *value, const char *what, double *number, error_info *err);

/* 0 for NULL. */
size_t tree_count(const cJSON *list);

/* Refuses a key that an object has twice; with `deep`, in the values too. */
bool tree_check_keys(const cJSON *value, bool deep, arena *memory, error_info *err);

/* Adds a copy of `value`, which shares its children, to the end of `parent` (or NULL). `key` is
 * NULL in a list. Gives NULL when memory runs out. */
cJSON *tree_add(arena *memory, cJSON *parent, const char *key, cJSON value, error_info *err);

#endif
