/* A persistent vector of plain values, in pages that are copied on write. The caller keeps the
 * count and the item size. The last page is only about as large as the count needs. */
#ifndef CORE_STORAGE_COW_VECTOR_H
#define CORE_STORAGE_COW_VECTOR_H

#include "core/storage/cow_array.h"

/* One less than a power of two: with its header, a page then fills one of the size classes that
 * allocators round up to, where 64 items would waste most of the next. */
enum { CLD__VECTOR_PAGE = 63 };

/* The first page is linked directly, so that up to two need no radix node. */
typedef struct cld__cow_vector {
    cld__cow_node *head;
    cld__cow_array tail;
} cld__cow_vector;

/* Writes its counted references, either of which may be NULL, and returns the end of them. */
enum { CLD__VECTOR_ROOTS = 2 };
static inline cld__cow_node **cld__vector_roots(const cld__cow_vector *vector,
                                                cld__cow_node **roots) {
    roots[0] = vector->head;
    roots[1] = vector->tail.root;
    return roots + CLD__VECTOR_ROOTS;
}

static inline void cld__vector_retain(const cld__cow_vector *vector) {
    cld__cow_retain(vector->head);
    cld__cow_retain(vector->tail.root);
}

static inline void cld__vector_release(const cld__cow_vector *vector) {
    cld__cow_release(vector->head);
    cld__cow_release(vector->tail.root);
}

static inline const void *cld__vector_at(const cld__cow_vector *vector, uint32_t index,
                                         size_t item_size) {
    if (index < CLD__VECTOR_PAGE) {
        return (const char *)(vector->head + 1) + index * item_size;
    }
    const cld__cow_node *page = *cld__cow_array_link(&vector->tail, index / CLD__VECTOR_PAGE - 1);
    return (const char *)(page + 1) + index % CLD__VECTOR_PAGE * item_size;
}

/* Makes an item's page writable and returns the item, or NULL when memory runs out. `index` may be
 * the count, which appends an item. */
void *cld__vector_own(cld__cow_vector *vector, uint32_t index, size_t item_size,
                      cld_allocator *allocator);

/* As cld__cow_array_compare, with the index of each page's first item. */
cld_status cld__vector_compare(const cld__cow_vector *earlier, const cld__cow_vector *later,
                               cld__cow_array_visitor *visit, void *user);

#endif
