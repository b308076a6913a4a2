#include "core/storage/cow_vector.h"

/* A page grows by one item at first, and from this size on by this many. */
enum { GROWTH = 7 };
_Static_assert(CLD__VECTOR_PAGE % GROWTH == 0, "growth ends at a full page");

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

void *cld__vector_own(cld__cow_vector *vector, uint32_t index, size_t item_size,
                      cld_allocator *allocator) {
    uint32_t page = index / CLD__VECTOR_PAGE, item = index % CLD__VECTOR_PAGE;
    cld__cow_node **link = &vector->head;
    if (page > 0 && cld__cow_array_own(&vector->tail, page - 1, allocator, &link) != CLD_OK) {
        return NULL;
    }
    size_t offset = sizeof(cld__cow_node) + item * item_size;
    size_t room = item < GROWTH ? 1 : GROWTH - item % GROWTH;
    cld_status status = *link != NULL && offset + item_size <= cld__cow_size(*link)
                            ? cld__cow_own(link, allocator)
                            : grow(link, offset + room * item_size, allocator);
    return status == CLD_OK ? (char *)*link + offset : NULL;
}

typedef struct page_visitor {
    cld__cow_array_visitor *visit;
    void *user;
} page_visitor;

static cld_status visit_tail_page(void *user, uint32_t index, const cld__cow_node *earlier,
                                  const cld__cow_node *later) {
    const page_visitor *visitor = user;
    return visitor->visit(visitor->user, (index + 1) * CLD__VECTOR_PAGE, earlier, later);
}

cld_status cld__vector_compare(const cld__cow_vector *earlier, const cld__cow_vector *later,
                               cld__cow_array_visitor *visit, void *user) {
    if (later->head != NULL && later->head != earlier->head) {
        CLD_TRY(visit(user, 0, earlier->head, later->head));
    }
    return cld__cow_array_compare(&earlier->tail, &later->tail, visit_tail_page,
                                  &(page_visitor){visit, user});
}
