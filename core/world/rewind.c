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

cld__time_slice cld__slice_now(const cld_world *world) {
    double tick = (double)world->history.newest;
    return (cld__time_slice){
        .start = tick, .end = tick, .snapshot = &world->present, .index = world->history.count};
}

/* Without `step`, a time that falls on a tick gives that tick alone, which is cheaper to search. */
static cld__time_slice slice_in(const cld__history *history, uint32_t index, double at, bool step) {
    const cld__history_entry *entry = cld__history_at(history, index);
    double tick = (double)entry->tick;
    cld__time_slice slice = {
        .start = tick, .end = tick, .snapshot = &entry->snapshot, .index = index};
    if (index + 1 < history->count && (step || at > tick)) {
        const cld__history_entry *next = cld__history_at(history, index + 1);
        slice.end = (double)next->tick;
        slice.fraction = (at - tick) / (double)(next->tick - entry->tick);
        slice.later = &next->snapshot;
        slice.swept = &entry->swept;
    }
    return slice;
}

static bool rewind_to(const cld_world *world, double at, bool step, cld__time_slice *slice) {
    if (!in_history(world, at)) {
        return false;
    }
    *slice = slice_in(&world->history, cld__history_find(&world->history, at), at, step);
    return true;
}

bool cld__slice_of(const cld_view *view, cld__time_slice *slice) {
    if (view->past) {
        return rewind_to(view->world, view->at, false, slice);
    }
    *slice = cld__slice_now(view->world);
    return true;
}

bool cld__slice_first_step(const cld_world *world, double at, cld__time_slice *slice) {
    return rewind_to(world, at, true, slice);
}

bool cld__slice_next_step(const cld_world *world, cld__time_slice *slice) {
    uint32_t index = slice->index + 1;
    if (index >= world->history.count) {
        return false;
    }
    double tick = (double)cld__history_at(&world->history, index)->tick;
    *slice = slice_in(&world->history, index, tick, true);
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

bool cld__slice_follow(const cld__time_slice *slice, const cld__candidate *known,
                       cld__candidate *found) {
    const cld__slot *slot = cld__slot_or_free(&slice->snapshot->slots, known->id);
    if (!cld__same_body(known->slot, slot)) {
        return false;
    }
    *found = cld__slice_at(slice, known->id, slot);
    return true;
}

void cld__slice_seek(const cld__time_slice *slice, const char *from, cld__cursor *cursor) {
    cld__name_index_seek(&slice->snapshot->order, &slice->snapshot->slots, from, cursor);
}

bool cld__slice_next(const cld__time_slice *slice, cld__cursor *cursor, cld__candidate *found) {
    uint32_t id = cld__cursor_next(cursor);
    if (id != CLD__NO_ID) {
        *found = cld__slice_at(slice, id, cld__slot_at(&slice->snapshot->slots, id));
    }
    return id != CLD__NO_ID;
}

cld__motion cld__candidate_motion(const cld__candidate *found) {
    return (cld__motion){cld__slot_body(found->slot), found->toward->pose};
}

cld_body cld__slice_body(const cld__time_slice *slice, const cld__candidate *found) {
    cld__motion motion = cld__candidate_motion(found);
    return cld__candidate_moves(found) ? cld__motion_at(&motion, slice->fraction) : motion.start;
}

cld_collider cld__slice_collider(const cld__time_slice *slice, const cld__candidate *found) {
    cld_collider collider = cld__slot_collider(found->slot);
    if (cld__candidate_moves(found)) {
        collider.pose = cld__pose_between(collider.pose, found->toward->pose, slice->fraction);
    }
    return collider;
}

bool cld__candidate_aabb(const cld__time_slice *slice, const cld__candidate *found,
                         cld__aabbf *box) {
    (void)slice;
    *box = found->slot->box;
    return !cld__left_fat_aabb(found);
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
