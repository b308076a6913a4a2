#include "core/world/rewind.h"

#include "core/world/interpolate.h"
#include "core/world/world.h"

enum { FOUND_STEPS = 3, TICK_STEPS = 2 };

/* The history of this many movers is larger than the cache. */
enum { MANY_MOVERS = 1024 };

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

/* Slices are filled field by field. Assigning a whole one goes through a copy, which stalls. */
static inline void set_to_now(const cld_world *world, cld__time_slice *slice) {
    slice->start = slice->end = (double)world->history.newest;
    slice->fraction = 0;
    slice->state = cld__state_of(&world->present);
    slice->later = (cld__state){0};
    slice->mover_trees = world->present.movers.trees;
    slice->swept_trees = NULL;
    slice->name_cache = world->name_cache;
    slice->index = world->history.count;
}

cld__time_slice cld__slice_now(const cld_world *world) {
    cld__time_slice slice;
    set_to_now(world, &slice);
    return slice;
}

/* Without `step`, a time that falls on a tick gives that tick alone, which is cheaper to search. */
static void set_to_entry(const cld_world *world, uint32_t index, double at, bool step,
                         cld__time_slice *slice) {
    const cld__history *history = &world->history;
    const cld__history_entry *entry = cld__history_at(history, index);
    set_to_now(world, slice);
    slice->start = slice->end = (double)entry->tick;
    slice->state = cld__entry_state(entry);
    slice->index = index;
    if (index < history->ended) {
        slice->mover_trees = entry->mover_trees;
    }
    if (index + 1 < history->count && (step || at > slice->start)) {
        const cld__history_entry *next = cld__history_at(history, index + 1);
        slice->end = (double)next->tick;
        slice->fraction = (at - slice->start) / (double)(next->tick - entry->tick);
        slice->later = cld__entry_state(next);
        slice->swept_trees = entry->swept_trees;
    }
}

static bool rewind_to(const cld_world *world, double at, bool step, cld__time_slice *slice) {
    if (!in_history(world, at)) {
        return false;
    }
    set_to_entry(world, cld__history_find(&world->history, at), at, step, slice);
    return true;
}

bool cld__slice_of(const cld_view *view, cld__time_slice *slice) {
    if (view->past) {
        return rewind_to(view->world, view->at, false, slice);
    }
    set_to_now(view->world, slice);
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
    set_to_entry(world, index, (double)cld__history_at(&world->history, index)->tick, true, slice);
    return true;
}

static void add_root(cld__roots *roots, const cld__cow_node *root) {
    roots->nodes[roots->count] = (const cld__bvh_node *)root;
    roots->count += root != NULL;
}

static void list_roots(const cld__time_slice *slice, cld__kinds kinds, cld__roots *roots) {
    const cld__catalog *catalog = slice->state.catalog;
    cld__cow_node *const *swept = slice->swept_trees;
    roots->count = 0;
    if ((kinds & CLD__SOLIDS) != 0) {
        add_root(roots, catalog->trees[0].root);
        add_root(roots, catalog->trees[1].root);
        add_root(roots, catalog->move_buffer);
        add_root(roots, slice->mover_trees[CLD__SOLID_TREE]);
        add_root(roots, swept != NULL ? swept[CLD__SOLID_TREE] : NULL);
    }
    if ((kinds & CLD__SENSORS) != 0) {
        add_root(roots, catalog->trees[CLD__SENSOR_LAYER].root);
        add_root(roots, slice->mover_trees[CLD__SENSOR_TREE]);
        add_root(roots, swept != NULL ? swept[CLD__SENSOR_TREE] : NULL);
    }
}

/* Each tick has its own, so those of the past are seldom in the cache. */
static void prefetch_pose_roots(const cld__time_slice *slice) {
    if (slice->later.catalog != NULL) {
        cld__prefetch(slice->state.poses->tail.root, CLD__CACHE_LINE);
        cld__prefetch(slice->later.poses->tail.root, CLD__CACHE_LINE);
    }
}

void cld__slice_prefetch(const cld__time_slice *slice) {
    cld__roots roots;
    list_roots(slice, CLD__SOLIDS, &roots);
    for (size_t i = 0; i < roots.count; i++) {
        cld__prefetch(roots.nodes[i], sizeof(cld__bvh_branch));
    }
    prefetch_pose_roots(slice);
}

