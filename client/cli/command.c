#include "client/cli/command.h"

#include "client/cli/operand.h"
#include "client/cli/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPERANDS = 32 }; /* more than any operation has fields */

typedef struct reader {
    command *command;
    const collide_value *operation;
    char *const *next, *const *end;
    const char **plain; /* the words that are not options */
    size_t plain_count;
    operand operands[MAX_OPERANDS];
    size_t operand_count;
} reader;

/* Marks the command as invalid. Always false. */
static bool COLLIDE_FORMAT reject(command *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result->problem, sizeof result->problem, format, arguments);
    va_end(arguments);
    result->action = COMMAND_INVALID;
    return false;
}

static const char *name_of(const collide_value *entry) {
    return text_of(entry, "name");
}

static operand *given(reader *r, const char *field) {
    for (size_t i = 0; i < r->operand_count; i++) {
        if (strcmp(r->operands[i].field, field) == 0) {
            return &r->operands[i];
        }
    }
    return NULL;
}

static operand *open_operand(reader *r, const char *field, const char *type) {
    operand *value = given(r, field);
    if (value != NULL && !operand_repeats(value)) {
        reject(r->command, "%s is given twice", field);
        return NULL;
    }
    if (value == NULL && r->operand_count == MAX_OPERANDS) {
        reject(r->command, "there are too many options");
    } else if (value == NULL) {
        value = &r->operands[r->operand_count++];
        *value = operand_make(field, type);
    }
    return value;
}

static bool add_word(reader *r, operand *value, const char *word) {
    if (operand_add(value, word)) {
        return true;
    }
    if (value->error != 0) {
        return reject(r->command, "cannot read %.200s: %s", word + 1, strerror(value->error));
    }
    return reject(r->command, "%s takes %s, not \"%.100s\"", value->field, operand_expected(value),
                  word);
}

static bool set_field(reader *r, const collide_value *field, const char *word) {
    operand *value = open_operand(r, name_of(field), operand_type(field));
    return value != NULL && add_word(r, value, word);
}

/* ---- Options ---- */

/* `attached` is what followed an equals sign, or NULL. */
static bool read_value(reader *r, operand *value, const char *attached) {
    const char *word = attached;
    if (word == NULL && *operand_placeholder(value) == '\0') {
        word = "true";
    } else if (word == NULL && r->next < r->end && strncmp(*r->next, "--", 2) != 0) {
        word = *r->next++;
    } else if (word == NULL) {
        char option[OPTION_SIZE];
        return reject(r->command, "%s needs %s", option_for(value->field, option),
                      operand_expected(value));
    }
    bool fits = add_word(r, value, word);
    while (fits && r->next < r->end && operand_continues(value, *r->next)) {
        fits = add_word(r, value, *r->next++);
    }
    return fits;
}

static bool read_field(reader *r, const char *field, const char *type, const char *attached) {
    operand *value = open_operand(r, field, type);
    return value != NULL && read_value(r, value, attached);
}

static bool read_member(reader *r, const member_option *option, const char *attached) {
    operand *object = open_operand(r, option->field, "object");
    operand member = operand_make(option->name, option->type);
    bool fits = object != NULL && read_value(r, &member, attached);
    if (fits) {
        operand_add_member(object, &member);
    }
    collide__release(&member.json.text);
    return fits;
}

static bool refuse_option(reader *r, const char *name) {
    char option[OPTION_SIZE];
    const char *op = name_of(r->operation);
    const char *meant = table_suggest(collide_get(r->operation, "fields"), name);
    return meant != NULL
               ? reject(r->command, "%s has no option --%s; did you mean %s?", op, name,
                        option_for(meant, option))
               : reject(r->command, "%s has no option --%s; see \"help %s\"", op, name, op);
}

static bool read_option(reader *r, const char *word) {
    size_t length = strcspn(word, "=");
    const char *attached = word[length] == '=' ? word + length + 1 : NULL;
    char name[OPTION_SIZE];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, word);

    const collide_value *field = table_field(r->operation, name);
    if (field != NULL) {
        return read_field(r, name_of(field), operand_type(field), attached);
    }
    if (strcmp(name, "world") == 0) {
        return read_field(r, "world", "name", attached);
    }
    if (strcmp(name, "id") == 0) {
        return read_field(r, "id", "text", attached);
    }
    for (const member_option *option = member_options; option->name != NULL; option++) {
        if (strcmp(name, option->name) == 0 && table_field(r->operation, option->field) != NULL) {
            return read_member(r, option, attached);
        }
    }
    return refuse_option(r, name);
}

/* Only two dashes make an option, so that -3,-4 is a point. */
static bool read_options(reader *r) {
    bool literal = false;
    while (r->next < r->end) {
        const char *word = *r->next++;
        if (!literal && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)) {
            r->command->action = COMMAND_HELP;
            return false;
        }
        if (literal || strncmp(word, "--", 2) != 0) {
            r->plain[r->plain_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            literal = true;
        } else if (strcmp(word, "--json") == 0) {
            r->command->style = STYLE_JSON;
        } else if (strcmp(word, "--prometheus") == 0 && text_is(r->operation, "name", "stats")) {
            r->command->style = STYLE_PROMETHEUS;
        } else if (!read_option(r, word + 2)) {
            return false;
        }
    }
    return true;
}

/* ---- Positional arguments ---- */

static const collide_value *field_or(const reader *r, const char *name,
                                     const collide_value *otherwise) {
    const collide_value *field = table_field(r->operation, name);
    return field != NULL ? field : otherwise;
}

/* A positional word may fill another field: `shape` or `points` for `name`, or the plural of the
 * last one. */
