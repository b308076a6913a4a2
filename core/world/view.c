/* Lookup and iteration by name, in the present or the past. */
#include "core/world/rewind.h"
#include "core/world/world.h"

enum { SEEK_STEPS = 40, VISIT_STEPS = 4 };

bool cld_view_get(const cld_view *view, const char *name, cld_collider *collider) {
    cld__time_slice slice;
    cld__candidate found;
    if (!cld__slice_of(view, &slice) || !cld__slice_find(&slice, name, &found)) {
        return false;
    }
    *collider = cld__slice_collider(&slice, &found);
    return true;
}

bool cld_view_body(const cld_view *view, const char *name, cld_body *body) {
    if (!view->past && name != NULL) {
        uint32_t id = 0;
        const cld__slot *slot =
            cld__name_cache_find(view->world->name_cache, &view->world->present.catalog, name, &id);
        if (slot != NULL) {
            *body = cld__slot_body(slot, cld__pose_in(&view->world->present.movers.poses, slot));
        }
        return slot != NULL;
    }
    cld__time_slice slice;
    cld__candidate found;
    if (!cld__slice_of(view, &slice) || !cld__slice_find(&slice, name, &found)) {
        return false;
    }
    *body = cld__slice_body(&slice, &found);
    return true;
}

cld_status cld_view_each(const cld_view *view, const char *from, cld_work *work,
                         cld_collider_visitor *visit, void *user) {
    cld__time_slice slice;
    if (!cld__slice_of(view, &slice)) {
        return CLD_OUT_OF_HISTORY;
    }
    CLD_TRY(cld__spend(work, SEEK_STEPS));
    cld__cursor cursor;
    cld__slice_seek(&slice, from != NULL ? from : "", &cursor);
    for (cld__candidate found; cld__slice_next(&slice, &cursor, &found);) {
        CLD_TRY(cld__spend(work, VISIT_STEPS));
        cld_collider collider = cld__slice_collider(&slice, &found);
        if (!visit(user, &collider)) {
            break;
        }
    }
    return CLD_OK;
}
