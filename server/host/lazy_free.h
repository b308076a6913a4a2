/* Frees large worlds and histories between requests, a little at a time, so that dropping one
 * doesn't hold up the others. Until then they still count against the memory limits. */
#ifndef SERVER_HOST_LAZY_FREE_H
#define SERVER_HOST_LAZY_FREE_H

#include <collide/world.h>
#include <uv.h>

typedef struct janitor {
    cld_trash trash;
    uv_loop_t *loop; /* with NULL, everything is freed at once */
    uv_idle_t *idle; /* only while there is trash */
} janitor;

janitor janitor_make(uv_loop_t *loop);

/* Call after anything may have gone into the trash. */
void janitor_wake(janitor *self);

/* Accepts a NULL world. */
void janitor_discard(janitor *self, cld_world *world);

/* Frees all that is waiting, for when memory has run out. False if there was nothing. */
bool janitor_flush(janitor *self);

/* Frees what is there, and from now on whatever it is given. */
void janitor_stop(janitor *self);

#endif
