#include "core/geometry/shape_bvh.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KEY_BITS = 64, MIN_SORTED = 17 };

typedef struct keyed {
    uint64_t key;
    uint32_t item;
} keyed;

/* The position of a point along the Hilbert curve. Each step takes a quadrant, then reflects the
 * remaining bits into that quadrant's orientation. */
static uint64_t hilbert_key(uint32_t x, uint32_t y) {
    uint64_t key = 0;
    for (int bit = 0; bit < 32; bit++, x <<= 1, y <<= 1) {
        uint32_t right = 0 - (x >> 31), up = 0 - (y >> 31); /* all ones, or 0 */
        key = key << 2 | ((right & 3) ^ (up & 1));
        uint32_t change = (x ^ y ^ right) & ~up;
        x ^= change;
        y ^= change;
    }
    return key;
}

static void make_keys(keyed *keys, size_t count, cld__item_bounds *bounds, const void *source) {
    cld_bounds all = bounds_none();
    for (size_t i = 0; i < count; i++) {
        all = bounds_join(all, bounds_at(bounds_center(bounds(source, i))));
    }
    double span = max_d(all.max.x - all.min.x, all.max.y - all.min.y);
    double scale = span > 0 ? UINT32_MAX / span : 0;
    for (size_t i = 0; i < count; i++) {
        cld_vec cell = vec_scale(vec_sub(bounds_center(bounds(source, i)), all.min), scale);
        keys[i] = (keyed){hilbert_key((uint32_t)cell.x, (uint32_t)cell.y), (uint32_t)i};
    }
}

/* One pass of a radix sort. */
static void sort_by_digit(const keyed *from, size_t count, int position, keyed *to) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(from[i].key >> position) % DIGITS + 1]++;
    }
    for (size_t digit = 0; digit < DIGITS; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(from[i].key >> position) % DIGITS]++] = from[i];
    }
}

static cld_status sort_items(cld__shape_bvh *bvh, cld__item_bounds *bounds, const void *source,
                             cld_allocator *allocator, cld_work *work) {
    size_t count = bvh->count;
    CLD_TRY(cld__spend(work, DIGITS + 8 * count));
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
    uint32_t nodes = bvh->count;
    do {
        nodes = (nodes - 1) / SHAPE_BVH_WIDTH + 1;
        bvh->starts[bvh->levels + 1] = bvh->starts[bvh->levels] + nodes;
        bvh->levels++;
    } while (nodes > 1);
}

static const cld__aabbf EMPTY = {INFINITY, INFINITY, -INFINITY, -INFINITY};

static void set_box(cld__shape_bvh *bvh, cld__shape_bvh_node node, cld__aabbf box) {
    cld__shape_bvh_boxes *parent =
        &bvh->boxes[bvh->starts[node.level] + node.index / SHAPE_BVH_WIDTH];
    uint32_t lane = node.index % SHAPE_BVH_WIDTH;
    parent->min_x[lane] = box.min_x;
    parent->min_y[lane] = box.min_y;
    parent->max_x[lane] = box.max_x;
    parent->max_y[lane] = box.max_y;
}

static cld__aabbf child_box(cld__aabbf_lanes children, uint32_t lane) {
    return (cld__aabbf){children.min_x[lane], children.min_y[lane], children.max_x[lane],
                        children.max_y[lane]};
}

static cld__aabbf union_of_children(const cld__shape_bvh *bvh, cld__shape_bvh_node node) {
    cld__aabbf box = EMPTY;
    for (uint32_t lane = 0; lane < SHAPE_BVH_WIDTH; lane++) {
        box = cld__aabbf_union(box, child_box(shape_bvh_children(bvh, node), lane));
    }
    return box;
}

cld_bounds cld__shape_bvh_bounds(const cld__shape_bvh *bvh, cld__shape_bvh_node node) {
    cld__shape_bvh_node parent = {node.level + 1, node.index / SHAPE_BVH_WIDTH};
    cld__aabbf box = node.level == bvh->levels
                         ? union_of_children(bvh, node)
                         : child_box(shape_bvh_children(bvh, parent), node.index % SHAPE_BVH_WIDTH);
    return (cld_bounds){vec_add(bvh->origin, (cld_vec){box.min_x, box.min_y}),
                        vec_add(bvh->origin, (cld_vec){box.max_x, box.max_y})};
}

static void fill_boxes(cld__shape_bvh *bvh, cld__item_bounds *bounds, const void *source) {
    /* Unlike the centre of the whole, the middle item is near most others even if one is far off.
     */
    bvh->origin = bounds_center(bounds(source, shape_bvh_item(bvh, bvh->count / 2)));
    uint32_t nodes = bvh->count;
    for (uint32_t level = 0; level < bvh->levels; level++) {
        uint32_t parents = bvh->starts[level + 1] - bvh->starts[level];
        for (uint32_t i = 0; i < parents * SHAPE_BVH_WIDTH; i++) {
            cld__shape_bvh_node node = {level, i};
            set_box(bvh, node,
                    i >= nodes ? EMPTY
                    : level > 0
                        ? union_of_children(bvh, node)
                        : cld__aabbf_around(bounds(source, shape_bvh_item(bvh, i)), bvh->origin));
        }
        nodes = parents;
    }
}

cld_status cld__shape_bvh_build(cld__shape_bvh *bvh, size_t count, bool sort,
                                cld__item_bounds *bounds, const void *source,
                                cld_allocator *allocator, cld_work *work) {
    bvh->count = (uint32_t)count;
    plan_levels(bvh);
    CLD_TRY(cld__spend(work, 2 * count));
    if (sort && count >= MIN_SORTED) {
        CLD_TRY(sort_items(bvh, bounds, source, allocator, work));
    }
    bvh->boxes = cld__allocate(allocator, bvh->starts[bvh->levels] * sizeof *bvh->boxes);
    if (bvh->boxes == NULL) {
        return CLD_NO_MEMORY;
    }
    fill_boxes(bvh, bounds, source);
    return CLD_OK;
}
