/* A world's past: its state at each recorded tick, sharing all that didn't change. */
#ifndef CORE_WORLD_HISTORY_H
#define CORE_WORLD_HISTORY_H

#include "core/world/snapshot.h"

/* The bodies that left their boxes on the way from one tick to the next, each in a box that holds
 * all of its way: solids, then sensors. Their ids are marked CLD__SWEPT. */
typedef struct cld__swept_proxies {
    cld__bvh trees[2];
} cld__swept_proxies;

void cld__swept_proxies_release(cld__swept_proxies *swept, cld_trash *trash);

typedef struct cld__history_entry {
    int64_t tick;
    cld__snapshot snapshot;
    cld__swept_proxies swept; /* on the way to the next frame */
} cld__history_entry;

typedef struct cld__history {
    cld__history_entry *entries; /* a ring */
    uint32_t capacity, start, count;
    uint32_t window;        /* in ticks */
    int64_t oldest, newest; /* the range that can be viewed, once there is a frame */
} cld__history;

/* Counted from the oldest. */
static inline cld__history_entry *cld__history_at(const cld__history *history, uint32_t index) {
    uint32_t slot = history->start + index;
    return &history->entries[slot < history->capacity ? slot : slot - history->capacity];
}

/* NULL before the first tick. */
static inline cld__history_entry *cld__history_newest(const cld__history *history) {
    return history->count > 0 ? cld__history_at(history, history->count - 1) : NULL;
}

/* The index of the last frame that is not after `at`, which is not before the first. */
uint32_t cld__history_find(const cld__history *history, double at);

/* Starts to fetch what the next record is likely to free, which has long gone cold. */
void cld__history_prefetch(const cld__history *history);

/* Makes sure that recording one more frame cannot fail. It may move the frames. */
cld_status cld__history_reserve(cld__history *history, cld_allocator *allocator);
/* Keeps the state, takes over the strays since the newest frame, and forgets what is too old. */
void cld__history_record(cld__history *history, int64_t tick, const cld__snapshot *snapshot,
                         cld__swept_proxies swept, cld_trash *trash);
/* A second history with the same entries, which share all that they refer to. */
cld_status cld__history_share(const cld__history *history, cld_allocator *allocator,
                              cld__history *copy);
void cld__history_clear(cld__history *history, cld_trash *trash);
/* Once it is clear. */
void cld__history_free(cld__history *history, cld_allocator *allocator);

#endif
