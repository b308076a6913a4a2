/* Exact sums and products of doubles: what the predicates fall back on. Twice-posed coordinates can
 * be so small that their fourth powers underflow, which rules out floating-point expansions. */
#ifndef CORE_GEOMETRY_BIGFLOAT_H
#define CORE_GEOMETRY_BIGFLOAT_H

#include <stdint.h>

/* Finite doubles span 68 limbs, and no predicate is of a degree above four. */
enum { EXACT_LIMBS = 4 * 68 + 8 };

/* sign * the sum of limbs[i] * 2^(32 * (low + i)). Neither end limb is 0. */
typedef struct cld__exact {
    int sign, low, count;
    uint32_t limbs[EXACT_LIMBS];
} cld__exact;

/* No result may also be an operand. */
void cld__exact_set(cld__exact *result, double value);
/* a + sign * b, for a sign of 1 or -1. */
void cld__exact_add(cld__exact *result, const cld__exact *a, int sign, const cld__exact *b);
void cld__exact_multiply(cld__exact *result, const cld__exact *a, const cld__exact *b);
void cld__exact_difference(cld__exact *result, double a, double b);
/* Within a few units in the last place. */
double cld__exact_round(const cld__exact *value);

#endif
