/* JSON written straight into a buffer, with no spaces, and numbers that read back the same. */
#ifndef SERVER_JSON_WRITE_H
#define SERVER_JSON_WRITE_H

#include <cjson/cJSON.h>
#include <collide/world.h>

#include "server/base/buffer.h"

/* A comma, unless an object or a list has just been opened. */
static inline void json_next(buffer *out) {
    if (out->length > 0 && out->bytes[out->length - 1] != '{' &&
        out->bytes[out->length - 1] != '[') {
        buffer_add_byte(out, ',');
    }
}

/* Begins a member whose key needs no escaping. Inlined by force, so that the key is a constant. */
__attribute__((always_inline)) static inline void json_key(buffer *out, const char *key) {
    json_next(out);
    size_t length = strlen(key);
    char *room = buffer_reserve(out, length + 3);
    if (room != NULL) {
        room[0] = '"';
        memcpy(room + 1, key, length + 1);
        room[length + 1] = '"';
        room[length + 2] = ':';
        out->length += length + 3;
    }
}

static inline void json_write_bool(buffer *out, bool value) {
    if (value) {
        buffer_add_text(out, "true");
    } else {
        buffer_add_text(out, "false");
    }
}

/* Bytes that are not UTF-8 become U+FFFD. */
void json_write_string(buffer *out, const char *text);
void json_write_number(buffer *out, double value);
void json_write_point(buffer *out, cld_vec point);
void json_write_points(buffer *out, const cld_vec *points, size_t count);
void json_write_names(buffer *out, cld_names names);
void json_write_tree(buffer *out, const cJSON *value);

/* Whole members, with keys that need no escaping. */
static inline void json_put_bool(buffer *out, const char *key, bool value) {
    json_key(out, key);
    json_write_bool(out, value);
}

static inline void json_put_string(buffer *out, const char *key, const char *text) {
    json_key(out, key);
    json_write_string(out, text);
}

static inline void json_put_number(buffer *out, const char *key, double value) {
    json_key(out, key);
    json_write_number(out, value);
}

static inline void json_put_point(buffer *out, const char *key, cld_vec point) {
    json_key(out, key);
    json_write_point(out, point);
}

/* A member that is left out for NULL. */
static inline void json_put_label(buffer *out, const char *key, const char *label) {
    if (label != NULL) {
        json_put_string(out, key, label);
    }
}

/* A member that is left out for false. */
static inline void json_put_flag(buffer *out, const char *key, bool flag) {
    if (flag) {
        json_put_bool(out, key, true);
    }
}

/* Begins a member that is an object ('{') or a list ('['). */
static inline void json_open(buffer *out, const char *key, char bracket) {
    json_key(out, key);
    buffer_add_byte(out, bracket);
}

#endif
