/* Prints replies, and maps each to an exit status. */
#ifndef CLIENT_CLI_SHOW_H
#define CLIENT_CLI_SHOW_H

#include "client/cli/command.h"
#include "client/cli/print.h"

/* `types` are the operation table's. `line` is the line of standard input to name in an error, or
 * 0. */
outcome show_reply(const collide_value *types, const collide_value *reply, output_style style,
                   size_t line);
outcome show_failure(const char *code, const char *message, output_style style, size_t line);

#endif
