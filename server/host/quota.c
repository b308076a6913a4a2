#include "server/host/quota.h"

#include <stdlib.h>

/* The size of malloc's chunk: one word of header, rounded up to 16 bytes. */
static size_t footprint(size_t size) {
    return size == 0 ? 0 : (size + sizeof(size_t) + 15) & ~(size_t)15;
}

static void uncharge(quota *memory, size_t bytes) {
    memory->used -= bytes;
    atomic_fetch_sub_explicit(&memory->pool->used, bytes, memory_order_relaxed);
}

static bool charge(quota *memory, size_t bytes) {
    memory_pool *pool = memory->pool;
    memory->used += bytes;
    size_t pooled = atomic_fetch_add_explicit(&pool->used, bytes, memory_order_relaxed) + bytes;
    if (memory->policy == QUOTA_UNLIMITED ||
        (memory->used <= memory->limit && pooled <= pool->limit)) {
        return true;
    }
    uncharge(memory, bytes);
    return false;
}

static void free_if_finished(quota *memory) {
    if (memory->closed && memory->used == 0) {
        free(memory);
    }
}

static void *resize(cld_allocator *self, void *block, size_t old_size, size_t new_size) {
    quota *memory = (quota *)self;
    size_t before = block != NULL ? footprint(old_size) : 0;
    if (new_size == 0) {
        free(block);
        uncharge(memory, before);
        free_if_finished(memory);
        return NULL;
    }
    size_t after = footprint(new_size);
    size_t growth = after > before ? after - before : 0;
    if (new_size > SIZE_MAX / 2 || (growth > 0 && !charge(memory, growth))) {
        return NULL;
    }
    void *resized = block != NULL ? realloc(block, new_size) : malloc(new_size);
    if (resized == NULL) {
        uncharge(memory, growth);
    } else if (after < before) {
        uncharge(memory, before - after);
    }
    return resized;
}

quota *quota_open(memory_pool *pool, size_t limit) {
    quota *memory = malloc(sizeof *memory);
    if (memory != NULL) {
        *memory = (quota){.allocator = {resize}, .pool = pool, .limit = limit};
    }
    return memory;
}

void quota_close(quota *memory) {
    if (memory != NULL) {
        memory->closed = true;
        free_if_finished(memory);
    }
}
