/* A growable byte buffer. Allocation failure is sticky, so writers check once, at the end. */
#ifndef CLIENT_LIB_BUFFER_H
#define CLIENT_LIB_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct collide__buffer {
    char *data;
    size_t length, capacity;
    bool failed;
} collide__buffer;

/* Makes room for `more` bytes past the end. A failure here is not sticky. */
bool collide__reserve(collide__buffer *bytes, size_t more);
void collide__add(collide__buffer *bytes, const char *data, size_t length);
void collide__add_text(collide__buffer *bytes, const char *text);
void collide__add_byte(collide__buffer *bytes, char byte);
void collide__drop_front(collide__buffer *bytes, size_t count);
/* Frees the memory, and leaves it empty and usable. */
void collide__release(collide__buffer *bytes);

#endif
