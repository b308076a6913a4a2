#include "server/host/lazy_free.h"

#include <stdlib.h>

#include "server/base/uv_util.h"

enum {
    SWEEP_STEPS = 25000, /* a quarter of a millisecond in each round of the loop */
    /* What requests and timers may free between two sweeps, all together. Ordinary ticks stay well
     * within it, so they add nothing to the trash while it is being swept. */
    ALLOWANCE = 750000,
};

janitor janitor_make(uv_loop_t *loop) {
    return (janitor){.trash.steps = ALLOWANCE, .loop = loop};
}

static void sweep(janitor *self, int64_t steps) {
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

void janitor_wake(janitor *self) {
    if (self->trash.count == 0 || self->idle != NULL) {
        return;
    }
    self->idle = self->loop != NULL ? malloc(sizeof *self->idle) : NULL;
    if (self->idle == NULL) {
        janitor_flush(self);
        return;
    }
    uv_idle_init(self->loop, self->idle);
    self->idle->data = self;
    uv_idle_start(self->idle, on_idle);
}

void janitor_discard(janitor *self, cld_world *world) {
    cld_world_discard(world, &self->trash);
    janitor_wake(self);
}

bool janitor_flush(janitor *self) {
    bool waiting = self->trash.count > 0;
    sweep(self, INT64_MAX);
    return waiting;
}

void janitor_stop(janitor *self) {
    self->loop = NULL;
    janitor_flush(self);
}
