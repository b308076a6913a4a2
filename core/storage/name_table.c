#include "core/storage/name_table.h"

#include "core/base/simd.h"
#include "core/base/siphash.h"
#include "core/geometry/shape.h"
#include <string.h>

enum {
    MEAN_LOAD = 8,     /* names per bucket: two cache lines, with little spent on headers */
    GROUP = 4,         /* buckets grow by this many names, whose hashes are compared at once */
    BUCKET_SPAN = 128, /* bytes worth prefetching of a bucket */
};

typedef struct group {
    uint32_t hashes[GROUP], ids[GROUP];
} group;

typedef struct bucket {
    cld__cow_node block;
    uint32_t count, capacity;
    group groups[];
} bucket;

static uint32_t *hash_in(bucket *list, uint32_t index) {
    return &list->groups[index / GROUP].hashes[index % GROUP];
}

static uint32_t *id_in(bucket *list, uint32_t index) {
    return &list->groups[index / GROUP].ids[index % GROUP];
}

static uint32_t hash_of(const cld__name_table *table, const char *name) {
    return (uint32_t)cld__siphash(table->seed, name, strlen(name));
}

/* The greatest power of two that is not above `number`. */
static uint32_t top_bit(uint32_t number) {
    return 0x80000000U >> __builtin_clz(number);
}

static uint32_t bucket_index(const cld__name_table *table, uint32_t hash) {
    uint32_t half = top_bit(table->bucket_count);
    uint32_t index = hash & (2 * half - 1);
    return index - (index < table->bucket_count ? 0 : half);
}

static cld__cow_node *const *link_for(const cld__name_table *table, uint32_t hash) {
    return cld__cow_array_link(&table->buckets, bucket_index(table, hash));
}

/* The first index from `start` that has this hash; the count or more if there is none. */
static inline uint32_t next_match(const bucket *list, uint32_t hash, uint32_t start) {
    enum { MASK_BITS = 32 };
    for (uint32_t base = start - start % MASK_BITS; base < list->count; base += MASK_BITS) {
        uint32_t matches = 0;
        for (uint32_t i = 0; i < MASK_BITS && base + i < list->count; i += GROUP) {
            matches |= cld__equal_lanes(list->groups[(base + i) / GROUP].hashes, hash) << i;
        }
        matches &= start > base ? UINT32_MAX << (start - base) : UINT32_MAX;
        if (matches != 0) {
            return base + (uint32_t)__builtin_ctz(matches);
        }
    }
    return list->count;
}

static const cld__slot *search(bucket *list, uint32_t hash, const cld__slots *slots,
                               const char *name, uint32_t *id) {
    for (uint32_t i = next_match(list, hash, 0); i < list->count;
         i = next_match(list, hash, i + 1)) {
        const cld__slot *slot = cld__slot_fetch(slots, *id_in(list, i));
        __builtin_prefetch(cld__page_of(slot, *id_in(list, i)));
        cld__slot_fetch_parts(slot);
        if (strcmp(cld__slot_name(slot), name) == 0) {
            *id = *id_in(list, i);
            return slot;
        }
    }
    *id = CLD__NO_ID;
    return NULL;
}

const cld__slot *cld__name_table_find(const cld__name_table *table, const cld__slots *slots,
                                      const char *name, uint32_t *id) {
    if (table->count == 0) {
        *id = CLD__NO_ID;
        return NULL;
    }
    uint32_t hash = hash_of(table, name);
    bucket *list = (bucket *)*link_for(table, hash);
    cld__prefetch(list, BUCKET_SPAN);
    return search(list, hash, slots, name, id);
}

/* One lookup of a batch. Each of its loads depends on the last, so the batch advances in stages. */
typedef struct lookup {
    uint32_t hash, id;
    cld__cow_node *const *link;
    bucket *list;
    const cld__slot *slot;
} lookup;

