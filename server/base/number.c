/* The numbers of everyday geometry are converted exactly in 128-bit integers, which works because
 * 10^k is 5^k times a shift. Only the very large and the very small go to the C library. */
#include "server/base/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum {
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023,
    MAX_DIGITS = 19, /* as many as always fit 64 bits */
};

/* Below this a number reads better with an exponent. */
#define LEAST_POSITIONAL 1e-6

/* Up to 5^27, the last to fit 64 bits. */
static uint64_t power_of_five(int power) {
    static const uint64_t LOW[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t HIGH[] = {1, 390625, 152587890625, 59604644775390625};
    return LOW[power % 8] * HIGH[power / 8];
}

/* Writes at least `least` digits, ending before `end`, and returns where they begin. */
static char *write_digits(uint64_t digits, int least, char *end) {
    char *at = end;
    do {
        unsigned pair = (unsigned)(digits % 100);
        *--at = (char)('0' + pair % 10);
        *--at = (char)('0' + pair / 10);
        digits /= 100;
    } while (digits > 0 || end - at < least);
    return at + (*at == '0' && end - at > least);
}

/* Writes digits / 10^decimals. */
static size_t write_decimal(uint64_t digits, int decimals, char *text) {
    char room[NUMBER_MAX_LENGTH];
    char *end = room + sizeof room;
    const char *start = write_digits(digits, decimals + 1, end);
    size_t whole = (size_t)(end - start - decimals);
    memcpy(text, start, whole);
    if (decimals == 0) {
        return whole;
    }
    text[whole] = '.';
    memcpy(text + whole + 1, start + whole, (size_t)decimals);
    return whole + 1 + (size_t)decimals;
}

/* The decimals, in units of 10^-decimals, that read back as one double. */
typedef struct decimal_range {
    uint64_t least, most, nearest_times_unit, unit;
    int decimals;
} decimal_range;

static decimal_range range_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS;
    uint64_t fraction = bits & ((UINT64_C(1) << FRACTION_BITS) - 1);
    /* In quarters of the last place, since the gap below a power of two is half as wide. */
    uint64_t quarters = (fraction | UINT64_C(1) << FRACTION_BITS) * 4;
    uint64_t below = quarters - (fraction == 0 ? 1 : 2);

    /* 1233 / 4096 is log10(2), closely enough to scale the value to 18 or 19 digits. */
    int decimals = 17 - ((exponent + 4096) * 1233 / 4096 - 1233);
    int shift = FRACTION_BITS + 2 - exponent - decimals;
    uint128 scale = power_of_five(decimals);
    return (decimal_range){
        .least = (uint64_t)(below * scale >> shift) + 1,
        .most = (uint64_t)(((quarters + 2) * scale - 1) >> shift),
        .nearest_times_unit = (uint64_t)(quarters * scale >> shift),
        .unit = 1,
        .decimals = decimals,
    };
}

static inline void drop_digits(decimal_range *range, int count, uint64_t ten_to_count) {
    while (range->most / ten_to_count > (range->least - 1) / ten_to_count) {
        range->least = (range->least - 1) / ten_to_count + 1;
        range->most /= ten_to_count;
        range->unit *= ten_to_count;
        range->decimals -= count;
    }
}

static size_t format_fraction(double value, char *text) {
    decimal_range range = range_of(value);
    drop_digits(&range, 4, 10000);
    drop_digits(&range, 1, 10);
    uint64_t digits = (range.nearest_times_unit + range.unit / 2) / range.unit;
    digits = digits < range.least ? range.least : digits > range.most ? range.most : digits;
    return write_decimal(digits, range.decimals, text);
}

static size_t format_extreme(double value, char *text) {
    char tried[NUMBER_MAX_LENGTH];
    int length = 0;
    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(tried, sizeof tried, "%.*g", digits, value);
        if (strtod(tried, NULL) == value) {
            break;
        }
    }
    memcpy(text, tried, (size_t)length);
    return (size_t)length;
}

bool number_is_extreme(double value) {
    return value != 0 && !(fabs(value) >= LEAST_POSITIONAL && fabs(value) < 0x1p53);
}

size_t number_format(double value, char *text) {
    size_t sign = value < 0;
    text[0] = '-';
    double size = fabs(value);
    if (number_is_extreme(size)) {
        return sign + format_extreme(size, text + sign);
    }
    if (size == (double)(int64_t)size) {
        return sign + write_decimal((uint64_t)size, 0, text + sign);
    }
    return sign + format_fraction(size, text + sign);
}

/* digits / 10^decimals, rounded once. `digits` is above 0. */
__attribute__((noinline)) static double divide_exactly(uint64_t digits, int decimals) {
    uint64_t five = power_of_five(decimals);
    int digits_shift = __builtin_clzll(digits);
    int five_shift = __builtin_clzll(five);
    uint128 dividend = (uint128)(digits << digits_shift) << 62;
    uint64_t divisor = five << five_shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    /* The quotient has bits to spare; its lowest records a remainder, so that no tie is false. */
    quotient |= (uint128)quotient * divisor != dividend;
    uint64_t scale_bits = (uint64_t)(EXPONENT_BIAS + five_shift - digits_shift - 62 - decimals)
                          << FRACTION_BITS;
    double scale = 0;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (double)(int64_t)quotient * scale;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* The sum wraps when there are too many; the caller counts them. */
static const char *scan_digits(const char *at, uint64_t *digits) {
    for (uint64_t digit = 0; (digit = (uint64_t)(unsigned char)*at - '0') <= 9; at++) {
        *digits = *digits * 10 + digit;
    }
    return at;
}

__attribute__((cold, noinline)) static const char *
scan_with_library(const char *text, const char *mantissa_end, double *value) {
    const char *at = mantissa_end;
    if (*at == 'e' || *at == 'E') {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        if (!is_digit(*at)) {
            return NULL;
        }
        while (is_digit(*at)) {
            at++;
        }
    }
    *value = strtod(text, NULL);
    return at;
}

const char *number_scan(const char *text, double *value) {
    static const double TENS[MAX_DIGITS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    const char *whole = text + (*text == '-');
    uint64_t digits = 0;
    const char *at = scan_digits(whole, &digits);
    ptrdiff_t count = at - whole;
    if (count == 0 || (count > 1 && *whole == '0')) {
        return NULL;
    }
    ptrdiff_t decimals = 0;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, &digits);
        decimals = at - fraction;
        if (decimals == 0) {
            return NULL;
        }
    }
    if (*at == 'e' || *at == 'E' || count - (*whole == '0') + decimals > MAX_DIGITS) {
        return scan_with_library(text, at, value);
    }
    double size = digits <= UINT64_C(1) << 53 ? (double)(int64_t)digits / TENS[decimals]
                                              : divide_exactly(digits, (int)decimals);
    *value = whole > text ? -size : size;
    return at;
}
