#include "server/json/write.h"

#include <math.h>

#include "server/base/number.h"
#include "server/base/text.h"
#include "server/json/parse.h"

/* How many bytes at the start are ASCII that needs no escape. */
static size_t plain_length(const char *text) {
    const char *at = text;
    while (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\') {
        at++;
    }
    return (size_t)(at - text);
}

/* Writes one character that is not plain ASCII, and returns how many bytes it took. */
static size_t write_unusual(buffer *out, const char *at) {
    static const char HEX[] = "0123456789abcdef";
    static const char SHORT_FORMS[] = {
        ['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't', [0xFF] = 0};
    size_t length = utf8_length(at);
    if (length == 0) {
        buffer_add_text(out, "\xEF\xBF\xBD");
        return 1;
    }
    unsigned char last = (unsigned char)at[length - 1];
    if (SHORT_FORMS[last] != 0) {
        buffer_add(out, (char[]){'\\', SHORT_FORMS[last]}, 2);
    } else if (utf8_is_control(at)) {
        buffer_add(out, (char[]){'\\', 'u', '0', '0', HEX[last >> 4], HEX[last & 15]}, 6);
    } else {
        buffer_add(out, at, length);
    }
    return length;
}

static void write_escaped(buffer *out, const char *text) {
    while (*text != '\0') {
        size_t plain = plain_length(text);
        buffer_add(out, text, plain);
        text += plain;
        text += *text != '\0' ? write_unusual(out, text) : 0;
    }
}

void json_write_string(buffer *out, const char *text) {
    size_t plain = plain_length(text);
    char *room = buffer_reserve(out, plain + 1);
    if (room == NULL) {
        return;
    }
    room[0] = '"';
    memcpy(room + 1, text, plain);
    out->length += plain + 1;
    write_escaped(out, text + plain);
    buffer_add_byte(out, '"');
}

void json_write_number(buffer *out, double value) {
    if (!isfinite(value)) {
        buffer_add_text(out, "null");
        return;
    }
    char *room = buffer_reserve(out, NUMBER_MAX_LENGTH);
    if (room != NULL) {
        out->length += number_format(value, room);
    }
}

void json_write_point(buffer *out, cld_vec point) {
    buffer_add_byte(out, '[');
    json_write_number(out, point.x);
    buffer_add_byte(out, ',');
    json_write_number(out, point.y);
    buffer_add_byte(out, ']');
}

void json_write_points(buffer *out, const cld_vec *points, size_t count) {
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < count && out->state == BUFFER_OK; i++) {
        json_next(out);
        json_write_point(out, points[i]);
    }
    buffer_add_byte(out, ']');
}

void json_write_names(buffer *out, cld_names names) {
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < names.count; i++) {
        json_next(out);
        json_write_string(out, names.items[i]);
    }
    buffer_add_byte(out, ']');
}

static void write_children(buffer *out, const cJSON *container) {
    bool object = cJSON_IsObject(container);
    buffer_add_byte(out, object ? '{' : '[');
    for (const cJSON *child = container->child; child != NULL; child = child->next) {
        json_next(out);
        if (object) {
            json_write_string(out, child->string);
            buffer_add_byte(out, ':');
        }
        json_write_tree(out, child);
    }
    buffer_add_byte(out, object ? '}' : ']');
}

void json_write_tree(buffer *out, const cJSON *value) {
    if (cJSON_IsObject(value) || cJSON_IsArray(value)) {
        write_children(out, value);
    } else if (cJSON_IsString(value)) {
        json_write_string(out, value->valuestring);
    } else if (json_long_integer(value) != NULL) {
        buffer_add_text(out, json_long_integer(value));
    } else if (cJSON_IsNumber(value) && value->valuedouble == 0 && signbit(value->valuedouble)) {
        buffer_add_text(out, "-0.0");
    } else if (cJSON_IsNumber(value)) {
        json_write_number(out, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        json_write_bool(out, cJSON_IsTrue(value));
    } else {
        buffer_add_text(out, "null");
    }
}
