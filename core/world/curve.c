#include "core/world/curve.h"

#include <string.h>

enum {
    AXIS_BITS = 30,
    CLASS_OCTAVES = 4, /* a class spans a factor of 16: each costs a search one more descent */
    LAST_CLASS = 14,   /* the top key is left free, to mark unused entries */
    FLOAT_BIAS = 127,
    FLOAT_FRACTION_BITS = 23,
    LEAST_OCTAVE = -17,
};

/* Puts the classes' edges near 0.35, 5.7 and 90, away from the usual sizes in metres or pixels. */
static const float CLASS_SHIFT = 1.41421356F;

static uint32_t class_of(cld__box box) {
    float width = box.max_x - box.min_x, height = box.max_y - box.min_y;
    float size = (width > height ? width : height) * CLASS_SHIFT;
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    int octaves = (int)(bits >> FLOAT_FRACTION_BITS) - FLOAT_BIAS - LEAST_OCTAVE;
    uint32_t size_class = (uint32_t)(octaves > 0 ? octaves : 0) / CLASS_OCTAVES;
    return size_class < LAST_CLASS ? size_class : LAST_CLASS;
}

/* A box is at least 2^-22 of its coordinates wide, so the cells of its class can number them. */
static uint64_t cell_of(float low, float high, uint32_t size_class) {
    int octave = LEAST_OCTAVE + (int)size_class * CLASS_OCTAVES - 1;
    uint32_t bits = (uint32_t)(FLOAT_BIAS - octave) << FLOAT_FRACTION_BITS;
    float cells_a_unit = 0;
    memcpy(&cells_a_unit, &bits, sizeof bits);
    uint64_t middle = (uint64_t)1 << (AXIS_BITS - 1);
    return ((uint64_t)(int64_t)((low + high) * cells_a_unit) + middle) % (2 * middle);
}

/* Moves bit i to bit 2i. */
static uint64_t spread(uint64_t bits) {
    bits = (bits | bits << 16) & 0x0000ffff0000ffffU;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fU;
    bits = (bits | bits << 2) & 0x3333333333333333U;
    return (bits | bits << 1) & 0x5555555555555555U;
}

uint64_t cld__curve_key(cld__box box) {
    uint32_t size_class = class_of(box);
    uint64_t x = cell_of(box.min_x, box.max_x, size_class);
    uint64_t y = cell_of(box.min_y, box.max_y, size_class);
    return (uint64_t)size_class << (2 * AXIS_BITS) | spread(y) << 1 | spread(x ^ y);
}
