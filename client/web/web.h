/* `collide web`: serves the inspector's page and Prometheus metrics for one daemon. */
#ifndef CLIENT_WEB_WEB_H
#define CLIENT_WEB_WEB_H

#include "client/cli/print.h"

#define WEB_DEFAULT_ADDRESS "127.0.0.1:7422"

/* Whether the words begin with "web", or are "help web". */
bool web_is_command(char *const *words, size_t count);

/* Runs such a command, until SIGINT or SIGTERM. */
outcome web_run(const collide_options *daemon, char *const *words, size_t count);

#endif
