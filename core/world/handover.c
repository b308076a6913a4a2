/* Replacing a world's present by another's, in two steps. */
#include "core/world/world.h"

struct cld_handover {
    cld_world *world;
    cld__state present;
};

static cld_status delete_absent(cld__state *changed, const cld_world *world,
                                const cld__state *source) {
    const cld__state *old = &world->present;
    cld__cursor cursor;
    cld__order_seek(&old->order, &old->places, "", &cursor);
    for (uint32_t id = cld__cursor_next(&cursor); id != CLD__NO_ID;
         id = cld__cursor_next(&cursor)) {
        uint32_t unused = 0;
        const char *name = cld__place_name(cld__place_at(&old->places, id));
        if (cld__state_find(source, name, &unused) == NULL) {
            CLD_TRY(cld__state_delete(changed, id, world->allocator));
        }
    }
    return CLD_OK;
}

static bool is_already(const cld__place *place, const cld_collider *collider) {
    return place != NULL && cld__same_pose(place->pose, collider->pose) &&
           place->fit == collider->fit && cld__place_is_sensor(place) == collider->sensor &&
           cld__record_matches(cld__place_record(place), collider);
}

static cld_status put_different(cld__state *changed, const cld_world *world,
                                const cld__state *source) {
    cld__cursor cursor;
    cld__order_seek(&source->order, &source->places, "", &cursor);
    for (uint32_t id = cld__cursor_next(&cursor); id != CLD__NO_ID;
         id = cld__cursor_next(&cursor)) {
        uint32_t unused = 0;
        cld_collider wanted = cld__place_collider(cld__place_at(&source->places, id));
        if (!is_already(cld__state_find(changed, wanted.name, &unused), &wanted)) {
            CLD_TRY(cld__state_put(changed, &wanted, world->allocator, NULL));
        }
    }
    return CLD_OK;
}

/* History follows a body by its id, so a world that has some keeps its own. */
static cld_status apply_difference(cld_handover *handover, const cld__state *source) {
    CLD_TRY(delete_absent(&handover->present, handover->world, source));
    return put_different(&handover->present, handover->world, source);
}

cld_status cld_handover_prepare(cld_world *world, cld_world *source, cld_handover **handover) {
    *handover = NULL;
    cld_handover *made = cld__allocate(world->allocator, sizeof *made);
    if (made == NULL) {
        return CLD_NO_MEMORY;
    }
    bool ticked = cld__has_ticked(world);
    *made = (cld_handover){world, cld__state_share(ticked ? &world->present : &source->present)};
    cld_status status = ticked ? apply_difference(made, &source->present) : CLD_OK;
    if (status != CLD_OK) {
        cld_handover_cancel(made);
        return status;
    }
    *handover = made;
    return CLD_OK;
}

void cld_handover_commit(cld_handover *handover) {
    cld__state_replace(&handover->world->present, handover->present);
    cld__free(handover->world->allocator, handover, sizeof *handover);
}

void cld_handover_cancel(cld_handover *handover) {
    cld__state_release(&handover->present);
    cld__free(handover->world->allocator, handover, sizeof *handover);
}
