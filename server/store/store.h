/* Clients' changes to durable worlds, kept in a folder. The store knows records, not geometry: it
 * compacts by folding its own files, off the loop. Call it from the loop's thread. */
#ifndef SERVER_STORE_STORE_H
#define SERVER_STORE_STORE_H

#include <collide/base.h>
#include <uv.h>

#include "server/base/error.h"

typedef enum record_type {
    RECORD_CREATE, /* a client made `world`, with `text` for its options; clears what it had */
    RECORD_DROP,   /* forget `world` and all that it had */
    RECORD_PUT,    /* `name` is the collider `text` at `pose` */
    RECORD_MOVE,   /* `name`, whether put or from a file, is at `pose` */
    RECORD_DELETE, /* `name` is gone, though a file has it */
    RECORD_FORGET, /* clients have left no change to `name` */
} record_type;

/* Fields that the type doesn't name are NULL or 0. A world from the command line has no CREATE. */
typedef struct record {
    record_type type;
    const char *world, *name, *text;
    cld_pose pose;
} record;

typedef struct store store;

typedef struct store_hooks {
    /* Called while opening, with the folded state: for each world its CREATE, if any, then one PUT,
     * MOVE or DELETE a name. A failure stops the opening. */
    bool (*restore)(void *user, const record *change, error_info *err);
    /* Called on the loop when the commits up to number `commit` are on disk, or, without `ok`, when
     * that can no longer be promised. */
    void (*synced)(void *user, uint64_t commit, bool ok);
    void *user;
} store_hooks;

/* Creates the folder if need be, locks it and restores from it. NULL on failure. */
store *store_open(const char *folder, uv_loop_t *loop, const store_hooks *hooks, error_info *err);

/* Adds a record to the next commit. A failure is reported by store_commit. */
void store_add(store *state, const record *change);

/* Writes the added records, all or none, so that they outlive the process; they are synced within a
 * second. Fails with storage or out-of-memory. Either way no added record is left waiting. */
bool store_commit(store *state, error_info *err);

/* Takes back the last commit, whose change could not be applied. Only before the loop turns. */
void store_retract(store *state);

/* Starts a sync at once, and returns the number of the last commit, for `synced` to reach. */
uint64_t store_sync(store *state);

typedef struct store_status {
    uint64_t bytes, compactions;
    bool failing; /* the last write or sync failed */
} store_status;

store_status store_get_status(const store *state);

/* Syncs, and frees itself once the loop has finished its work. No hook is called after this. */
void store_close(store *state);

#endif
