#include "client/cli/operand.h"

#include "client/cli/file.h"
#include "client/cli/table.h"
#include "client/lib/number.h"
#include "client/lib/value.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_INTEGER 9007199254740991.0 /* 2^53 - 1: past it, a double would round */
enum { MAX_NUMBERS = 4 };

typedef struct operand_kind {
    const char *field; /* the one field that it is for, or NULL */
    const char *type;
    const char *brackets; /* of a list or a map; "" otherwise */
    bool (*add)(operand *value, const char *word);
    const char *placeholder, *expected;
} operand_kind;

const member_option member_options[] = {
    {"from", "point", "shot", "where the shot starts"},
    {"to", "point", "shot", "where the shot ends"},
    {"radius", "number", "shot", "the shot's radius"},
    {"shooter", "name", "shot", "who fired, and so is not hit"},
    {NULL, NULL, NULL, NULL},
};

size_t read_numbers(const char *word, double *numbers, size_t most) {
    for (size_t count = 0; count < most;) {
        char *end = NULL;
        numbers[count] = collide__read_number(word, &end);
        if (end == word || !isfinite(numbers[count++])) {
            break;
        }
        if (*end != ',') {
            return *end == '\0' ? count : 0;
        }
        word = end + 1;
    }
    return 0;
}

bool is_point(const char *word) {
    double numbers[2];
    return read_numbers(word, numbers, 2) == 2;
}

static collide__json_builder *next_item(operand *value) {
    if (value->json.text.length > 0) {
        collide__add_byte(&value->json.text, ',');
    }
    return &value->json;
}

/* For a list or a map, appends the items without their brackets, so that repeats merge. */
static bool add_json(operand *value, const char *text, collide_type type) {
    collide_value *tree = collide__parse(text, strlen(text), NULL);
    bool fits = collide_type_of(tree) == type;
    if (tree == collide__no_memory()) {
        value->json.text.failed = fits = true;
    } else if (fits && !operand_repeats(value)) {
        collide__add(&value->json.text, tree->json, tree->json_length);
    } else if (fits && tree->count > 0) {
        collide__add(&next_item(value)->text, tree->json + 1, tree->json_length - 2);
    }
    collide_free(tree);
    return fits;
}

static bool add_text(operand *value, const char *word) {
    collide__format(&value->json, "%s", word);
    return true;
}

static bool add_number(operand *value, const char *word) {
    double number = 0;
    bool fits = read_numbers(word, &number, 1) == 1;
    collide__format(&value->json, "%g", fits ? number : 0);
    return fits;
}

static bool add_integer(operand *value, const char *word) {
    double number = 0;
    bool fits = read_numbers(word, &number, 1) == 1 && fabs(number) <= LARGEST_INTEGER &&
                (double)(long long)number == number;
    collide__format(&value->json, "%lld", fits ? (long long)number : 0);
    return fits;
}

static bool add_id(operand *value, const char *word) {
    bool digits = *word >= '1' && *word <= '9' && word[strspn(word, "0123456789")] == '\0';
    return digits ? add_integer(value, word) : add_text(value, word);
}

static bool add_boolean(operand *value, const char *word) {
    return add_json(value, word, COLLIDE_BOOLEAN);
}

static bool add_pair(operand *value, const char *word) {
    double at[2];
    bool fits = read_numbers(word, at, 2) == 2;
    if (fits) {
        collide__format(next_item(value), "[%g,%g]", at[0], at[1]);
    }
    return fits;
}

static bool add_point(operand *value, const char *word) {
    return add_pair(value, word) || add_json(value, word, COLLIDE_ARRAY) ||
           add_json(value, word, COLLIDE_OBJECT);
}

static bool add_points(operand *value, const char *word) {
    return add_pair(value, word) || add_json(value, word, COLLIDE_ARRAY);
}

static bool add_names(operand *value, const char *word) {
    if (*word == '[') {
        return add_json(value, word, COLLIDE_ARRAY);
    }
    for (;;) {
        size_t length = strcspn(word, ",");
        collide__add_string(&next_item(value)->text, word, length);
        if (word[length] == '\0') {
            return true;
        }
        word += length + 1;
    }
}

static bool add_object(operand *value, const char *word) {
    if (*word != '@') {
        return add_json(value, word, COLLIDE_OBJECT);
    }
    char *text = file_read_trimmed(word + 1);
    value->error = text == NULL ? errno : 0;
    bool fits = text != NULL && add_json(value, text, COLLIDE_OBJECT);
    free(text);
    return fits;
}

/* A word that is not JSON is a string, unless it looks like a broken object or list. */
static bool add_any(operand *value, const char *word) {
    collide_value *tree = collide__parse(word, strlen(word), NULL);
    collide_type type = collide_type_of(tree);
    collide_free(tree);
    return type != COLLIDE_MISSING ? add_json(value, word, type)
                                   : *word != '{' && *word != '[' && add_text(value, word);
}

static bool add_shape(operand *value, const char *word) {
    double at[2];
    if (read_numbers(word, at, 2) == 2) {
        collide__format(&value->json, "{'type':'point','x':%g,'y':%g}", at[0], at[1]);
        return true;
    }
    return *word == '{' ? add_object(value, word) : add_text(value, word);
}

static bool add_view(operand *value, const char *word) {
    double n[MAX_NUMBERS];
    if (read_numbers(word, n, 4) != 4) {
        return add_object(value, word);
    }
    collide__format(&value->json, "{'x':%g,'y':%g,'width':%g,'height':%g}", n[0], n[1], n[2], n[3]);
    return true;
}

