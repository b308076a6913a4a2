/* Counted memory: each world and level has a heap, and all heaps draw on one pool. */
#ifndef SERVER_HOST_QUOTA_H
#define SERVER_HOST_QUOTA_H

#include <collide/base.h>
#include <stdatomic.h>

/* Shared with the thread that loads levels. */
typedef struct memory_pool {
    atomic_size_t used;
    size_t limit;
} memory_pool;

/* Belongs to one thread at a time. */
typedef struct quota {
    cld_allocator allocator;
    memory_pool *pool;
    size_t used, limit;
    bool ignore_limit; /* count, but refuse nothing: deleting from shared memory must allocate */
    bool closed;
} quota;

quota *quota_open(memory_pool *pool, size_t limit);
/* Copies of a world may still hold its blocks, so a heap lasts until the last one is freed. */
void quota_close(quota *memory);

static inline void *quota_allocate(quota *memory, size_t size) {
    return memory->allocator.resize(&memory->allocator, NULL, 0, size);
}

static inline void quota_free(quota *memory, void *block, size_t size) {
    memory->allocator.resize(&memory->allocator, block, size, 0);
}

#endif
