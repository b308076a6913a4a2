#include "core/geometry/shape_bvh.h"

enum { AXIS_BITS = 16, KEY_SHIFT = 32, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, MIN_SORTED = 17 };

/* An item's index, with its sort key above it from bit KEY_SHIFT. */
typedef uint64_t keyed;

enum { KEY_LANES = 4 };
typedef uint32_t key_lanes __attribute__((vector_size(KEY_LANES * sizeof(uint32_t))));

typedef struct hilbert_sort {
    cld__item_bounds *bounds;
    const void *source;
    void *spare; /* as large as the items */
    cld_work *work;
} hilbert_sort;

/* The positions of points along the Hilbert curve, from the top bits of their coordinates. Each
 * step takes a quadrant, then reflects the remaining bits into that quadrant's orientation. */
static key_lanes hilbert_keys(key_lanes x, key_lanes y) {
    key_lanes keys = {0};
    for (int bit = 0; bit < AXIS_BITS; bit++, x <<= 1, y <<= 1) {
        key_lanes right = 0 - (x >> 31), up = 0 - (y >> 31); /* all ones, or 0 */
        keys = keys << 2 | ((right & 3) ^ (up & 1));
        key_lanes change = (x ^ y ^ right) & ~up;
        x ^= change;
        y ^= change;
    }
    return keys;
}

static cld_vec center_of(const hilbert_sort *sort, keyed item) {
    return bounds_center(sort->bounds(sort->source, (uint32_t)item));
}

/* Centres are relative to the first item's, so floats are finer than a key's cell. */
static void make_keys(const hilbert_sort *sort, keyed *items, size_t count) {
    float(*centers)[2] = sort->spare;
    cld_vec first = center_of(sort, items[0]);
    cld_bounds all = bounds_none();
    for (size_t i = 0; i < count; i++) {
        cld_vec center = vec_sub(center_of(sort, items[i]), first);
        centers[i][0] = (float)center.x;
        centers[i][1] = (float)center.y;
        all = bounds_join(all, bounds_at((cld_vec){centers[i][0], centers[i][1]}));
    }
    double span = max_d(all.max.x - all.min.x, all.max.y - all.min.y);
    double scale = span > 0 ? UINT32_MAX / span : 0;
    for (size_t start = 0; start < count; start += KEY_LANES) {
        size_t lanes = count - start < KEY_LANES ? count - start : KEY_LANES;
        key_lanes x = {0}, y = {0};
        for (size_t i = 0; i < lanes; i++) {
            x[i] = (uint32_t)((centers[start + i][0] - all.min.x) * scale);
            y[i] = (uint32_t)((centers[start + i][1] - all.min.y) * scale);
        }
        key_lanes keys = hilbert_keys(x, y);
        for (size_t i = 0; i < lanes; i++) {
            items[start + i] = (keyed)keys[i] << KEY_SHIFT | (uint32_t)items[start + i];
        }
    }
}

/* One pass of a radix sort. */
static void sort_by_digit(const keyed *from, size_t count, int position, keyed *to) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(from[i] >> position) % DIGITS + 1]++;
    }
    for (size_t digit = 0; digit < DIGITS; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(from[i] >> position) % DIGITS]++] = from[i];
    }
}

/* One far item gives many of the others the same key. Those are sorted again within their own
 * bounds, which are 2^AXIS_BITS times smaller, so the recursion is shallow. */
static cld_status sort_range(const hilbert_sort *sort, keyed *items, size_t count) {
    CLD_TRY(cld__spend(sort->work, DIGITS + 8 * count));
    make_keys(sort, items, count);
    for (int position = KEY_SHIFT; position < KEY_SHIFT + 2 * AXIS_BITS;
         position += 2 * DIGIT_BITS) {
        sort_by_digit(items, count, position, sort->spare);
        sort_by_digit(sort->spare, count, position + DIGIT_BITS, items);
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && items[end] >> KEY_SHIFT == items[start] >> KEY_SHIFT) {
            end++;
        }
        if (end - start >= MIN_SORTED && end - start < count) {
            CLD_TRY(sort_range(sort, items + start, end - start));
        }
    }
    return CLD_OK;
}

static cld_status sort_items(cld__shape_bvh *bvh, cld__item_bounds *bounds, const void *source,
                             cld_allocator *allocator, cld_work *work) {
    size_t count = bvh->count;
    bvh->order = cld__allocate(allocator, count * sizeof *bvh->order);
    size_t size = 2 * count * sizeof(keyed);
    keyed *items = bvh->order != NULL ? cld__allocate(cld__scratch(work), size) : NULL;
    if (items == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        items[i] = i;
    }
    cld_status status =
        sort_range(&(hilbert_sort){bounds, source, items + count, work}, items, count);
    for (size_t i = 0; i < count; i++) {
        bvh->order[i] = (uint32_t)items[i];
    }
    cld__free(cld__scratch(work), items, size);
    return status;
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
