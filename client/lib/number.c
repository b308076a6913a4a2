#include "client/lib/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Below SHORT_LIMIT, a count of millionths is an exact double. */
#define SHORT_LIMIT 1e9
enum { MILLION = 1000000, LONGEST_NUMBER = 32 };

/* The C library returns one static object for this locale, so this allocates nothing. */
static locale_t c_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

double collide__read_number(const char *text, char **end) {
    locale_t locale = c_locale();
    if (locale == (locale_t)0) {
        if (end != NULL) {
            *end = (char *)text;
        }
        return (double)NAN;
    }
    double number = strtod_l(text, end, locale);
    freelocale(locale);
    return number;
}

void collide__add_integer(collide__buffer *out, bool negative, unsigned long long size) {
    char text[LONGEST_NUMBER];
    size_t start = sizeof text;
    do {
        text[--start] = (char)('0' + size % 10);
        size /= 10;
    } while (size > 0);
    if (negative) {
        text[--start] = '-';
    }
    collide__add(out, text + start, sizeof text - start);
}

/* The fast path for up to six decimals. Dividing two exact doubles rounds as parsing the decimal
 * does, so an equal quotient proves that the text reads back exactly. */
static bool add_short_decimal(collide__buffer *out, double number) {
    bool negative = signbit(number) != 0;
    double size = negative ? -number : number;
    if (size >= SHORT_LIMIT) {
        return false;
    }
    unsigned long long millionths = (unsigned long long)(size * 2 * MILLION + 1) / 2;
    if ((double)millionths / MILLION != size) {
        return false;
    }
    collide__add_integer(out, negative, millionths / MILLION);
    unsigned long long rest = millionths % MILLION;
    if (rest > 0) {
        collide__add_byte(out, '.');
    }
    for (unsigned place = MILLION / 10; rest > 0 && place > 0; rest %= place, place /= 10) {
        collide__add_byte(out, (char)('0' + rest / place));
    }
    return true;
}

void collide__add_number(collide__buffer *out, double number) {
    if (add_short_decimal(out, number)) {
        return;
    }
    locale_t locale = c_locale();
    if (locale == (locale_t)0) {
        out->failed = true;
        return;
    }
    char text[LONGEST_NUMBER];
    locale_t before = uselocale(locale);
    int length = snprintf(text, sizeof text, "%.17g", number);
    uselocale(before);
    freelocale(locale);
    collide__add(out, text, (size_t)length);
}
