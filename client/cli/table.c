#include "client/cli/table.h"

#include "client/lib/value.h"

#include <stdio.h>
#include <string.h>

enum { MAX_EDITS = 2 }; /* any more, and short names would all resemble each other */

static const unsigned char table_json[] = {
#include "operations.inc"
};

collide_value *table_load(void) {
    collide_value *table = collide__parse((const char *)table_json, sizeof table_json, NULL);
    return table != collide__no_memory() ? table : NULL;
}

const char *text_of(const collide_value *object, const char *key) {
    return collide_string(collide_get(object, key));
}

bool text_is(const collide_value *object, const char *key, const char *text) {
    return strcmp(text_of(object, key), text) == 0;
}

static int dashed(char letter) {
    return letter == '_' ? '-' : letter;
}

/* Whether the Levenshtein distance is at most `edits`. */
static bool within(const char *a, const char *b, int edits) {
    while (*a != '\0' && dashed(*a) == dashed(*b)) {
        a++;
        b++;
    }
    if (*a == '\0' || *b == '\0') {
        return strlen(a) + strlen(b) <= (size_t)edits;
    }
    return edits > 0 && (within(a + 1, b, edits - 1) || within(a, b + 1, edits - 1) ||
                         within(a + 1, b + 1, edits - 1));
}

static const collide_value *find_within(const collide_value *list, const char *name, int edits) {
    FOR_EACH (entry, list) {
        if (within(text_of(entry, "name"), name, edits)) {
            return entry;
        }
    }
    return NULL;
}

const collide_value *table_find(const collide_value *list, const char *name) {
    return find_within(list, name, 0);
}

const collide_value *table_field(const collide_value *operation, const char *name) {
    return table_find(collide_get(operation, "fields"), name);
}

const char *table_suggest(const collide_value *list, const char *name) {
    for (int edits = 1; edits <= MAX_EDITS && (size_t)edits < strlen(name); edits++) {
        const collide_value *entry = find_within(list, name, edits);
        if (entry != NULL) {
            return text_of(entry, "name");
        }
    }
    return NULL;
}

const char *option_for(const char *field, char option[OPTION_SIZE]) {
    (void)snprintf(option, OPTION_SIZE, "--%s", field);
    for (char *letter = option; *letter != '\0'; letter++) {
        *letter = (char)dashed(*letter);
    }
    return option;
}
