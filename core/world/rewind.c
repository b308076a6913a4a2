#include "core/world/rewind.h"

#include "core/world/interpolate.h"
#include "core/world/world.h"

enum { FOUND_STEPS = 3 };

static bool in_history(const cld_world *world, double at) {
    return cld__has_ticked(world) && at >= (double)world->history.oldest &&
           at <= (double)world->history.newest;
}

cld_view cld_world_now(const cld_world *world) {
    return (cld_view){.world = world};
}

cld_status cld_world_at(const cld_world *world, double at, cld_view *view) {
    if (!in_history(world, at)) {
        return CLD_OUT_OF_HISTORY;
    }
    *view = (cld_view){world, true, at};
    return CLD_OK;
}

bool cld__slice_of(const cld_view *view, cld__time_slice *slice) {
    *slice = (cld__time_slice){.snapshot = &view->world->present};
    if (!view->past) {
        return true;
    }
    if (!in_history(view->world, view->at)) {
        return false;
    }
    const cld__history *history = &view->world->history;
    uint32_t index = cld__history_find(history, view->at);
    const cld__history_entry *entry = cld__history_at(history, index);
    slice->snapshot = &entry->snapshot;
    if (view->at > (double)entry->tick) {
        const cld__history_entry *next = cld__history_at(history, index + 1);
        slice->later = &next->snapshot;
        slice->fraction = (view->at - (double)entry->tick) / (double)(next->tick - entry->tick);
        slice->swept = &entry->swept;
    }
    return true;
}

static const cld__slots *later_slots(const cld__time_slice *slice) {
    return slice->later != NULL ? &slice->later->slots : NULL;
}

static void add_root(cld__roots *roots, const cld__cow_node *root) {
    if (root != NULL) {
        roots->nodes[roots->count++] = (const cld__bvh_node *)root;
    }
}

static void list_roots(const cld__time_slice *slice, cld__kinds kinds, cld__roots *roots) {
    const cld__snapshot *snapshot = slice->snapshot;
    roots->count = 0;
    if ((kinds & CLD__SOLIDS) != 0) {
        add_root(roots, snapshot->trees[0].root);
        add_root(roots, snapshot->trees[1].root);
        add_root(roots, snapshot->move_buffer);
        add_root(roots, slice->swept != NULL ? slice->swept->trees[0].root : NULL);
    }
    if ((kinds & CLD__SENSORS) != 0) {
        add_root(roots, snapshot->trees[CLD__SENSOR_LAYER].root);
        add_root(roots, slice->swept != NULL ? slice->swept->trees[1].root : NULL);
    }
}

static void prefetch_slots(const cld__time_slice *slice) {
    cld__prefetch(slice->snapshot->slots.pages.root, sizeof(cld__cow_array_node));
    if (slice->later != NULL) {
        cld__prefetch(slice->later->slots.pages.root, sizeof(cld__cow_array_node));
    }
}

void cld__slice_prefetch(const cld__time_slice *slice) {
    cld__roots roots;
    list_roots(slice, CLD__SOLIDS, &roots);
    for (size_t i = 0; i < roots.count; i++) {
        cld__prefetch(roots.nodes[i], sizeof(cld__bvh_branch));
    }
    prefetch_slots(slice);
}

bool cld__slice_find(const cld__time_slice *slice, const char *name, cld__candidate *found) {
    if (name == NULL) {
        return false;
    }
    const cld__snapshot *snapshot = slice->snapshot;
    if (slice->later != NULL) {
        prefetch_slots(slice);
    }
    uint32_t id = 0;
    const cld__slot *slot =
        cld__name_table_find(&snapshot->table, &snapshot->slots, later_slots(slice), name, &id);
    if (slot != NULL) {
        *found = cld__slice_at(slice, id, slot);
    }
    return slot != NULL;
}

cld_body cld__slice_body(const cld__time_slice *slice, const cld__candidate *found) {
    return found->toward == found->slot
               ? cld__slot_body(found->slot)
               : cld__body_between(found->slot, found->toward->pose, slice->fraction);
}

typedef struct walker {
    const cld__time_slice *slice;
    cld_work *work;
    cld__candidate_visitor *visit;
    void *user;
    bool markers; /* are visited too */
} walker;

/* A collider may have entries in a tree, in the backlog and among the strays. The last counts. */
static bool is_current(const cld__time_slice *slice, const cld__candidate *found, uint32_t entry) {
    if (cld__left_fat_aabb(found)) {
        return (entry & CLD__SWEPT) != 0;
    }
    return !cld__move_buffer_has(slice->snapshot->move_buffer, found->id) ||
           (entry & CLD__WAITING) != 0;
}

/* Goes over the batch once for each load that needs the one before, so that the misses overlap. */
static cld_status visit_ids(void *user, const uint32_t *ids, size_t count) {
    const walker *walk = user;
    const cld__time_slice *slice = walk->slice;
    CLD_TRY(cld__spend(walk->work, count * FOUND_STEPS));
    const cld__slot *slots[CLD__QUERY_BATCH];
    for (size_t i = 0; i < count; i++) {
        slots[i] =
            cld__slot_fetch(&slice->snapshot->slots, later_slots(slice), ids[i] & CLD__ID_MASK);
    }
    for (size_t i = 0; i < count; i++) {
        cld__slot_fetch_parts(slots[i]);
    }
    for (size_t i = 0; i < count; i++) {
        cld__candidate found = cld__slice_at(slice, ids[i] & CLD__ID_MASK, slots[i]);
        if ((walk->markers || !slots[i]->marker) && is_current(slice, &found, ids[i])) {
            CLD_TRY(walk->visit(walk->user, &found));
        }
    }
    return CLD_OK;
}

cld_status cld__slice_query(const cld__time_slice *slice, cld__kinds kinds,
                            const cld__bvh_query_input *query, cld_work *work,
                            cld__candidate_visitor *visit, void *user) {
    walker walk = {slice, work, visit, user,
                   (kinds & CLD__SOLIDS_AND_MARKERS) == CLD__SOLIDS_AND_MARKERS};
    cld__visitor visitor = {visit_ids, &walk, &slice->snapshot->slots, later_slots(slice)};
    cld__roots roots;
    list_roots(slice, kinds, &roots);
    return cld__bvh_query(&roots, query, work, &visitor);
}