static bool add_cone(operand *value, const char *word) {
    double n[2];
    if (read_numbers(word, n, 2) != 2) {
        return add_object(value, word);
    }
    collide__format(&value->json, "{'angle':%g,'spread':%g}", n[0], n[1]);
    return true;
}

static bool add_shot(operand *value, const char *word) {
    double n[MAX_NUMBERS];
    size_t count = read_numbers(word, n, 4);
    if (count == 4) {
        collide__format(next_item(value), "'from':[%g,%g],'to':[%g,%g]", n[0], n[1], n[2], n[3]);
    } else if (count == 2) {
        collide__format(next_item(value), "%s:[%g,%g]", value->words == 0 ? "from" : "to", n[0],
                        n[1]);
    }
    return count == 4 || count == 2 || add_object(value, word);
}

/* The equals sign of NAME=X,Y, NAME=X,Y,ANGLE or NAME={JSON}; NULL for any other word. */
static const char *entry_separator(const char *word) {
    double pose[3];
    const char *last = strrchr(word, '=');
    if (last != NULL && read_numbers(last + 1, pose, 3) >= 2) {
        return last;
    }
    return *word != '{' && *word != '@' ? strstr(word, "={") : NULL;
}

static bool add_entry(operand *value, const char *word) {
    const char *equals = entry_separator(word);
    if (equals == NULL) {
        return add_object(value, word);
    }
    collide__add_string(&next_item(value)->text, word, (size_t)(equals - word));
    double pose[3] = {0};
    size_t count = read_numbers(equals + 1, pose, 3);
    if (count == 0) {
        operand object = operand_make(value->field, "object");
        object.json = value->json;
        collide__format(&object.json, ":");
        bool fits = add_object(&object, equals + 1);
        value->json = object.json;
        return fits;
    }
    collide__format(&value->json, ":[%g,%g", pose[0], pose[1]);
    if (count == 3) {
        collide__format(&value->json, ",%g", pose[2]);
    }
    collide__format(&value->json, "]");
    return true;
}

/* The first that matches is used, and the last for any other type. */
static const operand_kind kinds[] = {
    {"id", "text", "", add_id, "ID", "text, or an integer below 2^53"},
    {"view", "object", "", add_view, "X,Y,WIDTH,HEIGHT", "X,Y,WIDTH,HEIGHT"},
    {"cone", "object", "", add_cone, "ANGLE,SPREAD", "ANGLE,SPREAD in radians"},
    {"shot", "object", "{}", add_shot, "X,Y X,Y", "two points, like 0,0 10,-2"},
    {"poses", "map", "{}", add_entry, "NAME=X,Y[,ANGLE]...", "NAME=X,Y or NAME=X,Y,ANGLE"},
    {"colliders", "map", "{}", add_entry, "NAME=JSON...", "NAME=JSON, a JSON object, or @FILE"},
    {NULL, "map", "{}", add_entry, "NAME=X,Y...", "NAME=X,Y, NAME=JSON or a JSON object"},
    {NULL, "object", "", add_object, "JSON", "a JSON object, or @FILE that holds one"},
    {NULL, "json", "", add_any, "JSON", "JSON, or plain text"},
    {NULL, "shape", "", add_shape, "SHAPE", "a name, a point or a JSON object"},
    {NULL, "number", "", add_number, "N", "a finite number"},
    {NULL, "integer", "", add_integer, "N", "an integer below 2^53"},
    {NULL, "boolean", "", add_boolean, "", "true or false"},
    {NULL, "point", "", add_point, "X,Y", "a point, like 3,-4.5"},
    {NULL, "points", "[]", add_points, "X,Y...", "points, like 0,0 3,-4.5"},
    {NULL, "names", "[]", add_names, "NAME,...", "names with commas between, or a JSON list"},
    {NULL, "name", "", add_text, "NAME", "a name"},
    {NULL, "text", "", add_text, "TEXT", "text"},
};

const char *operand_type(const collide_value *field) {
    bool is_map = strncmp(text_of(field, "schema"), "map<", strlen("map<")) == 0;
    return is_map ? "map" : text_of(field, "type");
}

operand operand_make(const char *field, const char *type) {
    const operand_kind *kind = kinds, *last = &kinds[sizeof kinds / sizeof *kinds - 1];
    while (kind < last && (strcmp(kind->type, type) != 0 ||
                           (kind->field != NULL && strcmp(kind->field, field) != 0))) {
        kind++;
    }
    return (operand){.field = field, .kind = kind};
}

bool operand_add(operand *value, const char *word) {
    bool fits = value->kind->add(value, word);
    value->words++;
    return fits;
}

void operand_add_member(operand *value, const operand *member) {
    operand_write(member, next_item(value));
}

bool operand_repeats(const operand *value) {
    return *value->kind->brackets != '\0';
}

bool operand_continues(const operand *value, const char *word) {
    if (value->kind->add == add_entry) {
        return strncmp(word, "--", 2) != 0 && entry_separator(word) != NULL;
    }
    bool wants_point =
        value->kind->add == add_points || (value->kind->add == add_shot && value->words == 1);
    return wants_point && is_point(word);
}

const char *operand_placeholder(const operand *value) {
    return value->kind->placeholder;
}

const char *operand_expected(const operand *value) {
    return value->kind->expected;
}

void operand_write(const operand *value, collide__json_builder *out) {
    size_t bracket = operand_repeats(value) ? 1 : 0;
    collide__format(out, "%s:", value->field);
    collide__add(&out->text, value->kind->brackets, bracket);
    collide__add(&out->text, value->json.text.data, value->json.text.length);
    collide__add(&out->text, value->kind->brackets + bracket, bracket);
    out->text.failed |= value->json.text.failed;
}
