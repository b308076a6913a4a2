/* collide: the command-line client. */
#include "client/cli/complete.h"
#include "client/cli/file.h"
#include "client/cli/help.h"
#include "client/cli/options.h"
#include "client/cli/prompt.h"
#include "client/cli/table.h"
#include "client/web/web.h"

#include <collide/base.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static outcome run_commands(const options *chosen, const collide_options *daemon,
                            const collide_value *table) {
    runner run = {.client = collide_open(daemon),
                  .operations = collide_get(table, "operations"),
                  .types = collide_get(table, "types"),
                  .style = chosen->style};
    if (run.client == NULL) {
        return print_error("out of memory");
    }
    if (chosen->count > 0) {
        runner_words(&run, chosen->words, chosen->count);
        runner_finish(&run);
    } else if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
        run.worst = prompt_run(&run);
    } else {
        runner_script(&run);
    }
    collide_close(run.client);
    return run.worst;
}

static outcome run_with_daemon(const options *chosen, const collide_value *table) {
    char *token = NULL;
    if (chosen->token_file != NULL && (token = file_read_token(chosen->token_file)) == NULL) {
        return OUTCOME_ERROR;
    }
    collide_options daemon = {chosen->address, token, chosen->world, chosen->timeout_ms};
    outcome result = web_is_command(chosen->words, chosen->count)
                         ? web_run(&daemon, chosen->words, chosen->count)
                         : run_commands(chosen, &daemon, table);
    free(token);
    return result;
}

static void print_completions(const options *chosen, const collide_value *operations) {
    size_t finished = chosen->count - 1;
    completion found = complete(operations, NULL, chosen->words, finished, chosen->words[finished]);
    for (const char *match = NULL; (match = completion_next(&found, match)) != NULL;) {
        puts(match);
    }
    /* Not an operation, so the prompt doesn't offer it. */
    if (finished == 0 && strncmp(found.prefix, "web", strlen(found.prefix)) == 0) {
        puts("web");
    }
    collide__release(&found.matches);
}

static outcome run_mode(const options *chosen, const collide_value *table) {
    const collide_value *operations = collide_get(table, "operations");
    switch (chosen->mode) {
    case MODE_RUN:
        return run_with_daemon(chosen, table);
    case MODE_HELP:
        help_overview(operations);
        break;
    case MODE_VERSION:
        puts("collide " CLD_VERSION);
        break;
    case MODE_COMPLETE:
        print_completions(chosen, operations);
        break;
    }
    return OUTCOME_YES;
}

int main(int argc, char **argv) {
    options chosen;
    if (!options_read(&chosen, argc, argv)) {
        return OUTCOME_ERROR;
    }
    collide_value *table = table_load();
    outcome result = table != NULL ? run_mode(&chosen, table) : print_error("out of memory");
    collide_free(table);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        result = print_error("cannot write the output: %s", strerror(errno));
    }
    return (int)result;
}
