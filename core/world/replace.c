/* Replacing a world's present by another's, in two steps. */
#include "core/world/world.h"

struct cld_handover {
    cld_world *world;
    cld__snapshot present;
};

static const cld__slot *place_of(const cld__changes *changes, size_t index) {
    return changes->items[index].later;
}

static void prefetch_names(const cld__snapshot *snapshot, const cld__changes *changes,
                           size_t start) {
    const char *names[CLD__BATCH];
    size_t count = 0;
    for (size_t i = start; i < changes->count && i < start + CLD__BATCH; i++) {
        if (place_of(changes, i)->def != NULL) {
            names[count++] = cld__slot_name(place_of(changes, i));
        }
    }
    cld__name_table_guess_many(&snapshot->table, &snapshot->slots, names, count, NULL);
}

/* Is given a collider of one state, and the one of that name in the other, or NULL. */
typedef cld_status mender(cld_handover *handover, uint32_t id, const cld__slot *slot,
                          const cld__slot *namesake);

static cld_status delete_if_absent(cld_handover *handover, uint32_t id, const cld__slot *slot,
                                   const cld__slot *namesake) {
    (void)slot;
    return namesake == NULL
               ? cld__snapshot_delete(&handover->present, id, handover->world->allocator)
               : CLD_OK;
}

static cld_status put_if_different(cld_handover *handover, uint32_t id, const cld__slot *slot,
                                   const cld__slot *namesake) {
    (void)id;
    cld_collider wanted = cld__slot_collider(slot);
    cld_collider current = namesake != NULL ? cld__slot_collider(namesake) : (cld_collider){0};
    bool same = namesake != NULL && cld_collider_equal(&current, &wanted);
    return same ? CLD_OK
                : cld__snapshot_put(&handover->present, &wanted, handover->world->allocator, NULL);
}

/* Goes through the colliders of `snapshot` that it doesn't share with `other`. */
static cld_status mend_each(cld_handover *handover, const cld__snapshot *snapshot,
                            const cld__snapshot *other, mender *mend) {
    cld_work work = {INT64_MAX, handover->world->allocator};
    cld__changes changes = {0};
    cld_status status = cld__slots_compare(&other->slots, &snapshot->slots, &work, &changes);
    for (size_t i = 0; status == CLD_OK && i < changes.count; i++) {
        if (i % CLD__BATCH == 0) {
            prefetch_names(other, &changes, i);
        }
        const cld__slot *slot = place_of(&changes, i);
        if (slot->def != NULL) {
            uint32_t unused = 0;
            status = mend(handover, changes.items[i].id, slot,
                          cld__snapshot_find(other, cld__slot_name(slot), &unused));
        }
    }
    cld__free(work.scratch, changes.items, changes.capacity * sizeof *changes.items);
    return status;
}

/* History follows a body by its id, so a world that has some keeps its own. */
static cld_status apply_difference(cld_handover *handover, const cld__snapshot *source) {
    const cld__snapshot *old = &handover->world->present;
    CLD_TRY(mend_each(handover, old, source, delete_if_absent));
    return mend_each(handover, source, old, put_if_different);
}

cld_status cld_handover_prepare(cld_world *world, cld_world *source, cld_handover **handover) {
    *handover = NULL;
    cld_handover *made = cld__allocate(world->allocator, sizeof *made);
    if (made == NULL) {
        return CLD_NO_MEMORY;
    }
    bool ticked = cld__has_ticked(world);
    *made = (cld_handover){world, cld__snapshot_share(ticked ? &world->present : &source->present)};
    cld_status status = ticked ? apply_difference(made, &source->present) : CLD_OK;
    if (status != CLD_OK) {
        cld_handover_cancel(made);
        return status;
    }
    *handover = made;
    return CLD_OK;
}

void cld_handover_commit(cld_handover *handover) {
    cld__snapshot_replace(&handover->world->present, handover->present);
    cld__free(handover->world->allocator, handover, sizeof *handover);
}

void cld_handover_cancel(cld_handover *handover) {
    cld__snapshot_release(&handover->present, NULL);
    cld__free(handover->world->allocator, handover, sizeof *handover);
}
