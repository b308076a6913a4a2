/* Replacing a world's present by another's, in two steps. */
#include "core/world/world.h"
#include <string.h>

enum { AHEAD = 16 };

struct cld_handover {
    cld_world *world;
    cld__state present;
};

/* Goes through a state in order of name, with the next few colliders on their way from memory. */
typedef struct reader {
    const cld__places *places;
    cld__cursor cursor;
    uint32_t ids[AHEAD];
    size_t next;
} reader;

static void advance(reader *from) {
    uint32_t id = from->ids[from->next++ % AHEAD] = cld__cursor_next(&from->cursor);
    cld__prefetch(cld__place_or_free(from->places, id), sizeof(cld__place));
    const cld__place *soon =
        cld__place_or_free(from->places, from->ids[(from->next + AHEAD / 2) % AHEAD]);
    if (soon->record != NULL) {
        __builtin_prefetch(cld__place_name(soon));
        cld__prefetch(soon->shape, CLD__SHAPE_SPAN);
    }
}

static void start(reader *from, const cld__state *state) {
    *from = (reader){.places = &state->places};
    cld__order_seek(&state->order, &state->places, "", &from->cursor);
    for (size_t i = 0; i < AHEAD; i++) {
        advance(from);
    }
}

/* After the last, a free place. */
static const cld__place *current(const reader *from) {
    return cld__place_or_free(from->places, from->ids[from->next % AHEAD]);
}

/* Below 0 for a name that only the first has, above 0 for one that only the second has. */
static int compare_names(const cld__place *a, const cld__place *b) {
    if (a->record == NULL || b->record == NULL) {
        return a->record == NULL ? 1 : -1;
    }
    return strcmp(cld__place_name(a), cld__place_name(b));
}

static cld_status put_if_different(cld_handover *handover, const cld__place *old,
                                   const cld__place *new) {
    cld_collider wanted = cld__place_collider(new);
    bool same = old != NULL && cld__same_pose(old->pose, wanted.pose) && old->fit == wanted.fit &&
                cld__place_is_sensor(old) == wanted.sensor &&
                cld__record_matches(cld__place_record(old), &wanted);
    return same ? CLD_OK
                : cld__state_put(&handover->present, &wanted, handover->world->allocator, NULL);
}

/* History follows a body by its id, so a world that has some keeps its own. */
static cld_status apply_difference(cld_handover *handover, const cld__state *source) {
    reader old, new;
    start(&old, &handover->world->present);
    start(&new, source);
    for (;;) {
        const cld__place *was = current(&old), *is = current(&new);
        if (was->record == NULL && is->record == NULL) {
            return CLD_OK;
        }
        int order = compare_names(was, is);
        CLD_TRY(order < 0 ? cld__state_delete(&handover->present, old.ids[old.next % AHEAD],
                                              handover->world->allocator)
                          : put_if_different(handover, order == 0 ? was : NULL, is));
        if (order <= 0) {
            advance(&old);
        }
        if (order >= 0) {
            advance(&new);
        }
    }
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
