#include "core/geometry/bigfloat.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { LIMB_BITS = 32, FRACTION_BITS = 52, EXPONENT_MASK = 0x7ff, EXPONENT_BIAS = 1075 };

static void trim(cld__bigfloat *value) {
    while (value->count > 0 && value->limbs[value->count - 1] == 0) {
        value->count--;
    }
    int zeros = 0;
    while (zeros < value->count && value->limbs[zeros] == 0) {
        zeros++;
    }
    value->count -= zeros;
    value->low += zeros;
    for (int i = 0; zeros > 0 && i < value->count; i++) {
        value->limbs[i] = value->limbs[i + zeros];
    }
    if (value->count == 0) {
        value->sign = value->low = 0;
    }
}

void cld__bigfloat_set(cld__bigfloat *result, double value) {
    enum { OFFSET_LIMBS = 34 }; /* makes every exponent positive */
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> FRACTION_BITS) & EXPONENT_MASK;
    uint64_t leading_one = UINT64_C(1) << FRACTION_BITS;
    uint64_t digits = (bits & (leading_one - 1)) | (exponent > 0 ? leading_one : 0);
    int place = (exponent > 0 ? exponent : 1) - EXPONENT_BIAS + OFFSET_LIMBS * LIMB_BITS;
    int position = place % LIMB_BITS;
    uint64_t upper = digits >> (LIMB_BITS - position);
    result->sign = value < 0 ? -1 : 1;
    result->low = place / LIMB_BITS - OFFSET_LIMBS;
    result->count = 3;
    result->limbs[0] = (uint32_t)(digits << position);
    result->limbs[1] = (uint32_t)upper;
    result->limbs[2] = (uint32_t)(upper >> LIMB_BITS);
    trim(result);
}

static int64_t limb_at(const cld__bigfloat *value, int place) {
    int index = place - value->low;
    return index >= 0 && index < value->count ? value->limbs[index] : 0;
}

static bool is_smaller(const cld__bigfloat *a, const cld__bigfloat *b, int low, int high) {
    int place = high - 1;
    while (place > low && limb_at(a, place) == limb_at(b, place)) {
        place--;
    }
    return limb_at(a, place) < limb_at(b, place);
}

void cld__bigfloat_add(cld__bigfloat *result, const cld__bigfloat *a, int sign,
                       const cld__bigfloat *b) {
    const cld__bigfloat *span_a = a->count > 0 ? a : b;
    const cld__bigfloat *span_b = b->count > 0 ? b : a;
    int low = span_a->low < span_b->low ? span_a->low : span_b->low;
    int high_a = span_a->low + span_a->count;
    int high_b = span_b->low + span_b->count;
    int high = high_a > high_b ? high_a : high_b;
    assert(high - low < BIGFLOAT_LIMBS);

    /* Taking the sign of the larger leaves a sum of magnitudes that is not negative. */
    result->sign = is_smaller(a, b, low, high) ? sign * b->sign : a->sign;
    int64_t factor_a = (int64_t)result->sign * a->sign;
    int64_t factor_b = (int64_t)result->sign * sign * b->sign;
    int64_t carry = 0;
    for (int place = low; place <= high; place++) {
        carry += factor_a * limb_at(a, place) + factor_b * limb_at(b, place);
        result->limbs[place - low] = (uint32_t)carry;
        carry >>= LIMB_BITS;
    }
    result->low = low;
    result->count = high - low + 1;
    trim(result);
}

void cld__bigfloat_multiply(cld__bigfloat *result, const cld__bigfloat *a, const cld__bigfloat *b) {
    assert(a->count + b->count <= BIGFLOAT_LIMBS);
    result->sign = a->sign * b->sign;
    result->low = a->low + b->low;
    result->count = a->count > 0 ? a->count + b->count : 0;
    for (int i = 0; i < a->count; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < b->count; j++) {
            carry += (uint64_t)a->limbs[i] * b->limbs[j] + (i > 0 ? result->limbs[i + j] : 0);
            result->limbs[i + j] = (uint32_t)carry;
            carry >>= LIMB_BITS;
        }
        result->limbs[i + b->count] = (uint32_t)carry;
    }
    trim(result);
}

void cld__bigfloat_difference(cld__bigfloat *result, double a, double b) {
    cld__bigfloat first;
    cld__bigfloat second;
    cld__bigfloat_set(&first, a);
    cld__bigfloat_set(&second, b);
    cld__bigfloat_add(result, &first, -1, &second);
}

double cld__bigfloat_round(const cld__bigfloat *value) {
    int top = value->low + value->count - 1;
    double sum = 0;
    for (int place = top; place > top - 3; place--) {
        sum = sum * 0x1p32 + (double)limb_at(value, place);
    }
    return value->sign * ldexp(sum, (top - 2) * LIMB_BITS);
}
