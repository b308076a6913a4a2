/* Freeing in instalments. Freeing a large world or a long history takes time in proportion to it.
 * A call that is given a trash frees about CLD_TRASH_STEPS' worth, and leaves the rest there. */
#ifndef COLLIDE_TRASH_H
#define COLLIDE_TRASH_H

#include <collide/base.h>

#define CLD_TRASH_STEPS 500000

/* All zeros is an empty one. It shares memory with the worlds that use it, and so their thread. */
typedef struct cld_trash {
    cld_allocator *allocator; /* for its list; without room for that, things are freed at once */
    size_t count;             /* 0 when it is empty, and then it needs no freeing itself */
    void **items;             /* private */
    size_t capacity;          /* private */
} cld_trash;

/* Frees about that many steps' worth, and something if they are above 0. True once it is empty. */
CLD_API bool cld_trash_empty(cld_trash *trash, int64_t steps);

#endif
