/* JSON text from the formats that <collide/client.h> describes. */
#ifndef CLIENT_LIB_FORMAT_H
#define CLIENT_LIB_FORMAT_H

#include "client/lib/buffer.h"

#include <collide/client.h>
#include <stdarg.h>

typedef struct collide__json_builder {
    collide__buffer text;
    char quote;        /* what opened the string that the text ends inside, or 0 */
    const char *error; /* why it must not be sent, or NULL; static */
} collide__json_builder;

void collide__vformat(collide__json_builder *builder, const char *format, va_list arguments);
void collide__format(collide__json_builder *builder, const char *format, ...) COLLIDE_FORMAT;

/* Writes a quoted, escaped string. */
void collide__add_string(collide__buffer *out, const char *text, size_t length);

#endif
