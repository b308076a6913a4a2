#include "client/lib/connection.h"

#include "client/lib/value.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 << 10,
    MAX_READS_AT_ONCE = 16, /* so that a flood of replies cannot hold up a game's frame */
    MAX_REPLY = 65 << 20,   /* just past the protocol's limit */
    MESSAGE_SIZE = 512,
};

#define OUTCOME_UNKNOWN "; the request may or may not have been carried out"

static int64_t now_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void disconnect(collide__connection *conn) {
    if (conn->fd >= 0) {
        close(conn->fd);
    }
    conn->fd = -1;
    conn->connecting = conn->handshake = false;
    conn->sent = conn->out_sent = 0;
    collide__release(&conn->out);
    collide__release(&conn->in);
}

static void answer(collide__connection *conn, collide__slot *slot, collide_value *reply) {
    slot->reply = reply;
    if (slot->request != NULL) {
        collide__session_on_reply(&conn->session, &slot->request, reply);
    }
}

void collide__connection_fail(collide__connection *conn, const char *code, const char *message) {
    disconnect(conn);
    for (collide__slot *slot; (slot = collide__pending_waiting(&conn->pending)) != NULL;) {
        answer(conn, slot, collide__failure(slot->request, code, message));
    }
}

static void fail_with_reply(collide__connection *conn, const collide_value *reply) {
    collide__connection_fail(conn, collide_error_code(reply), collide_error_message(reply));
}

/* The message is `what`, the address, `why` and `advice`. */
static void fail(collide__connection *conn, const char *code, const char *what, const char *why,
                 const char *advice) {
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s %.200s: %s%s", what, conn->connector.address, why,
                   advice);
    collide__connection_fail(conn, code, message);
}

static void fail_to_connect(collide__connection *conn) {
    char text[MESSAGE_SIZE];
    const collide__connector *connector = &conn->connector;
    bool absent = connector->error == ECONNREFUSED || connector->error == ENOENT;
    fail(conn, "connect-failed", "cannot connect to",
         connector->problem != NULL ? connector->problem
                                    : strerror_r(connector->error, text, sizeof text),
         absent ? "; is collided running there?" : "");
}

static void fail_as_lost(collide__connection *conn, int error) {
    char text[MESSAGE_SIZE];
    fail(conn, "connection-lost", "lost the connection to",
         error != 0 ? strerror_r(error, text, sizeof text) : "it was closed", OUTCOME_UNKNOWN);
}

static void reject_reply(collide__connection *conn) {
    fail(conn, "bad-reply", "no usable reply from", "what came is not collided's protocol",
         "; check the address");
}

static bool would_block(void) {
    return errno == EAGAIN || errno == EINTR;
}

/* Detects a close that came while idle, so that a daemon's restart fails no request. */
static void drop_if_stale(collide__connection *conn) {
    char byte = 0;
    if (conn->fd >= 0 &&
        (conn->in.length > 0 || recv(conn->fd, &byte, 1, MSG_PEEK) >= 0 || !would_block())) {
        disconnect(conn);
    }
}

static void write_handshake(collide__connection *conn, const collide_value *first_request) {
    collide__json_builder handshake = {.text = conn->out};
    collide__session_handshake(&conn->session, first_request, &handshake);
    conn->out = handshake.text;
    conn->handshake = conn->out.length > 0;
}

bool collide__connection_queue(collide__connection *conn, collide_value *request) {
    if (collide__pending_waiting(&conn->pending) == NULL) {
        drop_if_stale(conn);
    }
    size_t start = conn->out.length;
    if (conn->fd < 0 && start == 0) {
        write_handshake(conn, request);
    }
    bool keep = collide__session_write(&conn->session, request, &conn->out);
    bool queued = !conn->out.failed;
    if (!queued || (!keep && collide_get(request, "id") == NULL)) {
        collide_free(request);
        request = NULL;
    }
    if (!queued) {
        conn->out.failed = false;
        conn->out.length = start;
        return false;
    }
    uint64_t end = conn->sent + conn->out.length - conn->out_sent;
    collide__pending_push(&conn->pending, (collide__slot){.request = request, .end = end});
    return true;
}

static bool is_overdue(const collide__connection *conn) {
    return conn->timeout_ms >= 0 && now_ms() - conn->progress_ms >= conn->timeout_ms;
}

static void attempt(collide__connection *conn, int fd) {
    conn->fd = fd;
    conn->connecting = true;
    conn->progress_ms = now_ms();
    if (fd < 0) {
        fail_to_connect(conn);
    }
}

static void finish_connecting(collide__connection *conn) {
    while (conn->connecting) {
        int error = collide__connect_result(conn->fd);
        if (error == 0) {
            conn->connecting = false;
        } else if (error == EINPROGRESS && !is_overdue(conn)) {
            return;
        } else {
            conn->connector.error = error == EINPROGRESS ? ETIMEDOUT : error;
            close(conn->fd);
            attempt(conn, collide__connect_next(&conn->connector));
        }
    }
}

