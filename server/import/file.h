/* The bytes of a file, and its text in the encodings that editors save. */
#ifndef SERVER_IMPORT_FILE_H
#define SERVER_IMPORT_FILE_H

#include "server/base/buffer.h"

/* Reads a regular file of at most MAX_FILE_BYTES into an empty buffer, with a NUL after it. */
bool file_read(const char *path, buffer *content, error_info *err);

/* Reads the first `length` bytes of a regular file. False if that fails, for any reason. */
bool file_read_start(const char *path, void *bytes, size_t length);

/* Takes off a byte-order mark, turning UTF-16 into UTF-8. `marked` says that there was one. */
bool file_decode(buffer *content, bool *marked, error_info *err);

/* A bad-file that says what could not be done, and errno's reason. Always false. */
bool fail_errno(error_info *err, const char *action);

#endif
