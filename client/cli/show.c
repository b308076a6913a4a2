#include "client/cli/show.h"

#include "client/cli/prometheus.h"
#include "client/cli/table.h"
#include "client/lib/pending.h"

#include <string.h>
#include <unistd.h>

enum { INDENT = 2 };

static bool key_is(const collide_value *member, const char *key) {
    return strcmp(collide_key(member), key) == 0;
}

/* Whether it is left out of standard output. The last two become warnings. */
static bool is_envelope(const collide_value *member) {
    return key_is(member, "id") || key_is(member, "ok") || key_is(member, "truncated") ||
           key_is(member, "unknown_tags");
}

/* The type of a member that the table marks as a reply's answer, or NULL. */
static const char *answer_type(const collide_value *types, const collide_value *member) {
    FOR_EACH (type, types) {
        FOR_EACH (known, collide_get(type, "members")) {
            if (text_is(known, "name", collide_key(member)) &&
                collide_true(collide_get(known, "answer"))) {
                return text_of(known, "schema");
            }
        }
    }
    return NULL;
}

static bool is_yes_or_no(const char *type) {
    return type != NULL && strcmp(type, "boolean") == 0;
}

/* Points come out as they are typed in, and objects as key=value. */
static void show_inline(const collide_value *value, char gap) {
    collide_type type = collide_type_of(value);
    if (type == COLLIDE_STRING) {
        print_text(stdout, collide_string(value));
    } else if (type == COLLIDE_BOOLEAN) {
        printf("%s", collide_true(value) ? "yes" : "no");
    } else if (type != COLLIDE_ARRAY && type != COLLIDE_OBJECT) {
        print_json(value);
    }
    FOR_EACH (item, value) {
        bool first = item == collide_first(value);
        if (!first) {
            putchar(type == COLLIDE_ARRAY && collide_type_of(item) == COLLIDE_NUMBER ? ',' : gap);
        }
        if (type == COLLIDE_OBJECT && !(first && key_is(item, "name"))) {
            print_text(stdout, collide_key(item));
            putchar('=');
        }
        bool nested = collide_type_of(item) == COLLIDE_OBJECT;
        printf("%s", nested ? "{" : "");
        show_inline(item, ' ');
        printf("%s", nested ? "}" : "");
    }
}

/* One line an item, with tabs between its parts, since names may hold spaces. */
static void show_rows(const collide_value *list, int indent) {
    FOR_EACH (item, list) {
        printf("%*s", indent, "");
        show_inline(item, '\t');
        putchar('\n');
    }
}

/* The same for a map: each line begins with a key. */
static void show_entries(const collide_value *map) {
    FOR_EACH (entry, map) {
        print_text(stdout, collide_key(entry));
        printf("%s", collide_count(entry) > 0 ? "\t" : "");
        show_inline(entry, '\t');
        putchar('\n');
    }
}

/* An object, or a list that is not a point. */
static bool is_collection(const collide_value *value) {
    return collide_type_of(value) == COLLIDE_OBJECT ||
           (collide_type_of(value) == COLLIDE_ARRAY &&
            collide_type_of(collide_first(value)) != COLLIDE_NUMBER);
}

static void show_member(const collide_value *member, int indent);

/* What follows a key: the rest of its line, or an indented block if it holds collections. */
static void show_value(const collide_value *value, int indent) {
    collide_type type = collide_type_of(value);
    if (!is_collection(collide_first(value))) {
        bool empty = is_collection(value) && collide_count(value) == 0;
        printf("%s", empty ? " none" : " ");
        show_inline(value, ' ');
        putchar('\n');
        return;
    }
    putchar('\n');
    if (type == COLLIDE_ARRAY && collide_type_of(collide_first(value)) == COLLIDE_OBJECT) {
        show_rows(value, indent + INDENT);
        return;
    }
    size_t index = 0;
    FOR_EACH (item, value) {
        if (type == COLLIDE_OBJECT) {
            show_member(item, indent + INDENT);
        } else {
            printf("%*s%zu:", indent + INDENT, "", index++);
            show_value(item, indent + INDENT);
        }
    }
}

static void show_member(const collide_value *member, int indent) {
    printf("%*s", indent, "");
    print_text(stdout, collide_key(member));
    putchar(':');
    show_value(member, indent);
}

static void show_part(const collide_value *types, const collide_value *member, bool alone) {
    bool is_list = collide_type_of(member) == COLLIDE_ARRAY;
    if (key_is(member, "svg")) {
        const char *svg = collide_string(member);
        printf("%s%s", svg, *svg != '\0' && svg[strlen(svg) - 1] == '\n' ? "" : "\n");
    } else if (key_is(member, "collider")) {
        print_json(member); /* as `put` takes it */
        putchar('\n');
    } else if (is_list && alone) {
        show_rows(member, 0);
        if (collide_count(member) == 0 && isatty(STDOUT_FILENO)) {
            printf("(no %s)\n", collide_key(member));
        }
    } else if (alone && collide_type_of(member) == COLLIDE_OBJECT) {
        show_entries(member);
    } else if (is_yes_or_no(answer_type(types, member))) {
        show_inline(member, '\n');
        putchar('\n');
    } else {
        show_member(member, 0);
    }
}

static void show_readable(const collide_value *types, const collide_value *reply) {
    size_t parts = 0;
    FOR_EACH (member, reply) {
        parts += !is_envelope(member);
    }
    if (parts == 0) {
        puts("ok");
    }
    FOR_EACH (member, reply) {
        if (!is_envelope(member)) {
            show_part(types, member, parts == 1);
        }
    }
    if (collide_true(collide_get(reply, "truncated"))) {
        print_error("there are more than these; raise --limit to see them");
    }
    FOR_EACH (tag, collide_get(reply, "unknown_tags")) {
        print_error("no collider has the tag \"%s\"", collide_string(tag));
    }
}

static bool says_no(const collide_value *member, const char *type) {
    if (!is_yes_or_no(type)) {
        return type != NULL && collide_count(member) == 0;
    }
    FOR_EACH (item, member) {
        if (!collide_true(item)) {
            return true;
        }
    }
    return collide_type_of(member) == COLLIDE_BOOLEAN && !collide_true(member);
}

static outcome outcome_of(const collide_value *types, const collide_value *reply) {
    FOR_EACH (member, reply) {
        if (says_no(member, answer_type(types, member))) {
            return OUTCOME_NO;
        }
    }
    return collide_ok(reply) ? OUTCOME_YES : OUTCOME_ERROR;
}

static outcome show_error(const char *code, const char *message, size_t line) {
    return line > 0 ? print_error("line %zu: %s: %s", line, code, message)
                    : print_error("%s: %s", code, message);
}

outcome show_reply(const collide_value *types, const collide_value *reply, output_style style,
                   size_t line) {
    if (style == STYLE_JSON) {
        puts(collide_json(reply, NULL));
    } else if (!collide_ok(reply)) {
        show_error(collide_error_code(reply), collide_error_message(reply), line);
    } else if (style == STYLE_PROMETHEUS) {
        prometheus_write(stdout, reply);
    } else {
        show_readable(types, reply);
    }
    return outcome_of(types, reply);
}

outcome show_failure(const char *code, const char *message, output_style style, size_t line) {
    collide_value *reply = collide__failure(NULL, code, message);
    outcome result = show_reply(NULL, reply, style, line);
    collide_free(reply);
    return result;
}
