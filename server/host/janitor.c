#include "server/host/janitor.h"

#include <stdlib.h>

enum {
    ROUND_STEPS = 25000, /* a quarter of a millisecond for each round of the loop */
    ROOM = 64 << 20,     /* more than one request can keep, at the default limits */
};

static void free_handle(uv_handle_t *idle) {
    free(idle);
}

static void sweep(janitor *self, int64_t steps) {
    if (cld_trash_empty(&self->trash, steps) && self->idle != NULL) {
        uv_close((uv_handle_t *)self->idle, free_handle);
        self->idle = NULL;
    }
}

static void on_idle(uv_idle_t *idle) {
    sweep(idle->data, ROUND_STEPS);
}

void janitor_wake(janitor *self) {
    if (self->trash.count == 0 || self->idle != NULL) {
        return;
    }
    self->idle = self->loop != NULL ? malloc(sizeof *self->idle) : NULL;
    if (self->idle == NULL) {
        sweep(self, INT64_MAX);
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

void janitor_make_room(janitor *self, const heap *memory) {
    while (self->trash.count > 0 && !heap_has_room(memory, ROOM)) {
        sweep(self, ROUND_STEPS);
    }
}

void janitor_stop(janitor *self) {
    self->loop = NULL;
    sweep(self, INT64_MAX);
}
