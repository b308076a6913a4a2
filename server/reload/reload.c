#include "server/reload/reload.h"

#include "server/base/log.h"

static void notify_waiters(struct reload_waiters *waiters, const reload_outcome *outcome) {
    while (!LIST_EMPTY(waiters)) {
        reload_waiter *waiter = LIST_FIRST(waiters);
        reload_withdraw(waiter);
        waiter->done(waiter, outcome);
    }
}

static reload_outcome conclude(reloader *loader, bool applied) {
    level_set *set = &loader->set;
    if (!applied) {
        loader->failed++;
        log_error("reload failed, and nothing changed: %s", loader->err.message);
        return (reload_outcome){.failure = &loader->err};
    }
    loader->succeeded++;
    log_info("reloaded: worlds %zu, colliders %zu, warnings %zu", set->levels.count, set->colliders,
             set->warnings);
    return (reload_outcome){NULL, set->levels.count, set->colliders, set->warnings};
}

static void read_files(uv_work_t *job) {
    reloader *loader = job->data;
    loader->read_ok = levels_read(&loader->set, &loader->err);
}

static void start(reloader *loader);
static void begin_reading(reloader *loader);

static void finish(uv_work_t *job, int status) {
    reloader *loader = job->data;
    (void)status; /* only says whether the job was cancelled, which it never is */
    if (loader->stopped == NULL) {
        bool applied = loader->read_ok && levels_apply(&loader->set, &loader->err);
        if (!applied && loader->had_trash && loader->err.code == ERROR_OUT_OF_MEMORY) {
            levels_free(&loader->set);
            lazy_free_flush(&loader->host->freer);
            begin_reading(loader);
            return;
        }
        reload_outcome outcome = conclude(loader, applied);
        notify_waiters(&loader->current, &outcome);
    }
    levels_free(&loader->set);
    loader->running = false;
    if (loader->stopped != NULL) {
        loader->stopped(loader);
    } else if (loader->asked_again) {
        start(loader);
    }
}

static void begin_reading(reloader *loader) {
    loader->set = (level_set){.host = loader->host};
    levels_remember(&loader->set);
    loader->job.data = loader;
    loader->had_trash = loader->host->freer.trash.count > 0;
    /* libuv refuses only a job that has no function to run. */
    loader->running = uv_queue_work(loader->host->loop, &loader->job, read_files, finish) == 0;
}

static void start(reloader *loader) {
    LIST_SWAP(&loader->current, &loader->next, reload_waiter, links);
    loader->asked_again = false;
    begin_reading(loader);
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

void reload_stop(reloader *loader, void (*stopped)(reloader *loader)) {
    notify_waiters(&loader->current, NULL);
    notify_waiters(&loader->next, NULL);
    loader->stopped = stopped;
    if (!loader->running) {
        stopped(loader);
    }
}
