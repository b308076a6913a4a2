#include "core/world/tick_names.h"

#include "core/world/tick_report.h"
#include <string.h>

static cld_status refuse(cld_tick_report *report, const char *name) {
    report->missing_count = 0;
    CLD_TRY(name != NULL ? cld__report_missing(report, name) : CLD_OK);
    return CLD_INVALID;
}

static const char *name_at(const cld_tick *tick, size_t index) {
    return index < tick->pose_count ? tick->poses[index].name
                                    : tick->teleports.items[index - tick->pose_count];
}

static cld_status find_names(const cld__snapshot *snapshot, const cld_tick *tick, size_t start,
                             size_t end, uint32_t *ids, cld_tick_report *report) {
    for (; start < end; start += CLD__BATCH) {
        size_t count = end - start < CLD__BATCH ? end - start : CLD__BATCH;
        const char *names[CLD__BATCH];
        for (size_t i = 0; i < count; i++) {
            names[i] = name_at(tick, start + i);
            CLD_TRY(names[i] != NULL ? CLD_OK : refuse(report, NULL));
        }
        cld__name_table_find_many(&snapshot->table, &snapshot->slots, names, count, &ids[start]);
        for (size_t i = 0; i < count; i++) {
            CLD_TRY(ids[start + i] != CLD__NO_ID ? CLD_OK : cld__report_missing(report, names[i]));
        }
    }
    return CLD_OK;
}

/* The index of an id that came before too, or `count`. `slots` is an empty hash set. */
static size_t first_repeat(const uint32_t *ids, size_t count, uint32_t *slots, size_t slot_count,
                           uint64_t key) {
    for (size_t i = 0; i < count; i++) {
        size_t slot = (size_t)((ids[i] ^ key) * 0x9e3779b97f4a7c15U >> 32);
        while (slots[slot &= slot_count - 1] != CLD__NO_ID) {
            if (slots[slot++] == ids[i]) {
                return i;
            }
        }
        slots[slot] = ids[i];
    }
    return count;
}

static cld_status check_repeats(const cld__snapshot *snapshot, const cld_tick *tick,
                                const uint32_t *ids, cld_work *work, cld_tick_report *report) {
    size_t slot_count = 2;
    while (slot_count < 4 * tick->pose_count) {
        slot_count *= 2;
    }
    uint32_t *slots = cld__allocate(cld__scratch(work), slot_count * sizeof *slots);
    if (slots == NULL) {
        return CLD_NO_MEMORY;
    }
    memset(slots, 0xff, slot_count * sizeof *slots);
    size_t repeat = first_repeat(ids, tick->pose_count, slots, slot_count, snapshot->table.seed[0]);
    cld__free(cld__scratch(work), slots, slot_count * sizeof *slots);
    return repeat < tick->pose_count ? refuse(report, tick->poses[repeat].name) : CLD_OK;
}

void cld__id_cache_remember(cld__id_cache *id_cache, const uint32_t *ids, size_t count,
                            cld_allocator *allocator) {
    uint32_t *kept =
        cld__reserve(allocator, id_cache->ids, &id_cache->capacity, count, sizeof *ids);
    if (kept != NULL) {
        id_cache->ids = memcpy(kept, ids, count * sizeof *ids);
        id_cache->count = count;
    }
}

void cld__id_cache_free(cld__id_cache *id_cache, cld_allocator *allocator) {
    cld__free(allocator, id_cache->ids, id_cache->capacity * sizeof *id_cache->ids);
}

static bool guesses_hold(const cld__snapshot *snapshot, const uint32_t *ids,
                         const cld_placement *poses, size_t count) {
    const cld__slot *slots[CLD__BATCH];
    for (size_t i = 0; i < count; i++) {
        slots[i] = cld__slot_or_free(&snapshot->slots, ids[i]);
        cld__prefetch(slots[i], sizeof(cld__slot));
    }
    for (size_t i = 0; i < count; i++) {
        if (slots[i]->def == NULL || poses[i].name == NULL) {
            return false;
        }
        cld__prefetch(slots[i]->def, sizeof(cld__collider_def));
        cld__prefetch(slots[i]->shape, CLD__SHAPE_HEAD);
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(cld__slot_name(slots[i]), poses[i].name) != 0) {
            return false;
        }
    }
    return true;
}

static bool same_as_last(const cld__snapshot *snapshot, const cld__id_cache *last,
                         const cld_tick *tick) {
    bool same = last->count == tick->pose_count;
    for (size_t start = 0; same && start < last->count; start += CLD__BATCH) {
        size_t count = last->count - start < CLD__BATCH ? last->count - start : CLD__BATCH;
        same = guesses_hold(snapshot, last->ids + start, tick->poses + start, count);
    }
    return same;
}

static cld_status find_poses(const cld__snapshot *snapshot, const cld__id_cache *last,
                             const cld_tick *tick, cld_work *work, uint32_t *ids,
                             cld_tick_report *report) {
    if (same_as_last(snapshot, last, tick)) {
        for (size_t i = 0; i < last->count; i++) {
            ids[i] = last->ids[i];
        }
        return CLD_OK;
    }
    const char *repeated = NULL;
    CLD_TRY(find_names(snapshot, tick, 0, tick->pose_count, ids, report));
    CLD_TRY(cld__report_sort_missing(report, work, &repeated));
    return repeated != NULL ? refuse(report, repeated)
                            : check_repeats(snapshot, tick, ids, work, report);
}

cld_status cld__resolve_tick_names(const cld__snapshot *snapshot, const cld__id_cache *last,
                                   const cld_tick *tick, cld_work *work, uint32_t *ids,
                                   cld_tick_report *report) {
    for (size_t i = 0; i < tick->pose_count; i++) {
        cld_pose pose = tick->poses[i].pose;
        pose.angle = tick->poses[i].keep_angle ? 0 : pose.angle;
        CLD_TRY(cld__pose_valid(pose) ? CLD_OK : refuse(report, tick->poses[i].name));
    }
    const char *repeated = NULL;
    CLD_TRY(find_poses(snapshot, last, tick, work, ids, report));
    CLD_TRY(find_names(snapshot, tick, tick->pose_count, tick->pose_count + tick->teleports.count,
                       ids, report));
    CLD_TRY(cld__report_sort_missing(report, work, &repeated));
    return report->missing_count == 0 || tick->skip_missing ? CLD_OK : CLD_NOT_FOUND;
}
