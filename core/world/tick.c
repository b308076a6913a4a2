/* A tick: applies poses, indexes the paths since the last tick, raises sensor events and records
 * history. It changes the present in place, and rolls it back after a failure. */
#include "core/broadphase/packed_bvh.h"
#include "core/world/sensors.h"
#include "core/world/tick_report.h"
#include "core/world/world.h"

enum { TICK_STEPS = 40, POSE_STEPS = 6, PATH_STEPS = 10 };

/* Every tick is then exact as a double. */
static const int64_t TICK_LIMIT = (int64_t)1 << 53;

typedef struct tick_job {
    cld_world *world;
    const cld_tick *tick;
    cld_work *work;
    cld_tick_report *report;
    cld__catalog *catalog; /* the present's, as are the movers */
    cld__movers *movers;
    /* A usual tick changes only the movers' poses, and so saves only those. One that changes more
     * first takes a checkpoint. The movers' AABBs may stay enlarged, which no query can observe. */
    cld__movers saved; /* holds a reference to its poses alone */
    cld__snapshot checkpoint;
    bool has_checkpoint;
    bool rebuild; /* this tick starts a new epoch of the movers */
    cld__changes changes;
    cld__cow_node *swept_trees[CLD__TREE_KINDS];
} tick_job;

bool cld_world_ticks(const cld_world *world, int64_t *oldest, int64_t *newest) {
    if (!cld__has_ticked(world)) {
        return false;
    }
    *oldest = world->history.oldest;
    *newest = world->history.newest;
    return true;
}

static void take_checkpoint(tick_job *job) {
    if (!job->has_checkpoint) {
        job->checkpoint = cld__snapshot_share(&job->world->present);
        job->has_checkpoint = true;
    }
}

static cld_status own_slot(tick_job *job, uint32_t id, cld__slot **slot) {
    take_checkpoint(job);
    return cld__slot_own(&job->catalog->slots, id, job->world->allocator, slot);
}

static cld_status flip_swept_parity(tick_job *job, uint32_t id) {
    cld__slot *slot = NULL;
    CLD_TRY(own_slot(job, id, &slot));
    slot->swept_parity ^= 1U;
    return CLD_OK;
}

/* ---- Prefetching ---- */

/* About how far back the shots after a tick reach. */
enum { RECENT_TICKS = 16 };

static void prefetch_vector(const cld__cow_vector *vector, size_t count, size_t item_size) {
    count = count < CLD__VECTOR_PAGE ? count : CLD__VECTOR_PAGE;
    cld__prefetch(vector->head, sizeof(cld__cow_node) + count * item_size);
    cld__prefetch(vector->tail.root, CLD__CACHE_LINE);
}

/* A daemon with many matches finds each one out of the cache. This starts together the misses that
 * a tick, and the shots after it, would meet one by one. */
static void prefetch_for_tick(const cld_world *world) {
    cld__prefetch(world, sizeof *world);
    const cld__movers *movers = &world->present.movers;
    const cld__history *history = &world->history;
    cld__prefetch(world->id_cache.ids, CLD__VECTOR_PAGE * sizeof(uint32_t));
    cld__prefetch(movers->trees[CLD__SOLID_TREE], sizeof(cld__bvh_branch));
    for (uint32_t age = 1; age <= RECENT_TICKS && age <= history->count; age++) {
        cld__prefetch(cld__history_at(history, history->count - age), sizeof *history->entries);
    }
    cld__prefetch(history->count > 0 ? cld__history_at(history, 0) : NULL,
                  sizeof *history->entries);
    prefetch_vector(&movers->poses, world->present.catalog.mover_count, sizeof(cld_pose));
    prefetch_vector(&movers->proxies, world->present.catalog.mover_count, sizeof(cld__mover_proxy));
}

/* What that points to in turn: the leaves of a small BVH of movers, the catalog that the new entry
 * will share, and the poses that will leave the history. */
static void prefetch_for_poses(const cld_world *world) {
    const cld__bvh_node *root = (const cld__bvh_node *)world->present.movers.trees[CLD__SOLID_TREE];
    for (uint32_t i = 0; root != NULL && root->height == 1 && i < root->count; i++) {
        cld__bvh_fetch_child(root, i);
    }
    if (cld__has_ticked(world)) {
        const cld__shared_catalog *shared = cld__history_newest(&world->history)->shared;
        cld__prefetch(shared, sizeof *shared);
        prefetch_vector(&cld__history_at(&world->history, 0)->poses, 0, sizeof(cld_pose));
    }
}

/* ---- Poses and teleports ---- */

/* Before a rebuild, a collider goes straight to the mover store, with no move in its old BVH. */
static cld_status apply_slow_pose(tick_job *job, const cld_placement *placement, uint32_t id) {
    cld_allocator *allocator = job->world->allocator;
    cld__instance current = cld__state_at(cld__state_of(&job->world->present), id);
    cld_pose from = *current.pose, to = cld__placement_pose(placement, &from);
    if (job->rebuild && cld__can_be_mover(job->catalog, current.slot, to.angle != from.angle)) {
        CLD_TRY(cld__movers_adopt(job->movers, job->catalog, id, to, job->work, allocator));
        return flip_swept_parity(job, id);
    }
    return cld__catalog_move(job->catalog, id, from, to, job->work, allocator);
}