static void fetch_buckets(const cld__name_table *table, const char *const *names, size_t count,
                          lookup *batch) {
    for (size_t i = 0; i < count; i++) {
        batch[i].hash = hash_of(table, names[i]);
        batch[i].link = link_for(table, batch[i].hash);
        __builtin_prefetch(batch[i].link);
    }
    for (size_t i = 0; i < count; i++) {
        batch[i].list = (bucket *)*batch[i].link;
        cld__prefetch(batch[i].list, BUCKET_SPAN);
    }
}

static void fetch_slots(const cld__slots *slots, size_t count, lookup *batch) {
    for (size_t i = 0; i < count; i++) {
        uint32_t index = next_match(batch[i].list, batch[i].hash, 0);
        batch[i].id = index < batch[i].list->count ? *id_in(batch[i].list, index) : CLD__NO_ID;
    }
    for (size_t i = 0; i < count; i++) {
        batch[i].slot = NULL;
        if (batch[i].id != CLD__NO_ID) {
            batch[i].slot = cld__slot_fetch(slots, batch[i].id);
            __builtin_prefetch(cld__page_of(batch[i].slot, batch[i].id));
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (batch[i].slot != NULL) {
            cld__slot_fetch_parts(batch[i].slot);
        }
    }
}

/* A player's hitboxes are three more loads away than its shape. */
static void fetch_compounds(const lookup *batch, size_t count) {
    enum { FEW_PARTS = 8, SMALL_SHAPE = sizeof(cld_shape) + 4 * sizeof(cld_vec) };
    const cld__shape_ext *exts[CLD__BATCH];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (batch[i].slot != NULL && batch[i].slot->compound) {
            exts[found] = batch[i].slot->shape->ext;
            cld__prefetch(exts[found++], sizeof **exts);
        }
    }
    for (size_t i = 0; i < found; i++) {
        cld__prefetch(exts[i]->bvh.boxes, sizeof *exts[i]->bvh.boxes);
        cld__prefetch(exts[i]->bvh.order, sizeof *exts[i]->bvh.order);
        cld__prefetch(exts[i]->text, 1);
        cld__prefetch(exts[i]->parts, 2 * sizeof(cld_part));
    }
    for (size_t i = 0; i < found; i++) {
        for (size_t part = 0; part < exts[i]->part_count && part < FEW_PARTS; part++) {
            cld__prefetch(exts[i]->parts[part].shape, SMALL_SHAPE);
        }
    }
}

static void fetch_all(const cld__name_table *table, const cld__slots *slots,
                      const char *const *names, size_t count, lookup *batch) {
    if (table->count > 0) {
        fetch_buckets(table, names, count, batch);
        fetch_slots(slots, count, batch);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        batch[i] = (lookup){.id = CLD__NO_ID};
    }
}

void cld__name_table_guess_many(const cld__name_table *table, const cld__slots *slots,
                                const char *const *names, size_t count, uint32_t *ids) {
    lookup batch[CLD__BATCH];
    fetch_all(table, slots, names, count, batch);
    fetch_compounds(batch, count);
    for (size_t i = 0; ids != NULL && i < count; i++) {
        ids[i] = batch[i].id;
    }
}

void cld__name_table_find_many(const cld__name_table *table, const cld__slots *slots,
                               const char *const *names, size_t count, uint32_t *ids) {
    lookup batch[CLD__BATCH];
    fetch_all(table, slots, names, count, batch);
    for (size_t i = 0; i < count; i++) {
        ids[i] = batch[i].id;
        if (batch[i].slot != NULL && strcmp(cld__slot_name(batch[i].slot), names[i]) != 0) {
            search(batch[i].list, batch[i].hash, slots, names[i], &ids[i]);
        }
    }
}

static bucket *create_bucket(uint32_t room, cld_allocator *allocator) {
    uint32_t groups = (room + GROUP - 1) / GROUP;
    bucket *list = cld__cow_create(allocator, CLD__PLAIN, sizeof *list + groups * sizeof(group));
    if (list != NULL) {
        list->capacity = groups * GROUP;
    }
    return list;
}

