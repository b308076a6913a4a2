/* Incremental freeing of large worlds and histories between requests, so that dropping one doesn't
 * stall the event loop. Memory counts against the limits until it is freed. */
#ifndef SERVER_HOST_LAZY_FREE_H
#define SERVER_HOST_LAZY_FREE_H

#include <collide/world.h>
#include <uv.h>

typedef struct lazy_free {
    cld_trash trash;
    uv_loop_t *loop; /* with NULL, everything is freed at once */
    uv_idle_t *idle; /* only while there is trash */
} lazy_free;

lazy_free lazy_free_make(uv_loop_t *loop);

/* Call after anything may have gone into the trash. */
void lazy_free_wake(lazy_free *self);

/* Accepts a NULL world. */
void lazy_free_discard(lazy_free *self, cld_world *world);

/* Frees everything pending, for when memory has run out. False if nothing was pending. */
bool lazy_free_flush(lazy_free *self);

/* Flushes, and makes later discards synchronous. */
void lazy_free_stop(lazy_free *self);

#endif
