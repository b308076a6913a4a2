#include "client/lib/format.h"

#include "client/lib/number.h"

#include <math.h>
#include <string.h>
#include <sys/types.h>

typedef enum integer_width { PLAIN, LONG, LONG_LONG, SIZE } integer_width;

static void add_escaped(collide__buffer *out, const char *text, size_t length) {
    static const char hex[] = "0123456789abcdef";
    size_t start = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte < ' ') {
            collide__add(out, text + start, i - start);
            collide__add(out, (char[]){'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]}, 6);
            start = i + 1;
        } else if (byte == '"' || byte == '\\') {
            collide__add(out, text + start, i - start);
            collide__add_byte(out, '\\');
            start = i;
        }
    }
    collide__add(out, text + start, length - start);
}

void collide__add_string(collide__buffer *out, const char *text, size_t length) {
    collide__add_byte(out, '"');
    add_escaped(out, text, length);
    collide__add_byte(out, '"');
}

/* Writes null in the value's place, so that the request still parses and its id can be read. */
static void refuse_value(collide__json_builder *builder, const char *error) {
    builder->error = error;
    collide__add_text(&builder->text, "null");
}

static void convert_text(collide__json_builder *builder, const char *text, int precision) {
    if (text == NULL) {
        refuse_value(builder, "the text for a %s is NULL");
        return;
    }
    size_t length = precision >= 0 ? (size_t)precision : strlen(text);
    if (precision >= 0 && strnlen(text, length) < length) {
        /* Cutting it short would turn one player's name into another's. */
        refuse_value(builder, "the text for a %.*s holds a NUL");
    } else if (builder->quote != 0) {
        add_escaped(&builder->text, text, length);
    } else {
        collide__add_string(&builder->text, text, length);
    }
}

static void convert_double(collide__json_builder *builder, double number) {
    if (isfinite(number)) {
        collide__add_number(&builder->text, number);
    } else {
        refuse_value(builder, "a number is NaN or infinite; only finite numbers can be sent");
    }
}

static void convert_signed(collide__json_builder *builder, integer_width width,
                           va_list *arguments) {
    long long number = width == PLAIN       ? va_arg(*arguments, int)
                       : width == LONG      ? va_arg(*arguments, long)
                       : width == LONG_LONG ? va_arg(*arguments, long long)
                                            : va_arg(*arguments, ssize_t);
    unsigned long long bits = (unsigned long long)number;
    collide__add_integer(&builder->text, number < 0, number < 0 ? 0 - bits : bits);
}

static void convert_unsigned(collide__json_builder *builder, integer_width width,
                             va_list *arguments) {
    unsigned long long number = width == PLAIN       ? va_arg(*arguments, unsigned)
                                : width == LONG      ? va_arg(*arguments, unsigned long)
                                : width == LONG_LONG ? va_arg(*arguments, unsigned long long)
                                                     : va_arg(*arguments, size_t);
    collide__add_integer(&builder->text, false, number);
}

static bool take(const char **at, const char *prefix) {
    size_t length = 0;
    while (prefix[length] != '\0' && prefix[length] == (*at)[length]) {
        length++;
    }
    bool found = prefix[length] == '\0';
    *at += found ? length : 0;
    return found;
}

static bool convert(collide__json_builder *builder, const char **at, va_list *arguments) {
    if (take(at, "g") || take(at, "f") || take(at, "lg") || take(at, "lf")) {
        convert_double(builder, va_arg(*arguments, double));
    } else if (take(at, "s")) {
        convert_text(builder, va_arg(*arguments, const char *), -1);
    } else if (take(at, ".*s")) {
        int precision = va_arg(*arguments, int);
        convert_text(builder, va_arg(*arguments, const char *), precision);
    } else if (take(at, "%")) {
        collide__add_byte(&builder->text, '%');
    } else {
        integer_width width = take(at, "ll")  ? LONG_LONG
                              : take(at, "l") ? LONG
                              : take(at, "z") ? SIZE
                                              : PLAIN;
        if (take(at, "d") || take(at, "i")) {
            convert_signed(builder, width, arguments);
        } else if (take(at, "u")) {
            convert_unsigned(builder, width, arguments);
        } else {
            return false;
        }
    }
    return true;
}

static void add_quote(collide__json_builder *builder, char quote) {
    if (builder->quote == 0) {
        builder->quote = quote;
    } else if (builder->quote == quote) {
        builder->quote = 0;
    } else {
        add_escaped(&builder->text, &quote, 1);
        return;
    }
    collide__add_byte(&builder->text, '"');
}

/* Rejects a backslash before a conversion or at the end: it would escape the argument's text. */
static bool copy_escape(collide__json_builder *builder, const char **at) {
    char byte = **at;
    if (byte == '\0' || byte == '%') {
        return false;
    }
    if (byte != '\'') {
        collide__add_byte(&builder->text, '\\');
    }
    collide__add_byte(&builder->text, byte);
    ++*at;
    return true;
}

void collide__vformat(collide__json_builder *builder, const char *format, va_list arguments) {
    va_list rest;
    va_copy(rest, arguments);
    bool understood = true;
    while (understood && *format != '\0') {
        size_t plain = strcspn(format, "%'\"\\");
        collide__add(&builder->text, format, plain);
        format += plain;
        if (take(&format, "%")) {
            understood = convert(builder, &format, &rest);
        } else if (take(&format, "\\")) {
            understood = copy_escape(builder, &format);
        } else if (*format != '\0') {
            add_quote(builder, *format++);
        }
    }
    va_end(rest);
    if (!understood) {
        builder->error = "the format has a stray backslash or an unknown conversion; "
                         "use %s, %.*s, %g, %d or %u, with no width or precision";
    }
}

void collide__format(collide__json_builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    collide__vformat(builder, format, arguments);
    va_end(arguments);
}
