/* Decimal text for doubles, exact in both directions. */
#ifndef SERVER_BASE_NUMBER_H
#define SERVER_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

enum { NUMBER_MAX_LENGTH = 32 };

/* Writes the shortest text that reads back as the finite `value`, with no NUL, and returns its
 * length. `text` has room for NUMBER_MAX_LENGTH. Negative zero is written as 0. */
size_t number_format(double value, char *text);

/* Whether it is so large or small that writing it takes far longer. */
bool number_is_extreme(double value);

/* Reads a JSON number and returns the byte after it, or NULL if none begins at `text`. */
const char *number_scan(const char *text, double *value);

#endif
