#include "core/storage/slots.h"

_Static_assert(sizeof(cld__slot) == CLD__SLOT_SIZE, "CLD__PAGE's layout");

enum { PAGE_STEPS = 4 };

static const cld__slot NEVER_USED;

const cld__slot *cld__slot_or_free(const cld__slots *slots, uint32_t id) {
    return id < slots->count ? cld__slot_at(slots, id) : &NEVER_USED;
}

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
    (*slot)->generation++;
    return CLD_OK;
}

void cld__slot_vacate(cld__slots *slots, uint32_t id, cld__slot *slot) {
    cld__cow_release(slot->def);
    *slot = (cld__slot){.generation = slot->generation, .next_free = slots->first_free};
    slots->first_free = id + 1;
    slots->free_count++;
}

typedef struct comparison {
    cld__changes *changes;
    cld_work *work;
} comparison;

static cld_status compare_pages(void *user, uint32_t index, const cld__cow_node *earlier,
                                const cld__cow_node *later) {
    comparison *job = user;
    cld__changes *changes = job->changes;
    CLD_TRY(cld__spend(job->work, PAGE_STEPS));
    cld__change *items = cld__reserve(cld__scratch(job->work), changes->items, &changes->capacity,
                                      changes->count + CLD__PAGE_LINKS, sizeof *items);
    if (items == NULL) {
        return CLD_NO_MEMORY;
    }
    changes->items = items;
    for (uint32_t i = 0; i < CLD__PAGE_LINKS; i++) {
        const cld__slot *was =
            earlier != NULL ? &((const cld__page *)earlier)->slots[i] : &NEVER_USED;
        const cld__slot *is = &((const cld__page *)later)->slots[i];
        if (cld__slot_changed(was, is)) {
            items[changes->count++] = (cld__change){index * CLD__PAGE_LINKS + i, was, is};
        }
    }
    return CLD_OK;
}

cld_status cld__slots_compare(const cld__slots *earlier, const cld__slots *later, cld_work *work,
                              cld__changes *changes) {
    comparison job = {changes, work};
    return cld__cow_array_compare(&earlier->pages, &later->pages, compare_pages, &job);
}
