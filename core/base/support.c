#include "core/base/support.h"

#include <stdlib.h>

const char *cld_status_text(cld_status status) {
    switch (status) {
    case CLD_OK:
        return "ok";
    case CLD_NO_MEMORY:
        return "out of memory";
    case CLD_TOO_COSTLY:
        return "the work budget ran out";
    case CLD_INVALID:
        return "invalid argument";
    case CLD_NOT_FOUND:
        return "not found";
    case CLD_STALE_TICK:
        return "the tick is not above the last";
    case CLD_OUT_OF_HISTORY:
        return "that moment is not in the history";
    }
    return "unknown status";
}

void *cld__allocate(cld_allocator *allocator, size_t size) {
    return allocator != NULL ? allocator->resize(allocator, NULL, 0, size) : malloc(size);
}

void cld__free(cld_allocator *allocator, void *block, size_t size) {
    if (allocator == NULL) {
        free(block);
    } else if (block != NULL) {
        allocator->resize(allocator, block, size, 0);
    }
}

void *cld__reserve(cld_allocator *allocator, void *items, size_t *capacity, size_t count,
                   size_t item_size) {
    enum { LEAST_CAPACITY = 8 };
    if (items != NULL && count <= *capacity) {
        return items;
    }
    size_t grown = *capacity > 0 ? *capacity * 2 : LEAST_CAPACITY;
    grown = grown > count ? grown : count;
    size_t size = 0;
    if (__builtin_mul_overflow(grown, item_size, &size)) {
        return NULL;
    }
    void *moved = allocator != NULL
                      ? allocator->resize(allocator, items, *capacity * item_size, size)
                      : realloc(items, size);
    if (moved != NULL) {
        *capacity = grown;
    }
    return moved;
}

bool cld__refill(cld_work *work) {
    if (work->refill != NULL) {
        work->refill(work);
    }
    return work->steps >= 0;
}
