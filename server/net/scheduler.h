/* Fair queueing of connections by virtual time. A connection that stayed within its last time slice
 * runs as soon as its bytes arrive. One that used the slice up joins a run queue, which is served
 * between polls in order of virtual finish time. */
#ifndef SERVER_NET_SCHEDULER_H
#define SERVER_NET_SCHEDULER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>
#include <uv.h>

/* About a millisecond: enough for a deep pipeline of ordinary requests to share one write. */
enum { SLICE_STEPS = 100000 };

/* After this much work in one loop iteration, further arrivals are queued too. Otherwise many
 * connections with one costly request each would delay timers, signals and the watchdog. */
enum { ITERATION_STEPS = 100 * SLICE_STEPS };

/* Long lines and large replies wait for the next iteration once this many of their bytes have been
 * copied in one. */
enum { ITERATION_BULK_BYTES = 1 << 20 };

/* All zeros, but for `owner`, is a new entry. */
typedef struct scheduler_entry {
    TAILQ_ENTRY(scheduler_entry) in_queue;
    void *owner;
    uint64_t finish_time; /* virtual finish time of its last slice */
    uint64_t iteration;   /* the loop iteration in which it last ran */
    bool queued, used_slice;
} scheduler_entry;

typedef struct scheduler {
    uv_check_t after_poll;
    uv_idle_t no_sleep; /* while active, the poll doesn't sleep */
    TAILQ_HEAD(run_queue, scheduler_entry) queue;
    void (*run)(void *owner);
    uint64_t clock; /* virtual time, in steps */
    uint64_t iteration;
    int64_t spent;     /* by all connections, in this iteration */
    int64_t costly;    /* the part of that in slices with a costly request */
    size_t bulk_bytes; /* in this iteration */
    int64_t allowance; /* the queue may spend what cheap slices did, plus one slice */
} scheduler;

/* `run` gives a time slice to the owner of an entry that has just left the queue. */
void scheduler_open(scheduler *sched, uv_loop_t *loop, void (*run)(void *owner));
/* The memory must last until the loop has run once more. */
void scheduler_close(scheduler *sched);

static inline bool scheduler_may_skip_queue(const scheduler *sched, const scheduler_entry *entry) {
    return !entry->queued && !entry->used_slice && sched->spent < ITERATION_STEPS;
}

/* Whether one that skips the queue may run only cheap requests, so that costly ones from many
 * connections don't add up in one iteration. */
static inline bool scheduler_is_loaded(const scheduler *sched) {
    return sched->costly >= SLICE_STEPS / 2;
}

static inline bool scheduler_allows_bulk(const scheduler *sched) {
    return sched->bulk_bytes < ITERATION_BULK_BYTES;
}

/* Both are idempotent. */
void scheduler_join(scheduler *sched, scheduler_entry *entry);
void scheduler_leave(scheduler *sched, scheduler_entry *entry);

/* Records the cost of a time slice. */
void scheduler_charge(scheduler *sched, scheduler_entry *entry, int64_t steps, bool costly);

#endif
