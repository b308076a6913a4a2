/* The thread pool. Each lane has threads of its own, so that costly queries never hold up a change,
 * a reload or the freeing of memory. The loop shares no lock with them. With the pool of libuv 1.44
 * it would spin, for many milliseconds, whenever it preempts the worker that is waking it. */
#ifndef SERVER_WORKERS_TASKS_H
#define SERVER_WORKERS_TASKS_H

#include <stdatomic.h>
#include <uv.h>

#include "server/workers/waiters.h"

typedef enum task_lane {
    LANE_QUERIES,
    LANE_CHANGES,
    LANE_FILES,
    LANE_FREEING,
    LANE_COUNT
} task_lane;

/* Embed it as the first member. */
typedef struct task {
    void (*run)(struct task *self);  /* on a worker */
    void (*done)(struct task *self); /* afterwards, on the loop; it may free or resubmit the task */
    task_lane lane;
    uint64_t expected_ns; /* within a lane, tasks start in order of arrival time plus this */

    uint64_t deadline;
    TAILQ_ENTRY(task) links;
} task;

enum { MAX_LANE_THREADS = 4 };

/* It is started by its first task. */
typedef struct task_thread {
    uv_thread_t thread;
    uv_sem_t wake; /* for `current`, or with none to end */
    task *current;
    atomic_bool finished;
    bool started;
    int event; /* the queue's */
} task_thread;

typedef struct task_queue {
    int event; /* an eventfd, which a thread signals when it has finished a task */
    uv_poll_t *poll;
    wait_queue waiters; /* woken after each task's `done` */
    struct {
        TAILQ_HEAD(task_list, task) waiting;
        task_thread threads[MAX_LANE_THREADS];
        size_t unfinished;
    } lanes[LANE_COUNT];
    size_t unfinished;
    void (*drained)(void *user);
    void *user;
} task_queue;

/* Returns 0 or a libuv error, and needs closing either way. With no loop, it takes no tasks. */
int tasks_open(task_queue *queue, uv_loop_t *loop);
/* No task may be left. */
void tasks_close(task_queue *queue);

void tasks_submit(task_queue *queue, task *self);

/* Calls `drained`, now or once no task is left. That may free the queue. */
void tasks_drain(task_queue *queue, void (*drained)(void *user), void *user);

#endif
