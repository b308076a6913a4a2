/* A run reads the files on a worker, locks their worlds, merges the levels with the worlds on a
 * worker, and installs the result on the loop. */
#include "server/reload/reload.h"

#include "server/base/log.h"

static void notify_waiters(struct reload_waiters *waiters, const reload_outcome *outcome) {
    while (!LIST_EMPTY(waiters)) {
        reload_waiter *waiter = LIST_FIRST(waiters);
        reload_withdraw(waiter);
        waiter->done(waiter, outcome);
    }
}

static reload_outcome conclude(reloader *loader) {
    level_set *set = &loader->set;
    if (!loader->ok) {
        loader->failed++;
        log_error("reload failed, and nothing changed: %s", loader->err.message);
        return (reload_outcome){.failure = &loader->err};
    }
    loader->succeeded++;
    log_info("reloaded: worlds %zu, colliders %zu, warnings %zu", set->levels.count, set->colliders,
             set->warnings);
    return (reload_outcome){NULL, set->levels.count, set->colliders, set->warnings};
}

static void start(reloader *loader);

static void finish(reloader *loader) {
    reload_outcome outcome = loader->stopping ? (reload_outcome){0} : conclude(loader);
    levels_free(&loader->set);
    notify_waiters(&loader->current, &outcome);
    loader->running = false;
    if (loader->asked_again && !loader->stopping) {
        start(loader);
    }
}

static void submit(reloader *loader, void (*run)(task *), void (*done)(task *)) {
    loader->work = (task){.run = run, .done = done, .lane = LANE_FILES};
    tasks_submit(&loader->host->tasks, &loader->work);
}

static void merge(task *work) {
    reloader *loader = (reloader *)work;
    loader->ok = levels_merge(&loader->set, &loader->err);
}

static void on_merged(task *work) {
    reloader *loader = (reloader *)work;
    loader->ok = loader->ok && levels_install(&loader->set, &loader->err);
    finish(loader);
}

/* Memory that is about to be freed must not make the levels seem too large. */
static const loop_lock *find_blocker(reloader *loader) {
    const loop_lock *freeing = &loader->host->freer.busy;
    if (freeing->held && loader->waits_for_freeing < LAZY_FREE_BATCHES) {
        loader->waits_for_freeing++;
        return freeing;
    }
    return levels_blocker(&loader->set);
}

static void lock_worlds(lock_waiter *blocked) {
    reloader *loader = (reloader *)((char *)blocked - offsetof(reloader, blocked));
    bool going_on = loader->ok && !loader->stopping;
    const loop_lock *blocker = going_on ? find_blocker(loader) : NULL;
    if (blocker != NULL) {
        waiters_add(&loader->host->tasks.waiters, blocked, blocker);
        return;
    }
    loader->ok = going_on && levels_lock(&loader->set, &loader->err);
    if (loader->ok) {
        submit(loader, merge, on_merged);
    } else {
        finish(loader);
    }
}

static void read_files(task *work) {
    reloader *loader = (reloader *)work;
    loader->ok = levels_read(&loader->set, &loader->err);
}

static void on_read(task *work) {
    lock_worlds(&((reloader *)work)->blocked);
}

static void start(reloader *loader) {
    LIST_SWAP(&loader->current, &loader->next, reload_waiter, links);
    loader->asked_again = false;
    loader->running = true;
    loader->waits_for_freeing = 0;
    loader->blocked.wake = lock_worlds;
    loader->set = (level_set){.host = loader->host};
    levels_remember(&loader->set);
    submit(loader, read_files, on_read);
}

void reload_ask(reloader *loader, reload_waiter *waiter) {
    if (waiter != NULL) {
        LIST_INSERT_HEAD(&loader->next, waiter, links);
    }
    loader->asked_again = true;
    if (!loader->running) {
        start(loader);
    }
}

void reload_withdraw(reload_waiter *waiter) {
    LIST_REMOVE(waiter, links);
}

void reload_stop(reloader *loader) {
    notify_waiters(&loader->current, NULL);
    notify_waiters(&loader->next, NULL);
    loader->stopping = true;
    if (loader->blocked.list != NULL) {
        waiters_remove(&loader->blocked);
        finish(loader);
    }
}
