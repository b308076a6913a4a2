/* Reference-counted, copy-on-write nodes: the building block of every persistent structure that
 * worlds share with their bases and their history. */
#ifndef CORE_STORAGE_COW_H
#define CORE_STORAGE_COW_H

#include "core/base/refcount.h"
#include "core/base/support.h"
#include <collide/shape.h>
#include <collide/trash.h>

/* A node's last bytes are its links: counted references to other nodes, or NULL. The kind gives
 * their layout, so that one routine copies and frees every structure. */
typedef enum cld__cow_kind {
    CLD__PLAIN,        /* no links */
    CLD__COLLIDER_DEF, /* no links; a counted shape follows the header */
    CLD__PAGE,         /* CLD__PAGE_LINKS slots, each beginning with a link */
    CLD__NARROW,       /* CLD__NARROW_LINKS links */
    CLD__WIDE,         /* CLD__WIDE_LINKS links */
} cld__cow_kind;

enum {
    CLD__PAGE_LINKS = 11, /* with its header, a page then fills one of allocators' size classes */
    CLD__SLOT_SIZE = 64 + 2 * sizeof(void *),
    CLD__NARROW_LINKS = 16,
    CLD__WIDE_LINKS = 64,
    CLD__CACHE_LINE = 64,
};

typedef struct cld__cow_node {
    cld_allocator *allocator; /* the one that allocated it, which may be another world's */
    cld__refcount references;
    uint32_t words : 28; /* its size, in units of 8 bytes */
    uint32_t kind : 4;
} cld__cow_node;

/* Zeroed after its header, with one reference; or NULL. */
void *cld__cow_create(cld_allocator *allocator, cld__cow_kind kind, size_t size);
/* A NULL trash, here and elsewhere, frees everything at once. */
void cld__cow_destroy(cld__cow_node *block, cld_trash *trash);
cld_status cld__cow_unshare(cld__cow_node **link, cld_allocator *allocator);

/* Copies the node's links, any of which may be NULL, and returns their number. */
size_t cld__cow_children(cld__cow_node *block, cld__cow_node *children[CLD__WIDE_LINKS]);

/* Of a CLD__COLLIDER_DEF. */
static inline cld_shape *cld__cow_shape(const cld__cow_node *def) {
    return *(cld_shape *const *)(def + 1);
}

static inline size_t cld__cow_size(const cld__cow_node *block) {
    return (size_t)block->words * sizeof(uint64_t);
}

static inline void cld__cow_retain(cld__cow_node *block) {
    if (block != NULL) {
        cld__ref_add(&block->references);
    }
}

static inline void cld__cow_discard(cld__cow_node *block, cld_trash *trash) {
    if (block != NULL && cld__ref_drop(&block->references)) {
        cld__cow_destroy(block, trash);
    }
}

static inline void cld__cow_release(cld__cow_node *block) {
    cld__cow_discard(block, NULL);
}

static inline void cld__cow_retain_all(cld__cow_node *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cld__cow_retain(blocks[i]);
    }
}

static inline void cld__cow_discard_all(cld__cow_node *const *blocks, size_t count,
                                        cld_trash *trash) {
    for (size_t i = 0; i < count; i++) {
        cld__cow_discard(blocks[i], trash);
    }
}

/* Makes the linked node writable, by copying it if it is shared. The node that holds the link must
 * be writable already. "Owned" elsewhere means this. */
static inline cld_status cld__cow_own(cld__cow_node **link, cld_allocator *allocator) {
    return cld__ref_is_unique(&(*link)->references) ? CLD_OK : cld__cow_unshare(link, allocator);
}

/* Prefetches every cache line of `size` bytes, unless `start` is NULL. */
static inline void cld__prefetch(const void *start, size_t size) {
    const char *bytes = start;
    if (start == NULL) {
        return;
    }
#pragma GCC unroll 12
    for (size_t offset = 0; offset < size - 1; offset += CLD__CACHE_LINE) {
        __builtin_prefetch(bytes + offset);
    }
    __builtin_prefetch(bytes + size - 1);
    /* GCC treats a function that only prefetches as having no effect, and drops calls to it. */
    __asm__ volatile("");
}

#endif
