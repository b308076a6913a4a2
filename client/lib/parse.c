/* JSON text into the tree of value.h. */
#include "client/lib/value.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 128, /* bounds the recursion; the daemon's own limit is lower */
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_SPAN = 0x400,
};

/* The text ends in a NUL, which no rule accepts, so nothing reads past it. */
typedef struct parser {
    const char *at;
    collide_value *free_node;
    char *free_text;
} parser;

static bool take(parser *p, char byte) {
    bool found = *p->at == byte;
    p->at += found;
    return found;
}

static void skip_space(parser *p) {
    while (*p->at == ' ' || *p->at == '\t' || *p->at == '\r' || *p->at == '\n') {
        p->at++;
    }
}

static bool take_word(parser *p, const char *word) {
    size_t length = strlen(word);
    bool found = strncmp(p->at, word, length) == 0;
    p->at += found ? length : 0;
    return found;
}

static bool take_digits(parser *p) {
    const char *start = p->at;
    while (*p->at >= '0' && *p->at <= '9') {
        p->at++;
    }
    return p->at > start;
}

static bool take_number(parser *p) {
    take(p, '-');
    if ((!take(p, '0') && !take_digits(p)) || (take(p, '.') && !take_digits(p))) {
        return false;
    }
    if (!take(p, 'e') && !take(p, 'E')) {
        return true;
    }
    if (!take(p, '+')) {
        take(p, '-');
    }
    return take_digits(p);
}

static bool take_code_unit(parser *p, unsigned *unit) {
    char digits[5] = {0};
    if (!take(p, 'u') || strspn(p->at, "0123456789abcdefABCDEF") < 4) {
        return false;
    }
    memcpy(digits, p->at, 4);
    p->at += 4;
    *unit = (unsigned)strtoul(digits, NULL, 16);
    return true;
}

static void put_utf8(parser *p, unsigned code) {
    static const unsigned lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *p->free_text++ = (char)(lead[more] | code >> (6 * more));
    while (more-- > 0) {
        *p->free_text++ = (char)(0x80 | (code >> (6 * more) & 0x3F));
    }
}

static bool take_escape(parser *p) {
    static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";
    const char *simple = *p->at != '\0' ? strchr(written, *p->at) : NULL;
    if (simple != NULL) {
        *p->free_text++ = meant[simple - written];
        p->at++;
        return true;
    }
    unsigned code = 0, low = 0;
    /* A C string cannot hold a NUL, nor UTF-8 half of a pair. */
    if (!take_code_unit(p, &code) || code == 0 || code - LOW_SURROGATE < SURROGATE_SPAN) {
        return false;
    }
    if (code - HIGH_SURROGATE < SURROGATE_SPAN) {
        if (!take(p, '\\') || !take_code_unit(p, &low) || low - LOW_SURROGATE >= SURROGATE_SPAN) {
            return false;
        }
        code = 0x10000 + (code - HIGH_SURROGATE) * SURROGATE_SPAN + (low - LOW_SURROGATE);
    }
    put_utf8(p, code);
    return true;
}

static bool take_string(parser *p, const char **string) {
    *string = p->free_text;
    if (!take(p, '"')) {
        return false;
    }
    while (!take(p, '"')) {
        if ((unsigned char)*p->at < ' ') {
            return false;
        }
        if (!take(p, '\\')) {
            *p->free_text++ = *p->at++;
        } else if (!take_escape(p)) {
            return false;
        }
    }
    *p->free_text++ = '\0';
    return true;
}

static bool take_key(parser *p, const char **key) {
    skip_space(p);
    if (!take_string(p, key)) {
        return false;
    }
    skip_space(p);
    return take(p, ':');
}

static collide_value *take_value(parser *p, int depth);

static bool take_items(parser *p, collide_value *container, char close, int depth) {
    skip_space(p);
    if (take(p, close)) {
        return true;
    }
    const collide_value *first = NULL, **conn = &first;
    do {
        const char *key = "";
        if (container->type == COLLIDE_OBJECT && !take_key(p, &key)) {
            return false;
        }
        collide_value *item = take_value(p, depth + 1);
        if (item == NULL) {
            return false;
        }
        item->key = key;
        *conn = item;
        conn = &item->next;
        container->count++;
    } while (take(p, ','));
    return take(p, close);
}

static bool take_content(parser *p, collide_value *value, int depth) {
    switch (*p->at) {
    case '{':
        value->type = COLLIDE_OBJECT;
        return take(p, '{') && take_items(p, value, '}', depth);
    case '[':
        value->type = COLLIDE_ARRAY;
        return take(p, '[') && take_items(p, value, ']', depth);
    case '"':
        value->type = COLLIDE_STRING;
        return take_string(p, &value->string);
    case 't':
    case 'f':
        value->type = COLLIDE_BOOLEAN;
        return take_word(p, "true") || take_word(p, "false");
    case 'n':
        value->type = COLLIDE_NULL;
        return take_word(p, "null");
    default:
        value->type = COLLIDE_NUMBER;
        return take_number(p);
    }
}

static collide_value *take_value(parser *p, int depth) {
    skip_space(p);
    collide_value *value = p->free_node++;
    *value = (collide_value){.key = "", .string = "", .json = p->at};
    if (depth > MAX_DEPTH || !take_content(p, value, depth)) {
        return NULL;
    }
    value->json_length = (size_t)(p->at - value->json);
    skip_space(p);
    return value;
}

/* Every value but the outermost follows a comma or an opening bracket. */
static size_t most_nodes(const char *text, size_t length) {
    size_t count = 1;
    for (size_t i = 0; i < length; i++) {
        count += (size_t)((text[i] == ',') | (text[i] == '[') | (text[i] == '{'));
    }
    return count;
}

collide_value *collide__parse(const char *text, size_t length, size_t *error) {
    if (length >= SIZE_MAX / (sizeof(collide_value) + 2) - 1) {
        return collide__no_memory();
    }
    /* The nodes, then the text, then its strings, which decoding only shortens. */
    size_t nodes = most_nodes(text, length);
    collide_value *root = malloc(nodes * sizeof *root + 2 * (length + 1));
    if (root == NULL) {
        return collide__no_memory();
    }
    char *copy = (char *)(root + nodes);
    if (length > 0) {
        memcpy(copy, text, length);
    }
    copy[length] = '\0';

    parser p = {.at = copy, .free_node = root, .free_text = copy + length + 1};
    if (take_value(&p, 0) != NULL && p.at == copy + length) {
        copy[(size_t)(root->json - copy) + root->json_length] = '\0';
        return root;
    }
    if (error != NULL) {
        *error = (size_t)(p.at - copy);
    }
    free(root);
    return NULL;
}
