#include "core/world/history.h"

void cld__strays_release(cld__strays *strays, cld_trash *trash) {
    cld__block_discard(strays->trees[0].root, trash);
    cld__block_discard(strays->trees[1].root, trash);
}

uint32_t cld__history_find(const cld__history *history, double at) {
    int64_t tick = (int64_t)floor(at);
    int64_t age = history->newest - tick;
    /* With no gaps this is the frame. Gaps can only make it a later one. */
    uint32_t low = age < history->count ? history->count - 1 - (uint32_t)age : 0;
    cld__prefetch(cld__frame_at(history, low), 2 * sizeof(cld__frame));
    uint32_t high = cld__frame_at(history, low)->tick == tick ? low : history->count - 1;
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (cld__frame_at(history, middle)->tick <= tick) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

void cld__history_prefetch(const cld__history *history) {
    if (history->count > history->window) {
        const cld__frame *oldest = cld__frame_at(history, 0);
        cld__prefetch(oldest->state.places.pages.root, sizeof(cld__radix_node));
        cld__prefetch(oldest->state.trees[oldest->state.active].root, sizeof(cld__tree_branch));
        __builtin_prefetch(oldest->strays.trees[0].root);
    }
}

cld_status cld__history_reserve(cld__history *history, cld_allocator *allocator) {
    /* The window takes in both of its ends, and a frame is added before the oldest goes. */
    uint32_t most = history->window + 2;
    if (history->count < history->capacity) {
        return CLD_OK;
    }
    uint32_t capacity = history->capacity * 2 + 2 < most ? history->capacity * 2 + 2 : most;
    cld__frame *frames = cld__allocate(allocator, capacity * sizeof *frames);
    if (frames == NULL) {
        return CLD_NO_MEMORY;
    }
    for (uint32_t i = 0; i < history->count; i++) {
        frames[i] = *cld__frame_at(history, i);
    }
    cld__free(allocator, history->frames, history->capacity * sizeof *frames);
    history->frames = frames;
    history->capacity = capacity;
    history->start = 0;
    return CLD_OK;
}

static void forget_oldest(cld__history *history, cld_trash *trash) {
    cld__frame *oldest = cld__frame_at(history, 0);
    cld__state_release(&oldest->state, trash);
    cld__strays_release(&oldest->strays, trash);
    history->start = history->start + 1 < history->capacity ? history->start + 1 : 0;
    history->count--;
}

void cld__history_record(cld__history *history, int64_t tick, const cld__state *state,
                         cld__strays strays, cld_trash *trash) {
    if (history->count > 0) {
        cld__newest_frame(history)->strays = strays;
    }
    *cld__frame_at(history, history->count++) =
        (cld__frame){.tick = tick, .state = cld__state_share(state)};
    /* After a gap, a frame from before the window still says what the window begins with. */
    while (history->count > 1 && cld__frame_at(history, 1)->tick <= tick - history->window) {
        forget_oldest(history, trash);
    }
    int64_t first = cld__frame_at(history, 0)->tick;
    history->oldest = first > tick - history->window ? first : tick - history->window;
    history->newest = tick;
}

void cld__history_clear(cld__history *history, cld_trash *trash) {
    while (history->count > 0) {
        forget_oldest(history, trash);
    }
}

void cld__history_free(cld__history *history, cld_allocator *allocator) {
    cld__free(allocator, history->frames, history->capacity * sizeof *history->frames);
}
