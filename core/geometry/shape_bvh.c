#include "core/geometry/shape_bvh.h"

#include "core/base/morton.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KEY_BITS = 64, LEAST_SORTED = 17 };

typedef struct keyed {
    uint64_t key;
    uint32_t item;
} keyed;

static void make_keys(keyed *keys, size_t count, cld__item_bounds *bounds, const void *source) {
    cld_bounds all = bounds_none();
    for (size_t i = 0; i < count; i++) {
        all = bounds_join(all, bounds_at(bounds_center(bounds(source, i))));
    }
    double span = max_d(all.max.x - all.min.x, all.max.y - all.min.y);
    double scale = span > 0 ? UINT32_MAX / span : 0;
    for (size_t i = 0; i < count; i++) {
        cld_vec place = vec_scale(vec_sub(bounds_center(bounds(source, i)), all.min), scale);
        uint64_t key = morton_code((uint32_t)place.x, (uint32_t)place.y);
        keys[i] = (keyed){key, (uint32_t)i};
    }
}

/* One pass of a radix sort. */
static void sort_by_digit(const keyed *from, size_t count, int position, keyed *to) {
    uint32_t places[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        places[(from[i].key >> position) % DIGITS + 1]++;
    }
    for (size_t digit = 0; digit < DIGITS; digit++) {
        places[digit + 1] += places[digit];
    }
    for (size_t i = 0; i < count; i++) {
        to[places[(from[i].key >> position) % DIGITS]++] = from[i];
    }
}

static cld_status sort_items(cld__shape_bvh *bvh, cld__item_bounds *bounds, const void *source,
                             cld_allocator *allocator, cld_work *work) {
    size_t count = bvh->count;
    CLD_TRY(cld__spend(work, DIGITS + 6 * count));
    bvh->order = cld__allocate(allocator, count * sizeof *bvh->order);
    size_t size = 2 * count * sizeof(keyed);
    keyed *keys = bvh->order != NULL ? cld__allocate(cld__scratch(work), size) : NULL;
    if (keys == NULL) {
        return CLD_NO_MEMORY;
    }
    make_keys(keys, count, bounds, source);
    for (int position = 0; position < KEY_BITS; position += 2 * DIGIT_BITS) {
        sort_by_digit(keys, count, position, keys + count);
        sort_by_digit(keys + count, count, position + DIGIT_BITS, keys);
    }
    for (size_t i = 0; i < count; i++) {
        bvh->order[i] = keys[i].item;
    }
    cld__free(cld__scratch(work), keys, size);
    return CLD_OK;
}

static void plan_levels(cld__shape_bvh *bvh) {
    uint32_t nodes = (bvh->count - 1) / SHAPE_BVH_LEAF_ITEMS + 1;
    do {
        nodes = (nodes - 1) / SHAPE_BVH_BRANCHES + 1;
        bvh->starts[bvh->levels + 1] = bvh->starts[bvh->levels] + nodes * SHAPE_BVH_BRANCHES;
        bvh->levels++;
    } while (nodes > 1);
}

cld_status cld__shape_bvh_build(cld__shape_bvh *bvh, size_t count, bool sort,
                                cld__item_bounds *bounds, const void *source,
                                cld_allocator *allocator, cld_work *work) {
    bvh->count = (uint32_t)count;
    plan_levels(bvh);
    CLD_TRY(cld__spend(work, 2 * count));
    if (sort && count >= LEAST_SORTED) {
        CLD_TRY(sort_items(bvh, bounds, source, allocator, work));
    }
    size_t nodes = bvh->starts[bvh->levels];
    bvh->boxes = cld__allocate(allocator, nodes * sizeof *bvh->boxes);
    if (bvh->boxes == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < nodes; i++) {
        bvh->boxes[i] = bounds_none();
    }
    for (size_t place = 0; place < count; place++) {
        cld_bounds *leaf = &bvh->boxes[place / SHAPE_BVH_LEAF_ITEMS];
        *leaf = bounds_join(*leaf, bounds(source, shape_bvh_item(bvh, place)));
    }
    for (uint32_t level = 1; level < bvh->levels; level++) {
        size_t below = bvh->starts[level - 1];
        for (size_t i = below; i < bvh->starts[level]; i++) {
            cld_bounds *parent = &bvh->boxes[bvh->starts[level] + (i - below) / SHAPE_BVH_BRANCHES];
            *parent = bounds_join(*parent, bvh->boxes[i]);
        }
    }
    return CLD_OK;
}

void cld__shape_bvh_free(cld__shape_bvh *bvh, cld_allocator *allocator) {
    cld__free(allocator, bvh->order, bvh->count * sizeof *bvh->order);
    cld__free(allocator, bvh->boxes, bvh->starts[bvh->levels] * sizeof *bvh->boxes);
}
