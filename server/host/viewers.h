/* What each viewer of `changes` holds, so that it is sent only what differs. The daemon keeps a
 * copy of the world that it last sent, which costs constant time and shares that world's memory. A
 * tick number could not stand for it: history may be shorter than a large level takes to fetch, and
 * a world changes between ticks too. */
#ifndef SERVER_HOST_VIEWERS_H
#define SERVER_HOST_VIEWERS_H

#include <stdatomic.h>

#include "server/base/buffer.h"
#include "server/workers/lazy_free.h"

enum { MAX_VIEWERS = 64, VIEWER_IDLE_MS = 60000 };

/* Names that are yet to be sent, each with its NUL. */
typedef struct name_queue {
    buffer names;
    size_t next; /* the offset of the first */
} name_queue;

typedef struct viewer {
    uint64_t version; /* of its last reply; 0 for a free slot */
    uint64_t last_used_ns;
    cld_world *copy;
    cld_view view; /* of `copy`: what it holds once the queues are empty */
    name_queue put, moved, deleted;
    bool listing; /* `put` is being filled with every name, a batch at a time */
    size_t slice; /* how many parts or rows of the first of `put` it has been sent */
    /* For the replies: */
    double tick; /* NAN for none */
    bool y_down;
} viewer;

/* All zeros is a closed one. Workers take viewers out of it and put them back. */
typedef struct viewer_table {
    uv_mutex_t lock; /* guards `slots` */
    viewer slots[MAX_VIEWERS];
    _Atomic uint64_t last_version;
    uv_timer_t *expiry;
    lazy_free *freer;
} viewer_table;

/* Both are for the loop. False when out of memory. */
bool viewers_open(viewer_table *table, uv_loop_t *loop, lazy_free *freer);
void viewers_close(viewer_table *table);

/* Removes the viewer that was last given this version. With none, returns an empty one. */
viewer viewers_take(viewer_table *table, uint64_t version);

uint64_t viewers_next_version(viewer_table *table);

/* Moves the viewer into the table, in place of the least recently used. */
void viewers_put(viewer_table *table, viewer *self);

/* Queues what differs between what the viewer holds and `view`; or, with `*full`, all of `view`. */
bool viewer_advance(viewer *self, const cld_view *view, bool *full, error_info *err);

/* The next name of `put`, `moved` or `deleted`, or NULL; and passing over it. */
const char *viewer_peek(viewer *self, name_queue *queue);
void viewer_pop(name_queue *queue);

/* Whether any name is queued. */
bool viewer_is_behind(viewer *self);

void viewer_free(viewer *self);

#endif
