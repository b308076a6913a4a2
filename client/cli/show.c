#include "client/cli/show.h"

#include "client/cli/prometheus.h"
#include "client/cli/table.h"
#include "client/lib/pending.h"

#include <string.h>
#include <unistd.h>

enum { INDENT = 2, MESSAGE_SIZE = 4096, DELETE = 0x7F };

static const char *const verdicts[] = {"inside", "collide", "valid", NULL};
static const char *const findings[] = {"hits", "pairs", "names", NULL};
static const char *const envelope[] = {"id", "ok", "truncated", NULL};

static bool key_among(const collide_value *member, const char *const *keys) {
    while (*keys != NULL && strcmp(*keys, collide_key(member)) != 0) {
        keys++;
    }
    return *keys != NULL;
}

/* Text from elsewhere must not be able to command the terminal. */
static void print_text(FILE *stream, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        bool is_high_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
        if (is_high_control || *at < ' ' || *at == DELETE) {
            at += is_high_control;
            (void)fprintf(stream, "\\u%04x", *at);
        } else {
            (void)putc(*at, stream);
        }
    }
}

outcome complain(const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fflush(stdout); /* keeps the two streams in order; main checks for errors */
    (void)fputs("collide: ", stderr);
    print_text(stderr, message);
    (void)putc('\n', stderr);
    return OUTCOME_ERROR;
}

void show_json(const collide_value *value) {
    size_t length = 0;
    const char *json = collide_json(value, &length);
    printf("%.*s", (int)length, json);
}

/* Points come out as they are typed in, and objects as key=value. */
static void show_inline(const collide_value *value, char gap) {
    collide_type type = collide_type_of(value);
    if (type == COLLIDE_STRING) {
        print_text(stdout, collide_string(value));
    } else if (type == COLLIDE_BOOLEAN) {
        printf("%s", collide_true(value) ? "yes" : "no");
    } else if (type != COLLIDE_ARRAY && type != COLLIDE_OBJECT) {
        show_json(value);
    }
    FOR_EACH (item, value) {
        bool first = item == collide_first(value);
        if (!first) {
            putchar(type == COLLIDE_ARRAY && collide_type_of(item) == COLLIDE_NUMBER ? ',' : gap);
        }
        if (type == COLLIDE_OBJECT && !(first && strcmp(collide_key(item), "name") == 0)) {
            print_text(stdout, collide_key(item));
            putchar('=');
        }
        show_inline(item, ' ');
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

static void show_member(const collide_value *member, int indent) {
    printf("%*s", indent, "");
    print_text(stdout, collide_key(member));
    putchar(':');
    collide_type type = collide_type_of(member);
    if (collide_type_of(collide_first(member)) != COLLIDE_OBJECT) {
        bool empty = (type == COLLIDE_ARRAY || type == COLLIDE_OBJECT) && !collide_count(member);
        printf("%s", empty ? " none" : " ");
        show_inline(member, ' ');
        putchar('\n');
    } else if (type == COLLIDE_ARRAY) {
        putchar('\n');
        show_rows(member, indent + INDENT);
    } else {
        putchar('\n');
        FOR_EACH (inner, member) {
            show_member(inner, indent + INDENT);
        }
    }
}

static void show_part(const collide_value *member, bool alone) {
    bool is_list = collide_type_of(member) == COLLIDE_ARRAY;
    if (strcmp(collide_key(member), "svg") == 0) {
        const char *svg = collide_string(member);
        printf("%s%s", svg, *svg != '\0' && svg[strlen(svg) - 1] == '\n' ? "" : "\n");
    } else if (strcmp(collide_key(member), "collider") == 0) {
        show_json(member); /* as `put` takes it */
        putchar('\n');
    } else if (is_list && alone) {
        show_rows(member, 0);
        if (collide_count(member) == 0 && isatty(STDOUT_FILENO)) {
            printf("(no %s)\n", collide_key(member));
        }
    } else if (key_among(member, verdicts)) {
        show_inline(member, '\n');
        putchar('\n');
    } else {
        show_member(member, 0);
    }
}

static void show_readable(const collide_value *reply) {
    size_t parts = 0;
    FOR_EACH (member, reply) {
        parts += !key_among(member, envelope);
    }
    if (parts == 0) {
        puts("ok");
    }
    FOR_EACH (member, reply) {
        if (!key_among(member, envelope)) {
            show_part(member, parts == 1);
        }
    }
    if (collide_true(collide_get(reply, "truncated"))) {
        complain("there are more than these; raise --limit to see them");
    }
}

static bool says_no(const collide_value *member) {
    if (key_among(member, findings)) {
        return collide_count(member) == 0;
    }
    if (!key_among(member, verdicts)) {
        return false;
    }
    FOR_EACH (item, member) {
        if (!collide_true(item)) {
            return true;
        }
    }
    return collide_type_of(member) == COLLIDE_BOOLEAN && !collide_true(member);
}

static outcome outcome_of(const collide_value *reply) {
    FOR_EACH (member, reply) {
        if (says_no(member)) {
            return OUTCOME_NO;
        }
    }
    return collide_ok(reply) ? OUTCOME_YES : OUTCOME_ERROR;
}

static outcome show_error(const char *code, const char *message, size_t line) {
    return line > 0 ? complain("line %zu: %s: %s", line, code, message)
                    : complain("%s: %s", code, message);
}

outcome show_reply(const collide_value *reply, output_style style, size_t line) {
    if (style == STYLE_JSON) {
        puts(collide_json(reply, NULL));
    } else if (!collide_ok(reply)) {
        show_error(collide_error_code(reply), collide_error_message(reply), line);
    } else if (style == STYLE_PROMETHEUS) {
        show_prometheus(reply);
    } else {
        show_readable(reply);
    }
    return outcome_of(reply);
}

outcome show_failure(const char *code, const char *message, output_style style, size_t line) {
    collide_value *reply = collide__failure(NULL, code, message);
    outcome result = show_reply(reply, style, line);
    collide_free(reply);
    return result;
}
