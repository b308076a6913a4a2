/* UTF-8, and the rule for names. */
#ifndef SERVER_BASE_TEXT_H
#define SERVER_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define NAME_RULE "1 to 255 bytes of UTF-8 with no control characters"

/* The length of the valid character that `bytes` begins with, or 0. Reads no further than the
 * first byte that can't continue it, such as a NUL or a newline. */
size_t utf8_length(const char *bytes);

/* Whether the valid character that `bytes` begins with is a C0 or C1 control, or DEL. */
bool utf8_is_control(const char *bytes);

bool text_is_name(const char *text);

#endif
