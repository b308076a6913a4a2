/* Internal helpers for allocation, the work budget and the range of numbers. */
#ifndef CORE_BASE_SUPPORT_H
#define CORE_BASE_SUPPORT_H

#include <assert.h>
#include <collide/base.h>
#include <math.h>
#include <string.h>

/* Returns from the caller on any status other than CLD_OK. */
#define CLD_TRY(call)                                                                              \
    do {                                                                                           \
        cld_status tried = (call);                                                                 \
        if (tried != CLD_OK) {                                                                     \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Makes a call that its caller has ensured will succeed. */
#define CLD_CANNOT_FAIL(call)                                                                      \
    do {                                                                                           \
        cld_status ensured = (call);                                                               \
        assert(ensured == CLD_OK);                                                                 \
        (void)ensured;                                                                             \
    } while (0)

/* Uninitialised memory, or NULL. `size` is above 0. */
void *cld__allocate(cld_allocator *allocator, size_t size);
/* Accepts NULL. */
void cld__free(cld_allocator *allocator, void *block, size_t size);

/* Grows an array to hold `count` items, at least doubling it. Returns the array, or NULL with the
 * old one unchanged. */
void *cld__reserve(cld_allocator *allocator, void *items, size_t *capacity, size_t count,
                   size_t item_size);

static inline cld_allocator *cld__scratch(const cld_work *work) {
    return work != NULL ? work->scratch : NULL;
}

/* Asks for more steps. True if `work` is no longer overdrawn. */
__attribute__((cold)) bool cld__refill(cld_work *work);

/* Charges `steps` to the work budget. */
static inline cld_status cld__spend(cld_work *work, size_t steps) {
    if (work == NULL) {
        return CLD_OK;
    }
    work->steps -= (int64_t)steps;
    return work->steps >= 0 || cld__refill(work) ? CLD_OK : CLD_TOO_COSTLY;
}

/* Copies the text to `*end`, which has room, and advances that past the copy. Returns the copy. */
static inline const char *cld__append_text(char **end, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = memcpy(*end, text, size);
    *end += size;
    return copy;
}

/* Either may be NULL. */
static inline bool cld__text_equal(const char *a, const char *b) {
    return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

/* False for NaN. */
static inline bool cld__in_range(double value) {
    return fabs(value) <= CLD_MAX_NUMBER;
}

static inline double cld__flush_tiny(double value) {
    return fabs(value) < CLD_MIN_NUMBER ? 0 : value;
}

#endif
