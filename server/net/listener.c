#include "server/net/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/net/connection.h"

enum {
    ACCEPTS_PER_ROUND = 64, /* so that a burst of connections doesn't stall existing ones */
    BACKOFF_MS = 100,       /* after an accept error that an immediate retry would repeat */
    /* A peer that has vanished is noticed after two minutes of silence. */
    KEEPALIVE_IDLE_SECONDS = 60,
    KEEPALIVE_INTERVAL_SECONDS = 10,
    KEEPALIVE_PROBES = 6,
};

typedef struct listener {
    uv_poll_t poll;
    listeners *all;
    const endpoint *bound;
} listener;

struct listeners {
    client_set *clients;
    uv_timer_t backoff;
    int reserve; /* a descriptor to give up when there is no other, so as to say `busy` */
    uint64_t next_warning;
    size_t count, open_handles;
    listener each[];
};

static void on_arrival(uv_poll_t *poll, int status, int events);

static bool tune(int socket) {
    static const struct {
        int level, name, value;
    } options[] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS},
        {IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS},
        {IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBES},
        {SOL_SOCKET, SO_KEEPALIVE, 1},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof options / sizeof *options; i++) {
        ok = setsockopt(socket, options[i].level, options[i].name, &options[i].value,
                        sizeof(int)) == 0;
    }
    return ok;
}

static void take_reserve(listeners *all) {
    if (all->reserve < 0) {
        all->reserve = open("/dev/null", O_RDONLY | O_CLOEXEC);
    }
}

static void warn(listeners *all, const char *what, int error) {
    if (clients_may_warn(all->clients, &all->next_warning)) {
        log_warning("can't %s a connection: %s", what, strerror(error));
    }
}

static void resume(uv_timer_t *backoff) {
    listeners *all = backoff->data;
    take_reserve(all);
    for (size_t i = 0; i < all->count; i++) {
        if (uv_poll_start(&all->each[i].poll, UV_READABLE, on_arrival) != 0) {
            uv_timer_start(backoff, resume, BACKOFF_MS, 0);
        }
    }
}

static int accept_from(const listener *one) {
    return accept4(one->bound->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

/* These two return 0 if they dealt with a connection, or else errno. */
static int refuse_with_reserve(const listener *one) {
    listeners *all = one->all;
    close(all->reserve);
    all->reserve = -1;
    int socket = accept_from(one);
    int error = socket < 0 ? errno : 0;
    if (socket >= 0) {
        connection_reject(all->clients, socket, "the daemon is out of file descriptors");
    }
    take_reserve(all);
    return error;
}

static int accept_one(const listener *one) {
    int socket = accept_from(one);
    if (socket < 0) {
        bool exhausted = errno == EMFILE || errno == ENFILE;
        return exhausted && one->all->reserve >= 0 ? refuse_with_reserve(one) : errno;
    }
    if (one->bound->tcp && !tune(socket)) {
        warn(one->all, "set the TCP options of", errno);
    }
    connection_open(one->all->clients, socket);
    return 0;
}

static void on_arrival(uv_poll_t *poll, int status, int events) {
    (void)events;
    listener *one = poll->data;
    int error = -status;
    for (int i = 0; error == 0 && i < ACCEPTS_PER_ROUND; i++) {
        error = accept_one(one);
    }
    if (error != 0 && error != EAGAIN && error != EINTR && error != ECONNABORTED) {
        warn(one->all, "accept", error);
        uv_poll_stop(poll);
        uv_timer_start(&one->all->backoff, resume, BACKOFF_MS, 0);
    }
}

listeners *listeners_start(const endpoint *first, client_set *clients, error_info *err) {
    size_t count = 0;
    for (const endpoint *bound = first; bound != NULL; bound = bound->next) {
        count++;
    }
    listeners *all = calloc(1, sizeof *all + count * sizeof(listener));
    if (all == NULL) {
        (void)FAIL_MEMORY(err);
        return NULL;
    }
    all->clients = clients;
    all->reserve = -1;
    uv_timer_init(clients->loop, &all->backoff);
    all->backoff.data = all;
    for (const endpoint *bound = first; bound != NULL; bound = bound->next) {
        listener *one = &all->each[all->count];
        int error = uv_poll_init_socket(clients->loop, &one->poll, bound->socket);
        if (error != 0) {
            error_format(err, ERROR_BUSY, "can't listen on %s: %s", bound->name.text,
                         uv_strerror(error));
            listeners_stop(all);
            return NULL;
        }
        one->poll.data = one;
        one->all = all;
        one->bound = bound;
        all->count++;
    }
    resume(&all->backoff);
    return all;
}

static void on_closed(uv_handle_t *handle) {
    listeners *all = handle->data;
    if (--all->open_handles == 0) {
        free(all);
    }
}

void listeners_stop(listeners *all) {
    if (all->reserve >= 0) {
        close(all->reserve);
    }
    all->open_handles = all->count + 1;
    uv_close((uv_handle_t *)&all->backoff, on_closed);
    for (size_t i = 0; i < all->count; i++) {
        all->each[i].poll.data = all;
        uv_close((uv_handle_t *)&all->each[i].poll, on_closed);
    }
}