static void append(bucket *list, uint32_t hash, uint32_t id) {
    *hash_in(list, list->count) = hash;
    *id_in(list, list->count++) = id;
}

/* A new bucket with the entries whose hash has `bits` under `mask`, and room for one more. */
static cld__cow_node *select_entries(bucket *list, uint32_t mask, uint32_t bits,
                                     cld_allocator *allocator) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        count += (*hash_in(list, i) & mask) == bits;
    }
    bucket *chosen = create_bucket(count + 1, allocator);
    for (uint32_t i = 0; chosen != NULL && i < list->count; i++) {
        if ((*hash_in(list, i) & mask) == bits) {
            append(chosen, *hash_in(list, i), *id_in(list, i));
        }
    }
    return (cld__cow_node *)chosen;
}

static cld_status add_bucket(cld__name_table *table, cld_allocator *allocator) {
    cld__cow_node **high = NULL, **low = NULL;
    CLD_TRY(cld__cow_array_own(&table->buckets, table->bucket_count, allocator, &high));
    if (table->bucket_count == 0) {
        *high = (cld__cow_node *)create_bucket(1, allocator);
        table->bucket_count = *high != NULL;
        return *high != NULL ? CLD_OK : CLD_NO_MEMORY;
    }
    uint32_t bit = top_bit(table->bucket_count);
    CLD_TRY(cld__cow_array_own(&table->buckets, table->bucket_count - bit, allocator, &low));
    cld__cow_node *staying = select_entries((bucket *)*low, bit, 0, allocator);
    cld__cow_node *leaving = select_entries((bucket *)*low, bit, bit, allocator);
    if (staying == NULL || leaving == NULL) {
        cld__cow_release(staying);
        cld__cow_release(leaving);
        return CLD_NO_MEMORY;
    }
    cld__cow_release(*low);
    *low = staying;
    *high = leaving;
    table->bucket_count++;
    return CLD_OK;
}

cld_status cld__name_table_insert(cld__name_table *table, const char *name, uint32_t id,
                                  cld_allocator *allocator) {
    if (table->count / MEAN_LOAD >= table->bucket_count) {
        CLD_TRY(add_bucket(table, allocator));
    }
    uint32_t hash = hash_of(table, name);
    cld__cow_node **link = NULL;
    CLD_TRY(cld__cow_array_own(&table->buckets, bucket_index(table, hash), allocator, &link));
    bucket *list = (bucket *)*link;
    if (list->count == list->capacity || !cld__ref_is_unique(&list->block.references)) {
        cld__cow_node *grown = select_entries(list, 0, 0, allocator);
        if (grown == NULL) {
            return CLD_NO_MEMORY;
        }
        cld__cow_release(*link);
        *link = grown;
    }
    append((bucket *)*link, hash, id);
    table->count++;
    return CLD_OK;
}

static cld_status own_bucket(cld__name_table *table, const char *name, cld_allocator *allocator,
                             cld__cow_node ***link) {
    CLD_TRY(cld__cow_array_own(&table->buckets, bucket_index(table, hash_of(table, name)),
                               allocator, link));
    return cld__cow_own(*link, allocator);
}

cld_status cld__name_table_own(cld__name_table *table, const char *name, cld_allocator *allocator) {
    cld__cow_node **link = NULL;
    return own_bucket(table, name, allocator, &link);
}

cld_status cld__name_table_remove(cld__name_table *table, const char *name, uint32_t id,
                                  cld_allocator *allocator) {
    cld__cow_node **link = NULL;
    CLD_TRY(own_bucket(table, name, allocator, &link));
    bucket *list = (bucket *)*link;
    uint32_t index = 0;
    while (*id_in(list, index) != id) {
        index++;
        assert(index < list->count);
    }
    list->count--;
    *hash_in(list, index) = *hash_in(list, list->count);
    *id_in(list, index) = *id_in(list, list->count);
    table->count--;
    return CLD_OK;
}
