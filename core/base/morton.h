/* Morton codes (Z-order curve). */
#ifndef CORE_BASE_MORTON_H
#define CORE_BASE_MORTON_H

#include <stdint.h>

/* Interleaves the bits of x and y, with x in the even positions. */
static inline uint64_t morton_code(uint32_t x, uint32_t y) {
    uint64_t bits __attribute__((vector_size(16))) = {x, y};
    bits = (bits | bits << 16) & 0x0000ffff0000ffffU;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fU;
    bits = (bits | bits << 2) & 0x3333333333333333U;
    bits = (bits | bits << 1) & 0x5555555555555555U;
    return bits[0] | bits[1] << 1;
}

#endif
