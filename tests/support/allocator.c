#include "tests/support/allocator.h"

#include <stdlib.h>

static void *resize(cld_allocator *self, void *block, size_t old_size, size_t new_size) {
    test_allocator *counts = (test_allocator *)self;
    if (new_size == 0) {
        counts->live_bytes -= old_size;
        counts->live_blocks -= block != NULL;
        free(block);
        return NULL;
    }
    counts->requests++;
    if (counts->fail_from != 0 && counts->requests >= counts->fail_from) {
        return NULL;
    }
    void *resized = realloc(block, new_size);
    if (resized != NULL) {
        counts->live_bytes += new_size - old_size;
        counts->live_blocks += old_size == 0;
    }
    return resized;
}

test_allocator test_allocator_make(void) {
    return (test_allocator){.allocator = {resize}};
}
