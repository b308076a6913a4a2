#include "server/json/read.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "server/base/buffer.h"
#include "server/base/suggest.h"
#include "server/base/text.h"

size_t count_children(const cJSON *container) {
    size_t count = 0;
    for (const cJSON *child = container->child; child != NULL; child = child->next) {
        count++;
    }
    return count;
}

static const char *describe(const cJSON *json) {
    switch (json->type) {
    case cJSON_Number:
        return "a number";
    case cJSON_String:
        return "text in quotes";
    case cJSON_Array:
        return "a list";
    case cJSON_Object:
        return "an object";
    case cJSON_NULL:
        return "null";
    default:
        return "true or false";
    }
}

bool refuse_type(const value_reader *reader, const cJSON *json, const char *key, const char *rule) {
    return REFUSE(reader, json, QUOTED " must be %s, not %s", key, rule, describe(json));
}

/* Appends the closest valid word to the message, or else the list of all of them. */
static bool suggest_word(const value_reader *reader, const char *typed, cld_names words) {
    suggestion guess = {.typed = typed};
    buffer choices = {0};
    for (size_t i = 0; i < words.count; i++) {
        suggestion_offer(&guess, words.items[i]);
        buffer_printf(&choices, "%s%s", i == 0 ? "the choices are " : ", ", words.items[i]);
    }
    const char *remedy = buffer_text(&choices);
    suggestion_finish(&guess, remedy != NULL ? remedy : "check the spelling", reader->err);
    buffer_free(&choices);
    return false;
}

bool pass_unknown(const value_reader *reader, const cJSON *member, const char *key,
                  cld_names keys) {
    if (reader->unknown_key != NULL) {
        reader->unknown_key(reader->user, member);
        return true;
    }
    return REFUSE(reader, member, QUOTED " has no field " QUOTED, key, member->string) ||
           suggest_word(reader, member->string, keys);
}

static bool refuse_repeat(const value_reader *reader, const cJSON *member, const char *key) {
    return REFUSE(reader, member, QUOTED " has " QUOTED " twice; keep one", key, member->string);
}

bool read_members(const value_reader *reader, const cJSON *json, const char *key, cld_names keys,
                  const cJSON **found) {
    for (size_t i = 0; i < keys.count; i++) {
        found[i] = NULL;
    }
    if (json->type != cJSON_Object) {
        return refuse_type(reader, json, key, "an object");
    }
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        size_t index = 0;
        while (index < keys.count && !same_key(member->string, keys.items[index])) {
            index++;
        }
        if (index == keys.count) {
            if (!pass_unknown(reader, member, key, keys)) {
                return false;
            }
        } else if (found[index] != NULL) {
            return refuse_repeat(reader, member, key);
        } else {
            found[index] = member;
        }
    }
    return true;
}

bool check_name_map(const value_reader *reader, const cJSON *json, const char *key) {
    if (json->type != cJSON_Object) {
        return refuse_type(reader, json, key, "an object with names for keys");
    }
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        if (!text_is_name(member->string)) {
            return REFUSE(reader, member, "each name in " QUOTED " must be " NAME_RULE, key);
        }
    }
    return true;
}

typedef struct keyed_member {
    const char *key;
    const cJSON *member;
} keyed_member;

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const keyed_member *)a)->key, ((const keyed_member *)b)->key);
}

bool check_distinct_keys(const value_reader *reader, const cJSON *object, const char *key,
                         cld_work *work) {
    enum { STEPS_PER_KEY = 35 }; /* cost of sorting, for the most keys that fit in a request */
    size_t keys = count_children(object);
    if (!afford(work, keys * STEPS_PER_KEY, reader->err)) {
        return false;
    }
    keyed_member *sorted = arena_array(reader->memory, keys, sizeof *sorted);
    if (sorted == NULL) {
        return FAIL_MEMORY(reader->err);
    }
    size_t count = 0;
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        sorted[count++] = (keyed_member){member->string, member};
    }
    qsort(sorted, count, sizeof *sorted, compare_keys);
    for (size_t i = 1; i < count; i++) {
        if (compare_keys(&sorted[i - 1], &sorted[i]) == 0) {
            return refuse_repeat(reader, sorted[i].member, key);
        }
    }
    return true;
}

