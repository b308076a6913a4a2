#include "client/cli/words.h"

#include <stdlib.h>
#include <string.h>

/* Each copies one word, moves both places past it, and returns whether it was complete. */

static bool copy_json(const char **from, char **to) {
    size_t depth = 0;
    bool quoted = false;
    while (**from != '\0') {
        char byte = *(*to)++ = *(*from)++;
        if (byte == '\\' && **from != '\0') {
            *(*to)++ = *(*from)++;
        } else if (byte == '"') {
            quoted = !quoted;
        } else if (!quoted && (byte == '{' || byte == '[')) {
            depth++;
        } else if (!quoted && (byte == '}' || byte == ']') && --depth == 0) {
            return true;
        }
    }
    return false;
}

static bool copy_plain(const char **from, char **to) {
    char quote = 0;
    while (**from != '\0' && (quote != 0 || strchr(SPACES, **from) == NULL)) {
        char byte = *(*from)++;
        if (byte == '\\' && quote != '\'' && **from != '\0') {
            *(*to)++ = *(*from)++;
        } else if (byte == quote) {
            quote = 0;
        } else if (quote == 0 && (byte == '"' || byte == '\'')) {
            quote = byte;
        } else {
            *(*to)++ = byte;
        }
    }
    return quote == 0;
}

words words_split(const char *line) {
    size_t length = strlen(line), most = length / 2 + 1;
    words split = {.items = malloc(most * sizeof(char *) + length + 1)};
    if (split.items == NULL) {
        return split;
    }
    char *to = (char *)(split.items + most);
    for (const char *from = line + strspn(line, SPACES); *from != '\0';
         from += strspn(from, SPACES)) {
        split.items[split.count++] = to;
        split.last_start = (size_t)(from - line);
        bool is_json = *from == '{' || *from == '[';
        split.unclosed = (is_json && !copy_json(&from, &to)) || !copy_plain(&from, &to);
        split.last_open = *from == '\0';
        *to++ = '\0';
    }
    return split;
}
