/* A cld_allocator that counts live blocks and can inject failures. */
#ifndef TESTS_SUPPORT_ALLOCATOR_H
#define TESTS_SUPPORT_ALLOCATOR_H

#include <collide/base.h>

typedef struct test_allocator {
    cld_allocator allocator;
    size_t live_bytes, live_blocks;
    size_t requests;  /* to allocate or resize, so far */
    size_t fail_from; /* that request, counted from 1, and all later ones fail; 0 for none */
} test_allocator;

test_allocator test_allocator_make(void);

#endif
