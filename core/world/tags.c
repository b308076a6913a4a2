/* Whether any collider has a tag. There is no index by tag, but the collider that had it last time
 * nearly always still does. */
#include "core/world/world.h"

enum { SLOTS_A_STEP = 2 };

static bool slot_has_tag(const cld__slot *slot, const char *tag) {
    if (slot->def == NULL) {
        return false;
    }
    const cld__user_data *user_data = cld__def_user_data(cld__slot_def(slot));
    for (uint32_t i = 0; i < user_data->tag_count; i++) {
        if (strcmp(user_data->tags[i], tag) == 0) {
            return true;
        }
    }
    return false;
}

cld_status cld_world_has_tag(cld_world *world, const char *tag, cld_work *work, bool *has) {
    const cld__slots *slots = &world->present.catalog.slots;
    uint32_t *hints = world->tag_hints;
    *has = true;
    for (size_t i = 0; i < CLD__TAG_HINTS; i++) {
        if (slot_has_tag(cld__slot_or_free(slots, hints[i]), tag)) {
            return CLD_OK;
        }
    }
    /* A pass that runs out of budget leaves the next to go on from there. */
    for (uint32_t i = 0; i < slots->count; i++) {
        CLD_TRY(cld__spend(work, i % SLOTS_A_STEP == 0));
        world->tag_cursor = world->tag_cursor + 1 < slots->count ? world->tag_cursor + 1 : 0;
        if (slot_has_tag(cld__slot_at(slots, world->tag_cursor), tag)) {
            memmove(hints + 1, hints, (CLD__TAG_HINTS - 1) * sizeof *hints);
            hints[0] = world->tag_cursor;
            return CLD_OK;
        }
    }
    *has = false;
    return CLD_OK;
}
