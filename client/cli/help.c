#include "client/cli/help.h"

#include "client/cli/operand.h"
#include "client/cli/print.h"
#include "client/cli/table.h"
#include "client/lib/value.h"

#include <ctype.h>
#include <string.h>

enum { PAGE_WIDTH = 80, OPERATION_COLUMN = 16, FIELD_COLUMN = 24 };

#define SAFE_IN_A_SHELL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:"

static const char usage[] =
    "Usage: collide [OPTION...] OPERATION [ARGUMENT...]\n"
    "       collide [OPTION...] < FILE    one command or JSON request a line\n"
    "       collide [OPTION...]           on a terminal, a prompt\n"
    "       collide [OPTION...] web       the inspector, for a browser\n"
    "\n"
    "Options:\n"
    "  --connect ADDR      HOST:PORT, [V6]:PORT or unix:PATH; by default\n"
    "                      $COLLIDE_CONNECT, or " COLLIDE_DEFAULT_ADDRESS "\n"
    "  --world NAME        the world to ask about; by default \"default\"\n"
    "  --token-file FILE   a file with the token; by default $COLLIDE_TOKEN_FILE\n"
    "  --timeout SECONDS   how long to wait for the daemon; by default 10, 0 for ever\n"
    "  --json              print replies as they come\n"
    "  --help, --version\n"
    "\n"
    "Operations (\"collide help OPERATION\" says more):\n";

static const char epilogue[] =
    "\n"
    "A point is X,Y. A shape is a collider's name, a point, or a JSON object.\n"
    "The exit status is 0 for yes, 1 for no or nothing found, and 2 for an error.\n";

