/* The service and session structs, private to rpc/ and ops/. */
#ifndef SERVER_RPC_SERVICE_INTERNAL_H
#define SERVER_RPC_SERVICE_INTERNAL_H

#include "server/host/lifecycle.h"
#include "server/host/restore.h"
#include "server/reload/reload.h"
#include "server/rpc/op_index.h"
#include "server/rpc/session.h"
#include "server/rpc/stats.h"

struct service {
    registry host;
    reloader loader;
    restorer *restoring; /* while the store is being opened */
    arena memory;        /* for the requests that are being run */
    buffer shot;         /* for encoding a shot that was judged on the loop */
    op_index ops;
    counters counts;
    size_t job_line_bytes;                    /* of the long lines that jobs hold parsed */
    loop_lock job_lines;                      /* held when there is no room for another */
    LIST_HEAD(session_list, session) syncing; /* sessions whose changes are not on disk yet */
    uint64_t auth_debt_until;                 /* rate limit on wrong tokens; see op_auth.c */
};

typedef enum access_level { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE } access_level;

struct session {
    reload_waiter reload; /* first, so that its callback finds the session */
    service *daemon;
    buffer *out;
    session_waker *wake;
    void *owner;
    access_level access;

    char *world_name;    /* NULL for the default world */
    hosted_world *world; /* cached lookup, valid while the registry's `removals` equals ours */
    uint64_t removals;

    /* A deferred reply: its first bytes, and the function that cancels the wait. */
    buffer deferred_reply;
    void (*cancel_wait)(session *client);
    lifecycle_waiter lifecycle;
    uv_timer_t *auth_timer;
    access_level auth_outcome;

    /* The next line has been seen, and is to be run again once these allow. */
    struct job *job;
    lock_waiter blocked;
    struct world_scan *paused_scan; /* or NULL */
    bool writes_journal;            /* the pending request does; see follow_dispatch */
    int waits_for_freeing;
    uint64_t last_job_ns; /* its CPU time */

    LIST_ENTRY(session) sync_links;
    bool unsynced; /* has changes that must be on disk before their replies are sent */
    bool syncing;
    bool closing; /* once the held replies have been sent */
    uint64_t awaited_commit;
};

/* Completes a deferred reply. `members` follow "ok" unless there is a `failure`. */
void session_finish_deferred(session *client, const char *members, const error_info *failure);

/* Wakes the owner to run the next line again, unless its replies are waiting for a sync. */
void session_resume(session *client);

/* The store's `synced` hook. */
void session_wake_synced(void *daemon, uint64_t commit, bool ok);

#endif
