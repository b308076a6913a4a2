/* Persistence for durable worlds: an append-only journal plus a snapshot, in one folder. The store
 * handles records, not geometry; it compacts by merging its own files on a background thread. Call
 * it from the loop's thread. */
#ifndef SERVER_STORE_STORE_H
#define SERVER_STORE_STORE_H

#include <uv.h>

#include "server/store/record.h"

typedef struct store store;

typedef struct store_hooks {
    /* Called while opening, with the merged state: for each world its CREATE, if any, then one PUT,
     * MOVE or DELETE per name. A failure stops the opening. */
    record_visitor *restore;
    /* Called on the loop when the commits up to number `commit` are on disk, or, without `ok`, when
     * that can no longer be promised. */
    void (*synced)(void *user, uint64_t commit, bool ok);
    void *user;
    /* Optional. Lets the store open its next journal off the loop when the disk is slow: nothing
     * may be committed, and the store not lent, between a call with true and one with false. */
    void (*paused)(void *user, bool paused);
} store_hooks;

/* Creates the folder if need be, locks it and restores from it. NULL on failure. */
store *store_open(const char *folder, uv_loop_t *loop, const store_hooks *hooks, error_info *err);

/* Adds a record to the next commit. A failure is reported by store_commit. */
void store_add(store *state, const record *change);

/* Writes the added records, all or none, so that they outlive the process; they are synced within a
 * second. Fails with storage or out-of-memory. Either way no added record is left waiting. */
bool store_commit(store *state, error_info *err);

/* Undoes the last commit, whose change could not be applied. Only within the same loop callback. */
void store_retract(store *state);

/* False only if the disk has just taken a write quickly, and none was slow lately. */
bool store_may_block(const store *state);

/* Between these two calls, one other thread may add, commit and retract, and the loop may not.
 * Syncs and compactions wait meanwhile, so store_reclaim can call the hooks. */
void store_lend(store *state);
void store_reclaim(store *state);

/* Starts a sync at once, and returns the number of the last commit, for `synced` to reach. */
uint64_t store_sync(store *state);

typedef struct store_status {
    uint64_t bytes, compactions;
    bool failing; /* the last write or sync failed */
} store_status;

store_status store_get_status(const store *state);

/* Not while it is lent. Syncs, and frees itself once the loop has finished its work. No hook is
 * called after this. */
void store_close(store *state);

#endif
