#include "tests/support/failing_malloc.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_long count, first_failure;
static atomic_bool keeps_failing;

void failing_malloc_begin(long nth, bool persistent) {
    count = 0;
    keeps_failing = persistent;
    first_failure = nth;
}

bool failing_malloc_end(void) {
    long nth = atomic_exchange(&first_failure, 0);
    return nth != 0 && count >= nth;
}

static bool refused(void) {
    long nth = first_failure;
    long number = nth == 0 ? -1 : ++count;
    if (number == nth || (number > nth && keeps_failing)) {
        errno = ENOMEM;
        return true;
    }
    return false;
}

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t items, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
char *real_strdup(const char *text) __asm__("__real_strdup");
void *scarce_malloc(size_t size) __asm__("__wrap_malloc");
void *scarce_calloc(size_t items, size_t size) __asm__("__wrap_calloc");
void *scarce_realloc(void *block, size_t size) __asm__("__wrap_realloc");
char *scarce_strdup(const char *text) __asm__("__wrap_strdup");

void *scarce_malloc(size_t size) {
    return refused() ? NULL : real_malloc(size);
}

void *scarce_calloc(size_t items, size_t size) {
    return refused() ? NULL : real_calloc(items, size);
}

void *scarce_realloc(void *block, size_t size) {
    return refused() ? NULL : real_realloc(block, size);
}

char *scarce_strdup(const char *text) {
    return refused() ? NULL : real_strdup(text);
}

/* Check is linked statically and allocates in every assertion, so its two helpers are spared. */
void *check_malloc(size_t size) __asm__("__wrap_emalloc");
void *check_realloc(void *block, size_t size) __asm__("__wrap_erealloc");

void *check_malloc(size_t size) {
    return real_malloc(size);
}

void *check_realloc(void *block, size_t size) {
    return real_realloc(block, size);
}
