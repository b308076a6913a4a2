/* What doesn't change when a collider moves: its name, shape, tags and data, in one block. */
#ifndef CORE_STORAGE_COLLIDER_DEF_H
#define CORE_STORAGE_COLLIDER_DEF_H

#include "core/storage/cow.h"
#include <collide/world.h>

typedef struct cld__record {
    cld__block block;
    cld_shape *shape;
    uint16_t notes_offset; /* of its cld__notes; 0 when it has no tags and no data */
    char name[];           /* padded with zeros to at least eight bytes */
} cld__record;

typedef struct cld__notes {
    const char *data;
    size_t tag_count;
    const char *tags[];
} cld__notes;

/* NULL when memory runs out. */
cld__record *cld__record_create(const cld_collider *collider, cld_allocator *allocator);

/* Whether the record has this collider's shape, tags and data. */
bool cld__record_matches(const cld__record *record, const cld_collider *collider);

/* As cld__name_key, for a name that is in a record. Compilers make it one load. */
static inline uint64_t cld__record_name_key(const char *name) {
    const unsigned char *bytes = (const unsigned char *)name;
    uint64_t key = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof key; i++) {
        key = key << 8 | bytes[i];
    }
    return key;
}

static inline const cld__notes *cld__record_notes(const cld__record *record) {
    static const cld__notes none = {NULL, 0};
    return record->notes_offset != 0
               ? (const cld__notes *)((const char *)record + record->notes_offset)
               : &none;
}

#endif
