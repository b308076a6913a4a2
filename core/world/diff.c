/* The difference between two views. Pages that they share are skipped, and only the ids in the
 * others are compared. */
#include "core/base/sort.h"
#include "core/world/rewind.h"

enum { ID_STEPS = 4, LOOKUP_STEPS = 25 };

typedef struct view_diff {
    cld__time_slice before, after;
    cld_work *work;
    cld_difference_visitor *visit;
    void *user;
    bool stopped;
} view_diff;

static bool collider_at(const cld__time_slice *slice, uint32_t id, cld_collider *collider) {
    const cld__slot *slot = cld__slot_or_free(&slice->state.catalog->slots, id);
    if (slot->def != NULL) {
        cld__candidate found = cld__slice_at(slice, id, slot);
        *collider = cld__slice_collider(slice, &found);
    }
    return slot->def != NULL;
}

static cld_status report(view_diff *diff, const cld_collider *before, const cld_collider *after) {
    if (before != NULL && after != NULL && before->shape != after->shape) {
        cld_shape_def shape = cld_shape_describe(after->shape);
        CLD_TRY(cld__spend(diff->work, shape.point_count + shape.part_count));
    }
    if (!diff->stopped && (before == NULL || after == NULL || !cld_collider_equal(before, after))) {
        diff->stopped = !diff->visit(diff->user, before, after);
    }
    return CLD_OK;
}

/* A name that has another id in each view is reported at its id in `after`. */
static cld_status compare_id(view_diff *diff, uint32_t id) {
    cld_collider before, after;
    bool was = collider_at(&diff->before, id, &before), is = collider_at(&diff->after, id, &after);
    if (was && is && strcmp(before.name, after.name) == 0) {
        return report(diff, &before, &after);
    }
    CLD_TRY(cld__spend(diff->work, (size_t)(was + is) * LOOKUP_STEPS));
    cld__candidate found;
    if (was && !cld__slice_find(&diff->after, before.name, &found)) {
        CLD_TRY(report(diff, &before, NULL));
    }
    if (!is) {
        return CLD_OK;
    }
    was = cld__slice_find(&diff->before, after.name, &found) &&
          collider_at(&diff->before, found.id, &before);
    return report(diff, was ? &before : NULL, &after);
}

static cld_status compare_ids(view_diff *diff, const cld__changes *changes) {
    cld__sort_item *ids = cld__sort_item_create(changes->count, diff->work);
    if (ids == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < changes->count; i++) {
        ids[i] = (cld__sort_item){changes->items[i].id, NULL};
    }
    cld_status status = cld__sort(ids, changes->count, NULL, diff->work);
    for (size_t i = 0; status == CLD_OK && !diff->stopped && i < changes->count; i++) {
        if (i == 0 || ids[i].key != ids[i - 1].key) {
            status = compare_id(diff, (uint32_t)ids[i].key);
        }
    }
    cld__sort_item_free(ids, changes->count, diff->work);
    return status;
}

static cld_status list_changes(const view_diff *diff, cld__changes *changes) {
    const cld__time_slice *slices[] = {&diff->before, &diff->after};
    for (size_t i = 0; i < 2; i++) {
        cld__state state = slices[i]->state;
        CLD_TRY(cld__compare_states(slices[1 - i]->state, state, diff->work, changes));
        if (slices[i]->later.catalog != NULL) {
            CLD_TRY(cld__compare_states(state, slices[i]->later, diff->work, changes));
        }
    }
    return cld__spend(diff->work, changes->count * ID_STEPS);
}

cld_status cld_view_diff(const cld_view *before, const cld_view *after, cld_work *work,
                         cld_difference_visitor *visit, void *user) {
    view_diff diff = {.work = work, .visit = visit, .user = user};
    if (!cld__slice_of(before, &diff.before) || !cld__slice_of(after, &diff.after)) {
        return CLD_OUT_OF_HISTORY;
    }
    cld__changes changes = {0};
    cld_status status = list_changes(&diff, &changes);
    if (status == CLD_OK && changes.count > 0) {
        status = compare_ids(&diff, &changes);
    }
    cld__changes_free(&changes, work);
    return status;
}
