/* One stored change to a world. */
#ifndef SERVER_STORE_RECORD_H
#define SERVER_STORE_RECORD_H

#include <collide/base.h>

#include "server/base/error.h"

typedef enum record_type {
    RECORD_CREATE, /* a client made `world`, with `text` for its options; clears what it had */
    RECORD_DROP,   /* forget `world` and all that it had */
    RECORD_PUT,    /* `name` is the collider `text` at `pose` */
    RECORD_MOVE,   /* `name`, whether put or from a file, is at `pose` */
    RECORD_DELETE, /* `name` is gone, though a file has it */
    RECORD_FORGET, /* `name` has no stored change any more */
} record_type;

/* Fields that the type doesn't name are NULL or 0. A world from the command line has no CREATE. */
typedef struct record {
    record_type type;
    const char *world, *name, *text;
    cld_pose pose;
} record;

typedef bool record_visitor(void *user, const record *change, error_info *err);

#endif
