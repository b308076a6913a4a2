#include "server/workers/tasks.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const unsigned LANE_THREADS[LANE_COUNT] = {
    [LANE_QUERIES] = 4, [LANE_CHANGES] = 4, [LANE_FILES] = 1, [LANE_FREEING] = 1};

/* Where workers share a core with the loop, the kernel should prefer the loop. */
enum { WORKER_NICENESS = 5 };

bool tasks_size_thread_pool(void) {
    unsigned threads = 0;
    for (task_lane lane = 0; lane < LANE_COUNT; lane++) {
        threads += LANE_THREADS[lane];
    }
    char text[16];
    return snprintf(text, sizeof text, "%u", threads) > 0 &&
           setenv("UV_THREADPOOL_SIZE", text, 1) == 0;
}

void tasks_init(task_queue *queue, uv_loop_t *loop) {
    *queue = (task_queue){.loop = loop};
    waiters_init(&queue->waiters);
    for (task_lane lane = 0; lane < LANE_COUNT; lane++) {
        TAILQ_INIT(&queue->lanes[lane].waiting);
    }
}

static void run(uv_work_t *work) {
    static _Thread_local bool lowered;
    if (!lowered) {
        /* Linux keeps a niceness for each thread. A refusal only costs the loop its preference. */
        (void)setpriority(PRIO_PROCESS, (id_t)gettid(),
                          getpriority(PRIO_PROCESS, (id_t)getpid()) + WORKER_NICENESS);
        lowered = true;
    }
    task *self = (task *)work;
    self->run(self);
}

static void on_finished(uv_work_t *work, int status);

static void start_waiting(task_queue *queue, task_lane lane) {
    task *first = TAILQ_FIRST(&queue->lanes[lane].waiting);
    if (first == NULL || queue->lanes[lane].running == LANE_THREADS[lane]) {
        return;
    }
    TAILQ_REMOVE(&queue->lanes[lane].waiting, first, links);
    queue->lanes[lane].running++;
    first->work.data = queue;
    int error = uv_queue_work(queue->loop, &first->work, run, on_finished);
    assert(error == 0); /* libuv refuses only a missing callback */
    (void)error;
}

static void on_finished(uv_work_t *work, int status) {
    (void)status; /* only reports uv_cancel, which is not used */
    task *self = (task *)work;
    task_queue *queue = work->data;
    queue->lanes[self->lane].running--;
    queue->lanes[self->lane].unfinished--;
    start_waiting(queue, self->lane);
    self->done(self);
    waiters_wake(&queue->waiters);
    if (--queue->unfinished == 0 && queue->drained != NULL) {
        queue->drained(queue->user);
    }
}

void tasks_submit(task_queue *queue, task *self) {
    struct task_list *waiting = &queue->lanes[self->lane].waiting;
    self->deadline = uv_hrtime() + self->expected_ns;
    task *later = TAILQ_FIRST(waiting);
    while (later != NULL && later->deadline <= self->deadline) {
        later = TAILQ_NEXT(later, links);
    }
    if (later != NULL) {
        TAILQ_INSERT_BEFORE(later, self, links);
    } else {
        TAILQ_INSERT_TAIL(waiting, self, links);
    }
    queue->unfinished++;
    queue->lanes[self->lane].unfinished++;
    start_waiting(queue, self->lane);
}

void tasks_drain(task_queue *queue, void (*drained)(void *user), void *user) {
    queue->drained = drained;
    queue->user = user;
    if (queue->unfinished == 0) {
        drained(user);
    }
}
