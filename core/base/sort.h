/* A merge sort on 64-bit keys. The key decides most comparisons without dereferencing the item. */
#ifndef CORE_BASE_SORT_H
#define CORE_BASE_SORT_H

#include "core/base/support.h"

typedef struct cld__sort_item {
    uint64_t key;
    const void *item;
} cld__sort_item;

/* Orders two items with equal keys, as strcmp does. */
typedef int cld__tie_break(const void *a, const void *b);

/* Stable, and O(n log n) on any input. Without `tie`, equal keys keep their order. */
cld_status cld__sort(cld__sort_item *items, size_t count, cld__tie_break *tie, cld_work *work);

/* The name's first eight bytes, big-endian, so that keys sort as their names do. */
uint64_t cld__name_key(const char *name);
/* The tie-break for items that are names. */
int cld__compare_names(const void *a, const void *b);

/* Scratch memory for `count` items, above 0, or NULL. */
cld__sort_item *cld__sort_item_create(size_t count, cld_work *work);
void cld__sort_item_free(cld__sort_item *items, size_t count, cld_work *work);

/* The bit length of `count`: the number of comparisons in a binary search. */
static inline size_t cld__halvings(size_t count) {
    return count > 0 ? (size_t)(64 - __builtin_clzll(count)) : 0;
}

#endif
