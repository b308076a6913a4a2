#include "server/host/lifecycle.h"

#include <math.h>
#include <stdlib.h>

#include "server/base/log.h"
#include "server/host/locks.h"
#include "server/host/matches.h"
#include "server/host/overrides.h"
#include "server/host/persist.h"

/* The delays before an expiry is tried again: when a worker has the world or the journal, and when
 * the drop could not be journaled. */
enum { EXPIRY_LOCKED_MS = 10, EXPIRY_RETRY_MS = 1000 };

typedef struct lifecycle_task {
    task work;
    hosted_world *world;
    world_plan plan; /* only its options are used */
    bool creates, ok;
    error_info err;
    lifecycle_waiter *waiter;
} lifecycle_task;

const loop_lock *lifecycle_blocker(registry *host, const char *name, bool durable) {
    const hosted_world *world = registry_find(host, name);
    if (world != NULL && world->lock.held) {
        return &world->lock;
    }
    return durable && host->journal.held ? &host->journal : NULL;
}

static void run_task(task *work) {
    lifecycle_task *self = (lifecycle_task *)work;
    cld_work budget = {.steps = self->world->host->config->max_work};
    self->ok = self->creates ? persist_create(self->world, &self->plan, &budget, &self->err)
                             : !self->world->durable || persist_drop(self->world, &self->err);
    if (self->ok && !self->creates) {
        overrides_clear(self->world);
    }
}

static void on_task_done(task *work) {
    lifecycle_task *self = (lifecycle_task *)work;
    hosted_world *world = self->world;
    registry *host = world->host;
    bool durable = world->durable;
    world_unlock(world);
    if (self->creates != self->ok) {
        registry_remove(world);
    } else if (self->creates) {
        world->unmounted = false;
        registry_renew(world);
    }
    if (durable) {
        journal_unlock(host);
    }
    lifecycle_waiter *waiter = self->waiter;
    if (waiter != NULL) {
        lifecycle_withdraw(waiter);
        waiter->done(waiter, self->ok ? NULL : &self->err);
    }
    free(self);
}

/* Journals the creation of the world by `plan`. With NULL, journals its end and frees its
 * overrides. */
static bool start_task(hosted_world *world, const world_plan *plan, lifecycle_waiter *waiter,
                       error_info *err) {
    lifecycle_task *self = malloc(sizeof *self);
    if (self == NULL || !world_lock(world)) {
        free(self);
        return FAIL_MEMORY(err);
    }
    *self = (lifecycle_task){.work = {.run = run_task, .done = on_task_done, .lane = LANE_CHANGES},
                             .world = world,
                             .plan = plan != NULL ? *plan : (world_plan){0},
                             .creates = plan != NULL,
                             .waiter = waiter};
    if (waiter != NULL) {
        waiter->pending = self;
    }
    if (world->durable) {
        journal_lock(world->host);
    }
    tasks_submit(&world->host->tasks, &self->work);
    return true;
}

void lifecycle_withdraw(lifecycle_waiter *waiter) {
    waiter->pending->waiter = NULL;
    waiter->pending = NULL;
}

static void expire_if_idle(uv_timer_t *timer);

static void arm_expiry(hosted_world *world, uint64_t delay_ms) {
    if (uv_timer_start(world->expiry, expire_if_idle, delay_ms, 0) != 0) {
        log_warning("world \"%s\" will not expire: its timer failed", world->name);
    }
}

/* Requests only update `last_used`; the timer rearms itself if the world was used meanwhile. */
static void expire_if_idle(uv_timer_t *timer) {
    hosted_world *world = timer->data;
    uint64_t idle = uv_now(timer->loop) - world->last_used;
    error_info ignored;
    if (idle < world->ttl) {
        arm_expiry(world, world->ttl - idle);
    } else if (lifecycle_blocker(world->host, world->name, world->durable) != NULL) {
        arm_expiry(world, EXPIRY_LOCKED_MS);
    } else {
        arm_expiry(world, EXPIRY_RETRY_MS); /* a drop that succeeds closes the timer */
        (void)change_drop_world(world, NULL, &ignored);
    }
}

static bool start_expiry(hosted_world *world, double seconds) {
    uv_timer_t *timer = malloc(sizeof *timer);
    if (timer == NULL || uv_timer_init(world->host->loop, timer) != 0) {
        free(timer);
        return false;
    }
    timer->data = world;
    world->expiry = timer;
    world->ttl = (uint64_t)ceil(seconds * 1000);
    registry_renew(world);
    return uv_timer_start(timer, expire_if_idle, world->ttl, 0) == 0;
}

hosted_world *lifecycle_add(registry *host, const world_plan *plan, error_info *err) {
    hosted_world *world = registry_add(host, plan, err);
    if (world != NULL && plan->ttl != 0 && !start_expiry(world, plan->ttl)) {
        registry_remove(world);
        error_from_status(err, CLD_NO_MEMORY);
        return NULL;
    }
    return world;
}

bool change_create_world(registry *host, const world_plan *plan, lifecycle_waiter *waiter,
                         error_info *err) {
    const hosted_world *taken = registry_find(host, plan->name);
    if (taken != NULL) {
        return FAIL(err, ERROR_EXISTS, "world \"%s\" %s; choose another name, or drop it first",
                    plan->name, taken->unmounted ? "has stored changes, though no file" : "exists");
    }
    if (plan->durable && host->state == NULL) {
        return FAIL(err, ERROR_BAD_REQUEST, "\"durable\" needs a daemon started with --state DIR");
    }
    if (plan->record && host->recorder == NULL) {
        return FAIL(err, ERROR_BAD_REQUEST, "\"record\" needs a daemon started with --record DIR");
    }
    if (plan->record && plan->durable) {
        return FAIL(err, ERROR_BAD_REQUEST,
                    "a recorded world survives a restart already; leave \"durable\" out");
    }
    if (host->worlds.count >= host->config->max_worlds) {
        return FAIL(err, ERROR_BUSY, "there are %zu worlds; drop one, or raise --max-worlds",
                    host->worlds.count);
    }
    hosted_world *world = lifecycle_add(host, plan, err);
    if (world != NULL && plan->record && !match_start_recording(world, plan)) {
        registry_remove(world);
        return FAIL_MEMORY(err);
    }
    if (world == NULL || !plan->durable) {
        return world != NULL;
    }
    world->unmounted = true; /* it only reserves the name until it is stored */
    if (!start_task(world, plan, waiter, err)) {
        registry_remove(world);
        return false;
    }
    return true;
}

bool change_drop_world(hosted_world *world, lifecycle_waiter *waiter, error_info *err) {
    if (world->durable || world->overrides.count > 0) {
        return start_task(world, NULL, waiter, err);
    }
    registry_remove(world);
    return true;
}
