/* The access tokens, from their files. */
#ifndef SERVER_TOKENS_H
#define SERVER_TOKENS_H

#include "server/options.h"

/* Sets the tokens in `chosen->config`. A file that no option names is looked for among systemd's
 * credentials, as collided.token or collided.read-token. No message quotes a token. */
bool tokens_load(options *chosen, error_info *err);

#endif
