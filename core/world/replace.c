/* Two-phase replacement of a world's colliders by another's: cld_handover. */
#include "core/world/world.h"

struct cld_handover {
    cld_world *world;
    cld__snapshot present;
    cld_status status;
};

static bool apply_change(void *user, const cld_collider *before, const cld_collider *after) {
    cld_handover *handover = user;
    cld__catalog *catalog = &handover->present.catalog;
    cld_allocator *allocator = handover->world->allocator;
    if (after != NULL) {
        handover->status = cld__catalog_put(catalog, after, allocator, NULL);
    } else {
        uint32_t id = CLD__NO_ID;
        cld__catalog_find(catalog, before->name, &id);
        assert(id != CLD__NO_ID);
        handover->status = cld__catalog_delete(catalog, id, allocator);
    }
    return handover->status == CLD_OK;
}

/* History follows a body by its id, so a world that has ticked must keep its own ids. */
static cld_status apply_difference(cld_handover *handover, const cld_world *source) {
    cld_view before = cld_world_now(handover->world), after = cld_world_now(source);
    cld_work work = {.steps = INT64_MAX, .scratch = handover->world->allocator};
    CLD_TRY(cld_view_diff(&before, &after, &work, apply_change, handover));
    return handover->status;
}

cld_status cld_handover_prepare(cld_world *world, cld_world *source, cld_handover **handover) {
    *handover = NULL;
    cld_handover *made = cld__allocate(world->allocator, sizeof *made);
    if (made == NULL) {
        return CLD_NO_MEMORY;
    }
    bool ticked = cld__has_ticked(world);
    *made = (cld_handover){world, cld__snapshot_share(ticked ? &world->present : &source->present),
                           CLD_OK};
    cld_status status = ticked ? apply_difference(made, source) : CLD_OK;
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
