/* Typed, validated reads from a cJSON tree. On failure the message names `key` and the rule broken.
 */
#ifndef SERVER_JSON_READ_H
#define SERVER_JSON_READ_H

#include <collide/world.h>
#include <math.h>

#include "server/json/parse.h"

typedef struct value_reader {
    arena *memory;
    error_info *err;
    error_code code; /* for a value that breaks a rule */
    /* Called for each unknown key. If NULL, unknown keys are errors. */
    void (*unknown_key)(void *user, const cJSON *member);
    void *user;
    bool quoted_numbers; /* "12" is read as 12, as files from spreadsheets and forms need */
} value_reader;

/* Sets the error, with the reader's code and the value's line. Evaluates to false. */
#define REFUSE(reader, json, ...)                                                                  \
    (error_format((reader)->err, (reader)->code, __VA_ARGS__),                                     \
     (reader)->err->line = json_line(json), false)

/* Format for a user's text in a message, truncated so that the rest of the message still fits. */
#define QUOTED "\"%.255s\""

/* Keys are short, so this beats a call to strcmp. */
static inline bool same_key(const char *a, const char *b) {
    for (; *a == *b; a++, b++) {
        if (*a == '\0') {
            return true;
        }
    }
    return false;
}

/* Whether an optional field that is not a number was given: for those, null counts as absent. */
static inline bool is_given(const cJSON *json) {
    return json != NULL && json->type != cJSON_NULL;
}

/* The member with exactly this key, or NULL. */
static inline const cJSON *find_member(const cJSON *object, const char *key) {
    const cJSON *member = object->type == cJSON_Object ? object->child : NULL;
    while (member != NULL && !same_key(member->string, key)) {
        member = member->next;
    }
    return member;
}

size_t count_children(const cJSON *container);

/* "`key` must be `rule`, not a list", or whatever the value is. Always false. */
bool refuse_type(const value_reader *reader, const cJSON *json, const char *key, const char *rule);

/* Sets found[i] to the member named keys[i], or NULL. Rejects duplicate and unknown keys. */
bool read_members(const value_reader *reader, const cJSON *json, const char *key, cld_names keys,
                  const cJSON **found);
/* Reports a member that is not one of `keys` to `unknown_key`, or fails if there is no callback. */
bool pass_unknown(const value_reader *reader, const cJSON *member, const char *key, cld_names keys);
/* Fails unless it is an object whose keys are names. */
bool check_name_map(const value_reader *reader, const cJSON *json, const char *key);
/* Fails if the object has a key twice. `work` may be NULL. */
bool check_distinct_keys(const value_reader *reader, const cJSON *object, const char *key,
                         cld_work *work);

/* Whether all of the text is one finite number. */
bool number_from_text(const char *text, double *number);

/* read_number's slow path. */
bool read_unusual_number(const value_reader *reader, const cJSON *json, const char *key,
                         double *number);

/* A coordinate or an angle. */
static inline bool read_number(const value_reader *reader, const cJSON *json, const char *key,
                               double *number) {
    *number = json->valuedouble;
    return (json->type == cJSON_Number && fabs(*number) >= CLD_MIN_NUMBER &&
            fabs(*number) <= CLD_MAX_NUMBER) ||
           read_unusual_number(reader, json, key, number);
}

/* As read_number, but leaves `number` unchanged when `json` is NULL. */
static inline bool read_optional_number(const value_reader *reader, const cJSON *json,
                                        const char *key, double *number) {
    return json == NULL || read_number(reader, json, key, number);
}

/* A number that is 0 or more. */
bool read_length(const value_reader *reader, const cJSON *json, const char *key, double *length);
/* The largest integer that no other integer rounds to. */
#define JSON_MAX_INTEGER 9007199254740991.0
bool read_integer(const value_reader *reader, const cJSON *json, const char *key, double min,
                  double max, double *integer);
bool read_bool(const value_reader *reader, const cJSON *json, const char *key, bool *flag);
bool read_name(const value_reader *reader, const cJSON *json, const char *key, const char **name);
bool read_names(const value_reader *reader, const cJSON *json, const char *key, cld_names *names);
/* Finds the index of the text in `words` (all lower case), ignoring case. */
bool match_word(const value_reader *reader, const char *text, const char *key, cld_names words,
                size_t *index);
bool read_word(const value_reader *reader, const cJSON *json, const char *key, cld_names words,
               size_t *index);

bool read_point(const value_reader *reader, const cJSON *json, const char *key, cld_vec *point);

typedef struct point_list {
    cld_vec *items;
    size_t count;
} point_list;

bool read_points(const value_reader *reader, const cJSON *json, const char *key,
                 point_list *points);

/* A cld_names for an array of strings. */
#define NAMES_OF(array) ((cld_names){(array), sizeof(array) / sizeof *(array)})

#endif
