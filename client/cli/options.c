#include "client/cli/options.h"

#include "client/cli/operand.h"
#include "client/cli/print.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *from_environment(const char *name) {
    const char *value = getenv(name);
    return value != NULL && *value != '\0' ? value : NULL;
}

static bool is_option(const char *word, const char *name) {
    size_t length = strcspn(word, "=");
    return length == strlen(name) && strncmp(word, name, length) == 0;
}

static bool read_timeout(const char *text, int *timeout_ms) {
    double seconds = 0;
    if (read_numbers(text, &seconds, 1) != 1 || seconds < 0) {
        print_error("--timeout takes a number of seconds, not \"%s\"", text);
        return false;
    }
    double ms = seconds * 1000;
    *timeout_ms = ms == 0 || ms >= INT_MAX ? -1 : ms < 1 ? 1 : (int)ms;
    return true;
}

/* These stand before the operation; after it, they are the operation's own. */
static bool read_leading_flag(options *chosen, const char *word) {
    if (strcmp(word, "--json") == 0) {
        chosen->style = STYLE_JSON;
    } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        chosen->mode = MODE_HELP;
    } else if (strcmp(word, "--version") == 0) {
        chosen->mode = MODE_VERSION;
    } else {
        print_error("there is no option %s before the operation; see \"collide --help\"", word);
        return false;
    }
    return true;
}

/* Where the value of this option goes, or NULL if it is not one of ours with a value. */
static const char **slot_for(options *chosen, const char *word, const char **timeout) {
    return is_option(word, "--connect")                       ? &chosen->address
           : is_option(word, "--token-file")                  ? &chosen->token_file
           : is_option(word, "--timeout")                     ? timeout
           : is_option(word, "--world") && chosen->count == 0 ? &chosen->world
                                                              : NULL;
}

bool options_read(options *chosen, int argc, char **argv) {
    *chosen = (options){.address = from_environment("COLLIDE_CONNECT"),
                        .token_file = from_environment("COLLIDE_TOKEN_FILE"),
                        .words = argv + 1};
    if (argc > 2 && strcmp(argv[1], "--complete") == 0) {
        *chosen = (options){.mode = MODE_COMPLETE, .words = argv + 2, .count = (size_t)argc - 2};
        return true;
    }
    const char *timeout = NULL;
    bool literal = false;
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        literal |= strcmp(word, "--") == 0 && chosen->count > 0;
        const char **slot = literal ? NULL : slot_for(chosen, word, &timeout);
        if (slot != NULL) {
            const char *equals = strchr(word, '=');
            *slot = equals != NULL ? equals + 1 : argv[++i];
            if (*slot == NULL) {
                print_error("%s needs a value", word);
                return false;
            }
        } else if (chosen->count > 0 || *word != '-') {
            chosen->words[chosen->count++] = word;
        } else if (!read_leading_flag(chosen, word)) {
            return false;
        }
    }
    return timeout == NULL || read_timeout(timeout, &chosen->timeout_ms);
}
