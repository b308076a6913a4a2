/* A counting allocator with limits. Each world and each level has a quota, and all quotas draw on
 * one pool. */
#ifndef SERVER_HOST_QUOTA_H
#define SERVER_HOST_QUOTA_H

#include <collide/base.h>
#include <stdatomic.h>

/* Shared with the thread that loads levels. */
typedef struct memory_pool {
    atomic_size_t used;
    size_t limit;
} memory_pool;

typedef enum quota_policy {
    QUOTA_STRICT,
    QUOTA_UNLIMITED, /* count, but refuse nothing: even a delete allocates, to copy shared nodes */
} quota_policy;

/* Belongs to one thread at a time. */
typedef struct quota {
    cld_allocator allocator;
    memory_pool *pool;
    size_t used, limit;
    quota_policy policy;
    bool closed;
} quota;

quota *quota_open(memory_pool *pool, size_t limit);
/* Copies of a world may still hold its blocks, so a quota lasts until the last one is freed. */
void quota_close(quota *memory);

typedef struct quota_scope {
    quota *memory;
    quota_policy outer;
} quota_scope;

static inline quota_scope quota_enter_scope(quota *memory, quota_policy policy) {
    quota_scope scope = {memory, memory->policy};
    memory->policy = policy > scope.outer ? policy : scope.outer;
    return scope;
}

static inline void quota_leave_scope(const quota_scope *scope) {
    scope->memory->policy = scope->outer;
}

/* Relaxes the policy until the end of the enclosing block. The quota must stay open that long. */
#define QUOTA_SCOPE(memory, policy)                                                                \
    __attribute__((cleanup(quota_leave_scope), unused)) quota_scope scoped_policy =                \
        quota_enter_scope(memory, policy)

static inline void *quota_allocate(quota *memory, size_t size) {
    return memory->allocator.resize(&memory->allocator, NULL, 0, size);
}

static inline void quota_free(quota *memory, void *block, size_t size) {
    memory->allocator.resize(&memory->allocator, block, size, 0);
}

#endif