/* Prints text from `margin` on, wrapped, given how much of the line is used. */
static void print_wrapped(int used, int margin, const char *text) {
    if (used >= margin && used > 0) {
        putchar('\n');
        used = 0;
    }
    while (*text != '\0') {
        int length = (int)strcspn(text, " ");
        if (used > margin && used + 1 + length > PAGE_WIDTH) {
            putchar('\n');
            used = 0;
        }
        used += printf("%*s%.*s", used > margin ? 1 : margin - used, "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    putchar('\n');
}

void help_overview(const collide_value *operations) {
    printf("%s", usage);
    FOR_EACH (operation, operations) {
        print_wrapped(printf("  %s", text_of(operation, "name")), OPERATION_COLUMN,
                      text_of(operation, "summary"));
    }
    printf("%s", epilogue);
}

static void print_option(const char *name, const char *type, const char *about) {
    char option[OPTION_SIZE];
    operand probe = operand_make(name, type);
    print_wrapped(printf("  %s %s", option_for(name, option), operand_placeholder(&probe)),
                  FIELD_COLUMN, about);
}

static bool is_positional(const collide_value *operation, const char *field) {
    FOR_EACH (slot, collide_get(operation, "positional")) {
        if (strcmp(collide_string(slot), field) == 0) {
            return true;
        }
    }
    return false;
}

static void print_synopsis(const collide_value *operation) {
    printf("Usage: collide %s", text_of(operation, "name"));
    FOR_EACH (slot, collide_get(operation, "positional")) {
        const char *name = collide_string(slot);
        bool required = collide_true(collide_get(table_field(operation, name), "required"));
        printf(required ? " " : " [");
        for (; *name != '\0'; name++) {
            putchar(toupper((unsigned char)*name));
        }
        printf("%s", required ? "" : "]");
    }
    bool has_options = false;
    FOR_EACH (field, collide_get(operation, "fields")) {
        has_options |= !is_positional(operation, text_of(field, "name"));
    }
    printf("%s\n\n", has_options ? " [OPTION...]" : "");
}

static bool is_bare_word(const collide_value *value) {
    const char *text = collide_string(value);
    return *text != '\0' && text[strspn(text, SAFE_IN_A_SHELL)] == '\0';
}

/* A point or a list of plain names, which are typed with commas. */
static bool is_flat(const collide_value *value) {
    bool flat = collide_type_of(value) == COLLIDE_ARRAY && collide_count(value) > 0;
    FOR_EACH (item, value) {
        flat &= is_bare_word(item) || collide_type_of(item) == COLLIDE_NUMBER;
    }
    return flat;
}

/* A list or a map of points, which are typed as one word each. */
static bool holds_points(const collide_value *value) {
    bool all = collide_count(value) > 0;
    FOR_EACH (entry, value) {
        all &= collide_type_of(collide_first(entry)) == COLLIDE_NUMBER && is_flat(entry);
    }
    return all;
}

static void print_word(const collide_value *value) {
    if (is_bare_word(value)) {
        printf("%s", collide_string(value));
    } else if (value->type == COLLIDE_NUMBER || value->type == COLLIDE_BOOLEAN) {
        print_json(value);
    } else if (holds_points(value)) {
        FOR_EACH (entry, value) {
            printf("%s%s%s", entry == collide_first(value) ? "" : " ", collide_key(entry),
                   value->type == COLLIDE_OBJECT ? "=" : "");
            print_word(entry);
        }
    } else if (is_flat(value)) {
        FOR_EACH (item, value) {
            printf("%s", item == collide_first(value) ? "" : ",");
            print_word(item);
        }
    } else {
        bool is_text = value->type == COLLIDE_STRING;
        const char *text = is_text ? value->string : value->json;
        size_t length = is_text ? strlen(text) : value->json_length;
        putchar('\'');
        for (size_t i = 0; i < length; i++) {
            printf(text[i] == '\'' ? "'\\'%c" : "%c", text[i]);
        }
        putchar('\'');
    }
}

/* The table's example request, as a command. */
static void print_example(const collide_value *operation, const collide_value *example) {
    printf("\nExample:\n  collide %s", text_of(operation, "name"));
    bool in_order = true;
    FOR_EACH (slot, collide_get(operation, "positional")) {
        in_order &= collide_get(example, collide_string(slot)) != NULL ||
                    collide_get(example, collide_string(collide_next(slot))) == NULL;
    }
    FOR_EACH (slot, in_order ? collide_get(operation, "positional") : NULL) {
        const collide_value *value = collide_get(example, collide_string(slot));
        bool names = text_is(table_field(operation, collide_string(slot)), "type", "names");
        /* Names in order are a word each. */
        for (const collide_value *word = names ? collide_first(value) : value; word != NULL;
             word = names ? collide_next(word) : NULL) {
            putchar(' ');
            print_word(word);
        }
    }
    FOR_EACH (member, example) {
        char option[OPTION_SIZE];
        if (strcmp(member->key, "op") == 0 || (in_order && is_positional(operation, member->key))) {
            continue;
        }
        printf(" %s", option_for(member->key, option));
        if (!collide_true(member)) {
            putchar(member->type == COLLIDE_BOOLEAN ? '=' : ' ');
            print_word(member);
        }
    }
    putchar('\n');
}

void help_operation(const collide_value *operation) {
    print_synopsis(operation);
    print_wrapped(0, 0, text_of(operation, "summary"));
    putchar('\n');
    FOR_EACH (field, collide_get(operation, "fields")) {
        print_option(text_of(field, "name"), operand_type(field), text_of(field, "about"));
        for (const member_option *option = member_options; option->name != NULL; option++) {
            if (text_is(field, "name", option->field)) {
                print_option(option->name, option->type, option->about);
            }
        }
    }
    if (text_is(operation, "name", "stats")) {
        print_option("prometheus", "boolean", "print them in Prometheus's text format");
    }
    print_option("json", "boolean", "print the reply as it comes");
    if (*text_of(operation, "reply") != '\0') {
        print_wrapped(printf("\nReply:") - 1, (int)strlen("Reply: "), text_of(operation, "reply"));
    }
    const char *text = text_of(operation, "example");
    collide_value *example = collide__parse(text, strlen(text), NULL);
    if (collide_get(example, "op") != NULL) {
        print_example(operation, example);
    }
    collide_free(example);
}
