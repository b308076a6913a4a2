#include "core/world/state.h"

enum { SLOT_PAGE_STEPS = 4, CHANGE_STEPS = 4, POSE_PAGE_STEPS = 16 };

typedef struct comparison {
    cld__state earlier, later;
    cld__changes *changes;
    cld_work *work;
} comparison;

void cld__changes_free(cld__changes *changes, cld_work *work) {
    cld__free(cld__scratch(work), changes->items, changes->capacity * sizeof *changes->items);
    *changes = (cld__changes){0};
}

static cld_status begin_page(const comparison *job, size_t steps, size_t count) {
    cld__changes *changes = job->changes;
    CLD_TRY(cld__spend(job->work, steps));
    cld__change *items = cld__reserve(cld__scratch(job->work), changes->items, &changes->capacity,
                                      changes->count + count, sizeof *items);
    if (items == NULL) {
        return CLD_NO_MEMORY;
    }
    changes->items = items;
    return CLD_OK;
}

static cld_status compare_slot_pages(void *user, uint32_t index, const cld__cow_node *earlier,
                                     const cld__cow_node *later) {
    static const cld__page unused = {.slots = {{.def = NULL}}};
    const comparison *job = user;
    CLD_TRY(begin_page(job, SLOT_PAGE_STEPS, CLD__PAGE_LINKS));
    const cld__slot *was = (earlier != NULL ? (const cld__page *)earlier : &unused)->slots;
    const cld__slot *is = ((const cld__page *)later)->slots;
    for (uint32_t i = 0; i < CLD__PAGE_LINKS; i++) {
        cld__change change = {index * CLD__PAGE_LINKS + i,
                              {&was[i], cld__pose_in(job->earlier.poses, &was[i])},
                              {&is[i], cld__pose_in(job->later.poses, &is[i])}};
        if (cld__changed(&change)) {
            CLD_TRY(cld__spend(job->work, CHANGE_STEPS));
            job->changes->items[job->changes->count++] = change;
        }
    }
    return CLD_OK;
}

cld_status cld__compare_slots(cld__state earlier, cld__state later, cld_work *work,
                              cld__changes *changes) {
    comparison job = {earlier, later, changes, work};
    return cld__cow_array_compare(&earlier.catalog->slots.pages, &later.catalog->slots.pages,
                                  compare_slot_pages, &job);
}

/* Movers whose slots are not shared are left to compare_slot_pages. */
static cld_status compare_pose_pages(void *user, uint32_t first, const cld__cow_node *earlier,
                                     const cld__cow_node *later) {
    const comparison *job = user;
    const cld__catalog *before = job->earlier.catalog, *after = job->later.catalog;
    CLD_TRY(begin_page(job, POSE_PAGE_STEPS, CLD__VECTOR_PAGE));
    for (uint32_t i = 0, index = first;
         i < CLD__VECTOR_PAGE && index < before->mover_count && index < after->mover_count;
         i++, index++) {
        const cld_pose *was = (const cld_pose *)(earlier + 1) + i;
        const cld_pose *is = (const cld_pose *)(later + 1) + i;
        const cld__slot *slot = cld__same_pose(*was, *is) ? NULL : cld__mover_slot(after, index);
        uint32_t id = cld__mover_id(after, index);
        if (slot != NULL && slot == cld__slot_or_free(&before->slots, id)) {
            job->changes->items[job->changes->count++] = (cld__change){id, {slot, was}, {slot, is}};
        }
    }
    return CLD_OK;
}

cld_status cld__compare_states(cld__state earlier, cld__state later, cld_work *work,
                               cld__changes *changes) {
    CLD_TRY(cld__compare_slots(earlier, later, work, changes));
    comparison job = {earlier, later, changes, work};
    return cld__vector_compare(earlier.poses, later.poses, compare_pose_pages, &job);
}
