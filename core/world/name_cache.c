#include "core/world/name_cache.h"

#include "core/base/simd.h"
#include <string.h>

static uint32_t address_of(const char *name) {
    return (uint32_t)(uintptr_t)name;
}

void cld__name_cache_take(cld__name_cache *name_cache, const cld__catalog *catalog,
                          const char *const *names, size_t count) {
    cld__name_table_guess_many(&catalog->table, &catalog->slots, names, count,
                               name_cache != NULL ? name_cache->ids : NULL);
    if (name_cache != NULL) {
        for (size_t i = 0; i < count; i++) {
            name_cache->addresses[i] = address_of(names[i]);
        }
        name_cache->count = (uint32_t)count;
    }
}

static uint32_t guess(const cld__name_cache *name_cache, const char *name) {
    _Static_assert(CLD__BATCH == 32, "a bit for each hint");
    uint32_t matches = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < CLD__BATCH; i += CLD__LANES) {
        matches |= cld__equal_lanes(&name_cache->addresses[i], address_of(name)) << i;
    }
    uint32_t index = matches != 0 ? (uint32_t)__builtin_ctz(matches) : CLD__BATCH;
    return index < name_cache->count ? name_cache->ids[index] : CLD__NO_ID;
}

const cld__slot *cld__name_cache_find(const cld__name_cache *name_cache,
                                      const cld__catalog *catalog, const char *name, uint32_t *id) {
    *id = name_cache != NULL ? guess(name_cache, name) : CLD__NO_ID;
    if (*id < catalog->slots.count) {
        const cld__slot *slot = cld__slot_at(&catalog->slots, *id);
        if (slot->def != NULL && strcmp(cld__slot_name(slot), name) == 0) {
            return slot;
        }
    }
    return cld__catalog_find(catalog, name, id);
}
