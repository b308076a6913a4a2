#include "server/host/lazy_free.h"

#include <stdlib.h>

#include "server/base/uv_util.h"

enum {
    SWEEP_STEPS = 25000, /* a quarter of a millisecond per loop iteration */
    /* What requests and timers may free between two sweeps, all together. Ordinary ticks stay well
     * within it, so they add nothing to the trash while it is being swept. */
    ALLOWANCE = 750000,
};

lazy_free lazy_free_make(uv_loop_t *loop) {
    return (lazy_free){.trash.steps = ALLOWANCE, .loop = loop};
}

static void sweep(lazy_free *self, int64_t steps) {
    self->trash.steps = steps;
    if (cld_trash_empty(&self->trash) && self->idle != NULL) {
        handle_discard((uv_handle_t *)self->idle);
        self->idle = NULL;
    }
    self->trash.steps = ALLOWANCE;
}

static void on_idle(uv_idle_t *idle) {
    sweep(idle->data, SWEEP_STEPS);
}

void lazy_free_wake(lazy_free *self) {
    if (self->trash.count == 0 || self->idle != NULL) {
        return;
    }
    self->idle = self->loop != NULL ? malloc(sizeof *self->idle) : NULL;
    if (self->idle == NULL) {
        lazy_free_flush(self);
        return;
    }
    uv_idle_init(self->loop, self->idle);
    self->idle->data = self;
    uv_idle_start(self->idle, on_idle);
}

void lazy_free_discard(lazy_free *self, cld_world *world) {
    cld_world_discard(world, &self->trash);
    lazy_free_wake(self);
}

bool lazy_free_flush(lazy_free *self) {
    bool waiting = self->trash.count > 0;
    sweep(self, INT64_MAX);
    return waiting;
}

void lazy_free_stop(lazy_free *self) {
    self->loop = NULL;
    lazy_free_flush(self);
}
