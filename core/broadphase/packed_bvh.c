#include "core/broadphase/packed_bvh.h"

#include "core/base/sort.h"
#include "core/broadphase/bvh_key.h"
#include "core/broadphase/bvh_node.h"

enum {
    WIDTH = CLD__BVH_WIDTH,
    MIN_FILL = 10, /* entries in every node but the last of its level */
    PATH_BITS = 4,
    PATH_LEVELS = 32 / PATH_BITS,
};

typedef cld__bvh_node node;

/* How many of the sorted items go in the next node. It ends where neighbouring keys differ most,
 * which is at the edge of the largest quadtree cell, so that nodes overlap little. */
static uint32_t fill_of(const cld__sort_item *items, size_t count) {
    if (count <= WIDTH) {
        return (uint32_t)count;
    }
    uint32_t best = WIDTH;
    for (uint32_t i = WIDTH - 1; i >= MIN_FILL; i--) {
        if ((items[i - 1].key ^ items[i].key) > (items[best - 1].key ^ items[best].key)) {
            best = i;
        }
    }
    return best;
}

/* Until the paths are known, a leaf holds positions in `entries` in place of ids. */
static void fill_node(node *parent, const cld__sort_item *items, uint32_t count,
                      const cld__packed_entry *entries) {
    for (uint32_t i = 0; i < count; i++) {
        if (parent->height > 0) {
            cld__node_adopt(parent, i, (node *)items[i].item, (cld__bvh_key){0, 0});
            continue;
        }
        const cld__packed_entry *entry = items[i].item;
        cld__node_set_box(parent, i, entry->box);
        parent->ids[parent->count++] = (uint32_t)(entry - entries);
    }
}

static void release_nodes(const cld__sort_item *items, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        cld__cow_release((cld__cow_node *)items[i].item);
    }
}

/* Replaces the items, which are entries or nodes, by their parents. A failure frees every node. */
static cld_status pack_level(cld__sort_item *items, size_t *count, uint32_t height,
                             const cld__packed_entry *entries, cld_allocator *allocator) {
    size_t parents = 0;
    for (size_t start = 0; start < *count;) {
        node *parent = cld__node_create(height, allocator);
        if (parent == NULL) {
            release_nodes(items, 0, parents);
            release_nodes(items, start, height > 0 ? *count : start);
            return CLD_NO_MEMORY;
        }
        uint32_t fill = fill_of(items + start, *count - start);
        fill_node(parent, items + start, fill, entries);
        items[parents++] = (cld__sort_item){items[start].key, parent};
        start += fill;
    }
    *count = parents;
    return CLD_OK;
}

/* Gives the entries their paths and areas, and the leaves their ids. */
static void finish(node *at, uint32_t path, cld__packed_entry *entries) {
    float area = (float)(cld__aabbf_area(cld__node_bounds(at)) / at->count);
    for (uint32_t i = 0; i < at->count; i++) {
        if (at->height > 0) {
            finish(cld__child_of(at, i), path << PATH_BITS | i, entries);
        } else {
            cld__packed_entry *entry = &entries[at->ids[i]];
            entry->path = path << PATH_BITS | i;
            entry->leaf_area = area;
            at->ids[i] = entry->id;
        }
    }
}

cld_status cld__bvh_pack(cld__packed_entry *entries, size_t count, cld_allocator *scratch,
                         cld_allocator *allocator, cld__cow_node **root) {
    *root = NULL;
    if (count == 0) {
        return CLD_OK;
    }
    cld_work work = {.steps = INT64_MAX, .scratch = scratch};
    cld__sort_item *items = cld__sort_item_create(count, &work);
    if (items == NULL) {
        return CLD_NO_MEMORY;
    }
    uint32_t shift = cld__size_class_shift(entries[count / 2].box);
    for (size_t i = 0; i < count; i++) {
        items[i] = (cld__sort_item){cld__morton_key(entries[i].box, shift), &entries[i]};
    }
    cld_status status = cld__sort(items, count, NULL, &work);
    size_t left = count;
    for (uint32_t height = 0; status == CLD_OK && (height == 0 || left > 1); height++) {
        status = pack_level(items, &left, height, entries, allocator);
    }
    if (status == CLD_OK) {
        *root = (cld__cow_node *)items[0].item;
        finish((node *)*root, 0, entries);
    }
    cld__sort_item_free(items, count, &work);
    return status;
}

cld_status cld__bvh_enlarge(cld__cow_node **root, uint32_t path, cld__aabbf box,
                            cld_allocator *allocator) {
    for (cld__cow_node **link = root;;) {
        CLD_TRY(cld__cow_own(link, allocator));
        node *at = (node *)*link;
        assert(at->height < PATH_LEVELS);
        uint32_t index = (path >> (PATH_BITS * at->height)) % WIDTH;
        cld__node_set_box(at, index, cld__aabbf_union(cld__bvh_box(at, index), box));
        if (at->height == 0) {
            return CLD_OK;
        }
        link = &cld__branch_of(at)->children[index];
    }
}