static cld_status apply_poses(tick_job *job, uint32_t *ids) {
    const cld_tick *tick = job->tick;
    size_t left = 0, adoptable = 0;
    CLD_TRY(cld__movers_place(job->movers, job->catalog, tick->poses, ids, tick->pose_count,
                              job->world->allocator, &left));
    if (left == 0) {
        return CLD_OK;
    }
    take_checkpoint(job);
    for (size_t i = 0; i < tick->pose_count; i++) {
        adoptable +=
            ids[i] != CLD__NO_ID &&
            cld__can_be_mover(job->catalog, cld__slot_at(&job->catalog->slots, ids[i]), false);
    }
    job->rebuild = cld__movers_need_rebuild(job->movers, job->catalog, adoptable);
    for (size_t i = 0; i < tick->pose_count; i++) {
        CLD_TRY(ids[i] != CLD__NO_ID ? apply_slow_pose(job, &tick->poses[i], ids[i]) : CLD_OK);
    }
    return CLD_OK;
}

/* A name may come twice, and counts once. */
static cld_status apply_teleports(tick_job *job, const uint32_t *ids) {
    for (size_t i = 0; i < job->tick->teleports.count; i++) {
        if (ids[i] != CLD__NO_ID) {
            cld__slot *slot = NULL;
            CLD_TRY(own_slot(job, ids[i], &slot));
            const cld__slot *before = cld__slot_at(&job->checkpoint.catalog.slots, ids[i]);
            slot->teleport_count = (uint16_t)(before->teleport_count + 1);
        }
    }
    return CLD_OK;
}

