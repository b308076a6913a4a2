/* Resolves the names in a tick to ids. */
#ifndef CORE_WORLD_TICK_NAMES_H
#define CORE_WORLD_TICK_NAMES_H

#include "core/base/support.h"
#include <collide/tick.h>

/* The ids of the last tick's poses, which are distinct or CLD__NO_ID. A game sends the same names
 * in the same order tick after tick, and checking a guess costs far less than a lookup. */
typedef struct cld__id_cache {
    uint32_t *ids;
    size_t count, capacity;
} cld__id_cache;

void cld__id_cache_free(cld__id_cache *id_cache, cld_allocator *allocator);

/* Writes the id of each pose, then of each teleport, with CLD__NO_ID for a name that is missing.
 * Validates the tick's poses and names, and reports them as cld_world_tick says. */
cld_status cld__resolve_tick_names(cld_world *world, const cld_tick *tick, cld_work *work,
                                   uint32_t *ids, cld_tick_report *report);

#endif
