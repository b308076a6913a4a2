/* Work for libuv's thread pool. Each lane has threads of its own, so that costly queries never hold
 * up a change, a reload or the freeing of memory. */
#ifndef SERVER_WORKERS_TASKS_H
#define SERVER_WORKERS_TASKS_H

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
    uv_work_t work;
    void (*run)(struct task *self);  /* on a worker */
    void (*done)(struct task *self); /* afterwards, on the loop; it may free or resubmit the task */
    task_lane lane;
    uint64_t expected_ns; /* within a lane, tasks start in order of arrival time plus this */

    uint64_t deadline;
    TAILQ_ENTRY(task) links;
} task;

typedef struct task_queue {
    uv_loop_t *loop;
    wait_queue waiters; /* woken after each task's `done` */
    struct {
        TAILQ_HEAD(task_list, task) waiting;
        size_t running, unfinished;
    } lanes[LANE_COUNT];
    size_t unfinished;
    void (*drained)(void *user);
    void *user;
} task_queue;

/* Sizes libuv's pool for the lanes. Call it before the process has a second thread. */
bool tasks_size_thread_pool(void);

void tasks_init(task_queue *queue, uv_loop_t *loop);
void tasks_submit(task_queue *queue, task *self);

/* Calls `drained`, now or once no task is left. That may free the queue. */
void tasks_drain(task_queue *queue, void (*drained)(void *user), void *user);

#endif
