/* A folder of a test's own, made on first use and removed when the test passes. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include "server/base/error.h"

/* The strings that these return last until the test ends. */
const char *scratch_path(const char *name);
const char *scratch_text(const char *format, ...) PRINTF_LIKE(1);
const char *scratch_read(const char *path);

/* Makes the folders that `name` needs, replaces the file in one step, and returns its path. */
const char *scratch_write(const char *name, const char *text);

#endif
