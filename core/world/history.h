/* A world's past: a ring buffer with an entry for each recorded tick. Entries share all that didn't
 * change between them, so a tick in which only movers moved adds little but their poses. */
#ifndef CORE_WORLD_HISTORY_H
#define CORE_WORLD_HISTORY_H

#include "core/world/state.h"

/* A catalog that consecutive entries share. `roots` are its references. */
typedef struct cld__shared_catalog {
    cld__cow_node block;
    cld__catalog catalog;
    cld__cow_node *roots[CLD__NARROW_LINKS];
} cld__shared_catalog;

typedef struct cld__history_entry {
    int64_t tick;
    cld__shared_catalog *shared;
    cld__cow_vector poses;
    /* The movers' BVHs, once the entry's epoch has ended. Until then they are still growing, and
     * are the present's. */
    cld__cow_node *mover_trees[CLD__TREE_KINDS];
    /* Packed BVHs of the paths to the next tick that the colliders' own AABBs don't hold. */
    cld__cow_node *swept_trees[CLD__TREE_KINDS];
} cld__history_entry;

/* The counted references that an entry holds. Any may be NULL. */
enum { CLD__ENTRY_ROOTS = 1 + CLD__VECTOR_ROOTS + 2 * CLD__TREE_KINDS };
void cld__entry_roots(const cld__history_entry *entry, cld__cow_node *roots[CLD__ENTRY_ROOTS]);

static inline cld__state cld__entry_state(const cld__history_entry *entry) {
    return (cld__state){&entry->shared->catalog, &entry->poses};
}

typedef struct cld__history {
    cld__history_entry *entries;
    uint32_t capacity, start, count;
    uint32_t ended;         /* how many entries, from the oldest, are in epochs that have ended */
    uint32_t window;        /* in ticks */
    int64_t oldest, newest; /* the range that can be viewed, once there is an entry */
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

/* The index of the last entry that is not after `at`, which must not be before the first. */
uint32_t cld__history_find(const cld__history *history, double at);

/* Allocates what recording `snapshot` needs, and may move the entries. After CLD_OK, the entry must
 * be passed to cld__history_record, which cannot fail. */
cld_status cld__history_prepare(cld__history *history, int64_t tick, const cld__snapshot *snapshot,
                                cld_allocator *allocator, cld__history_entry *entry);
/* Gives the entries of the current epoch the final state of its BVHs. */
void cld__history_end_epoch(cld__history *history, cld__cow_node *const trees[CLD__TREE_KINDS]);
/* Appends the entry, and drops those that have left the window. */
void cld__history_record(cld__history *history, cld__history_entry entry, cld_trash *trash);

/* A second history with the same entries, which share all that they refer to. */
cld_status cld__history_share(const cld__history *history, cld_allocator *allocator,
                              cld__history *copy);
void cld__history_clear(cld__history *history, cld_trash *trash);
/* It must be clear. */
void cld__history_free(cld__history *history, cld_allocator *allocator);

#endif
