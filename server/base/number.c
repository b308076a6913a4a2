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
    MAX_DIGITS = 19,   /* as many as always fit 64 bits */
    MAX_DECIMALS = 22, /* for 17 digits of LEAST_POSITIONAL */
    TEN_TO_8 = 100000000,
    FIXED_POINT = 60,
};

/* Below this a number reads better with an exponent. */
#define LEAST_POSITIONAL 1e-6

/* clang-format off */
static const uint64_t POWERS_OF_FIVE[MAX_DECIMALS + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
    19073486328125, 95367431640625, 476837158203125, 2384185791015625};
/* clang-format on */

/* The digits of a number below 10^8, one to a byte, with the first in the lowest. Each step divides
 * all the lanes of the word at once, by a multiplication that is exact in their range. */
static inline uint64_t split_digits(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 5243 >> 19 & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return tens | (twos - tens * 10) << 8;
}

static inline void store_digits(char *text, uint64_t digits) {
    uint64_t word = htole64(digits + EACH_BYTE * '0');
    memcpy(text, &word, sizeof word);
}

/* For a number below 10^16. */
static size_t format_integer(uint64_t number, char *text) {
    if (number >= TEN_TO_8) {
        size_t length = format_integer(number / TEN_TO_8, text);
        store_digits(text + length, split_digits(number % TEN_TO_8));
        return length + 8;
    }
    uint64_t digits = split_digits(number);
    int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    store_digits(text, digits >> 8 * zeros);
    return (size_t)(8 - zeros);
}

/* The shortest digits that read back as `value`, in units of 10^-decimals, with zeros after them to
 * make 16 or 17. As in Giulietti's Schubfach, the unit is chosen so that the values that read back
 * span from 1 to 10 units. They then include the nearest integer, and at most one multiple of ten.
 * The span is narrower below a power of two, but each of those in range is itself that multiple. */
static inline uint64_t shortest_digits(double value, int *decimals) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    int fraction_bits = EXPONENT_BIAS + FRACTION_BITS - (int)(bits >> FRACTION_BITS);
    uint64_t mantissa = bits % (UINT64_C(1) << FRACTION_BITS) | UINT64_C(1) << FRACTION_BITS;
    *decimals = (fraction_bits * 1233 >> 12) + 1; /* 1233 / 4096 stands for log10(2) */
    /* Both have FIXED_POINT bits after the point. */
    uint64_t half_span = POWERS_OF_FIVE[*decimals] << (FIXED_POINT - 1 - fraction_bits + *decimals);
    uint128 scaled = (uint128)(2 * mantissa) * half_span;
    uint64_t tens = (uint64_t)((scaled + half_span) >> FIXED_POINT) / 10 * 10;
    uint64_t nearest = (uint64_t)((scaled + (UINT64_C(1) << (FIXED_POINT - 1))) >> FIXED_POINT);
    return tens > (uint64_t)((scaled - half_span) >> FIXED_POINT) ? tens : nearest;
}

static size_t format_fraction(double value, char *text) {
    enum { PLACES = 24, MAX_WHOLE = 16 };
    int decimals = 0;
    uint64_t digits = shortest_digits(value, &decimals);
    uint64_t first = digits / TEN_TO_8 / TEN_TO_8;
    uint64_t middle = split_digits(digits / TEN_TO_8 - first * TEN_TO_8);
    uint64_t last = split_digits(digits % TEN_TO_8);
    char places[2 * PLACES] = {0}; /* twice the size, so that both copies have a fixed length */
    store_digits(places, first << 56);
    store_digits(places + 8, middle);
    store_digits(places + 16, last);
    int zeros = last != 0     ? __builtin_clzll(last) / 8
                : middle != 0 ? 8 + __builtin_clzll(middle) / 8
                              : 16;
    int whole = 16 + (first != 0) - decimals;
    whole = whole > 1 ? whole : 1;
    memcpy(text, places + PLACES - decimals - whole, MAX_WHOLE);
    text[whole] = '.';
    memcpy(text + whole + 1, places + PLACES - decimals, PLACES);
    return (size_t)(whole + 1 + decimals - zeros);
}

__attribute__((cold, noinline)) static size_t format_extreme(double value, char *text) {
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
        return sign + format_integer((uint64_t)size, text + sign);
    }
    return sign + format_fraction(size, text + sign);
}

/* digits / 10^decimals, rounded once. `digits` is above 0. */
__attribute__((noinline)) static double divide_exactly(uint64_t digits, int decimals) {
    uint64_t five = POWERS_OF_FIVE[decimals];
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
