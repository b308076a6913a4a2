#include "core/broadphase/bvh_key.h"

#include "core/base/morton.h"

#include <string.h>

enum {
    AXIS_BITS = 30,
    CLASS_OCTAVES = 5, /* a class spans a factor of 32 */
    LAST_CLASS = 14,   /* the top key is left free, to mark unused entries */
    FLOAT_BIAS = 127,
    FLOAT_FRACTION_BITS = 23,
    LEAST_OCTAVE = -20,
};

/* Counted from LEAST_OCTAVE. */
static uint32_t octave_of(cld__aabbf box) {
    float width = box.max_x - box.min_x, height = box.max_y - box.min_y;
    float size = width > height ? width : height;
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    int octave = (int)(bits >> FLOAT_FRACTION_BITS) - FLOAT_BIAS - LEAST_OCTAVE;
    return (uint32_t)(octave > 0 ? octave : 0);
}

uint32_t cld__size_class_shift(cld__aabbf typical) {
    return (CLASS_OCTAVES + CLASS_OCTAVES / 2 - octave_of(typical) % CLASS_OCTAVES) % CLASS_OCTAVES;
}

/* A box is at least 2^-22 of its coordinates wide, so the cells of its class can number them. */
static uint64_t cell_of(float low, float high, int octave) {
    uint32_t bits = (uint32_t)(FLOAT_BIAS - octave) << FLOAT_FRACTION_BITS;
    float cells_a_unit = 0;
    memcpy(&cells_a_unit, &bits, sizeof bits);
    uint64_t middle = (uint64_t)1 << (AXIS_BITS - 1);
    return ((uint64_t)(int64_t)((low + high) * cells_a_unit) + middle) % (2 * middle);
}

uint64_t cld__morton_key(cld__aabbf box, uint32_t shift) {
    uint32_t size_class = (octave_of(box) + shift) / CLASS_OCTAVES;
    size_class = size_class < LAST_CLASS ? size_class : LAST_CLASS;
    int octave = LEAST_OCTAVE + (int)(size_class * CLASS_OCTAVES) - (int)shift;
    uint64_t x = cell_of(box.min_x, box.max_x, octave), y = cell_of(box.min_y, box.max_y, octave);
    /* Quadrants are ordered in a U rather than a Z, so that consecutive ones are adjacent. */
    return (uint64_t)size_class << (2 * AXIS_BITS) | morton_code((uint32_t)(x ^ y), (uint32_t)y);
}
