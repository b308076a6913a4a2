#include "core/storage/cow_array.h"

static cld__cow_array_node *create_node(cld_allocator *allocator) {
    return cld__cow_create(allocator, CLD__WIDE, sizeof(cld__cow_array_node));
}

cld_status cld__cow_array_own(cld__cow_array *array, uint32_t index, cld_allocator *allocator,
                              cld__cow_node ***link) {
    while ((uint64_t)index >> (array->levels * CLD__COW_ARRAY_BITS) != 0) {
        cld__cow_array_node *top = create_node(allocator);
        if (top == NULL) {
            return CLD_NO_MEMORY;
        }
        top->children[0] = array->root;
        array->root = &top->block;
        array->levels++;
    }
    cld__cow_node **at = &array->root;
    for (uint32_t shift = array->levels * CLD__COW_ARRAY_BITS; shift > 0;) {
        shift -= CLD__COW_ARRAY_BITS;
        if (*at == NULL) {
            *at = (cld__cow_node *)create_node(allocator);
        }
        CLD_TRY(*at != NULL ? cld__cow_own(at, allocator) : CLD_NO_MEMORY);
        at = &((cld__cow_array_node *)*at)->children[(index >> shift) % CLD__WIDE_LINKS];
    }
    *link = at;
    return CLD_OK;
}

/* A subtree, padding an array that has fewer levels than the one it is compared with. */
static cld__cow_array child_of(cld__cow_array part, uint32_t levels, uint32_t index) {
    if (part.levels < levels || part.root == NULL) {
        return index == 0 ? part : (cld__cow_array){0};
    }
    return (cld__cow_array){((cld__cow_array_node *)part.root)->children[index], levels - 1};
}

/* Recurses once per level; 32-bit indexes need six at most. */
static cld_status compare(cld__cow_array earlier, cld__cow_array later, uint32_t prefix,
                          cld__cow_array_visitor *visit, void *user) {
    if (later.levels == 0) {
        return visit(user, prefix, earlier.root, later.root);
    }
    for (uint32_t i = 0; i < CLD__WIDE_LINKS; i++) {
        cld__cow_array is = {((cld__cow_array_node *)later.root)->children[i], later.levels - 1};
        if (is.root == NULL) {
            break;
        }
        cld__cow_array was = child_of(earlier, later.levels, i);
        if (is.root != was.root) {
            CLD_TRY(compare(was, is, prefix << CLD__COW_ARRAY_BITS | i, visit, user));
        }
    }
    return CLD_OK;
}

cld_status cld__cow_array_compare(const cld__cow_array *earlier, const cld__cow_array *later,
                                  cld__cow_array_visitor *visit, void *user) {
    cld__cow_array start = *earlier;
    while (start.levels > later->levels && start.root != NULL) {
        start = child_of(start, start.levels, 0);
    }
    if (later->root == NULL || later->root == start.root) {
        return CLD_OK;
    }
    return compare(start, *later, 0, visit, user);
}
