/* Output that the rest of the command shares: escaped text, raw JSON and error messages. */
#ifndef CLIENT_CLI_PRINT_H
#define CLIENT_CLI_PRINT_H

#include <collide/client.h>
#include <stdio.h>

/* The exit statuses, from best to worst. */
typedef enum outcome { OUTCOME_YES, OUTCOME_NO, OUTCOME_ERROR } outcome;

/* Escapes control characters, so that a name cannot send escape sequences to the terminal. */
void print_text(FILE *stream, const char *text);

/* Prints a value's JSON to standard output, as it came. */
void print_json(const collide_value *value);

/* Prints a message on standard error, and returns OUTCOME_ERROR. */
outcome print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
