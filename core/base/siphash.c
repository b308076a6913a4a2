#include "core/base/siphash.h"

typedef struct sip {
    uint64_t v0, v1, v2, v3;
} sip;

static inline uint64_t rotate(uint64_t word, int bits) {
    return word << bits | word >> (64 - bits);
}

static inline sip mix(sip s) {
    s.v0 += s.v1;
    s.v2 += s.v3;
    s.v1 = rotate(s.v1, 13) ^ s.v0;
    s.v3 = rotate(s.v3, 16) ^ s.v2;
    s.v0 = rotate(s.v0, 32) + s.v3;
    s.v2 += s.v1;
    s.v1 = rotate(s.v1, 17) ^ s.v2;
    s.v3 = rotate(s.v3, 21) ^ s.v0;
    s.v2 = rotate(s.v2, 32);
    return s;
}

static inline sip absorb(sip s, uint64_t word) {
    s.v3 ^= word;
    s = mix(s);
    s.v0 ^= word;
    return s;
}

/* Little-endian; compilers make it one load. */
static inline uint64_t four_bytes(const unsigned char *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Reads fewer than eight bytes with overlapping loads, which avoids an unpredictable loop. */
static inline uint64_t last_bytes(const unsigned char *at, size_t size) {
    if (size >= 4) {
        return four_bytes(at) | four_bytes(at + size - 4) << (8 * (size - 4));
    }
    if (size == 0) {
        return 0;
    }
    return at[0] | (uint64_t)at[size / 2] << (8 * (size / 2)) |
           (uint64_t)at[size - 1] << (8 * (size - 1));
}

uint64_t cld__siphash(const uint64_t key[2], const char *bytes, size_t size) {
    sip s = {key[0] ^ 0x736f6d6570736575U, key[1] ^ 0x646f72616e646f6dU,
             key[0] ^ 0x6c7967656e657261U, key[1] ^ 0x7465646279746573U};
    const unsigned char *at = (const unsigned char *)bytes;
    for (size_t words = size / 8; words > 0; words--, at += 8) {
        s = absorb(s, four_bytes(at) | four_bytes(at + 4) << 32);
    }
    s = absorb(s, last_bytes(at, size % 8) | (uint64_t)size << 56);
    s.v2 ^= 0xff;
    s = mix(mix(mix(s)));
    return s.v0 ^ s.v1 ^ s.v2 ^ s.v3;
}
