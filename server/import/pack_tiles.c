#include "server/import/pack_tiles.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "server/json/validate.h"

static char *skip_space(char *at) {
    while (json_is_space(*at)) {
        at++;
    }
    return at;
}

/* From a string's opening quote to just after its closing one. */
static char *skip_string(char *at) {
    for (at++; *at != '\0' && *at != '"'; at++) {
        if (*at == '\\' && at[1] != '\0') {
            at++;
        }
    }
    return *at == '"' ? at + 1 : at;
}

/* The closing bracket of a list of plain whole numbers, or NULL for any other value. */
static char *find_end(char *list) {
    if (*list != '[') {
        return NULL;
    }
    char *at = list;
    do {
        at = skip_space(at + 1);
        if (!isdigit((unsigned char)*at)) {
            return NULL;
        }
        while (isdigit((unsigned char)*at)) {
            at++;
        }
        at = skip_space(at);
    } while (*at == ',');
    return *at == ']' ? at : NULL;
}

/* A string can't hold line breaks, so the white space moves to after it. What follows keeps its
 * column too, if there was that much white space. */
static void pack(char *list, char *end) {
    char *next = list + 1;
    size_t breaks = 0;
    size_t last_line = 0;
    for (const char *at = list + 1; at < end; at++) {
        if (*at == '\n') {
            breaks++;
            last_line = (size_t)(end - at);
        } else if (*at > ' ') {
            *next++ = *at;
        }
    }
    *list = *next = '"';
    size_t blanks = (size_t)(end - next) - breaks;
    memset(next + 1, ' ', blanks + breaks);
    memset(next + 1 + (blanks > last_line ? blanks - last_line : 0), '\n', breaks);
}

static bool is_key(const char *quoted, const char *key) {
    return strncmp(quoted, key, strlen(key)) == 0;
}

typedef struct position {
    long depth;
    const char *cells_key; /* under the current top-level member, with its quotes; or NULL */
    long properties_depth; /* of the object whose `properties` this is inside; 0 outside */
} position;

/* Handles the string at `at`, and returns where scanning continues. */
static char *visit_string(position *here, char *at) {
    char *after = skip_space(skip_string(at));
    if (*after != ':') {
        return after;
    }
    if (here->depth == 1) {
        bool ldtk = is_key(at, "\"levels\"") || is_key(at, "\"worlds\"") ||
                    is_key(at, "\"layerInstances\"");
        here->cells_key = ldtk ? "\"intGridCsv\"" : is_key(at, "\"layers\"") ? "\"data\"" : NULL;
    }
    if (here->properties_depth == 0 || here->depth <= here->properties_depth) {
        here->properties_depth = is_key(at, "\"properties\"") ? here->depth : 0;
    }
    if (here->cells_key != NULL && here->properties_depth == 0 && is_key(at, here->cells_key)) {
        char *list = skip_space(after + 1);
        char *end = find_end(list);
        if (end != NULL) {
            pack(list, end);
            return end + 1;
        }
    }
    return after;
}

size_t pack_tile_arrays(char *text) {
    position here = {0};
    size_t values = 1;
    for (char *at = text; *at != '\0';) {
        if (*at == '"') {
            at = visit_string(&here, at);
            continue;
        }
        bool opens = *at == '{' || *at == '[';
        values += opens || *at == ',';
        here.depth += opens - (*at == '}' || *at == ']');
        at++;
    }
    return values;
}
