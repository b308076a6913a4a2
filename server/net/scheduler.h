/* Who runs next. A connection that got by within its last turn runs as soon as its bytes arrive.
 * One that used its turn up waits in a queue, which is served between polls, least spent first. So
 * a cheap request never waits for more than one request of each costly connection. */
#ifndef SERVER_NET_SCHEDULER_H
#define SERVER_NET_SCHEDULER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>
#include <uv.h>

/* About a millisecond: enough for a deep pipeline of ordinary requests to share one write. */
enum { TURN_STEPS = 100000 };

/* Once this much has run on arrival, the rest of a poll's arrivals queue too. Else a crowd with one
 * costly request each would keep timers, signals and the watchdog waiting for all of them. */
enum { ROUND_STEPS = 100 * TURN_STEPS };

/* All zeros, but for `owner`, is one that has spent nothing. */
typedef struct scheduler_entry {
    TAILQ_ENTRY(scheduler_entry) in_queue;
    void *owner;
    uint64_t due;   /* when, on the queue's clock, its spending has been made up to the others */
    uint64_t round; /* of the loop, in which it last ran */
    bool queued, greedy;
} scheduler_entry;

typedef struct turns {
    uv_check_t after_poll;
    uv_idle_t hurry; /* while active, the poll doesn't sleep */
    TAILQ_HEAD(scheduler, scheduler_entry) queue;
    void (*run)(void *owner);
    uint64_t clock; /* in steps */
    uint64_t round;
    int64_t spent;     /* by all, this round */
    int64_t allowance; /* the queue may spend what the others did this round, and one turn more */
} turns;

/* `run` gives a turn to the owner of a taker that has left the queue. */
void scheduler_open(turns *order, uv_loop_t *loop, void (*run)(void *owner));
/* The memory must last until the loop has turned once more. */
void scheduler_close(turns *order);

static inline bool scheduler_may_skip_queue(const turns *order, const scheduler_entry *taker) {
    return !taker->queued && !taker->greedy && order->spent < ROUND_STEPS;
}

/* Both do nothing if it is already so. */
void scheduler_join(turns *order, scheduler_entry *taker);
void scheduler_leave(turns *order, scheduler_entry *taker);

/* Records a turn that has been taken. */
void scheduler_charge(turns *order, scheduler_entry *taker, int64_t steps);

#endif
