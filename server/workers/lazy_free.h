/* Frees large worlds and histories on a worker, so that dropping one doesn't stall the event loop.
 * Memory counts against the limits until it is freed. */
#ifndef SERVER_WORKERS_LAZY_FREE_H
#define SERVER_WORKERS_LAZY_FREE_H

#include <collide/world.h>

#include "server/workers/tasks.h"

/* Garbage that exists now is gone after this many releases of `busy`: one for the batch that is
 * being freed, and one for the trash that has gathered meanwhile. */
enum { LAZY_FREE_BATCHES = 2 };

typedef struct lazy_free {
    task sweep;
    task_queue *tasks; /* with NULL, everything is freed at once */
    cld_trash trash;   /* the loop's */
    cld_trash batch;   /* the worker's */
    loop_lock busy;    /* held while there is garbage */
} lazy_free;

lazy_free lazy_free_make(task_queue *tasks);

/* Call after anything may have gone into the trash. */
void lazy_free_wake(lazy_free *self);

/* Accepts a NULL world. */
void lazy_free_discard(lazy_free *self, cld_world *world);

#endif
