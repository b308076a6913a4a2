#include "server/base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 64 * 1024 };

typedef struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
} arena_block;

void *arena_alloc_block(arena *memory, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size_t taken = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    /* A large request gets a block to itself, so that the room in the current one isn't lost. */
    int alone = taken > BLOCK_SIZE / 4;
    size_t block_size = alone ? taken : BLOCK_SIZE;
    arena_block *block = malloc(sizeof *block + block_size);
    if (block == NULL) {
        return NULL;
    }
    block->older = memory->blocks;
    block->size = block_size;
    memory->blocks = block;
    if (!alone) {
        memory->next = block->bytes + taken;
        memory->room = block_size - taken;
    }
    return block->bytes;
}

void *arena_array(arena *memory, size_t count, size_t size) {
    size_t total = 0;
    return __builtin_mul_overflow(count, size, &total) ? NULL : arena_alloc(memory, total);
}

char *arena_copy(arena *memory, const char *bytes, size_t length) {
    char *copy = arena_alloc(memory, length + 1);
    if (copy != NULL) {
        memcpy(copy, bytes, length);
        copy[length] = '\0';
    }
    return copy;
}

void arena_adopt(arena *memory, arena *other) {
    arena_block **end = &other->blocks;
    while (*end != NULL) {
        end = &(*end)->older;
    }
    *end = memory->blocks;
    memory->blocks = other->blocks;
    *other = (arena){0};
}

void arena_reset(arena *memory) {
    arena_block *kept = NULL;
    for (arena_block *block = memory->blocks, *older = NULL; block != NULL; block = older) {
        older = block->older;
        if (kept == NULL && block->size == BLOCK_SIZE) {
            kept = block;
            kept->older = NULL;
        } else {
            free(block);
        }
    }
    *memory = kept != NULL ? (arena){kept, kept->bytes, BLOCK_SIZE} : (arena){0};
}

void arena_free(arena *memory) {
    arena_reset(memory);
    free(memory->blocks);
    *memory = (arena){0};
}
