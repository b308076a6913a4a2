#include "client/cli/print.h"

#include <stdarg.h>

enum { MESSAGE_SIZE = 4096, DELETE = 0x7F };

void print_text(FILE *stream, const char *text) {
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

outcome print_error(const char *format, ...) {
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

void print_json(const collide_value *value) {
    size_t length = 0;
    const char *json = collide_json(value, &length);
    printf("%.*s", (int)length, json);
}
