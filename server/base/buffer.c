#include "server/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEAST_CAPACITY = 256 };

static bool refuse(buffer *out, buffer_state state) {
    out->state = state;
    return false;
}

bool buffer_grow(buffer *out, size_t more) {
    if (out->state != BUFFER_OK) {
        return false;
    }
    if (more >= SIZE_MAX / 2 - out->length) {
        return refuse(out, BUFFER_NO_MEMORY);
    }
    if (out->limit != 0 && out->length + more > out->limit) {
        return refuse(out, BUFFER_OVER_LIMIT);
    }
    /* One byte is always spare, for the NUL of buffer_text. */
    size_t needed = out->length + more + 1;
    size_t capacity = out->capacity < LEAST_CAPACITY ? LEAST_CAPACITY : out->capacity * 2;
    capacity = capacity < needed ? needed : capacity;
    if (out->limit != 0 && capacity - 1 > out->limit) {
        capacity = out->limit + 1;
    }
    char *bytes = realloc(out->bytes, capacity);
    if (bytes == NULL) {
        return refuse(out, BUFFER_NO_MEMORY);
    }
    out->bytes = bytes;
    out->capacity = capacity;
    return true;
}

void buffer_printf(buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) {
        refuse(out, BUFFER_NO_MEMORY);
        return;
    }
    char *room = buffer_reserve(out, (size_t)length);
    if (room != NULL) {
        va_start(arguments, format);
        out->length += (size_t)vsnprintf(room, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

char *buffer_text(buffer *out) {
    char *end = buffer_reserve(out, 0);
    if (end == NULL || out->state != BUFFER_OK) {
        return NULL;
    }
    *end = '\0';
    return out->bytes;
}

void buffer_rewind(buffer *out, size_t length) {
    out->length = length;
    out->state = BUFFER_OK;
}

bool buffer_check(const buffer *out, error_info *err) {
    if (out->state == BUFFER_NO_MEMORY) {
        return FAIL_MEMORY(err);
    }
    if (out->state == BUFFER_OVER_LIMIT || (out->limit != 0 && out->length > out->limit)) {
        return FAIL(err, ERROR_TOO_LARGE, "the result is larger than %zu MiB; ask for less at once",
                    out->limit >> 20);
    }
    return true;
}

void buffer_free(buffer *out) {
    free(out->bytes);
    *out = (buffer){.limit = out->limit};
}
