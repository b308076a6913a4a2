/* The program's own options. An operation's are parsed in command.c. */
#ifndef CLIENT_CLI_OPTIONS_H
#define CLIENT_CLI_OPTIONS_H

#include "client/cli/command.h"

typedef struct options {
    enum { MODE_RUN, MODE_HELP, MODE_VERSION, MODE_COMPLETE } mode;
    const char *address, *world, *token_file;
    int timeout_ms;
    output_style style;
    char **words; /* the command that is left, inside argv */
    size_t count;
} options;

/* Rearranges argv. Prints an error and returns false if an option is invalid. */
bool options_read(options *chosen, int argc, char **argv);

#endif
