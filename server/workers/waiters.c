#include "server/workers/waiters.h"

#include <assert.h>
#include <stddef.h>

static void append(struct waiter_list *list, lock_waiter *self) {
    TAILQ_INSERT_TAIL(list, self, links);
    self->list = list;
}

void waiters_init(wait_queue *queue) {
    TAILQ_INIT(&queue->blocked);
    TAILQ_INIT(&queue->ready);
}

void waiters_add(wait_queue *queue, lock_waiter *self, const loop_lock *lock) {
    assert(lock->held && self->list == NULL);
    self->awaited = lock;
    append(&queue->blocked, self);
}

void waiters_remove(lock_waiter *self) {
    if (self->list != NULL) {
        TAILQ_REMOVE(self->list, self, links);
        self->list = NULL;
    }
}

void waiters_unlock(wait_queue *queue, loop_lock *lock) {
    lock->held = false;
    lock_waiter *self = NULL;
    lock_waiter *next = NULL;
    TAILQ_FOREACH_SAFE(self, &queue->blocked, links, next) {
        if (self->awaited == lock) {
            waiters_remove(self);
            append(&queue->ready, self);
        }
    }
}

void waiters_wake(wait_queue *queue) {
    for (lock_waiter *self = NULL; (self = TAILQ_FIRST(&queue->ready)) != NULL;) {
        waiters_remove(self);
        self->wake(self);
    }
}
