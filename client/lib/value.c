#include "client/lib/value.h"

#include "client/lib/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_MEMORY_CODE "no-memory"
#define NO_MEMORY_MESSAGE "the client ran out of memory"
#define NO_MEMORY_ERROR "{\"code\":\"" NO_MEMORY_CODE "\",\"message\":\"" NO_MEMORY_MESSAGE "\"}"
#define JSON(text) text, sizeof(text) - 1

static const collide_value no_memory[] = {
    {COLLIDE_OBJECT, "", "", JSON("{\"ok\":false,\"error\":" NO_MEMORY_ERROR "}"), 2, NULL},
    {COLLIDE_BOOLEAN, "ok", "", JSON("false"), 0, &no_memory[2]},
    {COLLIDE_OBJECT, "error", "", JSON(NO_MEMORY_ERROR), 2, NULL},
    {COLLIDE_STRING, "code", NO_MEMORY_CODE, JSON("\"" NO_MEMORY_CODE "\""), 0, &no_memory[4]},
    {COLLIDE_STRING, "message", NO_MEMORY_MESSAGE, JSON("\"" NO_MEMORY_MESSAGE "\""), 0, NULL},
};

collide_value *collide__no_memory(void) {
    return (collide_value *)no_memory; /* nothing writes to a finished tree */
}

void collide_free(collide_value *reply) {
    if (reply != no_memory) {
        free(reply);
    }
}

bool collide_ok(const collide_value *reply) {
    return collide_true(collide_get(reply, "ok"));
}

const char *collide_error_code(const collide_value *reply) {
    return collide_string(collide_get(collide_get(reply, "error"), "code"));
}

const char *collide_error_message(const collide_value *reply) {
    return collide_string(collide_get(collide_get(reply, "error"), "message"));
}

collide_type collide_type_of(const collide_value *value) {
    return value != NULL ? value->type : COLLIDE_MISSING;
}

bool collide_true(const collide_value *value) {
    return value != NULL && value->type == COLLIDE_BOOLEAN && value->json[0] == 't';
}

double collide_number(const collide_value *value) {
    return value != NULL && value->type == COLLIDE_NUMBER ? collide__read_number(value->json, NULL)
                                                          : (double)NAN;
}

const char *collide_string(const collide_value *value) {
    return value != NULL ? value->string : "";
}

const collide_value *collide_get(const collide_value *object, const char *key) {
    if (collide_type_of(object) != COLLIDE_OBJECT || key == NULL) {
        return NULL;
    }
    const collide_value *member = collide_first(object);
    while (member != NULL && strcmp(member->key, key) != 0) {
        member = member->next;
    }
    return member;
}

const collide_value *collide_at(const collide_value *array, size_t index) {
    const collide_value *item = collide_first(array);
    for (; item != NULL && index > 0; index--) {
        item = item->next;
    }
    return item;
}

size_t collide_count(const collide_value *container) {
    return container != NULL ? container->count : 0;
}

const collide_value *collide_first(const collide_value *container) {
    return collide_count(container) > 0 ? container + 1 : NULL;
}

const collide_value *collide_next(const collide_value *item) {
    return item != NULL ? item->next : NULL;
}

const char *collide_key(const collide_value *member) {
    return member != NULL ? member->key : "";
}

const char *collide_json(const collide_value *value, size_t *length) {
    if (length != NULL) {
        *length = value != NULL ? value->json_length : 0;
    }
    return value != NULL ? value->json : "";
}