/* The handshake's `world` only routes a proxy, and need not exist yet. */
static void accept_handshake(collide__connection *conn, collide_value *reply) {
    conn->handshake = false;
    if (!collide_ok(reply) && strcmp(collide_error_code(reply), "unknown-world") != 0) {
        fail_with_reply(conn, reply);
    }
    collide_free(reply);
}

static void accept_line(collide__connection *conn, const char *line, size_t length) {
    collide_value *reply = collide__parse(line, length, NULL);
    collide__slot *slot = collide__pending_waiting(&conn->pending);
    if (reply == collide__no_memory()) {
        fail_with_reply(conn, reply);
    } else if (slot == NULL || collide_type_of(collide_get(reply, "ok")) != COLLIDE_BOOLEAN) {
        collide_free(reply);
        reject_reply(conn);
    } else if (conn->handshake) {
        accept_handshake(conn, reply);
    } else {
        answer(conn, slot, reply);
    }
}

/* The bytes before `fresh` are known to hold no line's end. */
static void accept_lines(collide__connection *conn, size_t fresh) {
    collide__buffer *in = &conn->in;
    size_t start = 0;
    for (char *end; (end = memchr(in->data + fresh, '\n', in->length - fresh)) != NULL;) {
        fresh = (size_t)(end - in->data) + 1;
        accept_line(conn, in->data + start, fresh - start);
        if (conn->fd < 0) {
            return;
        }
        start = fresh;
    }
    collide__drop_front(in, start);
    if (in->length > MAX_REPLY) {
        reject_reply(conn);
    }
}

/* Returns whether there may be more to read. */
static bool read_some(collide__connection *conn) {
    if (!collide__reserve(&conn->in, READ_SIZE)) {
        fail_with_reply(conn, collide__no_memory());
        return false;
    }
    size_t fresh = conn->in.length;
    ssize_t count = recv(conn->fd, conn->in.data + fresh, READ_SIZE, 0);
    if (count <= 0) {
        if (count == 0 || !would_block()) {
            fail_as_lost(conn, count == 0 ? 0 : errno);
        }
        return false;
    }
    conn->in.length += (size_t)count;
    conn->progress_ms = now_ms();
    accept_lines(conn, fresh);
    return conn->fd >= 0 && count == READ_SIZE;
}

static void write_some(collide__connection *conn, const collide__slot *oldest) {
    collide__buffer *out = &conn->out;
    ssize_t count =
        send(conn->fd, out->data + conn->out_sent, out->length - conn->out_sent, MSG_NOSIGNAL);
    if (count < 0) {
        /* The next read reports the close, after any replies that arrived before it. */
        if (!would_block() && errno != EPIPE && errno != ECONNRESET) {
            fail_as_lost(conn, errno);
        }
        return;
    }
    /* Later requests fitting into the kernel's buffer say nothing of the daemon's health. */
    if (conn->sent < oldest->end) {
        conn->progress_ms = now_ms();
    }
    conn->sent += (size_t)count;
    conn->out_sent += (size_t)count;
    if (conn->out_sent >= out->length - conn->out_sent) {
        collide__drop_front(out, conn->out_sent);
        conn->out_sent = 0;
    }
}

void collide__connection_advance(collide__connection *conn, bool may_resolve) {
    const collide__slot *oldest = collide__pending_waiting(&conn->pending);
    if (oldest == NULL) {
        return;
    }
    if (conn->fd < 0) {
        attempt(conn, collide__connect(&conn->connector, may_resolve));
    }
    finish_connecting(conn);
    if (conn->fd >= 0 && !conn->connecting && conn->out.length > 0) {
        write_some(conn, oldest);
    }
    if (conn->fd < 0 || conn->connecting) {
        return;
    }
    for (int reads = 1; read_some(conn) && reads < MAX_READS_AT_ONCE;) {
        reads++;
    }
    if (collide__pending_waiting(&conn->pending) != NULL && is_overdue(conn)) {
        fail(conn, "timeout", "timed out waiting for", "no reply", OUTCOME_UNKNOWN);
    }
}

collide_wait collide__connection_wait(const collide__connection *conn) {
    collide_wait wait = {.fd = conn->fd, .events = POLLIN, .timeout_ms = -1};
    if (conn->out.length > 0) {
        wait.events |= POLLOUT;
    }
    if (conn->pending.count > 0 && conn->fd < 0) {
        wait.timeout_ms = 0;
    } else if (conn->pending.count > 0 && conn->timeout_ms >= 0) {
        int64_t left = conn->progress_ms + conn->timeout_ms - now_ms();
        wait.timeout_ms = left > 0 ? (int)left : 0;
    }
    return wait;
}

void collide__connection_release(collide__connection *conn) {
    disconnect(conn);
    collide__pending_release(&conn->pending);
    collide__session_release(&conn->session);
    collide__connector_release(&conn->connector);
}
