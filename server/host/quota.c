#include "server/host/quota.h"

#include <stdlib.h>

enum { RESERVE_FRACTION = 8, MIN_RESERVE = 1 << 20 };

/* Held in `own.used` by an open quota, so that whoever takes that to 0 frees the quota. */
enum { OPEN = 1 };

static size_t subtract_or_zero(size_t a, size_t b) {
    return a > b ? a - b : 0;
}

/* An estimate of what malloc takes: a word of overhead, and rounding to 16 bytes. */
size_t quota_footprint(size_t size) {
    return size == 0 ? 0 : (size + sizeof(size_t) + 15) & ~(size_t)15;
}

size_t account_ceiling(const memory_account *account, quota_policy policy) {
    size_t limit = account->limit;
    if (policy == QUOTA_STRICT || limit > SIZE_MAX / 2) {
        return limit;
    }
    size_t admitted = account->admitted;
    size_t reserve =
        limit / RESERVE_FRACTION > MIN_RESERVE ? limit / RESERVE_FRACTION : MIN_RESERVE;
    return (admitted > limit ? admitted : limit) + (policy == QUOTA_SHRINK ? 2 : 1) * reserve;
}

size_t quota_charged(const quota *memory) {
    return subtract_or_zero(memory->own.used - OPEN, memory->lent);
}

void quota_set_charged(quota *memory, size_t bytes) {
    memory->lent = subtract_or_zero(memory->own.used - OPEN, bytes);
}

/* May free the quota. */
static void uncharge(quota *memory, size_t bytes) {
    memory->pool->used -= bytes & ~(size_t)OPEN;
    if (atomic_fetch_sub(&memory->own.used, bytes) == bytes) {
        free(memory);
    }
}

static bool charge(quota *memory, size_t bytes) {
    quota_policy policy = memory->policy;
    size_t own = atomic_fetch_add(&memory->own.used, bytes) + bytes - OPEN;
    size_t pooled = atomic_fetch_add(&memory->pool->used, bytes) + bytes;
    if (policy == QUOTA_UNLIMITED ||
        (subtract_or_zero(own, memory->lent) <= account_ceiling(&memory->own, policy) &&
         (policy == QUOTA_NO_POOL || pooled <= account_ceiling(memory->pool, policy)))) {
        return true;
    }
    uncharge(memory, bytes);
    return false;
}

/* It is not known whose block is being freed, so it is taken to be a lent one. That can only
 * overcharge the owner, which is counted afresh before it is refused anything. */
static void reduce_lent(quota *memory, size_t bytes) {
    size_t lent = memory->lent;
    while (lent != 0 &&
           !atomic_compare_exchange_weak(&memory->lent, &lent, subtract_or_zero(lent, bytes))) {
    }
}

static void *resize(cld_allocator *self, void *block, size_t old_size, size_t new_size) {
    quota *memory = (quota *)self;
    size_t before = block != NULL ? quota_footprint(old_size) : 0;
    if (new_size == 0) {
        free(block);
        reduce_lent(memory, before);
        uncharge(memory, before);
        return NULL;
    }
    size_t after = quota_footprint(new_size);
    size_t growth = subtract_or_zero(after, before);
    if (new_size > SIZE_MAX / 2 || (growth > 0 && !charge(memory, growth))) {
        return NULL;
    }
    void *resized = block != NULL ? realloc(block, new_size) : malloc(new_size);
    size_t unused = resized == NULL ? growth : subtract_or_zero(before, after);
    if (unused > 0) {
        uncharge(memory, unused);
    }
    return resized;
}

quota *quota_open(memory_account *pool, size_t limit) {
    quota *memory = malloc(sizeof *memory);
    if (memory != NULL) {
        *memory =
            (quota){.allocator = {resize}, .pool = pool, .own = {.used = OPEN, .limit = limit}};
    }
    return memory;
}

void quota_close(quota *memory) {
    if (memory != NULL) {
        uncharge(memory, OPEN);
    }
}

void quota_move(quota *memory, memory_account *pool) {
    size_t bytes = memory->own.used - OPEN;
    memory->pool->used -= bytes;
    memory->pool = pool;
    pool->used += bytes;
}
