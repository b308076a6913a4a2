/* Validates colliders and inserts them, one at a time or as a bulk load. */
#include "core/base/sort.h"
#include "core/base/vec.h"
#include "core/broadphase/bvh_key.h"
#include "core/world/world.h"
#include <string.h>

enum {
    PUT_STEPS = 40,
    TAG_STEPS = 2,
    BYTES_A_STEP = 16,
    AHEAD = 8,             /* the prefetch distance of a batch */
    LEVEL_SIZE = 16,       /* a first batch this large chooses the origin */
    SMALL_BATCH_RATIO = 8, /* a batch this many times smaller than its world is added in place */
};

/* Origins are multiples of this, so that most worlds have theirs at 0. */
static const double ORIGIN_GRID = 65536;

static bool name_valid(const char *name) {
    return name != NULL && name[0] != '\0' && strnlen(name, CLD_MAX_NAME + 1) <= CLD_MAX_NAME;
}

static bool tags_valid(cld_names tags) {
    bool valid = tags.count <= UINT32_MAX;
    for (size_t i = 0; valid && i < tags.count; i++) {
        valid = name_valid(tags.items[i]);
    }
    return valid;
}

static cld_status check(const cld_collider *collider, cld_work *work) {
    size_t bytes = collider->data != NULL ? strlen(collider->data) : 0;
    size_t tags = collider->tags.count + collider->senses.count;
    CLD_TRY(cld__spend(work, PUT_STEPS + tags * TAG_STEPS + bytes / BYTES_A_STEP));
    bool valid = name_valid(collider->name) && collider->shape != NULL &&
                 cld__pose_valid(collider->pose) && (unsigned)collider->fit <= CLD_FIT_CIRCLE &&
                 tags_valid(collider->tags) && tags_valid(collider->senses) &&
                 (collider->sensor || collider->senses.count == 0) &&
                 vec_in_range(collider->one_way);
    return valid ? CLD_OK : CLD_INVALID;
}

static const cld_collider *collider_in(cld__sort_item ranked) {
    return ranked.item;
}

static int compare_colliders(const void *a, const void *b) {
    return strcmp(((const cld_collider *)a)->name, ((const cld_collider *)b)->name);
}

static cld_status sort_by_name(const cld_collider *colliders, size_t count, cld__sort_item *ranks,
                               cld_work *work) {
    /* A prefix common to all of the names would waste the sort keys. */
    size_t common = strlen(colliders[0].name);
    for (size_t i = 1; i < count; i++) {
        while (strncmp(colliders[0].name, colliders[i].name, common) != 0) {
            common--;
        }
    }
    for (size_t i = 0; i < count; i++) {
        ranks[i] = (cld__sort_item){cld__name_key(colliders[i].name + common), &colliders[i]};
    }
    CLD_TRY(cld__sort(ranks, count, compare_colliders, work));
    for (size_t i = 1; i < count; i++) {
        if (ranks[i - 1].key == ranks[i].key &&
            compare_colliders(ranks[i - 1].item, ranks[i].item) == 0) {
            return CLD_INVALID;
        }
    }
    return CLD_OK;
}

static double median(double a, double b, double c) {
    return max_d(min_d(a, b), min_d(max_d(a, b), c));
}

/* Floats are precise only near their origin, so a level far from 0 gets an origin of its own. */
static cld_vec choose_origin(const cld_collider *colliders, size_t count) {
    cld_vec corners[3];
    for (size_t i = 0; i < 3; i++) {
        const cld_collider *sample = &colliders[count / 4 * (i + 1)];
        cld_body body = cld_body_make(sample->shape, cld__pose_flushed(sample->pose), sample->fit);
        corners[i] = cld_body_bounds(&body).min;
    }
    return (cld_vec){
        ORIGIN_GRID * trunc(median(corners[0].x, corners[1].x, corners[2].x) / ORIGIN_GRID),
        ORIGIN_GRID * trunc(median(corners[0].y, corners[1].y, corners[2].y) / ORIGIN_GRID)};
}

typedef struct batch {
    cld__catalog *catalog;
    cld_allocator *allocator;
    cld_work *work;
    cld__sort_item *ranks;
    cld__entry *entries;
    size_t count;
} batch;

static cld_status insert_entry(const batch *job, const cld__entry *entry) {
    return cld__bvh_insert(&job->catalog->trees[entry->layer], entry->box, entry->id,
                           job->allocator);
}

