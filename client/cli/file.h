/* Reading the files that a command line names. */
#ifndef CLIENT_CLI_FILE_H
#define CLIENT_CLI_FILE_H

#include "client/lib/buffer.h"

/* Reads what one read(2) gives onto the end of `out`. Returns the count, or -1 with errno set. */
long file_read_some(int fd, collide__buffer *out);

/* A file's text without the byte-order mark and the space around it, which the caller frees; or
 * NULL with errno set. */
char *file_read_trimmed(const char *path);

/* The token in a file, which the caller frees; or NULL after printing an error. */
char *file_read_token(const char *path);

const char *skip_byte_order_mark(const char *text);

#endif
