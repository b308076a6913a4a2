#include <stdlib.h>

#include "server/base/log.h"
#include "server/host/restore.h"
#include "server/rpc/reply.h"

static bool load_files(host *home, bool report, fault *why) {
    level_set set = {.home = home, .report = report};
    bool loaded = levels_read(&set, why) && levels_adopt(&set, why);
    levels_free(&set);
    return loaded;
}

/* A mistyped name would leave a level open to changes. */
static bool check_read_only(const host *home, bool all_known, fault *why) {
    cld_names names = home->config->read_only;
    for (size_t i = 0; i < names.count; i++) {
        if (host_find(home, names.items[i]) != NULL) {
            continue;
        }
        fault_format(why, FAULT_UNKNOWN_WORLD,
                     "--read-only names \"%s\", but there is no such world", names.items[i]);
        if (all_known && home->config->world_folders.count == 0) {
            return false;
        }
        log_warning("%s yet", why->message);
    }
    return true;
}

static void describe_worlds(const host *home, log_level channel) {
    for (hosted_world *world = host_first(home, ""); world != NULL; world = host_next(world)) {
        size_t count = cld_world_count(world->live);
        if (world->files.world != NULL || count > 0) {
            log_line(channel, "world \"%s\": %zu collider%s", world->name, count,
                     count == 1 ? "" : "s");
        }
    }
}

static bool restore(void *daemon, const record *change, fault *why) {
    return restore_record(&((service *)daemon)->home, change, why);
}

static bool open_state(service *daemon, fault *why) {
    host *home = &daemon->home;
    store_hooks hooks = {.restore = restore, .synced = session_wake_synced, .user = daemon};
    if (home->config->state == NULL) {
        return true;
    }
    home->state = store_open(home->config->state, home->loop, &hooks, why);
    return home->state != NULL;
}

/* The loop's time stood still during the load, and none of that was a world's idle time. */
static void start_clocks(host *home) {
    uv_update_time(home->loop);
    for (hosted_world *world = host_first(home, ""); world != NULL; world = host_next(world)) {
        host_renew(world);
    }
}

service *service_open(const settings *config, uv_loop_t *loop, fault *why) {
    service *daemon = calloc(1, sizeof *daemon);
    if (daemon == NULL) {
        fault_from_status(why, CLD_NO_MEMORY);
        return NULL;
    }
    host *home = &daemon->home;
    daemon->loader.home = home;
    lexicon_build(&daemon->words);
    daemon->counts.started = uv_now(loop);
    if (!host_start(home, config, loop, why) || !load_files(home, false, why) ||
        !open_state(daemon, why) || !check_read_only(home, true, why)) {
        service_close(daemon);
        return NULL;
    }
    start_clocks(home);
    describe_worlds(home, LOG_LEVEL_INFO);
    return daemon;
}

static void free_service(reloader *loader) {
    free(loader);
}

void service_close(service *daemon) {
    host_finish(&daemon->home);
    arena_free(&daemon->memory);
    reload_stop(&daemon->loader, free_service);
}

bool service_check(const settings *config, fault *why) {
    host home;
    bool sound = host_start(&home, config, NULL, why) && load_files(&home, true, why) &&
                 check_read_only(&home, config->state == NULL, why);
    if (sound) {
        describe_worlds(&home, LOG_LEVEL_REPORT);
    }
    host_finish(&home);
    return sound;
}

void service_refuse(service *daemon, buffer *out, const fault *why) {
    daemon->counts.refused_connections += why->code == FAULT_BUSY;
    reply_begin(out, NULL);
    reply_end_failed(daemon, out, why, NULL);
}
