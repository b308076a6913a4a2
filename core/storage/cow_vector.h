/* A persistent vector of plain values: pages of 64 in a cld__cow_array. The caller keeps the count
 * and the item size. The last page is only as large as the count needs. */
#ifndef CORE_STORAGE_COW_VECTOR_H
#define CORE_STORAGE_COW_VECTOR_H

#include "core/storage/cow_array.h"

enum { CLD__VECTOR_PAGE = 64 };

static inline const void *cld__vector_at(const cld__cow_array *vector, uint32_t index,
                                         size_t item_size) {
    const cld__cow_node *page = *cld__cow_array_link(vector, index / CLD__VECTOR_PAGE);
    return (const char *)(page + 1) + index % CLD__VECTOR_PAGE * item_size;
}

/* Makes an item writable and returns it, or NULL when memory runs out. `index` may be the count,
 * which appends an item. */
void *cld__vector_own(cld__cow_array *vector, uint32_t index, size_t item_size,
                      cld_allocator *allocator);

#endif
