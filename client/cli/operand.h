/* From a word on the command line to a field's JSON. */
#ifndef CLIENT_CLI_OPERAND_H
#define CLIENT_CLI_OPERAND_H

#include "client/lib/format.h"

typedef struct operand {
    const char *field;
    const struct operand_kind *kind;
    collide__json_builder json; /* for a list or an object, without its brackets */
    size_t words;
    int error; /* the errno of a file that could not be read */
} operand;

/* The type of a field of the operation table, or "map" for an object keyed by name. */
const char *operand_type(const collide_value *field);

/* `type` is as operand_type gives it; a few objects have spellings of their own, by field. */
operand operand_make(const char *field, const char *type);

/* False when the word has the wrong form. */
bool operand_add(operand *value, const char *word);
/* Puts another operand into this one, which is an object. */
void operand_add_member(operand *value, const operand *member);

/* Whether it may be given again, and whether this next word belongs to it as well. */
bool operand_repeats(const operand *value);
bool operand_continues(const operand *value, const char *word);

/* A placeholder such as "X,Y", and a phrase such as "a point, like 3,-4.5". */
const char *operand_placeholder(const operand *value);
const char *operand_expected(const operand *value);

/* Writes "field":value. */
void operand_write(const operand *value, collide__json_builder *out);

/* Reads up to `most` finite numbers with commas between, and returns how many; 0 for anything else.
 */
size_t read_numbers(const char *word, double *numbers, size_t most);
bool is_point(const char *word);

/* Options that stand for a member of an object field; the list ends with a NULL name. */
typedef struct member_option {
    const char *name, *type, *field, *about;
} member_option;

extern const member_option member_options[];

#endif
