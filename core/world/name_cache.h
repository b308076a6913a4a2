/* The ids that cld_world_prefetch last found, keyed by the address of each name, so that the calls
 * which follow need not hash it again. A hit is verified by comparing the name. */
#ifndef CORE_WORLD_NAME_CACHE_H
#define CORE_WORLD_NAME_CACHE_H

#include "core/world/snapshot.h"

typedef struct cld__name_cache {
    uint32_t addresses[CLD__BATCH]; /* their low halves */
    uint32_t ids[CLD__BATCH];
    uint32_t count;
} cld__name_cache;

/* Prefetches at most CLD__BATCH names, and caches their ids unless `name_cache` is NULL. */
void cld__name_cache_take(cld__name_cache *name_cache, const cld__catalog *catalog,
                          const char *const *names, size_t count);

/* As cld__catalog_find. `name_cache` may be NULL or stale. */
const cld__slot *cld__name_cache_find(const cld__name_cache *name_cache,
                                      const cld__catalog *catalog, const char *name, uint32_t *id);

#endif
