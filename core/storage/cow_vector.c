#include "core/storage/cow_vector.h"

enum { GROWTH = 8 }; /* items; it divides a page */

static cld_status grow(cld__cow_node **link, size_t size, cld_allocator *allocator) {
    cld__cow_node *page = cld__cow_create(allocator, CLD__PLAIN, size);
    if (page == NULL) {
        return CLD_NO_MEMORY;
    }
    if (*link != NULL) {
        memcpy(page + 1, *link + 1, cld__cow_size(*link) - sizeof *page);
    }
    cld__cow_release(*link);
    *link = page;
    return CLD_OK;
}

void *cld__vector_own(cld__cow_array *vector, uint32_t index, size_t item_size,
                      cld_allocator *allocator) {
    cld__cow_node **link = NULL;
    if (cld__cow_array_own(vector, index / CLD__VECTOR_PAGE, allocator, &link) != CLD_OK) {
        return NULL;
    }
    size_t offset = sizeof(cld__cow_node) + index % CLD__VECTOR_PAGE * item_size;
    cld_status status = *link != NULL && offset < cld__cow_size(*link)
                            ? cld__cow_own(link, allocator)
                            : grow(link, offset + GROWTH * item_size, allocator);
    return status == CLD_OK ? (char *)*link + offset : NULL;
}
