/* Basic types, limits, allocators and the work budget.
 *
 * The library has no globals and takes no locks. Each world belongs to one thread at a time. Worlds
 * and shapes that share memory may be used on different threads if their allocators are
 * thread-safe. A call that fails changes nothing.
 */
#ifndef COLLIDE_BASE_H
#define COLLIDE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CLD_API extern "C" __attribute__((visibility("default")))
#else
#define CLD_API __attribute__((visibility("default")))
#endif

#define CLD_VERSION "1.0.0"

/* Coordinates, lengths and angles are at most CLD_MAX_NUMBER in size, and below CLD_MIN_NUMBER read
 * as 0. Within these limits the exact predicates neither overflow nor underflow. */
#define CLD_MAX_NUMBER 1e12
#define CLD_MIN_NUMBER 1e-30

/* The longest name, tag or label, in bytes. */
#define CLD_MAX_NAME 255

typedef enum cld_status {
    CLD_OK,
    CLD_NO_MEMORY,
    CLD_TOO_COSTLY, /* the work budget ran out */
    CLD_INVALID,    /* an argument breaks a rule stated at its declaration */
    CLD_NOT_FOUND,
    CLD_STALE_TICK,
    CLD_OUT_OF_HISTORY,
} cld_status;

/* A short, static description. */
CLD_API const char *cld_status_text(cld_status status);

typedef struct cld_vec {
    double x, y;
} cld_vec;

/* An axis-aligned bounding box (AABB). It includes its boundary. */
typedef struct cld_bounds {
    cld_vec min, max;
} cld_bounds;

typedef struct cld_circle {
    cld_vec center;
    double radius;
} cld_circle;

/* A rotation about the origin by `angle` radians, from +x towards +y, then a translation by (x, y).
 * */
typedef struct cld_pose {
    double x, y, angle;
} cld_pose;

/* A NULL allocator means malloc. An allocator must outlive every block that it gave out. Since
 * objects share memory, that can be longer than the object it was passed for. */
typedef struct cld_allocator {
    /* Acts as realloc, and as free when `new_size` is 0. `old_size` is 0 for a new block. */
    void *(*resize)(struct cld_allocator *self, void *block, size_t old_size, size_t new_size);
} cld_allocator;

/* The work budget of one call. NULL means no limit, with malloc for scratch memory. */
typedef struct cld_work {
    /* Counted down; the query gives CLD_TOO_COSTLY below 0. A step is about 10 ns of work, and the
     * same calls always count the same steps. */
    int64_t steps;
    cld_allocator *scratch; /* for temporary memory and result lists */
    /* Optional. Called when `steps` has gone below 0; the query goes on if it adds enough. Handing
     * out a budget in portions this way lets a caller cancel a long query. */
    void (*refill)(struct cld_work *self);
} cld_work;

#endif
