/* The roll call of a tick: the ids of the names in it. */
#ifndef CORE_WORLD_TICK_NAMES_H
#define CORE_WORLD_TICK_NAMES_H

#include "core/world/snapshot.h"
#include <collide/tick.h>

/* The ids of the last tick's poses, all different. A game sends the same names in the same order
 * tick after tick, and checking a guess costs far less than a look-up. */
typedef struct cld__id_cache {
    uint32_t *ids;
    size_t count, capacity;
} cld__id_cache;

/* It is only a hint, so without memory it is left as it was. */
void cld__id_cache_remember(cld__id_cache *id_cache, const uint32_t *ids, size_t count,
                            cld_allocator *allocator);
void cld__id_cache_free(cld__id_cache *id_cache, cld_allocator *allocator);

/* Writes the id of each pose, then of each teleport, with CLD__NO_ID for a name that is missing.
 * Checks the tick's poses and names, and reports them as cld_world_tick says. */
cld_status cld__resolve_tick_names(const cld__snapshot *snapshot, const cld__id_cache *last,
                                   const cld_tick *tick, cld_work *work, uint32_t *ids,
                                   cld_tick_report *report);

#endif
