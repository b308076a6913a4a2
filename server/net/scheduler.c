#include "server/net/scheduler.h"

static void do_nothing(uv_idle_t *no_sleep) {
    (void)no_sleep;
}

static void serve_queue(uv_check_t *after_poll) {
    scheduler *sched = after_poll->data;
    int64_t allowance = sched->allowance + SLICE_STEPS;
    scheduler_entry *entry = TAILQ_FIRST(&sched->queue);
    /* No entry runs twice between polls, so that new arrivals get in. */
    while (entry != NULL && allowance > 0 && entry->iteration != sched->iteration) {
        scheduler_leave(sched, entry);
        sched->clock = entry->finish_time;
        sched->run(entry->owner); /* if that closes it, it is freed later in the round */
        allowance -= (int64_t)(entry->finish_time - sched->clock);
        entry = TAILQ_FIRST(&sched->queue);
    }
    sched->allowance = sched->spent = sched->costly = 0;
    sched->bulk_bytes = 0;
    sched->iteration++;
}

void scheduler_open(scheduler *sched, uv_loop_t *loop, void (*run)(void *owner)) {
    *sched = (scheduler){.run = run, .iteration = 1};
    TAILQ_INIT(&sched->queue);
    uv_idle_init(loop, &sched->no_sleep);
    uv_check_init(loop, &sched->after_poll);
    sched->after_poll.data = sched;
    uv_check_start(&sched->after_poll, serve_queue);
}

void scheduler_close(scheduler *sched) {
    uv_close((uv_handle_t *)&sched->no_sleep, NULL);
    uv_close((uv_handle_t *)&sched->after_poll, NULL);
}

static void catch_up(const scheduler *sched, scheduler_entry *entry) {
    if (entry->finish_time < sched->clock) {
        entry->finish_time = sched->clock;
    }
}

void scheduler_join(scheduler *sched, scheduler_entry *entry) {
    if (entry->queued) {
        return;
    }
    catch_up(sched, entry);
    /* Whoever has just run is nearly always due last, so the search is short. */
    scheduler_entry *before = TAILQ_LAST(&sched->queue, run_queue);
    while (before != NULL && before->finish_time > entry->finish_time) {
        before = TAILQ_PREV(before, run_queue, in_queue);
    }
    if (before != NULL) {
        TAILQ_INSERT_AFTER(&sched->queue, before, entry, in_queue);
    } else {
        TAILQ_INSERT_HEAD(&sched->queue, entry, in_queue);
    }
    entry->queued = true;
    uv_idle_start(&sched->no_sleep, do_nothing);
}

void scheduler_leave(scheduler *sched, scheduler_entry *entry) {
    if (!entry->queued) {
        return;
    }
    TAILQ_REMOVE(&sched->queue, entry, in_queue);
    entry->queued = false;
    if (TAILQ_EMPTY(&sched->queue)) {
        uv_idle_stop(&sched->no_sleep);
    }
}

void scheduler_charge(scheduler *sched, scheduler_entry *entry, int64_t steps, bool costly) {
    /* Only the last slice counts, so work done while the queue was empty carries no penalty. */
    entry->finish_time = sched->clock + (uint64_t)steps;
    entry->iteration = sched->iteration;
    entry->used_slice = steps >= SLICE_STEPS;
    sched->spent += steps;
    if (costly) {
        sched->costly += steps;
    } else if (!entry->used_slice) {
        sched->allowance += steps;
    }
}
