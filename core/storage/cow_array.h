/* A persistent array of nodes: a 64-way radix tree, copied on write along the path to an index. */
#ifndef CORE_STORAGE_COW_ARRAY_H
#define CORE_STORAGE_COW_ARRAY_H

#include "core/storage/cow.h"

enum { CLD__COW_ARRAY_BITS = 6 };

typedef struct cld__cow_array {
    cld__cow_node *root; /* with no levels, the node at index 0 */
    uint32_t levels;
} cld__cow_array;

typedef struct cld__cow_array_node {
    cld__cow_node block;
    cld__cow_node *children[CLD__WIDE_LINKS];
} cld__cow_array_node;

/* The link at `index`, which cld__cow_array_own must have created. */
static inline cld__cow_node *const *cld__cow_array_link(const cld__cow_array *array,
                                                        uint32_t index) {
    cld__cow_node *const *link = &array->root;
    for (uint32_t shift = array->levels * CLD__COW_ARRAY_BITS; shift > 0;) {
        shift -= CLD__COW_ARRAY_BITS;
        link = &((const cld__cow_array_node *)*link)->children[(index >> shift) % CLD__WIDE_LINKS];
    }
    return link;
}

/* Finds or creates the link at `index`, and makes it writable. A new one is NULL. */
cld_status cld__cow_array_own(cld__cow_array *array, uint32_t index, cld_allocator *allocator,
                              cld__cow_node ***link);

/* Visits, in order, the indexes at which `later` has a node and `earlier` has another or none
 * (NULL). Shared subtrees are skipped. */
typedef cld_status cld__cow_array_visitor(void *user, uint32_t index, const cld__cow_node *earlier,
                                          const cld__cow_node *later);
cld_status cld__cow_array_compare(const cld__cow_array *earlier, const cld__cow_array *later,
                                  cld__cow_array_visitor *visit, void *user);

#endif
