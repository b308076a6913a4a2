/* The searches that go through the colliders in order of name, and so can stop at their limit. */
#include "core/query/collector.h"
#include "core/world/interpolate.h"
#include <string.h>

enum { SEEK_STEPS = 40, NAME_STEPS = 4, PAIR_STEPS = 25 };

static cld_status list_names(cld__hunt *hunt, const char *prefix, const char *after) {
    const cld__state *state = hunt->moment.state;
    size_t prefix_size = strlen(prefix);
    CLD_TRY(cld__spend(hunt->work, SEEK_STEPS));
    cld__cursor cursor;
    cld__order_seek(&state->order, &state->places, strcmp(after, prefix) > 0 ? after : prefix,
                    &cursor);
    for (uint32_t id = 0; !hunt->full && (id = cld__cursor_next(&cursor)) != CLD__NO_ID;) {
        CLD_TRY(cld__spend(hunt->work, NAME_STEPS));
        const cld__place *place = cld__place_at(&state->places, id);
        const char *name = cld__place_name(place);
        if (strncmp(name, prefix, prefix_size) != 0) {
            break;
        }
        bool admitted = false;
        CLD_TRY(cld__hunt_admits(hunt, place, &admitted));
        if (admitted && strcmp(name, after) != 0) {
            CLD_TRY(cld__hunt_add(hunt, &(cld_hit){.name = name}));
        }
    }
    return CLD_OK;
}

cld_status cld_search_names(const cld_search *search, const char *prefix, const char *after,
                            cld_hits *hits) {
    cld__hunt hunt;
    cld_status status = cld__hunt_begin(&hunt, search, CLD__BY_NAME, true, hits);
    if (status == CLD_OK) {
        status = list_names(&hunt, prefix != NULL ? prefix : "", after != NULL ? after : "");
    }
    return cld__hunt_end(&hunt, status);
}

/* The search for one collider's partners. */
typedef struct pairing {
    cld__hunt *hunt;
    const char *name;
    cld_body body;
} pairing;

static cld_status try_partner(void *user, const cld__found *found) {
    const pairing *first = user;
    cld__hunt *hunt = first->hunt;
    const char *other = cld__place_name(found->place);
    const cld_hit *cutoff = cld__hunt_cutoff(hunt);
    if (other == first->name || strcmp(first->name, other) > 0 ||
        (cutoff != NULL && strcmp(other, cutoff->other) > 0)) {
        return CLD_OK;
    }
    bool admitted = false, collide = false;
    CLD_TRY(cld__hunt_admits(hunt, found->place, &admitted));
    if (admitted) {
        cld_body body = cld__moment_body(&hunt->moment, found);
        CLD_TRY(cld_collide(&first->body, &body, 0, hunt->work, &collide));
    }
    return collide ? cld__hunt_add(hunt, &(cld_hit){.name = first->name, .other = other}) : CLD_OK;
}

static cld_status list_pairs(cld__hunt *hunt) {
    const cld__state *state = hunt->moment.state;
    cld__cursor cursor;
    cld__order_seek(&state->order, &state->places, "", &cursor);
    for (uint32_t id = 0; !hunt->full && (id = cld__cursor_next(&cursor)) != CLD__NO_ID;) {
        CLD_TRY(cld__spend(hunt->work, NAME_STEPS));
        cld__found found = cld__moment_at(&hunt->moment, id, cld__place_at(&state->places, id));
        bool admitted = false;
        CLD_TRY(cld__hunt_admits(hunt, found.place, &admitted));
        if (admitted && !cld__place_is_sensor(found.place)) {
            CLD_TRY(cld__spend(hunt->work, PAIR_STEPS));
            pairing first = {hunt, cld__place_name(found.place),
                             cld__moment_body(&hunt->moment, &found)};
            cld__probe probe = cld__probe_region(cld__bounds_of(&first.body), state->origin);
            CLD_TRY(cld__moment_walk(&hunt->moment, CLD__SOLIDS, &probe, hunt->work, try_partner,
                                     &first));
        }
    }
    return CLD_OK;
}

cld_status cld_search_pairs(const cld_search *search, cld_hits *hits) {
    cld__hunt hunt;
    cld_status status = cld__hunt_begin(&hunt, search, CLD__BY_NAME, true, hits);
    return cld__hunt_end(&hunt, status == CLD_OK ? list_pairs(&hunt) : status);
}
