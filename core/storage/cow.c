#include "core/storage/cow.h"

#include <string.h>

enum { FREE_STEPS = 20 }; /* for a node or a shape that is not in the cache */

static const size_t MAX_WORDS = ((size_t)1 << 28) - 1;

typedef struct links {
    char *first;
    size_t count, stride;
} links;

static links links_of(cld__cow_node *block) {
    static const links layouts[] = {
        [CLD__PAGE] = {NULL, CLD__PAGE_LINKS, CLD__SLOT_SIZE},
        [CLD__NARROW] = {NULL, CLD__NARROW_LINKS, sizeof(void *)},
        [CLD__WIDE] = {NULL, CLD__WIDE_LINKS, sizeof(void *)},
    };
    links found = layouts[block->kind];
    found.first = (char *)block + cld__cow_size(block) - found.count * found.stride;
    return found;
}

static cld__cow_node *link_at(links list, size_t index) {
    return *(cld__cow_node **)(list.first + index * list.stride);
}

/* Atomic updates of the children's counts would otherwise take their cache misses one by one. */
static void prefetch_links(links list) {
    for (size_t i = 0; i < list.count; i++) {
        if (link_at(list, i) != NULL) {
            __builtin_prefetch(link_at(list, i), 1);
        }
    }
}

void *cld__cow_create(cld_allocator *allocator, cld__cow_kind kind, size_t size) {
    if (size > MAX_WORDS * sizeof(uint64_t)) {
        return NULL;
    }
    size_t words = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    cld__cow_node *block = cld__allocate(allocator, words * sizeof(uint64_t));
    if (block != NULL) {
        memset(block, 0, words * sizeof(uint64_t));
        *block = (cld__cow_node){allocator, 1, words & MAX_WORDS, kind & 0xfU};
    }
    return block;
}

size_t cld__cow_children(cld__cow_node *block, cld__cow_node *children[CLD__WIDE_LINKS]) {
    links list = links_of(block);
    for (size_t i = 0; i < list.count; i++) {
        children[i] = link_at(list, i);
    }
    return list.count;
}

/* Charges the trash for freeing the node now, or queues it there and returns true. */
static bool postponed(cld__cow_node *block, cld_trash *trash) {
    if (trash->steps > 0) {
        size_t parts = block->kind == CLD__COLLIDER_DEF
                           ? cld_shape_describe(cld__cow_shape(block)).part_count
                           : 0;
        trash->steps -= (int64_t)(1 + parts) * FREE_STEPS;
        return false;
    }
    void **items = cld__reserve(trash->allocator, trash->items, &trash->capacity, trash->count + 1,
                                sizeof *items);
    if (items != NULL) {
        trash->items = items;
        items[trash->count++] = block;
    }
    return items != NULL;
}

/* The recursion is bounded by the height of the trees, each of which has a fixed limit. */
void cld__cow_destroy(cld__cow_node *block, cld_trash *trash) {
    if (trash != NULL && postponed(block, trash)) {
        return;
    }
    if (block->kind == CLD__COLLIDER_DEF) {
        cld_shape_release(cld__cow_shape(block));
    }
    links list = links_of(block);
    prefetch_links(list);
    cld__cow_node *orphans[CLD__WIDE_LINKS];
    size_t orphan_count = 0;
    for (size_t i = 0; i < list.count; i++) {
        cld__cow_node *child = link_at(list, i);
        if (child != NULL) {
            orphans[orphan_count] = child;
            orphan_count += cld__ref_drop(&child->references);
        }
    }
    for (size_t i = 0; i < orphan_count; i++) {
        links inner = links_of(orphans[i]);
        cld__prefetch(inner.first - 1, inner.count * inner.stride + 1);
    }
    for (size_t i = 0; i < orphan_count; i++) {
        cld__cow_destroy(orphans[i], trash);
    }
    cld__free(block->allocator, block, cld__cow_size(block));
}

bool cld_trash_empty(cld_trash *trash) {
    while (trash->count > 0 && trash->steps > 0) {
        cld__cow_destroy(trash->items[--trash->count], trash);
    }
    if (trash->count == 0) {
        cld__free(trash->allocator, trash->items, trash->capacity * sizeof *trash->items);
        trash->items = NULL;
        trash->capacity = 0;
    }
    return trash->count == 0;
}

cld_status cld__cow_unshare(cld__cow_node **link, cld_allocator *allocator) {
    cld__cow_node *shared = *link;
    cld__cow_node *copy = cld__allocate(allocator, cld__cow_size(shared));
    if (copy == NULL) {
        return CLD_NO_MEMORY;
    }
    *copy = (cld__cow_node){allocator, 1, shared->words, shared->kind};
    memcpy(copy + 1, shared + 1, cld__cow_size(shared) - sizeof *shared);
    links list = links_of(copy);
    prefetch_links(list);
    for (size_t i = 0; i < list.count; i++) {
        cld__cow_retain(link_at(list, i));
    }
    cld__cow_release(shared); /* its other owners may have released it meanwhile */
    *link = copy;
    return CLD_OK;
}
