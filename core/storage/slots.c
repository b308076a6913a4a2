#include "core/storage/slots.h"

_Static_assert(sizeof(cld__place) == CLD__PLACE_SIZE, "CLD__PAGE's layout");

enum { PAGE_STEPS = 4 };

static const cld__place NEVER_USED;

const cld__place *cld__place_or_free(const cld__places *places, uint32_t id) {
    return id < places->count ? cld__place_at(places, id) : &NEVER_USED;
}

cld_status cld__place_own(cld__places *places, uint32_t id, cld_allocator *allocator,
                          cld__place **place) {
    cld__block **link = NULL;
    CLD_TRY(cld__radix_own(&places->pages, id / CLD__PAGE_LINKS, allocator, &link));
    if (*link == NULL) {
        *link = cld__block_create(allocator, CLD__PAGE, sizeof(cld__page));
    }
    CLD_TRY(*link != NULL ? cld__block_own(link, allocator) : CLD_NO_MEMORY);
    *place = &((cld__page *)*link)->places[id % CLD__PAGE_LINKS];
    return CLD_OK;
}

cld_status cld__place_claim(cld__places *places, cld_allocator *allocator, uint32_t *id,
                            cld__place **place) {
    /* A base's free ids are scattered over its pages, each of which a mover would copy at every
     * tick. New ids lie side by side, so they are preferred until half of all ids are wasted. */
    bool inherited = places->first_free == places->first_inherited;
    bool reused = !inherited || places->free_count > places->count / 2;
    *id = reused ? places->first_free - 1 : places->count;
    CLD_TRY(*id <= CLD__ID_MASK ? cld__place_own(places, *id, allocator, place) : CLD_NO_MEMORY);
    if (reused) {
        places->first_free = (*place)->next_free;
        places->first_inherited = inherited ? places->first_free : places->first_inherited;
        places->free_count--;
    } else {
        places->count++;
    }
    (*place)->life++;
    return CLD_OK;
}

void cld__place_vacate(cld__places *places, uint32_t id, cld__place *place) {
    cld__block_release(place->record);
    *place = (cld__place){.life = place->life, .next_free = places->first_free};
    places->first_free = id + 1;
    places->free_count++;
}

typedef struct comparison {
    cld__changes *changes;
    cld_work *work;
} comparison;

static cld_status compare_pages(void *user, uint32_t index, const cld__block *earlier,
                                const cld__block *later) {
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
        const cld__place *was =
            earlier != NULL ? &((const cld__page *)earlier)->places[i] : &NEVER_USED;
        const cld__place *is = &((const cld__page *)later)->places[i];
        if (cld__place_changed(was, is)) {
            items[changes->count++] = (cld__change){index * CLD__PAGE_LINKS + i, was, is};
        }
    }
    return CLD_OK;
}

cld_status cld__places_compare(const cld__places *earlier, const cld__places *later, cld_work *work,
                               cld__changes *changes) {
    comparison job = {changes, work};
    return cld__radix_compare(&earlier->pages, &later->pages, compare_pages, &job);
}
