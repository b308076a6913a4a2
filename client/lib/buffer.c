#include "client/lib/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 }; /* holds a usual request */

bool collide__reserve(collide__buffer *bytes, size_t more) {
    if (bytes->data != NULL && more <= bytes->capacity - bytes->length) {
        return true;
    }
    if (more > SIZE_MAX / 4 - bytes->length) {
        return false;
    }
    size_t capacity = bytes->capacity > 0 ? bytes->capacity : FIRST_CAPACITY;
    while (capacity < bytes->length + more) {
        capacity *= 2;
    }
    char *data = realloc(bytes->data, capacity);
    if (data == NULL) {
        return false;
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

void collide__add(collide__buffer *bytes, const char *data, size_t length) {
    if (!collide__reserve(bytes, length)) {
        bytes->failed = true;
    } else if (length > 0) {
        memcpy(bytes->data + bytes->length, data, length);
        bytes->length += length;
    }
}

void collide__add_text(collide__buffer *bytes, const char *text) {
    collide__add(bytes, text, strlen(text));
}

void collide__add_byte(collide__buffer *bytes, char byte) {
    collide__add(bytes, &byte, 1);
}

void collide__drop_front(collide__buffer *bytes, size_t count) {
    if (count > 0) {
        bytes->length -= count;
        memmove(bytes->data, bytes->data + count, bytes->length);
    }
}

void collide__release(collide__buffer *bytes) {
    free(bytes->data);
    *bytes = (collide__buffer){0};
}
