#include "server/serve.h"

#include <signal.h>
#include <systemd/sd-daemon.h>

#include "server/base/log.h"
#include "server/machine.h"
#include "server/net/connection.h"
#include "server/net/listener.h"
#include "server/ops/op_table.h"

static const int SIGNALS[] = {SIGHUP, SIGINT, SIGTERM};

enum {
    SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS,
    WATCHDOG_PINGS = 4, /* in each of systemd's intervals, so that one may come late */
};

typedef struct process {
    uv_loop_t loop;
    uv_signal_t signals[SIGNAL_COUNT];
    uv_timer_t watchdog;
    endpoint *endpoints;
    service *daemon; /* NULL before the start, and once stopping */
    listeners *accepting;
    size_t reloads; /* under way */
    client_set clients;
} process;

static void mask_signals(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        sigaddset(&set, SIGNALS[i]);
    }
    pthread_sigmask(how, &set, NULL);
}

void serve_hold_signals(void) {
    mask_signals(SIG_BLOCK);
}

/* Does nothing unless systemd is listening. */
static void notify(const char *state) {
    int result = sd_notify(0, state);
    if (result < 0) {
        log_warning("can't send %s to systemd: %s", state, strerror(-result));
    }
}

static void on_watchdog(uv_timer_t *watchdog) {
    (void)watchdog;
    notify("WATCHDOG=1");
}

static void start_watchdog(process *self) {
    uint64_t microseconds = 0;
    if (sd_watchdog_enabled(0, &microseconds) > 0) {
        uint64_t interval_ms = microseconds / 1000 / WATCHDOG_PINGS + 1;
        uv_timer_start(&self->watchdog, on_watchdog, 0, interval_ms);
    }
}

static void stop(process *self) {
    if (self->accepting != NULL) {
        listeners_stop(self->accepting);
    }
    endpoints_close(self->endpoints);
    if (self->daemon != NULL) {
        service *daemon = self->daemon;
        self->daemon = NULL;
        clients_close(&self->clients);
        service_close(daemon);
    }
}

static void on_reloaded(void *user) {
    process *self = user;
    if (--self->reloads == 0 && self->daemon != NULL) {
        notify("READY=1");
    }
}

static void on_signal(uv_signal_t *handle, int number) {
    process *self = handle->data;
    if (self->daemon == NULL) {
        return;
    }
    if (number == SIGHUP) {
        self->reloads++;
        notify("RELOADING=1");
        service_reload(self->daemon, on_reloaded, self);
    } else {
        log_info("stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
        notify("STOPPING=1");
        stop(self);
    }
}

/* The handles don't keep the loop alive, so they can go on absorbing signals during shutdown. */
static bool catch_signals(process *self, error_info *err) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        uv_signal_t *handle = &self->signals[i];
        int error = uv_signal_init(&self->loop, handle);
        if (error == 0) {
            handle->data = self;
            uv_unref((uv_handle_t *)handle);
            error = uv_signal_start(handle, on_signal, SIGNALS[i]);
        }
        if (error != 0) {
            return FAIL(err, ERROR_BUSY, "can't catch signals: %s", uv_strerror(error));
        }
    }
    mask_signals(SIG_UNBLOCK);
    return true;
}

static client_limits choose_limits(const options *chosen) {
    const settings *config = &chosen->config;
    size_t connections = machine_fit_connections(config->max_connections);
    if (connections < config->max_connections) {
        log_warning("the limit on open files leaves room for %zu connections, not %zu; "
                    "raise it (ulimit -n, LimitNOFILE=), or lower --max-connections",
                    connections, config->max_connections);
    }
    return (client_limits){config->max_line, connections, chosen->max_buffers};
}

static bool start(process *self, const options *chosen, error_info *err) {
    self->daemon = service_open(&OP_TABLE, &chosen->config, &self->loop, err);
    if (self->daemon == NULL) {
        return false;
    }
    clients_open(&self->clients, &self->loop, self->daemon, choose_limits(chosen),
                 CONNECTION_HOOKS);
    self->accepting = listeners_start(self->endpoints, &self->clients, err);
    if (self->accepting == NULL || !catch_signals(self, err)) {
        return false;
    }
    for (const endpoint *bound = self->endpoints; bound != NULL; bound = bound->next) {
        log_info("listening on %s", bound->name.text);
    }
    notify("READY=1");
    start_watchdog(self);
    return true;
}

/* Closing a signal's handle restores the default action, so a late signal would kill the process.
 * The other threads have been joined, so it is enough to block it on this one. */
static void close_own_handles(process *self) {
    mask_signals(SIG_BLOCK);
    for (size_t i = 0; i < SIGNAL_COUNT && self->signals[i].data != NULL; i++) {
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    }
    uv_close((uv_handle_t *)&self->watchdog, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
}

bool serve(const options *chosen, error_info *err) {
    /* Addresses come first, so that a mistake in one shows before a long load. */
    process self = {.endpoints = endpoints_open(&chosen->config, err)};
    if (self.endpoints == NULL) {
        return false;
    }
    int error = uv_loop_init(&self.loop);
    if (error != 0) {
        endpoints_close(self.endpoints);
        return FAIL(err, ERROR_BUSY, "can't start the event loop: %s", uv_strerror(error));
    }
    uv_timer_init(&self.loop, &self.watchdog);
    uv_unref((uv_handle_t *)&self.watchdog);

    bool started = start(&self, chosen, err);
    if (!started) {
        stop(&self);
    }
    uv_run(&self.loop, UV_RUN_DEFAULT);

    close_own_handles(&self);
    bool finished = uv_loop_close(&self.loop) == 0;
    return started && (finished || FAIL(err, ERROR_BUSY, "stopped with work unfinished"));
}