static cld_status apply(tick_job *job) {
    const cld_tick *tick = job->tick;
    size_t count = tick->pose_count + tick->teleports.count;
    CLD_TRY(cld__spend(job->work, TICK_STEPS + count * POSE_STEPS));
    if (count == 0) {
        return CLD_OK;
    }
    uint32_t *ids = cld__allocate(cld__scratch(job->work), count * sizeof *ids);
    if (ids == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_status status = cld__resolve_tick_names(job->world, tick, job->work, ids, job->report);
    prefetch_for_poses(job->world);
    status = status == CLD_OK ? apply_poses(job, ids) : status;
    status = status == CLD_OK ? apply_teleports(job, ids + tick->pose_count) : status;
    cld__free(cld__scratch(job->work), ids, count * sizeof *ids);
    return status;
}

/* ---- Paths since the last tick ---- */

/* Adds an entry for the path of a collider that travelled, unless its earlier AABB holds it. */
static cld_status index_path(tick_job *job, const cld__change *change, cld__packed_entry *entries,
                             size_t *count) {
    const cld__slot *from = change->earlier.slot, *to = change->later.slot;
    if (to->mover && to->swept_parity == from->swept_parity) {
        return CLD_OK;
    }
    CLD_TRY(cld__spend(job->work, PATH_STEPS));
    cld__motion motion = {cld__slot_body(from, change->earlier.pose), *change->later.pose};
    cld__aabbf box = cld__aabbf_around(cld__swept_bounds(&motion), job->catalog->origin);
    if (!to->mover && !from->mover && cld__aabbf_holds(from->box, box)) {
        return CLD_OK;
    }
    entries[(*count)++] = (cld__packed_entry){.box = box, .id = change->id | CLD__SWEPT};
    return to->mover ? CLD_OK : flip_swept_parity(job, change->id);
}

static cld_status build_swept_tree(tick_job *job, bool sensors, cld__packed_entry *entries) {
    size_t count = 0;
    for (size_t i = 0; i < job->changes.count; i++) {
        const cld__change *change = &job->changes.items[i];
        if (cld__slot_is_sensor(change->earlier.slot) == sensors && cld__travelled(change)) {
            CLD_TRY(index_path(job, change, entries, &count));
        }
    }
    return cld__bvh_pack(entries, count, cld__scratch(job->work), job->world->allocator,
                         &job->swept_trees[sensors]);
}

static cld_status index_paths(tick_job *job) {
    if (job->changes.count == 0) {
        return CLD_OK;
    }
    size_t size = job->changes.count * sizeof(cld__packed_entry);
    cld__packed_entry *entries = cld__allocate(cld__scratch(job->work), size);
    cld_status status = entries != NULL ? build_swept_tree(job, false, entries) : CLD_NO_MEMORY;
    status = status == CLD_OK ? build_swept_tree(job, true, entries) : status;
    cld__free(cld__scratch(job->work), entries, size);
    return status;
}

/* ---- The movers' epoch ---- */

/* Keeps only the changes of colliders that travelled in the catalog, and could be movers. */
static void select_adoptable(tick_job *job) {
    size_t kept = 0;
    for (size_t i = 0; i < job->changes.count; i++) {
        cld__change change = job->changes.items[i];
        if (!change.later.slot->mover && cld__travelled(&change) &&
            cld__can_be_mover(job->catalog, change.later.slot, false)) {
            job->changes.items[kept++] = change;
        }
    }
    job->changes.count = kept;
}

static cld_status maintain_movers(tick_job *job) {
    cld__movers *movers = job->movers;
    cld__catalog *catalog = job->catalog;
    select_adoptable(job);
    job->rebuild = job->rebuild || cld__movers_need_rebuild(movers, catalog, job->changes.count);
    if (!job->rebuild) {
        movers->slow_moves += job->changes.count;
        movers->moves = 0;
        return CLD_OK;
    }
    take_checkpoint(job);
    for (size_t i = 0; i < job->changes.count; i++) {
        uint32_t id = job->changes.items[i].id;
        CLD_TRY(cld__movers_adopt(movers, catalog, id, cld__slot_at(&catalog->slots, id)->pose,
                                  job->work, job->world->allocator));
    }
    return cld__movers_rebuild(movers, catalog, job->work, job->world->allocator);
}

/* ---- The whole ---- */

/* The movers' BVHs that hold their paths since the last tick. */
static cld__cow_node *const *last_epoch(const tick_job *job) {
    assert(!job->rebuild || job->has_checkpoint);
    return job->rebuild ? job->checkpoint.movers.trees : job->movers->trees;
}

static cld_status raise_events(tick_job *job, const cld__history_entry *last) {
    cld__time_slice now = cld__slice_now(job->world);
    if (last == NULL) {
        return cld__sense_all(&now, job->work, job->report);
    }
    cld__time_slice step = {.state = cld__entry_state(last),
                            .later = now.state,
                            .mover_trees = last_epoch(job),
                            .swept_trees = job->swept_trees};
    return cld__sense_changes(&step, &now, job->work, job->report);
}

/* All that can fail. */
static cld_status prepare(tick_job *job, cld__history_entry *entry) {
    cld_world *world = job->world;
    const cld__history_entry *last = job->tick->reset ? NULL : cld__history_newest(&world->history);
    if (last != NULL && job->tick->number <= last->tick) {
        return CLD_STALE_TICK;
    }
    if (last == NULL) {
        take_checkpoint(job);
        cld__catalog_settle(job->catalog);
    }
    CLD_TRY(apply(job));
    if (last != NULL) {
        CLD_TRY(cld__compare_slots(cld__entry_state(last), cld__state_of(&world->present),
                                   job->work, &job->changes));
        CLD_TRY(index_paths(job));
    }
    CLD_TRY(maintain_movers(job));
    CLD_TRY(raise_events(job, last));
    CLD_TRY(cld__report_seal(job->report, job->work));
    CLD_TRY(cld__report_offer(job->tick, job->report));
    return cld__history_prepare(&world->history, job->tick->number, &world->present,
                                world->allocator, entry);
}

static void commit(tick_job *job, cld__history_entry entry) {
    cld__history *history = &job->world->history;
    cld_trash *trash = job->tick->trash;
    if (job->tick->reset) {
        cld__history_clear(history, trash);
    }
    cld__history_entry *last = cld__history_newest(history);
    if (last != NULL) {
        memcpy(last->swept_trees, job->swept_trees, sizeof last->swept_trees);
    }
    if (job->rebuild) {
        cld__history_end_epoch(history, last_epoch(job));
    }
    if (job->has_checkpoint) {
        cld__snapshot_release(&job->checkpoint, NULL);
    }
    cld__vector_release(&job->saved.poses);
    cld__history_record(history, entry, trash);
}

static void roll_back(tick_job *job) {
    if (job->has_checkpoint) {
        cld__snapshot_replace(&job->world->present, job->checkpoint);
    }
    cld__vector_release(&job->movers->poses);
    job->movers->poses = job->saved.poses;
    job->movers->moves = job->saved.moves;
    job->movers->slow_moves = job->saved.slow_moves;
    cld__cow_discard_all(job->swept_trees, CLD__TREE_KINDS, NULL);
}

cld_status cld_world_tick(cld_world *world, const cld_tick *tick, cld_work *work,
                          cld_tick_report *report) {
    *report = (cld_tick_report){.allocator = cld__scratch(work)};
    if (tick->number <= -TICK_LIMIT || tick->number >= TICK_LIMIT) {
        return CLD_INVALID;
    }
    prefetch_for_tick(world);
    cld__snapshot *present = &world->present;
    tick_job job = {world,          tick, work, report, &present->catalog, &present->movers,
                    present->movers};
    cld__vector_retain(&job.saved.poses);
    cld__history_entry entry;
    cld_status status = prepare(&job, &entry);
    cld__changes_free(&job.changes, work);
    if (status == CLD_OK) {
        commit(&job, entry);
    } else {
        roll_back(&job);
        cld__report_fail(tick, report, status);
    }
    return status;
}
