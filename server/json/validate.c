#include "server/json/validate.h"

#include <ctype.h>
#include <string.h>

#include "server/base/number.h"
#include "server/base/text.h"

/* A value takes 64 bytes of tree, so this keeps a file of `0,0,0` within 2 GiB. */
enum { MAX_VALUES = 1 << 25 };

typedef struct checker {
    const char *start, *at, *end;
    int max_depth;
    size_t values;
    error_info *err;
} checker;

static bool refuse_as(const checker *check, error_code code, const char *cause) {
    size_t line = 1;
    size_t column = 1;
    for (const char *at = check->start; at < check->at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return FAIL(check->err, code, "line %zu, column %zu: %s", line, column, cause);
}

static bool refuse(const checker *check, const char *cause) {
    return refuse_as(check, ERROR_BAD_JSON,
                     check->at < check->end ? cause : "the text ends before the JSON is complete");
}

static bool starts_with(const checker *check, const char *word) {
    return strncmp(check->at, word, strlen(word)) == 0;
}

/* Names the habits that people bring from other languages, or else what was expected. */
static bool refuse_token(const checker *check, const char *expected) {
    static const struct {
        const char *start, *cause;
    } HABITS[] = {
        {"/", "JSON has no comments; remove it"},
        {"#", "JSON has no comments; remove it"},
        {"'", "JSON takes double quotes, not single ones"},
        {"\xE2\x80\x9C", "JSON takes straight double quotes, not curly ones"},
        {"\xC2\xA0", "a no-break space; use a plain one"},
        {"\xEF\xBB\xBF", "a byte-order mark; remove it"},
        {"NaN", "JSON has no NaN; give a finite number"},
        {"Infinity", "JSON has no Infinity; give a finite number"},
    };
    for (size_t i = 0; i < sizeof HABITS / sizeof *HABITS; i++) {
        if (starts_with(check, HABITS[i].start)) {
            return refuse(check, HABITS[i].cause);
        }
    }
    return refuse(check, expected);
}

static void skip_space(checker *check) {
    while (check->at < check->end && json_is_space(*check->at)) {
        check->at++;
    }
}

/* The value of the \uXXXX at `at`, or -1. */
static int unicode_escape(const char *at) {
    if (at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        int digit = (unsigned char)at[i];
        if (!isxdigit(digit)) {
            return -1;
        }
        unit = unit * 16 + (isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
    }
    return unit;
}

static bool check_escape(checker *check) {
    enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = ~0x3FF };
    if (check->at[1] != '\0' && strchr("\"\\/bfnrt", check->at[1]) != NULL) {
        check->at += 2;
        return true;
    }
    int unit = unicode_escape(check->at);
    if (unit < 0) {
        return refuse(check, "not an escape that JSON has; write a backslash as \\\\");
    }
    if (unit == 0) {
        return refuse_as(check, ERROR_BAD_REQUEST, "no text may hold \\u0000");
    }
    bool high = (unit & SURROGATE_MASK) == HIGH_SURROGATE;
    if (high ? (unicode_escape(check->at + 6) & SURROGATE_MASK) != LOW_SURROGATE
             : (unit & SURROGATE_MASK) == LOW_SURROGATE) {
        return refuse(check, "half of a surrogate pair");
    }
    check->at += high ? 12 : 6;
    return true;
}

static bool check_string(checker *check) {
    for (check->at++; *check->at != '"';) {
        unsigned char byte = (unsigned char)*check->at;
        size_t length = byte < 0x80 ? 1 : utf8_length(check->at);
        if (byte < ' ') {
            return refuse(check, "a string runs into a line break or a control character; close "
                                 "the string or escape the character");
        }
        if (length == 0) {
            return refuse(check, "the text is not UTF-8; save or send it as UTF-8");
        }
        if (byte != '\\') {
            check->at += length;
        } else if (!check_escape(check)) {
            return false;
        }
    }
    check->at++;
    return true;
}

static bool check_scalar(checker *check) {
    static const char *const WORDS[] = {"true", "false", "null"};
    double value = 0;
    const char *end = number_scan(check->at, &value);
    if (end != NULL && end - check->at > JSON_MAX_NUMBER_LENGTH) {
        return refuse_as(check, ERROR_TOO_LARGE, "a number of more than 63 characters");
    }
    if (end != NULL) {
        check->at = end;
        return true;
    }
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        if (starts_with(check, WORDS[i])) {
            check->at += strlen(WORDS[i]);
            return true;
        }
    }
    if (*check->at != '\0' && strchr("+-.0123456789", *check->at) != NULL) {
        return refuse(check, "not a JSON number; write it like 12, -0.5 or 1e-3");
    }
    return refuse_token(check, "expected a JSON value");
}

static bool check_key(checker *check) {
    if (*check->at != '"') {
        return refuse_token(check, "expected a key in double quotes");
    }
    if (!check_string(check)) {
        return false;
    }
    skip_space(check);
    if (*check->at != ':') {
        return refuse_token(check, "expected a colon after the key");
    }
    check->at++;
    return true;
}

static bool check_value(checker *check, int depth);

static bool check_container(checker *check, int depth) {
    if (depth > check->max_depth) {
        refuse_as(check, ERROR_TOO_LARGE, "objects and lists are nested more than");
        return FAIL(check->err, ERROR_TOO_LARGE, "%s %d deep", check->err->message,
                    check->max_depth);
    }
    bool object = *check->at++ == '{';
    char closer = object ? '}' : ']';
    skip_space(check);
    while (*check->at != closer) {
        if ((object && !check_key(check)) || !check_value(check, depth)) {
            return false;
        }
        if (*check->at == closer) {
            break;
        }
        if (*check->at != ',') {
            return refuse_token(check, object ? "expected a comma or }" : "expected a comma or ]");
        }
        const char *comma = check->at++;
        skip_space(check);
        if (*check->at == closer) {
            check->at = comma;
            return refuse(check, "a trailing comma; remove it");
        }
    }
    check->at++;
    return true;
}

static bool check_value(checker *check, int depth) {
    skip_space(check);
    if (++check->values > MAX_VALUES) {
        return refuse_as(check, ERROR_TOO_LARGE, "more than 33 million values; split the file");
    }
    char first = *check->at;
    bool valid = first == '{' || first == '[' ? check_container(check, depth + 1)
                 : first == '"'               ? check_string(check)
                                              : check_scalar(check);
    skip_space(check);
    return valid;
}

/* CR is white space in JSON, so requests that end in it arrive as one line of several values. */
static bool refuse_more_text(const checker *check) {
    const char *space = check->at;
    while (json_is_space(space[-1])) {
        space--;
    }
    bool is_request = *check->end == '\n';
    return is_request && memchr(space, '\r', (size_t)(check->at - space)) != NULL
               ? refuse(check, BARE_CR_CAUSE)
               : refuse_token(check, "more text after the JSON value");
}

bool json_check_syntax(const char *text, size_t length, int max_depth, error_info *err) {
    checker check = {
        .start = text, .at = text, .end = text + length, .max_depth = max_depth, .err = err};
    return check_value(&check, 0) && (check.at == check.end || refuse_more_text(&check));
}
