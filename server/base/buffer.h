/* A growable byte buffer. Errors are sticky, so a writer checks once, at the end. */
#ifndef SERVER_BASE_BUFFER_H
#define SERVER_BASE_BUFFER_H

#include <string.h>

#include "server/base/error.h"

typedef enum buffer_state { BUFFER_OK, BUFFER_NO_MEMORY, BUFFER_OVER_LIMIT } buffer_state;

/* All zeros is an empty buffer with no limit. */
typedef struct buffer {
    char *bytes;
    size_t length, capacity;
    size_t limit;       /* it won't grow beyond this many bytes; 0 for no limit */
    buffer_state state; /* unless BUFFER_OK, something that was added is missing */
} buffer;

__attribute__((cold)) bool buffer_grow(buffer *out, size_t more);

/* Room for `more` bytes after the last, or NULL. The caller adds what it wrote to `length`. */
static inline char *buffer_reserve(buffer *out, size_t more) {
    if (more >= out->capacity - out->length && !buffer_grow(out, more)) {
        return NULL;
    }
    return out->bytes + out->length;
}

static inline void buffer_add(buffer *out, const void *bytes, size_t length) {
    char *room = buffer_reserve(out, length);
    if (room != NULL) {
        memcpy(room, bytes, length);
        out->length += length;
    }
}

static inline void buffer_add_text(buffer *out, const char *text) {
    buffer_add(out, text, strlen(text));
}

static inline void buffer_add_byte(buffer *out, char byte) {
    buffer_add(out, &byte, 1);
}

void buffer_printf(buffer *out, const char *format, ...) PRINTF_LIKE(2);

/* The content with a NUL after it, or NULL if something is missing. */
char *buffer_text(buffer *out);

/* Goes back to an earlier length, and forgets any failure. */
void buffer_rewind(buffer *out, size_t length);

/* True if nothing is missing; otherwise out-of-memory or too-large. */
bool buffer_check(const buffer *out, error_info *err);

/* Leaves it empty and usable, with the same limit. */
void buffer_free(buffer *out);

#endif
