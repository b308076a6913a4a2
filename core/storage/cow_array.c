#include "core/storage/cow_array.h"

static cld__radix_node *create_node(cld_allocator *allocator) {
    return cld__block_create(allocator, CLD__WIDE, sizeof(cld__radix_node));
}

cld_status cld__radix_own(cld__radix *radix, uint32_t index, cld_allocator *allocator,
                          cld__block ***link) {
    while ((uint64_t)index >> (radix->levels * CLD__RADIX_BITS) != 0) {
        cld__radix_node *top = create_node(allocator);
        if (top == NULL) {
            return CLD_NO_MEMORY;
        }
        top->children[0] = radix->root;
        radix->root = &top->block;
        radix->levels++;
    }
    cld__block **at = &radix->root;
    for (uint32_t shift = radix->levels * CLD__RADIX_BITS; shift > 0;) {
        shift -= CLD__RADIX_BITS;
        if (*at == NULL) {
            *at = (cld__block *)create_node(allocator);
        }
        CLD_TRY(*at != NULL ? cld__block_own(at, allocator) : CLD_NO_MEMORY);
        at = &((cld__radix_node *)*at)->children[(index >> shift) % CLD__WIDE_LINKS];
    }
    *link = at;
    return CLD_OK;
}

/* Part of an array, as if the array had as many levels as the one it is compared with. */
static cld__radix child_of(cld__radix part, uint32_t levels, uint32_t index) {
    if (part.levels < levels || part.root == NULL) {
        return index == 0 ? part : (cld__radix){0};
    }
    return (cld__radix){((cld__radix_node *)part.root)->children[index], levels - 1};
}

/* Recurses once a level, of which 32-bit indexes need six at most. */
static cld_status compare(cld__radix earlier, cld__radix later, uint32_t prefix,
                          cld__radix_visitor *visit, void *user) {
    if (later.levels == 0) {
        return visit(user, prefix, earlier.root, later.root);
    }
    for (uint32_t i = 0; i < CLD__WIDE_LINKS; i++) {
        cld__radix is = {((cld__radix_node *)later.root)->children[i], later.levels - 1};
        if (is.root == NULL) {
            break;
        }
        cld__radix was = child_of(earlier, later.levels, i);
        if (is.root != was.root) {
            CLD_TRY(compare(was, is, prefix << CLD__RADIX_BITS | i, visit, user));
        }
    }
    return CLD_OK;
}

cld_status cld__radix_compare(const cld__radix *earlier, const cld__radix *later,
                              cld__radix_visitor *visit, void *user) {
    cld__radix start = *earlier;
    while (start.levels > later->levels && start.root != NULL) {
        start = child_of(start, start.levels, 0);
    }
    if (later->root == NULL || later->root == start.root) {
        return CLD_OK;
    }
    return compare(start, *later, 0, visit, user);
}
