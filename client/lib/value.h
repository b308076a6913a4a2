/* JSON text as a tree in one block of memory.
 *
 * cJSON would do, but its allocator hooks and error position are process-wide, which a library
 * inside someone else's threaded game cannot use; nor does it keep a number's text.
 */
#ifndef CLIENT_LIB_VALUE_H
#define CLIENT_LIB_VALUE_H

#include <collide/client.h>

/* A container's first item lies directly after it. */
struct collide_value {
    collide_type type;
    const char *key, *string;
    const char *json;
    size_t json_length;
    size_t count;
    const collide_value *next;
};

/* A static error reply, returned in place of a tree when out of memory. */
collide_value *collide__no_memory(void);

/* Reads one value. Returns NULL for bad syntax, and then, if asked, the offset of the error. */
collide_value *collide__parse(const char *text, size_t length, size_t *error);

#endif
