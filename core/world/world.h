/* The definition of cld_world. */
#ifndef CORE_WORLD_WORLD_H
#define CORE_WORLD_WORLD_H

#include "core/world/history.h"
#include "core/world/name_cache.h"
#include "core/world/tick_names.h"

enum { CLD__TAG_HINTS = 8 };

struct cld_world {
    cld__snapshot present;
    cld__history history;
    cld__id_cache id_cache;
    cld__name_cache *name_cache; /* NULL until the first cld_world_prefetch */
    cld_allocator *allocator;
    uint32_t tag_hints[CLD__TAG_HINTS]; /* ids on which tags were last found */
    uint32_t tag_cursor;
};

static inline bool cld__has_ticked(const cld_world *world) {
    return world->history.count > 0;
}

#endif
