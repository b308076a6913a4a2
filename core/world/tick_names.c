#include "core/world/tick_names.h"

#include "core/world/tick_report.h"
#include "core/world/world.h"
#include <string.h>

enum { LOOKUP_STEPS = 12 }; /* in a batch, whose cache misses overlap */

static cld_status refuse(cld_tick_report *report, const char *name) {
    report->missing_count = 0;
    CLD_TRY(name != NULL ? cld__report_missing(report, name) : CLD_OK);
    return CLD_INVALID;
}

static const char *name_at(const cld_tick *tick, size_t index) {
    return index < tick->pose_count ? tick->poses[index].name
                                    : tick->teleports.items[index - tick->pose_count];
}

static cld_status find_names(const cld__catalog *catalog, const cld_tick *tick, size_t start,
                             size_t end, uint32_t *ids, cld_work *work, cld_tick_report *report) {
    CLD_TRY(cld__spend(work, (end - start) * LOOKUP_STEPS));
    for (; start < end; start += CLD__BATCH) {
        size_t count = end - start < CLD__BATCH ? end - start : CLD__BATCH;
        const char *names[CLD__BATCH];
        for (size_t i = 0; i < count; i++) {
            names[i] = name_at(tick, start + i);
            CLD_TRY(names[i] != NULL ? CLD_OK : refuse(report, NULL));
        }
        cld__name_table_find_many(&catalog->table, &catalog->slots, names, count, &ids[start]);
        for (size_t i = 0; i < count; i++) {
            CLD_TRY(ids[start + i] != CLD__NO_ID ? CLD_OK : cld__report_missing(report, names[i]));
        }
    }
    return CLD_OK;
}

/* The index of the first repeated id, or `count`. `slots` is an empty hash set. */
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

static cld_status check_repeats(const cld__catalog *catalog, const cld_tick *tick,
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
    size_t repeat = first_repeat(ids, tick->pose_count, slots, slot_count, catalog->table.seed[0]);
    cld__free(cld__scratch(work), slots, slot_count * sizeof *slots);
    return repeat < tick->pose_count ? refuse(report, tick->poses[repeat].name) : CLD_OK;
}

/* The cache is only a hint, so without memory it is left as it was. */
static void remember(cld__id_cache *id_cache, const uint32_t *ids, size_t count,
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

/* How many of a batch of poses, from the first, have the guessed ids. */
static size_t check_guesses(const cld__catalog *catalog, const uint32_t *ids,
                            const cld_placement *poses, size_t count) {
    const cld__slot *slots[CLD__BATCH];
    cld__slot_reader reader = cld__slot_reader_of(&catalog->slots);
    size_t used = 0, live = 0, right = 0;
    for (; used < count && ids[used] < catalog->slots.count; used++) {
        slots[used] = cld__slot_read(&reader, ids[used]);
        __builtin_prefetch(&slots[used]->generation); /* the next cache line */
        __builtin_prefetch(poses[used].name);
    }
    for (; live < used && slots[live]->def != NULL && poses[live].name != NULL; live++) {
        __builtin_prefetch(cld__slot_name(slots[live]));
    }
    while (right < live && strcmp(cld__slot_name(slots[right]), poses[right].name) == 0) {
        right++;
    }
    return right;
}

/* The length of the prefix that the tick's names share with the last tick's. */
static size_t common_prefix(const cld__catalog *catalog, const cld__id_cache *last,
                            const cld_tick *tick) {
    size_t most = last->count < tick->pose_count ? last->count : tick->pose_count, length = 0;
    for (size_t right = CLD__BATCH; right == CLD__BATCH && length < most; length += right) {
        size_t count = most - length < CLD__BATCH ? most - length : CLD__BATCH;
        right = check_guesses(catalog, last->ids + length, tick->poses + length, count);
    }
    return length;
}

static cld_status find_poses(cld_world *world, const cld_tick *tick, cld_work *work, uint32_t *ids,
                             cld_tick_report *report) {
    const cld__catalog *catalog = &world->present.catalog;
    size_t known = common_prefix(catalog, &world->id_cache, tick);
    if (known > 0) {
        memcpy(ids, world->id_cache.ids, known * sizeof *ids);
    }
    if (known == tick->pose_count) {
        return CLD_OK;
    }
    const char *repeated = NULL;
    CLD_TRY(find_names(catalog, tick, known, tick->pose_count, ids, work, report));
    CLD_TRY(cld__report_sort_missing(report, work, &repeated));
    CLD_TRY(repeated != NULL ? refuse(report, repeated)
                             : check_repeats(catalog, tick, ids, work, report));
    remember(&world->id_cache, ids, tick->pose_count, world->allocator);
    return CLD_OK;
}

cld_status cld__resolve_tick_names(cld_world *world, const cld_tick *tick, cld_work *work,
                                   uint32_t *ids, cld_tick_report *report) {
    for (size_t i = 0; i < tick->pose_count; i++) {
        cld_pose pose = tick->poses[i].pose;
        pose.angle = tick->poses[i].keep_angle ? 0 : pose.angle;
        CLD_TRY(cld__pose_valid(pose) ? CLD_OK : refuse(report, tick->poses[i].name));
    }
    const char *repeated = NULL;
    CLD_TRY(find_poses(world, tick, work, ids, report));
    CLD_TRY(find_names(&world->present.catalog, tick, tick->pose_count,
                       tick->pose_count + tick->teleports.count, ids, work, report));
    CLD_TRY(cld__report_sort_missing(report, work, &repeated));
    return report->missing_count == 0 || tick->skip_missing ? CLD_OK : CLD_NOT_FOUND;
}
