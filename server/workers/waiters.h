/* Waiting on the loop for something that a worker is using: a world, the journal. A lock is a plain
 * flag that only the loop reads and writes, so no thread ever blocks on one. */
#ifndef SERVER_WORKERS_WAITERS_H
#define SERVER_WORKERS_WAITERS_H

#include <bsd/sys/queue.h>
#include <stdbool.h>

typedef struct loop_lock {
    bool held;
} loop_lock;

/* Set `wake`, and zero the rest. */
typedef struct lock_waiter {
    /* The lock may be held again by the time of the call. */
    void (*wake)(struct lock_waiter *self);
    TAILQ_ENTRY(lock_waiter) links;
    struct waiter_list *list; /* NULL unless it is waiting */
    const loop_lock *awaited;
} lock_waiter;

typedef struct wait_queue {
    TAILQ_HEAD(waiter_list, lock_waiter) blocked, ready;
} wait_queue;

void waiters_init(wait_queue *queue);

void waiters_add(wait_queue *queue, lock_waiter *self, const loop_lock *lock);
/* Does nothing unless it is waiting. */
void waiters_remove(lock_waiter *self);

/* Releases the lock, which may then be freed. Its waiters run in the next waiters_wake. */
void waiters_unlock(wait_queue *queue, loop_lock *lock);

/* Wakes, in order of arrival, those whose lock was released. They may run any request. */
void waiters_wake(wait_queue *queue);

#endif
