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

static cld_status find_names(const cld__state *state, const cld_tick *tick, size_t start,
                             size_t end, uint32_t *ids, cld_tick_report *report) {
    for (; start < end; start += CLD__BATCH) {
        size_t count = end - start < CLD__BATCH ? end - start : CLD__BATCH;
        const char *names[CLD__BATCH];
        for (size_t i = 0; i < count; i++) {
            names[i] = name_at(tick, start + i);
            CLD_TRY(names[i] != NULL ? CLD_OK : refuse(report, NULL));
        }
        cld__table_find_many(&state->table, &state->places, names, count, &ids[start]);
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

static cld_status check_repeats(const cld__state *state, const cld_tick *tick, const uint32_t *ids,
                                cld_work *work, cld_tick_report *report) {
    size_t slot_count = 2;
    while (slot_count < 4 * tick->pose_count) {
        slot_count *= 2;
    }
    uint32_t *slots = cld__allocate(cld__scratch(work), slot_count * sizeof *slots);
    if (slots == NULL) {
        return CLD_NO_MEMORY;
    }
    memset(slots, 0xff, slot_count * sizeof *slots);
    size_t repeat = first_repeat(ids, tick->pose_count, slots, slot_count, state->table.seed[0]);
    cld__free(cld__scratch(work), slots, slot_count * sizeof *slots);
    return repeat < tick->pose_count ? refuse(report, tick->poses[repeat].name) : CLD_OK;
}

void cld__roll_remember(cld__roll *roll, const uint32_t *ids, size_t count,
                        cld_allocator *allocator) {
    uint32_t *kept = cld__reserve(allocator, roll->ids, &roll->capacity, count, sizeof *ids);
    if (kept != NULL) {
        roll->ids = memcpy(kept, ids, count * sizeof *ids);
        roll->count = count;
    }
}

void cld__roll_free(cld__roll *roll, cld_allocator *allocator) {
    cld__free(allocator, roll->ids, roll->capacity * sizeof *roll->ids);
}

static bool guesses_hold(const cld__state *state, const uint32_t *ids, const cld_placement *poses,
                         size_t count) {
    const cld__place *places[CLD__BATCH];
    for (size_t i = 0; i < count; i++) {
        places[i] = cld__place_or_free(&state->places, ids[i]);
        cld__prefetch(places[i], sizeof(cld__place));
    }
    for (size_t i = 0; i < count; i++) {
        if (places[i]->record == NULL || poses[i].name == NULL) {
            return false;
        }
        cld__prefetch(places[i]->record, sizeof(cld__record));
        cld__prefetch(places[i]->shape, CLD__SHAPE_HEAD);
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(cld__place_name(places[i]), poses[i].name) != 0) {
            return false;
        }
    }
    return true;
}

static bool same_as_last(const cld__state *state, const cld__roll *last, const cld_tick *tick) {
    bool same = last->count == tick->pose_count;
    for (size_t start = 0; same && start < last->count; start += CLD__BATCH) {
        size_t count = last->count - start < CLD__BATCH ? last->count - start : CLD__BATCH;
        same = guesses_hold(state, last->ids + start, tick->poses + start, count);
    }
    return same;
}

static cld_status find_poses(const cld__state *state, const cld__roll *last, const cld_tick *tick,
                             cld_work *work, uint32_t *ids, cld_tick_report *report) {
    if (same_as_last(state, last, tick)) {
        for (size_t i = 0; i < last->count; i++) {
            ids[i] = last->ids[i];
        }
        return CLD_OK;
    }
    const char *repeated = NULL;
    CLD_TRY(find_names(state, tick, 0, tick->pose_count, ids, report));
    CLD_TRY(cld__report_sort_missing(report, work, &repeated));
    return repeated != NULL ? refuse(report, repeated)
                            : check_repeats(state, tick, ids, work, report);
}

cld_status cld__call_roll(const cld__state *state, const cld__roll *last, const cld_tick *tick,
                          cld_work *work, uint32_t *ids, cld_tick_report *report) {
    for (size_t i = 0; i < tick->pose_count; i++) {
        cld_pose pose = tick->poses[i].pose;
        pose.angle = tick->poses[i].keep_angle ? 0 : pose.angle;
        CLD_TRY(cld__pose_valid(pose) ? CLD_OK : refuse(report, tick->poses[i].name));
    }
    const char *repeated = NULL;
    CLD_TRY(find_poses(state, last, tick, work, ids, report));
    CLD_TRY(find_names(state, tick, tick->pose_count, tick->pose_count + tick->teleports.count, ids,
                       report));
    CLD_TRY(cld__report_sort_missing(report, work, &repeated));
    return report->missing_count == 0 || tick->skip_missing ? CLD_OK : CLD_NOT_FOUND;
}
