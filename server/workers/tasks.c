#include "server/workers/tasks.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/base/uv_util.h"

static const size_t LANE_THREADS[LANE_COUNT] = {[LANE_QUERIES] = MAX_LANE_THREADS,
                                                [LANE_CHANGES] = MAX_LANE_THREADS,
                                                [LANE_FILES] = 1,
                                                [LANE_FREEING] = 1};

/* Where workers share a core with the loop, the kernel should prefer the loop. */
enum { WORKER_NICENESS = 5 };

static void run_current(task_thread *self) {
    self->current->run(self->current);
    atomic_store(&self->finished, true);
    int result = eventfd_write(self->event, 1);
    assert(result == 0); /* it fails only if the counter overflows */
    (void)result;
}

static void run_thread(void *argument) {
    task_thread *self = argument;
    /* Linux keeps a niceness for each thread. A refusal only costs the loop its preference. */
    (void)setpriority(PRIO_PROCESS, (id_t)gettid(),
                      getpriority(PRIO_PROCESS, (id_t)getpid()) + WORKER_NICENESS);
    for (uv_sem_wait(&self->wake); self->current != NULL; uv_sem_wait(&self->wake)) {
        run_current(self);
    }
}

static bool start_thread(task_thread *self) {
    if (uv_sem_init(&self->wake, 0) != 0) {
        return false;
    }
    self->started = uv_thread_create(&self->thread, run_thread, self) == 0;
    if (!self->started) {
        uv_sem_destroy(&self->wake);
    }
    return self->started;
}

static void start_waiting(task_queue *queue, task_lane lane) {
    task *first = TAILQ_FIRST(&queue->lanes[lane].waiting);
    task_thread *idle = queue->lanes[lane].threads, *end = idle + LANE_THREADS[lane];
    while (idle < end && idle->current != NULL) {
        idle++;
    }
    if (first == NULL || idle == end) {
        return;
    }
    TAILQ_REMOVE(&queue->lanes[lane].waiting, first, links);
    idle->current = first;
    if (idle->started || start_thread(idle)) {
        uv_sem_post(&idle->wake);
    } else {
        run_current(idle); /* the system has no thread to give */
    }
}

static void finish(task_queue *queue, task_thread *worker) {
    task *self = worker->current;
    worker->current = NULL;
    queue->lanes[self->lane].unfinished--;
    start_waiting(queue, self->lane);
    self->done(self);
    waiters_wake(&queue->waiters);
    if (--queue->unfinished > 0) {
        return;
    }
    uv_unref((uv_handle_t *)queue->poll);
    if (queue->drained != NULL) {
        queue->drained(queue->user);
    }
}

static void on_event(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    task_queue *queue = poll->data;
    eventfd_t ignored = 0;
    (void)eventfd_read(queue->event, &ignored); /* the flags say who has finished */
    /* They are gathered first, since the last one may free the queue. */
    task_thread *finished[LANE_COUNT * MAX_LANE_THREADS];
    size_t count = 0;
    for (task_lane lane = 0; lane < LANE_COUNT; lane++) {
        for (size_t i = 0; i < LANE_THREADS[lane]; i++) {
            finished[count] = &queue->lanes[lane].threads[i];
            count += atomic_exchange(&finished[count]->finished, false);
        }
    }
    for (size_t i = 0; i < count; i++) {
        finish(queue, finished[i]);
    }
}

static int watch_event(task_queue *queue, uv_loop_t *loop) {
    queue->event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (queue->event < 0) {
        return uv_translate_sys_error(errno);
    }
    uv_poll_t *poll = malloc(sizeof *poll);
    int error = poll != NULL ? uv_poll_init(loop, poll, queue->event) : UV_ENOMEM;
    if (error != 0) {
        free(poll);
        close(queue->event);
        return error;
    }
    queue->poll = poll;
    poll->data = queue;
    uv_unref((uv_handle_t *)poll);
    return uv_poll_start(poll, UV_READABLE, on_event);
}

int tasks_open(task_queue *queue, uv_loop_t *loop) {
    *queue = (task_queue){0};
    waiters_init(&queue->waiters);
    int error = loop != NULL ? watch_event(queue, loop) : 0;
    for (task_lane lane = 0; lane < LANE_COUNT; lane++) {
        TAILQ_INIT(&queue->lanes[lane].waiting);
        for (size_t i = 0; i < LANE_THREADS[lane]; i++) {
            queue->lanes[lane].threads[i].event = queue->event;
        }
    }
    return error;
}

void tasks_close(task_queue *queue) {
    assert(queue->unfinished == 0);
    for (task_lane lane = 0; lane < LANE_COUNT; lane++) {
        for (size_t i = 0; i < LANE_THREADS[lane]; i++) {
            task_thread *each = &queue->lanes[lane].threads[i];
            if (each->started) {
                uv_sem_post(&each->wake);
                uv_thread_join(&each->thread);
                uv_sem_destroy(&each->wake);
            }
        }
    }
    if (queue->poll != NULL) {
        handle_discard((uv_handle_t *)queue->poll);
        close(queue->event);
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
    uv_ref((uv_handle_t *)queue->poll);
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
