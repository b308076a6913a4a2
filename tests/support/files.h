/* Binary files and flat folders of them. It needs no Check: anything unexpected aborts. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include "server/base/buffer.h"

typedef struct file_path {
    char text[512];
} file_path;

file_path path_join(const char *folder, const char *name);

/* Makes the folder, or removes the files that it has. */
file_path files_empty_folder(const char *folder);

/* The file need not exist. */
void files_remove(const char *folder, const char *name);

void files_write(const char *folder, const char *name, const void *bytes, size_t length);
void files_write_text(const char *folder, const char *name, const char *text);

/* The content, with a NUL after it, for the caller to free. */
buffer files_read(const char *folder, const char *name);

/* The name, size and content of each file of the folder, in order, for the caller to free. */
buffer files_contents(const char *folder);

/* Copies the files of one folder into another. */
void files_copy(const char *from, const char *to);

#endif
