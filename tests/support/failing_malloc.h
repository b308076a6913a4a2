/* Makes the project's own malloc, calloc, realloc and strdup fail, on every thread. An area that
 * uses this links with $(FAILING_MALLOC). */
#ifndef TESTS_SUPPORT_FAILING_MALLOC_H
#define TESTS_SUPPORT_FAILING_MALLOC_H

#include <stdbool.h>

/* The `nth` allocation from now, counted from 1, fails; so do all later ones if `persistent`. */
void failing_malloc_begin(long nth, bool persistent);

/* Allocations succeed again. Returns whether one failed. */
bool failing_malloc_end(void);

#endif
