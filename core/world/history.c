#include "core/world/history.h"

_Static_assert((int)CLD__CATALOG_ROOTS <= (int)CLD__NARROW_LINKS, "cld__shared_catalog's links");

void cld__entry_roots(const cld__history_entry *entry, cld__cow_node *roots[CLD__ENTRY_ROOTS]) {
    *roots++ = &entry->shared->block;
    roots = cld__vector_roots(&entry->poses, roots);
    for (size_t i = 0; i < CLD__TREE_KINDS; i++) {
        *roots++ = entry->mover_trees[i];
        *roots++ = entry->swept_trees[i];
    }
}

uint32_t cld__history_find(const cld__history *history, double at) {
    int64_t tick = (int64_t)floor(at);
    assert(history->count > 0 && tick <= history->newest);
    int64_t age = history->newest - tick;
    /* Without gaps in the tick numbers this is the entry. Gaps can only make it a later one. */
    uint32_t low = age < history->count ? history->count - 1 - (uint32_t)age : 0;
    cld__prefetch(cld__history_at(history, low), 2 * sizeof(cld__history_entry));
    uint32_t high = cld__history_at(history, low)->tick == tick ? low : history->count - 1;
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (cld__history_at(history, middle)->tick <= tick) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

/* Gives `to` a new array with the entries of `from`. */
static cld_status copy_entries(const cld__history *from, uint32_t capacity,
                               cld_allocator *allocator, cld__history *to) {
    cld__history_entry *entries = cld__allocate(allocator, capacity * sizeof *entries);
    if (entries == NULL) {
        return CLD_NO_MEMORY;
    }
    for (uint32_t i = 0; i < from->count; i++) {
        entries[i] = *cld__history_at(from, i);
    }
    to->entries = entries;
    to->capacity = capacity;
    to->start = 0;
    return CLD_OK;
}

static cld_status reserve(cld__history *history, cld_allocator *allocator) {
    if (history->count < history->capacity) {
        return CLD_OK;
    }
    /* The window includes both of its ends, and an entry is added before the oldest is dropped. */
    uint32_t most = history->window + 2, doubled = history->capacity * 2 + 2;
    cld__history old = *history;
    CLD_TRY(copy_entries(&old, doubled < most ? doubled : most, allocator, history));
    cld__history_free(&old, allocator);
    return CLD_OK;
}

/* Reuses the newest entry's if it has the same roots: any change to a shared collider copies one.
 */
static cld__shared_catalog *share_catalog(const cld__history *history, const cld__catalog *catalog,
                                          cld_allocator *allocator) {
    cld__cow_node *roots[CLD__CATALOG_ROOTS];
    cld__catalog_roots(catalog, roots);
    const cld__history_entry *newest = cld__history_newest(history);
    if (newest != NULL && memcmp(newest->shared->roots, roots, sizeof roots) == 0) {
        cld__cow_retain(&newest->shared->block);
        return newest->shared;
    }
    cld__shared_catalog *shared = cld__cow_create(allocator, CLD__NARROW, sizeof *shared);
    if (shared != NULL) {
        shared->catalog = *catalog;
        memcpy(shared->roots, roots, sizeof roots);
        cld__cow_retain_all(roots, CLD__CATALOG_ROOTS);
    }
    return shared;
}

cld_status cld__history_prepare(cld__history *history, int64_t tick, const cld__snapshot *snapshot,
                                cld_allocator *allocator, cld__history_entry *entry) {
    CLD_TRY(reserve(history, allocator));
    cld__shared_catalog *shared = share_catalog(history, &snapshot->catalog, allocator);
    if (shared == NULL) {
        return CLD_NO_MEMORY;
    }
    *entry = (cld__history_entry){tick, shared, snapshot->movers.poses};
    cld__vector_retain(&entry->poses);
    return CLD_OK;
}

void cld__history_end_epoch(cld__history *history, cld__cow_node *const trees[CLD__TREE_KINDS]) {
    for (; history->ended < history->count; history->ended++) {
        cld__history_entry *entry = cld__history_at(history, history->ended);
        memcpy(entry->mover_trees, trees, sizeof entry->mover_trees);
        cld__cow_retain_all(trees, CLD__TREE_KINDS);
    }
}

static void drop_oldest(cld__history *history, cld_trash *trash) {
    cld__cow_node *roots[CLD__ENTRY_ROOTS];
    cld__entry_roots(cld__history_at(history, 0), roots);
    cld__cow_discard_all(roots, CLD__ENTRY_ROOTS, trash);
    history->start = history->start + 1 < history->capacity ? history->start + 1 : 0;
    history->count--;
    history->ended -= history->ended > 0;
}

void cld__history_record(cld__history *history, cld__history_entry entry, cld_trash *trash) {
    assert(history->count < history->capacity);
    *cld__history_at(history, history->count++) = entry;
    int64_t edge = entry.tick - history->window;
    /* After a gap, the window's start is interpolated from an entry before it. */
    while (history->count > 1 && cld__history_at(history, 1)->tick <= edge) {
        drop_oldest(history, trash);
    }
    int64_t first = cld__history_at(history, 0)->tick;
    history->oldest = first > edge ? first : edge;
    history->newest = entry.tick;
}

cld_status cld__history_share(const cld__history *history, cld_allocator *allocator,
                              cld__history *copy) {
    *copy = *history;
    if (history->entries != NULL) {
        CLD_TRY(copy_entries(history, history->capacity, allocator, copy));
    }
    for (uint32_t i = 0; i < copy->count; i++) {
        cld__cow_node *roots[CLD__ENTRY_ROOTS];
        cld__entry_roots(cld__history_at(copy, i), roots);
        cld__cow_retain_all(roots, CLD__ENTRY_ROOTS);
    }
    return CLD_OK;
}

void cld__history_clear(cld__history *history, cld_trash *trash) {
    while (history->count > 0) {
        drop_oldest(history, trash);
    }
}

void cld__history_free(cld__history *history, cld_allocator *allocator) {
    cld__free(allocator, history->entries, history->capacity * sizeof *history->entries);
}