static cld_status insert_in_key_order(const batch *job, size_t count) {
    /* A tree's first entry fixes its size classes, and the middle of a batch is more typical. */
    size_t ranked = 0;
    for (size_t i = 0; i < count; i++) {
        const cld__entry *entry = &job->entries[(i + count / 2) % count];
        const cld__bvh *tree = &job->catalog->trees[entry->layer];
        if (tree->root == NULL) {
            CLD_TRY(insert_entry(job, entry));
        } else {
            job->ranks[ranked++] =
                (cld__sort_item){cld__morton_key(entry->box, tree->shift), entry};
        }
    }
    CLD_TRY(cld__sort(job->ranks, ranked, NULL, job->work));
    /* In a tree that is already large, they are scattered as single insertions are. */
    cld__bvh *solids = &job->catalog->trees[job->catalog->active];
    solids->in_order = solids->count < ranked;
    for (size_t i = 0; i < ranked; i++) {
        __builtin_prefetch(job->ranks[i + AHEAD < ranked ? i + AHEAD : i].item);
        CLD_TRY(insert_entry(job, job->ranks[i].item));
    }
    solids->in_order = false;
    return CLD_OK;
}

/* Each index is filled in its own sort order, which keeps its nodes cached and leaves them full. */
static cld_status put_in_order(const batch *job) {
    size_t added = 0;
    for (size_t i = 0; i < job->count; i++) {
        if (i + AHEAD < job->count) {
            cld__prefetch(job->ranks[i + AHEAD].item, sizeof(cld_collider));
            __builtin_prefetch(collider_in(job->ranks[i + AHEAD / 2])->shape);
            __builtin_prefetch(collider_in(job->ranks[i + AHEAD / 2])->name);
        }
        cld__entry *entry = &job->entries[added];
        CLD_TRY(cld__catalog_put(job->catalog, collider_in(job->ranks[i]), job->allocator, entry));
        added += entry->id != CLD__NO_ID;
    }
    return insert_in_key_order(job, added);
}

/* Works on a copy. The original also keeps alive whatever the colliders point to in it. */
static cld_status put_in_copy(cld_world *world, const cld_collider *colliders,
                              cld__sort_item *ranks, size_t count, cld_work *work) {
    cld__snapshot changed = cld__snapshot_share(&world->present);
    if (count >= LEVEL_SIZE && cld_world_count(world) == 0 && !cld__has_ticked(world)) {
        changed.catalog.origin = choose_origin(colliders, count);
    }
    batch job = {&changed.catalog,
                 world->allocator,
                 work,
                 ranks,
                 cld__allocate(cld__scratch(work), count * sizeof(cld__entry)),
                 count};
    cld_status status = job.entries != NULL ? put_in_order(&job) : CLD_NO_MEMORY;
    cld__free(cld__scratch(work), job.entries, count * sizeof(cld__entry));
    if (status == CLD_OK) {
        cld__snapshot_replace(&world->present, changed);
    } else {
        cld__snapshot_release(&changed, NULL);
    }
    return status;
}

static bool all_new(const cld__catalog *catalog, const cld_collider *colliders, size_t count) {
    uint32_t id = 0;
    size_t fresh = 0;
    while (fresh < count && cld__catalog_find(catalog, colliders[fresh].name, &id) == NULL) {
        fresh++;
    }
    return fresh == count;
}

/* Working on a copy of a large world would duplicate a node of each index per collider, and
 * fragment the heap. New names need no copy, since deleting what was just added cannot fail. */
static cld_status add_in_place(cld_world *world, const cld__sort_item *ranks, size_t count,
                               cld_work *work) {
    cld__catalog *catalog = &world->present.catalog;
    CLD_TRY(cld__spend(work, count * cld__bvh_steps(&catalog->trees[catalog->active])));
    for (size_t added = 0; added < count; added++) {
        cld_status status =
            cld__catalog_put(catalog, collider_in(ranks[added]), world->allocator, NULL);
        if (status != CLD_OK) {
            while (added > 0) {
                CLD_CANNOT_FAIL(cld_world_delete(world, collider_in(ranks[--added])->name));
            }
            return status;
        }
    }
    return CLD_OK;
}

static cld_status put_batch(cld_world *world, const cld_collider *colliders, size_t count,
                            cld_work *work) {
    cld__sort_item *ranks = cld__sort_item_create(count, work);
    cld_status status = ranks != NULL ? sort_by_name(colliders, count, ranks, work) : CLD_NO_MEMORY;
    if (status == CLD_OK) {
        bool few = count <= cld_world_count(world) / SMALL_BATCH_RATIO;
        status = few && all_new(&world->present.catalog, colliders, count)
                     ? add_in_place(world, ranks, count, work)
                     : put_in_copy(world, colliders, ranks, count, work);
    }
    cld__sort_item_free(ranks, count, work);
    return status;
}

cld_status cld_world_put(cld_world *world, const cld_collider *colliders, size_t count,
                         cld_work *work) {
    for (size_t i = 0; i < count; i++) {
        CLD_TRY(check(&colliders[i], work));
    }
    if (count > 1) {
        return put_batch(world, colliders, count, work);
    }
    return count == 1 ? cld__catalog_put(&world->present.catalog, colliders, world->allocator, NULL)
                      : CLD_OK;
}
