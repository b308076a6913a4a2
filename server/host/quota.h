/* A counting allocator with limits. Each world and each level has a quota, and all quotas draw on
 * one pool. One thread at a time allocates from a quota; any thread may free its blocks. */
#ifndef SERVER_HOST_QUOTA_H
#define SERVER_HOST_QUOTA_H

#include <collide/base.h>
#include <stdatomic.h>

/* How far a change may exceed the limits, from least to most. Getting out of a full memory takes
 * memory, since even a delete copies the nodes that it shares. */
typedef enum quota_policy {
    QUOTA_STRICT,
    QUOTA_RESET,   /* by one reserve: an eighth of the limit, or 1 MiB if that is more */
    QUOTA_SHRINK,  /* by two, so that resets can't use up what deletes need */
    QUOTA_NO_POOL, /* only the quota's own limit applies; the caller checks the pool afterwards */
    QUOTA_UNLIMITED,
} quota_policy;

typedef struct memory_account {
    atomic_size_t used;
    size_t limit;
    /* Usage that was admitted above the limit, as when stored worlds meet a lower one. The reserves
     * begin above it. */
    atomic_size_t admitted;
} memory_account;

typedef struct quota {
    cld_allocator allocator;
    memory_account *pool;
    memory_account own; /* `used` has 1 more while the quota is open */
    atomic_size_t lent; /* the part of that which only other worlds still hold, or less */
    quota_policy policy;
} quota;

/* The most that the account may hold under a policy. */
size_t account_ceiling(const memory_account *account, quota_policy policy);

/* Lets the reserves begin at the present usage. */
static inline void account_admit(memory_account *account) {
    account->admitted = account->used;
}

quota *quota_open(memory_account *pool, size_t limit);
/* Copies of a world may still hold its blocks, so a quota lasts until the last one is freed. */
void quota_close(quota *memory);

/* Moves its blocks to another pool, whatever the limit. No other thread may be using them. */
void quota_move(quota *memory, memory_account *pool);

/* The bytes that count against its own limit. */
size_t quota_charged(const quota *memory);

/* What a block of `size` bytes is counted as. */
size_t quota_footprint(size_t size);

/* Records that the owner holds only this much of the quota's blocks, and other worlds the rest. */
void quota_set_charged(quota *memory, size_t bytes);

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

#define QUOTA_PASTE(a, b) a##b
#define QUOTA_SCOPE_NAME(line) QUOTA_PASTE(quota_scope_, line)

/* Relaxes the policy until the end of the enclosing block. The quota must stay open that long. */
#define QUOTA_SCOPE(memory, policy)                                                                \
    __attribute__((cleanup(quota_leave_scope), unused)) quota_scope QUOTA_SCOPE_NAME(__LINE__) =   \
        quota_enter_scope(memory, policy)

static inline void *quota_allocate(quota *memory, size_t size) {
    return memory->allocator.resize(&memory->allocator, NULL, 0, size);
}

static inline void quota_free(quota *memory, void *block, size_t size) {
    memory->allocator.resize(&memory->allocator, block, size, 0);
}

#endif
