/* LEB128 variable-length integers. Signed ones are zigzag-encoded first. */
#ifndef SERVER_RECORD_VARINT_H
#define SERVER_RECORD_VARINT_H

#include "server/store/format.h"

enum { MAX_VARINT_SIZE = 10 };

static inline void add_varint(buffer *out, uint64_t value) {
    char *at = buffer_reserve(out, MAX_VARINT_SIZE);
    if (at != NULL) {
        for (; value >= 0x80; value >>= 7) {
            *at++ = (char)(value | 0x80);
        }
        *at++ = (char)value;
        out->length = (size_t)(at - out->bytes);
    }
}

static inline bool take_varint(byte_span *from, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < from->length && i < MAX_VARINT_SIZE; i++) {
        uint64_t byte = (unsigned char)from->bytes[i];
        *value |= (byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            *from = (byte_span){from->bytes + i + 1, from->length - i - 1};
            return true;
        }
    }
    return false;
}

static inline uint64_t zigzag(int64_t value) {
    return value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1;
}

static inline int64_t unzigzag(uint64_t value) {
    return (int64_t)((value & 1) != 0 ? ~(value >> 1) : value >> 1);
}

/* The number of items that follow. Each takes at least a byte, which bounds what a damaged file can
 * make the reader allocate. */
static inline bool take_count(byte_span *from, size_t *count) {
    uint64_t value = 0;
    bool valid = take_varint(from, &value) && value <= from->length;
    *count = valid ? (size_t)value : 0;
    return valid;
}

/* A tick number: below 2^53 in size. */
static inline bool take_tick(byte_span *from, int64_t *tick) {
    uint64_t value = 0;
    bool valid = take_varint(from, &value) && value < (UINT64_C(1) << 54) - 1;
    *tick = unzigzag(value);
    return valid;
}

#endif
