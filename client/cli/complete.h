/* Tab completion, for the prompt and for shells. */
#ifndef CLIENT_CLI_COMPLETE_H
#define CLIENT_CLI_COMPLETE_H

#include "client/lib/buffer.h"

#include <collide/client.h>

typedef struct completion {
    const char *prefix;
    collide__buffer matches; /* each ends in a NUL; the caller releases them */
    size_t count;
} completion;

/* `before` are the command's finished words. With a client, names and worlds are asked for. */
completion complete(const collide_value *operations, collide_client *client, char *const *before,
                    size_t count, const char *prefix);

/* Walks the matches: give NULL for the first. */
const char *completion_next(const completion *found, const char *match);

#endif
