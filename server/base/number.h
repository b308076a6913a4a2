/* Decimal text for doubles, exact in both directions. */
#ifndef SERVER_BASE_NUMBER_H
#define SERVER_BASE_NUMBER_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* No text is this long, but digits are written several at a time. */
enum { NUMBER_MAX_LENGTH = 48 };

/* A word with 1 in each byte. */
#define EACH_BYTE (UINT64_MAX / 0xFF)

/* Writes the shortest text that reads back as the finite `value`, with no NUL, and returns its
 * length. `text` has room for NUMBER_MAX_LENGTH. Negative zero is written as 0. */
size_t number_format(double value, char *text);

/* Whether it is so large or small that writing it takes far longer. */
bool number_is_extreme(double value);

/* Reads a JSON number and returns the byte after it, or NULL if none begins at `text`. */
const char *number_scan(const char *text, double *value);

static inline uint64_t load_word(const char *text) {
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
    return le64toh(word);
}

/* Eight times the number of bytes at the start of the word that are below 10, up to 7 bytes. A
 * carry can only reach bytes after the first that is not. */
static inline unsigned leading_digit_bits(uint64_t word) {
    uint64_t others = ((word + EACH_BYTE * 0x76) | word | UINT64_C(1) << 63) & EACH_BYTE * 0x80;
    return (unsigned)__builtin_ctzll(others) - 7;
}

enum { NUMBER_SCAN_PADDING = 16 };

/* number_scan for up to 7 digits and no exponent, with no branch on how many. NULL for any other
 * text. It reads up to NUMBER_SCAN_PADDING bytes, wherever the text ends. */
static inline const char *number_scan_short(const char *text, double *value) {
    static const double TENS[2][8] = {{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
                                      {-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}};
    size_t negative = *text == '-';
    text += negative;
    uint64_t digits = load_word(text) ^ EACH_BYTE * '0';
    unsigned whole_bits = leading_digit_bits(digits), bits = whole_bits;
    if (whole_bits == 0 || (*text == '0' && whole_bits > 8)) {
        return NULL;
    }
    const char *end = text + whole_bits / 8;
    if (*end == '.') {
        uint64_t after_point = load_word(text + 1) ^ EACH_BYTE * '0';
        digits ^= (digits ^ after_point) & UINT64_MAX << whole_bits;
        bits = leading_digit_bits(digits);
        end = text + 1 + bits / 8;
        if (bits == whole_bits) {
            return NULL;
        }
    }
    if ((unsigned char)(*end - '0') <= 9 || (*end | ' ') == 'e') {
        return NULL;
    }
    /* Joins neighbouring lanes: into numbers of two digits, then four, then eight. */
    digits = (digits << (64 - bits)) * (1 + (10 << 8)) >> 8 & 0x00FF00FF00FF00FF;
    digits = digits * (1 + (100 << 16)) >> 16 & 0x0000FFFF0000FFFF;
    digits = digits * (1 + (UINT64_C(10000) << 32)) >> 32;
    *value = (double)(int64_t)digits / TENS[negative][(bits - whole_bits) / 8];
    return end;
}

#endif
