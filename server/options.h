/* The command line. One table gives both its parser and --help. */
#ifndef SERVER_OPTIONS_H
#define SERVER_OPTIONS_H

#include "server/base/arena.h"
#include "server/base/buffer.h"
#include "server/base/settings.h"

typedef struct options {
    settings config; /* without the tokens, until tokens_load */
    const char *token_file, *read_token_file;
    size_t max_buffers;
    bool check, help, version, operations;
    arena memory; /* of the lists and strings that aren't in `argv` */
} options;

/* Opens no file that the arguments name. Free `chosen->memory` afterwards, also on failure. */
bool options_parse(int argc, const char *const *argv, options *chosen, error_info *err);

void options_write_help(buffer *out);

#endif
