#include "core/storage/slots.h"

_Static_assert(sizeof(cld__slot) == CLD__SLOT_SIZE, "CLD__PAGE's layout");

cld_status cld__slot_own(cld__slots *slots, uint32_t id, cld_allocator *allocator,
                         cld__slot **slot) {
    cld__cow_node **link = NULL;
    CLD_TRY(cld__cow_array_own(&slots->pages, id / CLD__PAGE_LINKS, allocator, &link));
    if (*link == NULL) {
        *link = cld__cow_create(allocator, CLD__PAGE, sizeof(cld__page));
    }
    CLD_TRY(*link != NULL ? cld__cow_own(link, allocator) : CLD_NO_MEMORY);
    *slot = &((cld__page *)*link)->slots[id % CLD__PAGE_LINKS];
    return CLD_OK;
}

cld_status cld__slot_claim(cld__slots *slots, cld_allocator *allocator, uint32_t *id,
                           cld__slot **slot) {
    /* A base's free ids are scattered over its pages, each of which a mover would copy at every
     * tick. New ids lie side by side, so they are preferred until half of all ids are wasted. */
    bool inherited = slots->first_free == slots->first_inherited;
    bool reused = !inherited || slots->free_count > slots->count / 2;
    *id = reused ? slots->first_free - 1 : slots->count;
    CLD_TRY(*id <= CLD__ID_MASK ? cld__slot_own(slots, *id, allocator, slot) : CLD_NO_MEMORY);
    if (reused) {
        slots->first_free = (*slot)->next_free;
        slots->first_inherited = inherited ? slots->first_free : slots->first_inherited;
        slots->free_count--;
    } else {
        slots->count++;
    }
    assert((*slot)->def == NULL);
    (*slot)->generation++;
    return CLD_OK;
}

void cld__slot_vacate(cld__slots *slots, uint32_t id, cld__slot *slot) {
    assert(slot->def != NULL);
    cld__cow_release(slot->def);
    *slot = (cld__slot){.generation = slot->generation, .next_free = slots->first_free};
    slots->first_free = id + 1;
    slots->free_count++;
}
