/* Arbitrary-precision sums and products of doubles, the predicates' fallback. Coordinates that are
 * transformed twice can be so small that their fourth powers underflow, which rules out Shewchuk's
 * floating-point expansions. */
#ifndef CORE_GEOMETRY_BIGFLOAT_H
#define CORE_GEOMETRY_BIGFLOAT_H

#include <stdint.h>

/* Finite doubles span 68 limbs, and no predicate is of a degree above four. */
enum { BIGFLOAT_LIMBS = 4 * 68 + 8 };

/* sign * the sum of limbs[i] * 2^(32 * (low + i)). Neither end limb is 0. */
typedef struct cld__bigfloat {
    int sign, low, count;
    uint32_t limbs[BIGFLOAT_LIMBS];
} cld__bigfloat;

/* No result may also be an operand. */
void cld__bigfloat_set(cld__bigfloat *result, double value);
/* a + sign * b, for a sign of 1 or -1. */
void cld__bigfloat_add(cld__bigfloat *result, const cld__bigfloat *a, int sign,
                       const cld__bigfloat *b);
void cld__bigfloat_multiply(cld__bigfloat *result, const cld__bigfloat *a, const cld__bigfloat *b);
void cld__bigfloat_difference(cld__bigfloat *result, double a, double b);
/* Within a few units in the last place. */
double cld__bigfloat_round(const cld__bigfloat *value);

#endif
