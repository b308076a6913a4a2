/* Incremental freeing. Freeing a large world or a long history takes time in proportion to its
 * size. A call that is given a trash frees what the trash's steps allow, and queues the rest there.
 */
#ifndef COLLIDE_TRASH_H
#define COLLIDE_TRASH_H

#include <collide/base.h>

/* All zeros is an empty one. It belongs to one thread at a time. */
typedef struct cld_trash {
    int64_t steps;            /* as in cld_work, and counted down; set it anew each frame */
    cld_allocator *allocator; /* for its list; without room for that, things are freed at once */
    size_t count;             /* 0 when it is empty, and then it needs no freeing itself */
    void **items;             /* private */
    size_t capacity;          /* private */
} cld_trash;

/* Frees queued memory while it has steps. Returns true once it is empty. */
CLD_API bool cld_trash_empty(cld_trash *trash);

#endif