bool number_from_text(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

/* Slow path, for a value that is not a JSON number. */
__attribute__((cold, noinline)) static bool
read_quoted_number(const value_reader *reader, const cJSON *json, const char *key, double *number) {
    if (json->type == cJSON_NULL) {
        return REFUSE(reader, json,
                      QUOTED " has null for a number, which is how NaN is written; give a finite "
                             "number, or leave an optional one out",
                      key);
    }
    if (!reader->quoted_numbers || json->type != cJSON_String) {
        return refuse_type(reader, json, key, "a number");
    }
    return number_from_text(json->valuestring, number) ||
           REFUSE(reader, json, QUOTED " must be a number, not " QUOTED, key, json->valuestring);
}

static bool read_double(const value_reader *reader, const cJSON *json, const char *key,
                        double *number) {
    *number = json->valuedouble;
    return json->type == cJSON_Number || read_quoted_number(reader, json, key, number);
}

bool read_unusual_number(const value_reader *reader, const cJSON *json, const char *key,
                         double *number) {
    if (!read_double(reader, json, key, number)) {
        return false;
    }
    double size = fabs(*number);
    *number = size < CLD_MIN_NUMBER ? 0 : *number;
    return size <= CLD_MAX_NUMBER ||
           REFUSE(reader, json, QUOTED " must be finite and at most 1e12 in size", key);
}

bool read_length(const value_reader *reader, const cJSON *json, const char *key, double *length) {
    return read_number(reader, json, key, length) &&
           (*length >= 0 || REFUSE(reader, json, QUOTED " must be 0 or more", key));
}

bool read_integer(const value_reader *reader, const cJSON *json, const char *key, double min,
                  double max, double *integer) {
    if (!read_double(reader, json, key, integer)) {
        return false;
    }
    return (*integer >= min && *integer <= max && *integer == (double)(int64_t)*integer) ||
           REFUSE(reader, json, QUOTED " must be a whole number from %.0f to %.0f", key, min, max);
}

bool read_bool(const value_reader *reader, const cJSON *json, const char *key, bool *flag) {
    *flag = json->type == cJSON_True;
    return *flag || json->type == cJSON_False || refuse_type(reader, json, key, "true or false");
}

bool read_name(const value_reader *reader, const cJSON *json, const char *key, const char **name) {
    *name = json->valuestring;
    if (json->type != cJSON_String) {
        return refuse_type(reader, json, key, "text in quotes");
    }
    return text_is_name(*name) || REFUSE(reader, json, QUOTED " must be " NAME_RULE, key);
}

bool read_names(const value_reader *reader, const cJSON *json, const char *key, cld_names *names) {
    if (json->type != cJSON_Array) {
        return refuse_type(reader, json, key, "a list of names");
    }
    const char **items = arena_array(reader->memory, count_children(json), sizeof *items);
    if (items == NULL) {
        return FAIL_MEMORY(reader->err);
    }
    *names = (cld_names){.items = items};
    for (const cJSON *item = json->child; item != NULL; item = item->next) {
        if (!read_name(reader, item, key, &items[names->count++])) {
            error_prefix(reader->err, "each of ");
            return false;
        }
    }
    return true;
}

bool match_word(const value_reader *reader, const char *text, const char *key, cld_names words,
                size_t *index) {
    for (*index = 0; *index < words.count; ++*index) {
        if (tolower((unsigned char)*text) == *words.items[*index] &&
            strcasecmp(text, words.items[*index]) == 0) {
            return true;
        }
    }
    error_format(reader->err, reader->code, QUOTED " can't be " QUOTED, key, text);
    return suggest_word(reader, text, words);
}

bool read_word(const value_reader *reader, const cJSON *json, const char *key, cld_names words,
               size_t *index) {
    if (json->type != cJSON_String) {
        return refuse_type(reader, json, key, "text in quotes");
    }
    if (!match_word(reader, json->valuestring, key, words, index)) {
        reader->err->line = json_line(json);
        return false;
    }
    return true;
}

bool read_point(const value_reader *reader, const cJSON *json, const char *key, cld_vec *point) {
    static const char *const KEYS[] = {"x", "y"};
    const cJSON *pair[2] = {NULL, NULL};
    if (json->type == cJSON_Array) {
        pair[0] = json->child;
        pair[1] = pair[0] != NULL ? pair[0]->next : NULL;
        pair[1] = pair[1] != NULL && pair[1]->next == NULL ? pair[1] : NULL;
    } else if (json->type == cJSON_Object &&
               !read_members(reader, json, key, NAMES_OF(KEYS), pair)) {
        return false;
    }
    if (pair[0] == NULL || pair[1] == NULL) {
        return REFUSE(reader, json, "in " QUOTED ", a point must be [x,y] or {\"x\":..,\"y\":..}",
                      key);
    }
    return read_number(reader, pair[0], key, &point->x) &&
           read_number(reader, pair[1], key, &point->y);
}

bool read_points(const value_reader *reader, const cJSON *json, const char *key,
                 point_list *points) {
    if (json->type != cJSON_Array) {
        return refuse_type(reader, json, key, "a list of points");
    }
    *points = (point_list){arena_array(reader->memory, count_children(json), sizeof(cld_vec)), 0};
    if (points->items == NULL) {
        return FAIL_MEMORY(reader->err);
    }
    for (const cJSON *item = json->child; item != NULL; item = item->next) {
        if (!read_point(reader, item, key, &points->items[points->count++])) {
            return false;
        }
    }
    return true;
}