void cld__candidate_find_end(const cld__time_slice *slice, cld__candidate *found) {
    const cld__catalog *later = slice->later.catalog;
    const cld__slot *slot = found->slot;
    const cld__slot *next =
        later == slice->state.catalog ? slot : cld__slot_at(&later->slots, found->id);
    const cld_pose *end = cld__pose_in(slice->later.poses, next);
    if (next == slot) {
        /* Old poses are seldom in the cache, so they are not read until they are needed. */
        cld__prefetch(found->pose, sizeof *end);
        cld__prefetch(end, sizeof *end);
        found->toward = end;
    } else if (cld__continuous(slot, next) && !cld__same_pose(*found->pose, *end)) {
        found->toward = end;
        found->swept = slot->swept_parity != next->swept_parity;
    }
}

bool cld__slice_find(const cld__time_slice *slice, const char *name, cld__candidate *found) {
    prefetch_pose_roots(slice);
    uint32_t id = 0;
    const cld__slot *slot =
        name != NULL ? cld__name_cache_find(slice->name_cache, slice->state.catalog, name, &id)
                     : NULL;
    if (slot != NULL) {
        *found = cld__slice_at(slice, id, slot);
    }
    return slot != NULL;
}

bool cld__slice_follow(const cld__time_slice *slice, const cld__candidate *known,
                       cld__candidate *found) {
    const cld__slot *slot = cld__slot_or_free(&slice->state.catalog->slots, known->id);
    if (!cld__same_body(known->slot, slot)) {
        return false;
    }
    *found = cld__slice_at(slice, known->id, slot);
    return true;
}

void cld__slice_seek(const cld__time_slice *slice, const char *from, cld__cursor *cursor) {
    const cld__catalog *catalog = slice->state.catalog;
    cld__name_index_seek(&catalog->order, &catalog->slots, from, cursor);
}

bool cld__slice_next(const cld__time_slice *slice, cld__cursor *cursor, cld__candidate *found) {
    uint32_t id = cld__cursor_next(cursor);
    if (id != CLD__NO_ID) {
        *found = cld__slice_at(slice, id, cld__slot_at(&slice->state.catalog->slots, id));
    }
    return id != CLD__NO_ID;
}

cld_status cld__stood_still(const cld_world *world, const cld__time_slice *slice,
                            const cld__candidate *found, cld_work *work, bool *still) {
    cld__change change = {found->id,
                          {found->slot, found->pose},
                          cld__state_at(cld__state_of(&world->present), found->id)};
    *still = !cld__changed(&change);
    /* Pages that the slice shares with the present were not written in between. */
    bool shared = change.later.slot == found->slot && change.later.pose == found->pose;
    for (uint32_t i = slice->index + 1; *still && !shared && i < world->history.count; i++) {
        CLD_TRY(cld__spend(work, TICK_STEPS));
        change.later =
            cld__state_at(cld__entry_state(cld__history_at(&world->history, i)), found->id);
        *still = !cld__changed(&change);
    }
    return CLD_OK;
}

cld__motion cld__candidate_motion(const cld__candidate *found) {
    return (cld__motion){cld__slot_body(found->slot, found->pose), *found->toward};
}

cld_body cld__slice_body(const cld__time_slice *slice, const cld__candidate *found) {
    const cld__slot *slot = found->slot;
    if (!cld__candidate_moves(found)) {
        return cld__slot_body(slot, found->pose);
    }
    cld_pose pose = cld__pose_between(*found->pose, *found->toward, slice->fraction);
    if (pose.angle == found->pose->angle) {
        return cld__slot_body(slot, &pose);
    }
    return (cld_body){
        slot->shape, {pose.x, pose.y, pose.angle}, cld__rotation(pose.angle), slot->fit};
}

cld_collider cld__slice_collider(const cld__time_slice *slice, const cld__candidate *found) {
    return cld__slot_collider(found->slot,
                              cld__candidate_moves(found)
                                  ? cld__pose_between(*found->pose, *found->toward, slice->fraction)
                                  : *found->pose);
}

typedef struct slice_search {
    const cld__time_slice *slice;
    const cld__bvh_query_input *query;
    cld_work *work;
    cld__candidate_visitor *visit;
    void *user;
    bool markers;         /* are visited too */
    uint32_t still_below; /* lower entries are known to be current, and not to move */
} slice_search;

