/* A tick changes a copy of the present, which replaces it only once nothing more can fail. */
#include "core/world/interpolate.h"
#include "core/world/sensors.h"
#include "core/world/tick_names.h"
#include "core/world/tick_report.h"
#include "core/world/world.h"

enum { TICK_STEPS = 40, NAME_STEPS = 25, CHANGE_STEPS = 4 };

/* Every tick is then a double too. */
static const int64_t TICK_LIMIT = (int64_t)1 << 53;

typedef struct ticking {
    cld_world *world;
    const cld_tick *tick;
    cld_work *work;
    cld_tick_report *report;
    cld__snapshot snapshot;
    cld__swept_proxies swept;
    cld__changes changes;
} ticking;

bool cld_world_ticks(const cld_world *world, int64_t *oldest, int64_t *newest) {
    if (!cld__has_ticked(world)) {
        return false;
    }
    *oldest = world->history.oldest;
    *newest = world->history.newest;
    return true;
}

static cld_status apply_poses(ticking *job, const uint32_t *ids) {
    for (size_t i = 0; i < job->tick->pose_count; i++) {
        if (ids[i] != CLD__NO_ID) {
            cld_pose pose = job->tick->poses[i].pose;
            if (job->tick->poses[i].keep_angle) {
                pose.angle = cld__slot_at(&job->snapshot.slots, ids[i])->pose.angle;
            }
            CLD_TRY(
                cld__snapshot_move(&job->snapshot, ids[i], pose, job->work, job->world->allocator));
        }
    }
    return CLD_OK;
}

static cld_status apply_teleports(ticking *job, const uint32_t *ids) {
    for (size_t i = 0; i < job->tick->teleports.count; i++) {
        if (ids[i] != CLD__NO_ID) {
            cld__slot *slot = NULL;
            CLD_TRY(cld__slot_own(&job->snapshot.slots, ids[i], job->world->allocator, &slot));
            slot->teleport_count =
                (uint16_t)(cld__slot_at(&job->world->present.slots, ids[i])->teleport_count + 1);
        }
    }
    return CLD_OK;
}

static cld_status apply(ticking *job) {
    const cld_tick *tick = job->tick;
    size_t count = tick->pose_count + tick->teleports.count;
    CLD_TRY(cld__spend(job->work, TICK_STEPS + count * NAME_STEPS));
    if (count == 0) {
        return CLD_OK;
    }
    uint32_t *ids = cld__allocate(cld__scratch(job->work), count * sizeof *ids);
    cld_status status = ids != NULL ? cld__resolve_tick_names(&job->snapshot, &job->world->id_cache,
                                                              tick, job->work, ids, job->report)
                                    : CLD_NO_MEMORY;
    status = status == CLD_OK ? apply_poses(job, ids) : status;
    status = status == CLD_OK ? apply_teleports(job, ids + tick->pose_count) : status;
    if (status == CLD_OK && tick->pose_count > 0) {
        cld__id_cache_remember(&job->world->id_cache, ids, tick->pose_count, job->world->allocator);
    }
    cld__free(cld__scratch(job->work), ids, count * sizeof *ids);
    return status;
}

/* Marks whether a body that travelled left its earlier box, and if it did, gives it another. */
static cld_status follow(ticking *job, cld__change change) {
    const cld__slot *from = change.earlier, *to = change.later;
    /* Without a turn, a box that holds both ends holds the way between them. */
    bool left_fat_aabb = from->pose.angle != to->pose.angle || from->def != to->def ||
                         !cld__aabbf_equal(from->box, to->box);
    if (left_fat_aabb) {
        cld__aabbf box =
            cld__aabbf_around(cld__swept_bounds(&(cld__motion){cld__slot_body(from), to->pose}),
                              job->snapshot.origin);
        left_fat_aabb = !cld__aabbf_holds(from->box, box);
        if (left_fat_aabb) {
            cld__bvh *swept = &job->swept.trees[cld__slot_is_sensor(from)];
            CLD_TRY(cld__spend(job->work, cld__bvh_steps(swept)));
            CLD_TRY(cld__bvh_insert(swept, box, change.id | CLD__SWEPT, job->world->allocator));
        }
    }
    if (left_fat_aabb != to->left_fat_aabb) {
        cld__slot *slot = NULL;
        CLD_TRY(cld__slot_own(&job->snapshot.slots, change.id, job->world->allocator, &slot));
        slot->left_fat_aabb = left_fat_aabb;
    }
    return CLD_OK;
}

static cld_status examine_changes(ticking *job, const cld__snapshot *earlier) {
    CLD_TRY(cld__slots_compare(&earlier->slots, &job->snapshot.slots, job->work, &job->changes));
    CLD_TRY(cld__spend(job->work, job->changes.count * CHANGE_STEPS));
    for (size_t i = 0; i < job->changes.count; i++) {
        cld__change change = job->changes.items[i];
        if (cld__travelled(change.earlier, change.later)) {
            CLD_TRY(follow(job, change));
        }
    }
    cld__time_slice interval = {.snapshot = earlier, .later = &job->snapshot, .swept = &job->swept};
    return cld__sense_changes(&interval, &job->changes, job->work, job->report);
}

static cld_status prepare(ticking *job) {
    const cld__history_entry *last =
        job->tick->reset ? NULL : cld__history_newest(&job->world->history);
    if (last != NULL && job->tick->number <= last->tick) {
        return CLD_STALE_TICK;
    }
    if (last == NULL) {
        cld__snapshot_settle(&job->snapshot);
    }
    CLD_TRY(apply(job));
    cld__history_prefetch(&job->world->history);
    CLD_TRY(last != NULL ? examine_changes(job, &last->snapshot)
                         : cld__sense_all(&job->snapshot, job->work, job->report));
    CLD_TRY(cld__report_seal(job->report, job->work));
    CLD_TRY(cld__report_offer(job->tick, job->report));
    return cld__history_reserve(&job->world->history, job->world->allocator);
}

cld_status cld_world_tick(cld_world *world, const cld_tick *tick, cld_work *work,
                          cld_tick_report *report) {
    *report = (cld_tick_report){.allocator = cld__scratch(work)};
    if (tick->number <= -TICK_LIMIT || tick->number >= TICK_LIMIT) {
        return CLD_INVALID;
    }
    ticking job = {world, tick, work, report, cld__snapshot_share(&world->present), {{{0}}}, {0}};
    cld_status status = prepare(&job);
    cld__free(cld__scratch(work), job.changes.items, job.changes.capacity * sizeof(cld__change));
    if (status != CLD_OK) {
        cld__snapshot_release(&job.snapshot, NULL);
        cld__swept_proxies_release(&job.swept, NULL);
        cld__report_fail(tick, report, status);
        return status;
    }
    if (tick->reset) {
        cld__history_clear(&world->history, tick->trash);
    }
    cld__snapshot_replace(&world->present, job.snapshot);
    cld__history_record(&world->history, tick->number, &world->present, job.swept, tick->trash);
    return CLD_OK;
}
