/* Blocks of memory that worlds and their past share: counted by reference, and copied on write. */
#ifndef CORE_STORAGE_COW_H
#define CORE_STORAGE_COW_H

#include "core/base/support.h"
#include <collide/shape.h>
#include <collide/trash.h>

/* A block's last bytes are its links: counted references to other blocks, or NULL. */
typedef enum cld__block_kind {
    CLD__PLAIN,  /* no links */
    CLD__RECORD, /* no links; a counted shape follows the header */
    CLD__PAGE,   /* CLD__PAGE_LINKS places, each beginning with a link */
    CLD__NARROW, /* CLD__NARROW_LINKS links */
    CLD__WIDE,   /* CLD__WIDE_LINKS links */
} cld__block_kind;

enum {
    CLD__PAGE_LINKS = 8,
    CLD__PLACE_SIZE = 64 + 2 * sizeof(void *),
    CLD__NARROW_LINKS = 16,
    CLD__WIDE_LINKS = 64,
    CLD__CACHE_LINE = 64,
};

typedef struct cld__block {
    cld_allocator *allocator; /* where it came from, which may be another world's */
    uint32_t references;
    uint32_t words : 28; /* its size, in units of 8 bytes */
    uint32_t kind : 4;
} cld__block;

/* Zeroed after its header, with one reference; or NULL. */
void *cld__block_create(cld_allocator *allocator, cld__block_kind kind, size_t size);
/* Wherever a trash is asked for, NULL means that all is freed at once. */
void cld__block_destroy(cld__block *block, cld_trash *trash);
cld_status cld__block_unshare(cld__block **link, cld_allocator *allocator);

static inline size_t cld__block_size(const cld__block *block) {
    return (size_t)block->words * sizeof(uint64_t);
}

static inline void cld__block_retain(cld__block *block) {
    if (block != NULL) {
        block->references++;
    }
}

static inline void cld__block_discard(cld__block *block, cld_trash *trash) {
    if (block != NULL && --block->references == 0) {
        cld__block_destroy(block, trash);
    }
}

static inline void cld__block_release(cld__block *block) {
    cld__block_discard(block, NULL);
}

/* Makes the linked block safe to change, given that the block which holds the link is. */
static inline cld_status cld__block_own(cld__block **link, cld_allocator *allocator) {
    return (*link)->references == 1 ? CLD_OK : cld__block_unshare(link, allocator);
}

/* Starts to fetch every cache line of `size` bytes, unless `start` is NULL. */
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
    /* GCC takes a function that only prefetches for one without effect, and drops calls to it. */
    __asm__ volatile("");
}

#endif
