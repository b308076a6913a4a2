/* The interactive prompt, with history and completion. */
#ifndef CLIENT_CLI_PROMPT_H
#define CLIENT_CLI_PROMPT_H

#include "client/cli/runner.h"

/* Runs until the user leaves. A failed command doesn't make the outcome an error. */
outcome prompt_run(runner *run);

#endif
