/* The ids that cld_world_prefetch last found, by the address of each name, so that the calls which
 * follow it need not hash and search again. A hint is only a guess: the name is still compared. */
#ifndef CORE_WORLD_NAME_CACHE_H
#define CORE_WORLD_NAME_CACHE_H

#include "core/world/snapshot.h"

typedef struct cld__name_cache {
    uint32_t addresses[CLD__BATCH]; /* their low halves */
    uint32_t ids[CLD__BATCH];
    uint32_t count;
} cld__name_cache;

/* Starts to fetch at most CLD__BATCH names, and replaces the hints, if there are any, by theirs. */
void cld__name_cache_take(cld__name_cache *name_cache, const cld__snapshot *snapshot,
                          const char *const *names, size_t count);

/* As cld__snapshot_find. `name_cache` may be NULL, or from any other state. */
const cld__slot *cld__name_cache_find(const cld__name_cache *name_cache,
                                      const cld__snapshot *snapshot, const char *name,
                                      uint32_t *id);

#endif
