#include "core/world/history.h"

void cld__swept_proxies_release(cld__swept_proxies *swept, cld_trash *trash) {
    cld__cow_discard(swept->trees[0].root, trash);
    cld__cow_discard(swept->trees[1].root, trash);
}

uint32_t cld__history_find(const cld__history *history, double at) {
    int64_t tick = (int64_t)floor(at);
    int64_t age = history->newest - tick;
    /* With no gaps this is the frame. Gaps can only make it a later one. */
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

void cld__history_prefetch(const cld__history *history) {
    if (history->count > history->window) {
        const cld__history_entry *oldest = cld__history_at(history, 0);
        cld__prefetch(oldest->snapshot.slots.pages.root, sizeof(cld__cow_array_node));
        cld__prefetch(oldest->snapshot.trees[oldest->snapshot.active].root,
                      sizeof(cld__bvh_branch));
        __builtin_prefetch(oldest->swept.trees[0].root);
    }
}

cld_status cld__history_reserve(cld__history *history, cld_allocator *allocator) {
    /* The window takes in both of its ends, and a frame is added before the oldest goes. */
    uint32_t most = history->window + 2;
    if (history->count < history->capacity) {
        return CLD_OK;
    }
    uint32_t capacity = history->capacity * 2 + 2 < most ? history->capacity * 2 + 2 : most;
    cld__history_entry *entries = cld__allocate(allocator, capacity * sizeof *entries);
    if (entries == NULL) {
        return CLD_NO_MEMORY;
    }
    for (uint32_t i = 0; i < history->count; i++) {
        entries[i] = *cld__history_at(history, i);
    }
    cld__free(allocator, history->entries, history->capacity * sizeof *entries);
    history->entries = entries;
    history->capacity = capacity;
    history->start = 0;
    return CLD_OK;
}

cld_status cld__history_share(const cld__history *history, cld_allocator *allocator,
                              cld__history *copy) {
    *copy = *history;
    copy->start = 0;
    copy->capacity = history->count;
    copy->entries =
        copy->count > 0 ? cld__allocate(allocator, copy->count * sizeof *copy->entries) : NULL;
    for (uint32_t i = 0; i < copy->count; i++) {
        if (copy->entries == NULL) {
            return CLD_NO_MEMORY;
        }
        copy->entries[i] = *cld__history_at(history, i);
        cld__snapshot_share(&copy->entries[i].snapshot);
        cld__cow_retain(copy->entries[i].swept.trees[0].root);
        cld__cow_retain(copy->entries[i].swept.trees[1].root);
    }
    return CLD_OK;
}

static void forget_oldest(cld__history *history, cld_trash *trash) {
    cld__history_entry *oldest = cld__history_at(history, 0);
    cld__snapshot_release(&oldest->snapshot, trash);
    cld__swept_proxies_release(&oldest->swept, trash);
    history->start = history->start + 1 < history->capacity ? history->start + 1 : 0;
    history->count--;
}

void cld__history_record(cld__history *history, int64_t tick, const cld__snapshot *snapshot,
                         cld__swept_proxies swept, cld_trash *trash) {
    if (history->count > 0) {
        cld__history_newest(history)->swept = swept;
    }
    *cld__history_at(history, history->count++) =
        (cld__history_entry){.tick = tick, .snapshot = cld__snapshot_share(snapshot)};
    /* After a gap, a frame from before the window still says what the window begins with. */
    while (history->count > 1 && cld__history_at(history, 1)->tick <= tick - history->window) {
        forget_oldest(history, trash);
    }
    int64_t first = cld__history_at(history, 0)->tick;
    history->oldest = first > tick - history->window ? first : tick - history->window;
    history->newest = tick;
}

void cld__history_clear(cld__history *history, cld_trash *trash) {
    while (history->count > 0) {
        forget_oldest(history, trash);
    }
}

void cld__history_free(cld__history *history, cld_allocator *allocator) {
    cld__free(allocator, history->entries, history->capacity * sizeof *history->entries);
}
