/* Makes the project's own malloc, calloc, realloc and strdup fail, on every thread. An area that
 * uses this links with $(SCARCITY). */
#ifndef TESTS_SUPPORT_SCARCITY_H
#define TESTS_SUPPORT_SCARCITY_H

#include <stdbool.h>

/* The `nth` allocation from now, counted from 1, fails; so do all later ones if `lasting`. */
void scarcity_begin(long nth, bool lasting);

/* Allocations succeed again. Returns whether one failed. */
bool scarcity_end(void);

#endif
