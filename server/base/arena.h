/* A bump allocator whose memory is freed all at once. */
#ifndef SERVER_BASE_ARENA_H
#define SERVER_BASE_ARENA_H

#include <stddef.h>

/* All zeros is an empty arena. */
typedef struct arena {
    struct arena_block *blocks; /* newest first */
    char *next;
    size_t room;
} arena;

enum { ARENA_ALIGNMENT = 8 };

void *arena_alloc_block(arena *memory, size_t size);

/* Uninitialised memory, or NULL. */
static inline void *arena_alloc(arena *memory, size_t size) {
    if (size >= memory->room) {
        return arena_alloc_block(memory, size);
    }
    size_t taken = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    void *block = memory->next;
    memory->next += taken;
    memory->room -= taken;
    return block;
}

/* Room for `count` items, uninitialised, or NULL. */
void *arena_array(arena *memory, size_t count, size_t size);

/* A copy with a NUL after it, or NULL. */
char *arena_copy(arena *memory, const char *bytes, size_t length);

/* Takes over the allocations of `other`, which is left empty. */
void arena_adopt(arena *memory, arena *other);

/* Frees every allocation, but keeps one block for reuse. */
void arena_reset(arena *memory);
void arena_free(arena *memory);

#endif
