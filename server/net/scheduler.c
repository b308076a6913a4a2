#include "server/net/scheduler.h"

static void do_nothing(uv_idle_t *hurry) {
    (void)hurry;
}

static void serve_queue(uv_check_t *after_poll) {
    turns *order = after_poll->data;
    int64_t allowance = order->allowance + TURN_STEPS;
    scheduler_entry *taker = TAILQ_FIRST(&order->queue);
    /* Nobody runs twice without a poll between, in which the others are heard. */
    while (taker != NULL && allowance > 0 && taker->round != order->round) {
        scheduler_leave(order, taker);
        order->clock = taker->due;
        order->run(taker->owner); /* if that closes it, it is freed later in the round */
        allowance -= (int64_t)(taker->due - order->clock);
        taker = TAILQ_FIRST(&order->queue);
    }
    order->allowance = order->spent = 0;
    order->round++;
}

void scheduler_open(turns *order, uv_loop_t *loop, void (*run)(void *owner)) {
    *order = (turns){.run = run, .round = 1};
    TAILQ_INIT(&order->queue);
    uv_idle_init(loop, &order->hurry);
    uv_check_init(loop, &order->after_poll);
    order->after_poll.data = order;
    uv_check_start(&order->after_poll, serve_queue);
}

void scheduler_close(turns *order) {
    uv_close((uv_handle_t *)&order->hurry, NULL);
    uv_close((uv_handle_t *)&order->after_poll, NULL);
}

static void catch_up(const turns *order, scheduler_entry *taker) {
    if (taker->due < order->clock) {
        taker->due = order->clock;
    }
}

void scheduler_join(turns *order, scheduler_entry *taker) {
    if (taker->queued) {
        return;
    }
    catch_up(order, taker);
    /* Whoever has just run is nearly always due last, so the search is short. */
    scheduler_entry *before = TAILQ_LAST(&order->queue, scheduler);
    while (before != NULL && before->due > taker->due) {
        before = TAILQ_PREV(before, scheduler, in_queue);
    }
    if (before != NULL) {
        TAILQ_INSERT_AFTER(&order->queue, before, taker, in_queue);
    } else {
        TAILQ_INSERT_HEAD(&order->queue, taker, in_queue);
    }
    taker->queued = true;
    uv_idle_start(&order->hurry, do_nothing);
}

void scheduler_leave(turns *order, scheduler_entry *taker) {
    if (!taker->queued) {
        return;
    }
    TAILQ_REMOVE(&order->queue, taker, in_queue);
    taker->queued = false;
    if (TAILQ_EMPTY(&order->queue)) {
        uv_idle_stop(&order->hurry);
    }
}

void scheduler_charge(turns *order, scheduler_entry *taker, int64_t steps) {
    /* Only the last turn counts: what was spent while nobody waited is owed to nobody. */
    taker->due = order->clock + (uint64_t)steps;
    taker->round = order->round;
    taker->greedy = steps >= TURN_STEPS;
    order->spent += steps;
    if (!taker->greedy) {
        order->allowance += steps;
    }
}
