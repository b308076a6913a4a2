/* A copy-on-write array of blocks, which grows without ever moving what it holds. */
#ifndef CORE_STORAGE_COW_ARRAY_H
#define CORE_STORAGE_COW_ARRAY_H

#include "core/storage/cow.h"

enum { CLD__RADIX_BITS = 6 };

typedef struct cld__radix {
    cld__block *root; /* with no levels, the block at index 0 */
    uint32_t levels;
} cld__radix;

typedef struct cld__radix_node {
    cld__block block;
    cld__block *children[CLD__WIDE_LINKS];
} cld__radix_node;

/* Where the link to the block at `index` is kept. cld__radix_own has been called for that index. */
static inline cld__block *const *cld__radix_link(const cld__radix *radix, uint32_t index) {
    cld__block *const *link = &radix->root;
    for (uint32_t shift = radix->levels * CLD__RADIX_BITS; shift > 0;) {
        shift -= CLD__RADIX_BITS;
        link = &((const cld__radix_node *)*link)->children[(index >> shift) % CLD__WIDE_LINKS];
    }
    return link;
}

/* Finds or makes the link at `index`, ready to be changed. A new one is NULL. */
cld_status cld__radix_own(cld__radix *radix, uint32_t index, cld_allocator *allocator,
                          cld__block ***link);

/* Visits, in order, the indexes at which `later` has a block, and `earlier` hasn't the same.
 * What they share is passed over whole. `earlier` may be NULL for the visitor. */
typedef cld_status cld__radix_visitor(void *user, uint32_t index, const cld__block *earlier,
                                      const cld__block *later);
cld_status cld__radix_compare(const cld__radix *earlier, const cld__radix *later,
                              cld__radix_visitor *visit, void *user);

#endif
