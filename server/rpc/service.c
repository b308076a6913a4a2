#include <stdlib.h>

#include "server/base/log.h"
#include "server/host/locks.h"
#include "server/host/replays.h"
#include "server/host/resume.h"
#include "server/rpc/match_requests.h"
#include "server/rpc/reply.h"

static bool load_files(registry *host, bool report, error_info *err) {
    level_set set = {.host = host, .report = report};
    bool loaded = levels_read(&set, err) && levels_lock(&set, err) && levels_merge(&set, err) &&
                  levels_install(&set, err);
    levels_free(&set);
    return loaded;
}

/* A mistyped name would leave a level open to changes. */
static bool check_read_only(const registry *host, bool all_known, error_info *err) {
    cld_names names = host->config->read_only;
    for (size_t i = 0; i < names.count; i++) {
        if (registry_find(host, names.items[i]) != NULL) {
            continue;
        }
        error_format(err, ERROR_UNKNOWN_WORLD,
                     "--read-only names \"%s\", but there is no such world", names.items[i]);
        if (all_known && host->config->world_folders.count == 0) {
            return false;
        }
        log_warning("%s yet", err->message);
    }
    return true;
}

static void describe_worlds(const registry *host, log_level channel) {
    for (hosted_world *world = registry_first(host, ""); world != NULL;
         world = registry_next(world)) {
        size_t count = cld_world_count(world->live);
        if (world->files.world != NULL || (count > 0 && world->recording == NULL)) {
            log_line(channel, "world \"%s\": %zu collider%s", world->name, count,
                     count == 1 ? "" : "s");
        }
    }
}

static bool restore(void *daemon, const record *change, error_info *err) {
    return restore_record(((service *)daemon)->restoring, change, err);
}

static void on_store_paused(void *daemon, bool paused) {
    journal_on_paused(&((service *)daemon)->host, paused);
}

static bool open_state(service *daemon, error_info *err) {
    registry *host = &daemon->host;
    store_hooks hooks = {.restore = restore,
                         .synced = session_wake_synced,
                         .paused = on_store_paused,
                         .user = daemon};
    if (host->config->state == NULL) {
        return true;
    }
    daemon->restoring = restore_begin(host);
    if (daemon->restoring == NULL) {
        return FAIL_MEMORY(err);
    }
    host->state = store_open(host->config->state, host->loop, &hooks, err);
    return restore_end(daemon->restoring, host->state != NULL, err);
}

/* libuv's cached time did not advance during the load, which must not count against any `ttl`. */
static void restart_ttls(registry *host) {
    uv_update_time(host->loop);
    for (hosted_world *world = registry_first(host, ""); world != NULL;
         world = registry_next(world)) {
        registry_renew(world);
    }
}

static service *create_service(const op_table *table, error_info *err) {
    service *daemon = calloc(1, sizeof *daemon);
    if (daemon == NULL || !op_index_build(&daemon->ops, table)) {
        free(daemon);
        error_from_status(err, CLD_NO_MEMORY);
        return NULL;
    }
    return daemon;
}

service *service_open(const op_table *table, const settings *config, uv_loop_t *loop,
                      error_info *err) {
    service *daemon = create_service(table, err);
    if (daemon == NULL) {
        return NULL;
    }
    registry *host = &daemon->host;
    daemon->loader.host = host;
    daemon->counts.started = uv_now(loop);
    if (!registry_start(host, config, loop, err) || !load_files(host, false, err) ||
        !open_state(daemon, err) || !replays_open(host, err) || !resume_matches(host, err) ||
        !check_read_only(host, true, err)) {
        service_close(daemon);
        return NULL;
    }
    restart_ttls(host);
    describe_worlds(host, LOG_LEVEL_INFO);
    return daemon;
}

static void free_service(void *user) {
    service *daemon = user;
    registry_finish(&daemon->host);
    arena_free(&daemon->memory);
    buffer_free(&daemon->shot);
    op_index_free(&daemon->ops);
    free(daemon);
}

void service_close(service *daemon) {
    reload_stop(&daemon->loader);
    tasks_drain(&daemon->host.tasks, free_service, daemon);
}

bool service_check(const op_table *table, const settings *config, error_info *err) {
    service *daemon = create_service(table, err);
    if (daemon == NULL) {
        return false;
    }
    registry *host = &daemon->host;
    bool valid = registry_start(host, config, NULL, err) && load_files(host, true, err) &&
                 replays_open(host, err) && check_read_only(host, config->state == NULL, err);
    if (valid) {
        describe_worlds(host, LOG_LEVEL_REPORT);
        valid = replays_check(daemon, err);
    }
    free_service(daemon);
    return valid;
}

void service_refuse(service *daemon, buffer *out, const error_info *err) {
    daemon->counts.refused_connections += err->code == ERROR_BUSY;
    reply_begin(out, NULL);
    reply_end_failed(daemon, out, err, NULL);
}

typedef struct callback_waiter {
    reload_waiter waiter;
    void (*done)(void *user);
    void *user;
} callback_waiter;

static void notify_caller(reload_waiter *waiter, const reload_outcome *outcome) {
    callback_waiter *caller = (callback_waiter *)waiter;
    if (outcome != NULL) {
        caller->done(caller->user);
    }
    free(caller);
}

void service_reload(service *daemon, void (*done)(void *user), void *user) {
    callback_waiter *caller = done != NULL ? malloc(sizeof *caller) : NULL;
    if (caller != NULL) {
        *caller = (callback_waiter){.waiter.done = notify_caller, .done = done, .user = user};
    } else if (done != NULL) {
        log_error("reload failed, and nothing changed: out of memory");
        done(user);
        return;
    }
    reload_ask(&daemon->loader, (reload_waiter *)caller);
}
