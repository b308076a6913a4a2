/* Colliders by name, now or in the past. */
#include "core/world/rewind.h"
#include "core/world/world.h"

enum { SEEK_STEPS = 40, VISIT_STEPS = 4 };

static cld_collider collider_at(const cld__moment *moment, const cld__found *found) {
    cld_collider collider = cld__place_collider(found->place);
    collider.pose = cld__moment_body(moment, found).pose;
    return collider;
}

bool cld_view_get(const cld_view *view, const char *name, cld_collider *collider) {
    cld__moment moment;
    cld__found found;
    if (!cld__moment_of(view, &moment) || !cld__moment_find(&moment, name, &found)) {
        return false;
    }
    *collider = collider_at(&moment, &found);
    return true;
}

bool cld_view_body(const cld_view *view, const char *name, cld_body *body) {
    if (!view->past && name != NULL) {
        uint32_t id = 0;
        const cld__place *place =
            cld__hints_find(view->world->hints, &view->world->present, name, &id);
        if (place != NULL) {
            *body = cld__place_body(place);
        }
        return place != NULL;
    }
    cld__moment moment;
    cld__found found;
    if (!cld__moment_of(view, &moment) || !cld__moment_find(&moment, name, &found)) {
        return false;
    }
    *body = cld__moment_body(&moment, &found);
    return true;
}

cld_status cld_view_each(const cld_view *view, const char *from, cld_work *work,
                         cld_collider_visitor *visit, void *user) {
    cld__moment moment;
    if (!cld__moment_of(view, &moment)) {
        return CLD_OUT_OF_HISTORY;
    }
    CLD_TRY(cld__spend(work, SEEK_STEPS));
    const cld__places *places = &moment.state->places;
    cld__cursor cursor;
    cld__order_seek(&moment.state->order, places, from != NULL ? from : "", &cursor);
    for (uint32_t id = cld__cursor_next(&cursor); id != CLD__NO_ID;
         id = cld__cursor_next(&cursor)) {
        CLD_TRY(cld__spend(work, VISIT_STEPS));
        cld__found found = cld__moment_at(&moment, id, cld__place_at(places, id));
        cld_collider collider = collider_at(&moment, &found);
        if (!visit(user, &collider)) {
            break;
        }
    }
    return CLD_OK;
}
