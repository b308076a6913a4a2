/* Frees large worlds and histories between requests, a little at a time, so that dropping one
 * doesn't hold up the others. Until then they still count against the memory limits. */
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

/* Frees all that is waiting, for when memory has run out. False if there was nothing. */
bool lazy_free_flush(lazy_free *self);

/* Frees what is there, and from now on whatever it is given. */
void lazy_free_stop(lazy_free *self);

#endif
