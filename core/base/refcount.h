/* Atomic reference counts, so that worlds which share memory can be used on different threads. */
#ifndef CORE_BASE_REFCOUNT_H
#define CORE_BASE_REFCOUNT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef _Atomic uint32_t cld__refcount;

static inline void cld__ref_add(cld__refcount *count) {
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

/* Whether the caller holds the only reference, and so may write to the object. */
static inline bool cld__ref_is_unique(const cld__refcount *count) {
    return atomic_load_explicit(count, memory_order_acquire) == 1;
}

/* Gives up a reference. True if it was the last, which takes no locked instruction. */
static inline bool cld__ref_drop(cld__refcount *count) {
    return cld__ref_is_unique(count) ||
           atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}

#endif
