#include "server/workers/lazy_free.h"

/* The steps of freeing, about a millisecond, that the loop does itself for each batch that it hands
 * over. Small worlds and ordinary ticks thus seldom involve the worker. */
enum { ALLOWANCE = 100000 };

static void empty(cld_trash *trash) {
    trash->steps = INT64_MAX;
    cld_trash_empty(trash);
}

static void sweep(task *base) {
    empty(&((lazy_free *)base)->batch);
}

static void on_swept(task *base) {
    lazy_free *self = (lazy_free *)base;
    waiters_unlock(&self->tasks->waiters, &self->busy);
    lazy_free_wake(self);
}

lazy_free lazy_free_make(task_queue *tasks) {
    return (lazy_free){.sweep = {.run = sweep, .done = on_swept, .lane = LANE_FREEING},
                       .tasks = tasks,
                       .trash.steps = ALLOWANCE};
}

void lazy_free_wake(lazy_free *self) {
    if (self->trash.count == 0 || self->busy.held) {
        return;
    }
    self->batch = self->trash;
    self->trash = (cld_trash){.steps = ALLOWANCE};
    if (self->tasks == NULL) {
        empty(&self->batch);
        return;
    }
    self->busy.held = true;
    tasks_submit(self->tasks, &self->sweep);
}

void lazy_free_discard(lazy_free *self, cld_world *world) {
    cld_world_discard(world, &self->trash);
    lazy_free_wake(self);
}
