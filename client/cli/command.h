/* Parses a command's words into a request, using the operation table. */
#ifndef CLIENT_CLI_COMMAND_H
#define CLIENT_CLI_COMMAND_H

#include "client/lib/format.h"

typedef enum output_style { STYLE_READABLE, STYLE_JSON, STYLE_PROMETHEUS } output_style;

enum { PROBLEM_SIZE = 512 };

typedef struct command {
    enum { COMMAND_SEND, COMMAND_HELP, COMMAND_INVALID } action;
    output_style style;
    const collide_value *operation; /* what to give help on; NULL for everything */
    collide__json_builder request;  /* the caller releases its text */
    const char *code;
    char problem[PROBLEM_SIZE];
} command;

/* There is at least one word. `style` is what holds unless the words choose another. */
command command_parse(const collide_value *operations, char *const *words, size_t count,
                      output_style style);

#endif