static const collide_value *alternative_field(const reader *r, const collide_value *field,
                                              const char *word, bool several) {
    if (text_is(field, "name", "name") && *word == '{') {
        return field_or(r, "shape", field);
    }
    if (text_is(field, "name", "name") && is_point(word) && field_or(r, "point", NULL) == NULL) {
        field = field_or(r, "points", field);
    }
    char plural[OPTION_SIZE];
    (void)snprintf(plural, sizeof plural, "%ss", name_of(field));
    bool has_list = text_is(field, "type", "name") || text_is(field, "type", "point");
    return several && has_list ? field_or(r, plural, field) : field;
}

static bool is_covered(reader *r, const char *field) {
    return given(r, field) != NULL || (strcmp(field, "name") == 0 && given(r, "shape") != NULL);
}

/* X,Y or X,Y,ANGLE, for an operation that has them as three fields. */
static bool is_pose(const reader *r, const char *word) {
    double pose[3];
    return table_field(r->operation, "x") != NULL && read_numbers(word, pose, 3) >= 2;
}

static bool set_pose(reader *r, const char *word) {
    static const char *const fields[] = {"x", "y", "angle"};
    double pose[3];
    size_t count = read_numbers(word, pose, 3);
    for (size_t i = 0; i < count && i < 3; i++) {
        operand *value = open_operand(r, fields[i], "number");
        if (value == NULL) {
            return false;
        }
        collide__format(&value->json, "%g", pose[i]);
    }
    return true;
}

static bool is_list(const collide_value *field) {
    operand probe = operand_make(name_of(field), operand_type(field));
    return operand_repeats(&probe);
}

/* A word that stands alone is one name, whatever commas it has. */
static bool set_item(reader *r, const collide_value *list, const char *word) {
    if (!text_is(list, "type", "names")) {
        return set_field(r, list, word);
    }
    collide__json_builder one = {0};
    collide__format(&one, "[%s]", word);
    collide__add_byte(&one.text, '\0');
    bool done =
        one.text.failed ? reject(r->command, "out of memory") : set_field(r, list, one.text.data);
    collide__release(&one.text);
    return done;
}

static bool read_plain_words(reader *r) {
    const collide_value *slot = collide_first(collide_get(r->operation, "positional"));
    const collide_value *list = table_field(r->operation, "poses");
    bool fits = true;
    for (size_t i = 0; fits && i < r->plain_count; i++) {
        const char *word = r->plain[i];
        while (slot != NULL && is_covered(r, collide_string(slot))) {
            slot = collide_next(slot);
        }
        if (given(r, "name") != NULL && is_pose(r, word)) {
            fits = set_pose(r, word);
        } else if (slot != NULL) {
            const collide_value *field = table_field(r->operation, collide_string(slot));
            slot = collide_next(slot);
            field = alternative_field(r, field, word, slot == NULL && i + 1 < r->plain_count);
            list = is_list(field) ? field : list;
            fits = field == list ? set_item(r, list, word) : set_field(r, field, word);
        } else {
            fits = list != NULL
                       ? set_item(r, list, word)
                       : reject(r->command, "\"%.100s\" is one word too many; see \"help %s\"",
                                word, name_of(r->operation));
        }
    }
    return fits;
}

/* ---- The request ---- */

static bool has_required(reader *r) {
    const char *op = name_of(r->operation);
    FOR_EACH (field, collide_get(r->operation, "fields")) {
        if (collide_true(collide_get(field, "required")) && given(r, name_of(field)) == NULL) {
            return reject(r->command, "%s needs \"%s\"; see \"help %s\"", op, name_of(field), op);
        }
    }
    return true;
}

static void write_request(const reader *r, collide__json_builder *out) {
    collide__format(out, "{'op':%s", name_of(r->operation));
    for (size_t i = 0; i < r->operand_count; i++) {
        collide__format(out, ",");
        operand_write(&r->operands[i], out);
    }
    collide__format(out, "}");
}

static void read_operation(command *result, char *const *words, size_t count) {
    const char **plain = calloc(count, sizeof *plain);
    reader r = {result, result->operation, words + 1, words + count, .plain = plain};
    if (plain != NULL && read_options(&r) && read_plain_words(&r) && has_required(&r)) {
        write_request(&r, &result->request);
    }
    result->request.text.failed |= plain == NULL;
    for (size_t i = 0; i < r.operand_count; i++) {
        collide__release(&r.operands[i].json.text);
    }
    free((void *)plain);
}

static void refuse_operation(command *result, const collide_value *operations, const char *name) {
    const char *meant = table_suggest(operations, name);
    result->code = "unknown-op";
    if (meant != NULL) {
        reject(result, "no operation \"%s\"; did you mean \"%s\"?", name, meant);
    } else {
        reject(result, "no operation \"%.100s\"; \"help\" lists them", name);
    }
}

/* Help needs no daemon, unless its reply is wanted as JSON. */
static bool is_local_help(char *const *words, size_t count, output_style style) {
    return strcmp(words[0], "help") == 0 && style != STYLE_JSON &&
           (count == 1 || (count == 2 && *words[1] != '-'));
}

command command_parse(const collide_value *operations, char *const *words, size_t count,
                      output_style style) {
    command result = {.style = style, .code = "bad-request"};
    bool wants_help = is_local_help(words, count, style);
    const char *name = words[wants_help ? count - 1 : 0];
    result.operation = table_find(operations, name);
    if (*name == '{' && count == 1) {
        collide__add_text(&result.request.text, name);
    } else if (result.operation == NULL) {
        refuse_operation(&result, operations, name);
    } else if (wants_help) {
        result.action = COMMAND_HELP;
        result.operation = count > 1 ? result.operation : NULL;
    } else {
        read_operation(&result, words, count);
    }
    if (result.request.text.failed) {
        reject(&result, "out of memory");
    }
    return result;
}
