/* Splits a typed command much as a shell would. */
#ifndef CLIENT_CLI_WORDS_H
#define CLIENT_CLI_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#define SPACES " \t\r\n"

typedef struct words {
    char **items; /* NULL when memory ran out; one block, which the caller frees */
    size_t count;
    size_t last_start; /* where in the line the last word begins, */
    bool last_open;    /* and whether the line ends in it */
    bool unclosed;     /* a quote or a bracket */
} words;

/* Quotes and backslashes group and escape. A word that begins with a bracket is JSON: it runs to
 * the matching bracket, and is kept as it is. */
words words_split(const char *line);

#endif
