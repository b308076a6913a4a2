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

/* Stands in for any tree that there was no memory for, and reads as an error reply. */
collide_value *collide__no_memory(void);

/* Reads one value. Gives NULL for bad syntax, and then, if asked, the offset of the fault. */
collide_value *collide__parse(const char *text, size_t length, size_t *fault);

#endif
