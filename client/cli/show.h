/* Prints replies, and tells what each means for the exit status. */
#ifndef CLIENT_CLI_SHOW_H
#define CLIENT_CLI_SHOW_H

#include "client/cli/command.h"

#include <stdio.h>

/* The exit statuses, from best to worst. */
typedef enum outcome { OUTCOME_YES, OUTCOME_NO, OUTCOME_ERROR } outcome;

/* `line` is the place in standard input to name in an error, or 0. */
outcome show_reply(const collide_value *reply, output_style style, size_t line);
outcome show_failure(const char *code, const char *message, output_style style, size_t line);

/* A message of the program's own, on standard error. Gives OUTCOME_ERROR. */
outcome complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints a value's JSON to standard output, as it came. */
void show_json(const collide_value *value);

#endif