/* A collider may have entries of several kinds, and exactly one is current. A mover's holds its
 * path through a whole epoch, so the query is tested again against its AABB in this step. */
static bool should_visit(const slice_search *search, const cld__candidate *found, uint32_t entry) {
    uint32_t kind = entry & ~CLD__ID_MASK;
    if (found->swept) {
        return kind == CLD__SWEPT;
    }
    if (found->slot->mover) {
        cld__aabbf box;
        cld__candidate_aabb(search->slice, found, &box);
        return kind == CLD__MOVER && cld__query_may_reach(search->query, box);
    }
    bool buffered = cld__move_buffer_has(search->slice->state.catalog->move_buffer, found->id);
    return kind == (buffered ? CLD__BUFFERED : 0);
}

static void prefetch_poses(const cld__time_slice *slice, const cld__slot *slot) {
    cld__prefetch(cld__pose_in(slice->state.poses, slot), sizeof(cld_pose));
    if (slice->later.catalog != NULL) {
        cld__prefetch(cld__pose_in(slice->later.poses, slot), sizeof(cld_pose));
    }
}

/* A slot points to all else that a visit reads, so the batch advances in two stages, and the cache
 * misses of each overlap. */
static inline __attribute__((always_inline)) void fetch_slots(const cld__time_slice *slice,
                                                              const uint32_t *entries, size_t count,
                                                              const cld__slot **slots) {
    const cld__slots all = slice->state.catalog->slots;
    for (size_t i = 0; i < count; i++) {
        slots[i] = cld__slot_fetch(&all, entries[i] & CLD__ID_MASK);
    }
    for (size_t i = 0; i < count; i++) {
        if (entries[i] <= CLD__ID_MASK) {
            cld__slot_fetch_parts(slots[i]);
        } else if (slots[i]->mover) {
            cld__slot_fetch_parts(slots[i]);
            prefetch_poses(slice, slots[i]);
        }
    }
}

static void prefetch_entries(void *user, const uint32_t *entries, size_t count) {
    const cld__slot *slots[CLD__QUERY_BATCH];
    fetch_slots(((const slice_search *)user)->slice, entries, count, slots);
}

static cld_status visit_entry(const slice_search *search, uint32_t entry, const cld__slot *slot) {
    cld__candidate found = cld__slice_at(search->slice, entry & CLD__ID_MASK, slot);
    return should_visit(search, &found, entry) ? search->visit(search->user, &found) : CLD_OK;
}

static cld_status visit_entries(void *user, const uint32_t *entries, size_t count) {
    const slice_search *search = user;
    CLD_TRY(cld__spend(search->work, count * FOUND_STEPS));
    const cld__slot *slots[CLD__QUERY_BATCH];
    fetch_slots(search->slice, entries, count, slots);
    for (size_t i = 0; i < count; i++) {
        const cld__slot *slot = slots[i];
        if (slot->marker && !search->markers) {
            continue;
        }
        cld__candidate still = {entries[i], slot, &slot->pose, &slot->pose, false};
        CLD_TRY(entries[i] < search->still_below ? search->visit(search->user, &still)
                                                 : visit_entry(search, entries[i], slot));
    }
    return CLD_OK;
}

/* Whether every entry in the catalog's own BVHs is current, and of a collider that is not moving.
 */
static bool catalog_is_still(const cld__time_slice *slice) {
    const cld__catalog *catalog = slice->state.catalog, *later = slice->later.catalog;
    return (later == NULL || later == catalog) && cld__move_buffer_is_empty(catalog->move_buffer);
}

cld_status cld__slice_query(const cld__time_slice *slice, cld__kinds kinds,
                            const cld__bvh_query_input *query, cld_work *work,
                            cld__candidate_visitor *visit, void *user) {
    slice_search search = {slice,
                           query,
                           work,
                           visit,
                           user,
                           (kinds & CLD__SOLIDS_AND_MARKERS) == CLD__SOLIDS_AND_MARKERS,
                           catalog_is_still(slice) ? CLD__ID_MASK + 1 : 0};
    bool cold = slice->later.catalog != NULL && slice->state.catalog->mover_count >= MANY_MOVERS;
    cld__roots roots;
    list_roots(slice, kinds, &roots);
    return cld__bvh_query(&roots, query, work,
                          &(cld__visitor){prefetch_entries, visit_entries, &search, cold});
}
