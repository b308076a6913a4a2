/* The immutable part of a collider: its name, shape, tags and data, in one allocation. */
#ifndef CORE_STORAGE_COLLIDER_DEF_H
#define CORE_STORAGE_COLLIDER_DEF_H

#include "core/storage/cow.h"
#include <collide/world.h>

typedef struct cld__collider_def {
    cld__cow_node block;
    cld_shape *shape;
    uint16_t user_data_offset; /* of its cld__user_data; 0 when it has no tags and no data */
    char name[];               /* padded with zeros to at least eight bytes */
} cld__collider_def;

typedef struct cld__user_data {
    const char *data;
    cld_vec one_way;
    uint32_t tag_count, sense_count;
    const char *tags[]; /* its own, then those that it senses */
} cld__user_data;

/* NULL when memory runs out. */
cld__collider_def *cld__def_create(const cld_collider *collider, cld_allocator *allocator);

/* As cld__name_key, for the padded name of a definition. It compiles to one load. */
static inline uint64_t cld__def_name_key(const char *name) {
    const unsigned char *bytes = (const unsigned char *)name;
    uint64_t key = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof key; i++) {
        key = key << 8 | bytes[i];
    }
    return key;
}

static inline const cld__user_data *cld__def_user_data(const cld__collider_def *def) {
    static const cld__user_data none = {.data = NULL};
    return def->user_data_offset != 0
               ? (const cld__user_data *)((const char *)def + def->user_data_offset)
               : &none;
}

#endif
