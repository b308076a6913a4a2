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
    READS_A_TURN = 16,    /* so that a flood of replies cannot hold up a game's frame */
    MAX_REPLY = 65 << 20, /* just past the protocol's limit */
    MESSAGE_SIZE = 512,
};

#define OUTCOME_UNKNOWN "; the request may or may not have been carried out"

static int64_t now_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void hang_up(collide__connection *link) {
    if (link->fd >= 0) {
        close(link->fd);
    }
    link->fd = -1;
    link->connecting = link->greeting = false;
    link->sent = link->out_sent = 0;
    collide__release(&link->out);
    collide__release(&link->in);
}

static void answer(collide__connection *link, collide__ticket *ticket, collide_value *reply) {
    ticket->reply = reply;
    if (ticket->request != NULL) {
        collide__session_note(&link->session, &ticket->request, reply);
    }
}

void collide__connection_fail(collide__connection *link, const char *code, const char *message) {
    hang_up(link);
    for (collide__ticket *ticket; (ticket = collide__pending_waiting(&link->tickets)) != NULL;) {
        answer(link, ticket, collide__failure(ticket->request, code, message));
    }
}

static void fail_with_reply(collide__connection *link, const collide_value *reply) {
    collide__connection_fail(link, collide_error_code(reply), collide_error_message(reply));
}

/* The message is `what`, the address, `why` and `advice`. */
static void fail(collide__connection *link, const char *code, const char *what, const char *why,
                 const char *advice) {
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s %.200s: %s%s", what, link->connector.address, why,
                   advice);
    collide__connection_fail(link, code, message);
}

static void fail_to_connect(collide__connection *link) {
    char text[MESSAGE_SIZE];
    const collide__connector *connector = &link->connector;
    bool absent = connector->error == ECONNREFUSED || connector->error == ENOENT;
    fail(link, "connect-failed", "cannot connect to",
         connector->problem != NULL ? connector->problem
                                    : strerror_r(connector->error, text, sizeof text),
         absent ? "; is collided running there?" : "");
}

static void lose(collide__connection *link, int error) {
    char text[MESSAGE_SIZE];
    fail(link, "connection-lost", "lost the connection to",
         error != 0 ? strerror_r(error, text, sizeof text) : "it was closed", OUTCOME_UNKNOWN);
}

static void reject_reply(collide__connection *link) {
    fail(link, "bad-reply", "no usable reply from", "what came is not collided's protocol",
         "; check the address");
}

static bool would_block(void) {
    return errno == EAGAIN || errno == EINTR;
}

/* A daemon that restarted while nothing was pending should cost no request. */
static void drop_if_stale(collide__connection *link) {
    char byte = 0;
    if (link->fd >= 0 &&
        (link->in.length > 0 || recv(link->fd, &byte, 1, MSG_PEEK) >= 0 || !would_block())) {
        hang_up(link);
    }
}

static void greet(collide__connection *link, const collide_value *first_request) {
    collide__draft greeting = {.text = link->out};
    collide__session_greet(&link->session, first_request, &greeting);
    link->out = greeting.text;
    link->greeting = link->out.length > 0;
}

bool collide__connection_queue(collide__connection *link, collide_value *request) {
    if (collide__pending_waiting(&link->tickets) == NULL) {
        drop_if_stale(link);
    }
    size_t start = link->out.length;
    if (link->fd < 0 && start == 0) {
        greet(link, request);
    }
    bool keep = collide__session_write(&link->session, request, &link->out);
    bool queued = !link->out.failed;
    if (!queued || (!keep && collide_get(request, "id") == NULL)) {
        collide_free(request);
        request = NULL;
    }
    if (!queued) {
        link->out.failed = false;
        link->out.length = start;
        return false;
    }
    uint64_t end = link->sent + link->out.length - link->out_sent;
    collide__pending_push(&link->tickets, (collide__ticket){.request = request, .end = end});
    return true;
}

static bool is_overdue(const collide__connection *link) {
    return link->timeout_ms >= 0 && now_ms() - link->progress_ms >= link->timeout_ms;
}

static void attempt(collide__connection *link, int fd) {
    link->fd = fd;
    link->connecting = true;
    link->progress_ms = now_ms();
    if (fd < 0) {
        fail_to_connect(link);
    }
}

static void finish_connecting(collide__connection *link) {
    while (link->connecting) {
        int error = collide__connect_result(link->fd);
        if (error == 0) {
            link->connecting = false;
        } else if (error == EINPROGRESS && !is_overdue(link)) {
            return;
        } else {
            link->connector.error = error == EINPROGRESS ? ETIMEDOUT : error;
            close(link->fd);
            attempt(link, collide__connect_next(&link->connector));
        }
    }
}

/* A ping that only steers a proxy may name a world that is yet to be made. */
static void accept_greeting(collide__connection *link, collide_value *reply) {
    link->greeting = false;
    if (!collide_ok(reply) && strcmp(collide_error_code(reply), "unknown-world") != 0) {
        fail_with_reply(link, reply);
    }
    collide_free(reply);
}

static void accept_line(collide__connection *link, const char *line, size_t length) {
    collide_value *reply = collide__parse(line, length, NULL);
    collide__ticket *ticket = collide__pending_waiting(&link->tickets);
    if (reply == collide__no_memory()) {
        fail_with_reply(link, reply);
    } else if (ticket == NULL || collide_type_of(collide_get(reply, "ok")) != COLLIDE_BOOLEAN) {
        collide_free(reply);
        reject_reply(link);
    } else if (link->greeting) {
        accept_greeting(link, reply);
    } else {
        answer(link, ticket, reply);
    }
}

/* The bytes before `fresh` are known to hold no line's end. */
static void accept_lines(collide__connection *link, size_t fresh) {
    collide__buffer *in = &link->in;
    size_t start = 0;
    for (char *end; (end = memchr(in->data + fresh, '\n', in->length - fresh)) != NULL;) {
        fresh = (size_t)(end - in->data) + 1;
        accept_line(link, in->data + start, fresh - start);
        if (link->fd < 0) {
            return;
        }
        start = fresh;
    }
    collide__drop_front(in, start);
    if (in->length > MAX_REPLY) {
        reject_reply(link);
    }
}

/* Gives whether there may be more to read. */
static bool read_some(collide__connection *link) {
    if (!collide__reserve(&link->in, READ_SIZE)) {
        fail_with_reply(link, collide__no_memory());
        return false;
    }
    size_t fresh = link->in.length;
    ssize_t count = recv(link->fd, link->in.data + fresh, READ_SIZE, 0);
    if (count <= 0) {
        if (count == 0 || !would_block()) {
            lose(link, count == 0 ? 0 : errno);
        }
        return false;
    }
    link->in.length += (size_t)count;
    link->progress_ms = now_ms();
    accept_lines(link, fresh);
    return link->fd >= 0 && count == READ_SIZE;
}

static void write_some(collide__connection *link, const collide__ticket *oldest) {
    collide__buffer *out = &link->out;
    ssize_t count =
        send(link->fd, out->data + link->out_sent, out->length - link->out_sent, MSG_NOSIGNAL);
    if (count < 0) {
        /* Reading meets the same end, after any replies that came before it. */
        if (!would_block() && errno != EPIPE && errno != ECONNRESET) {
            lose(link, errno);
        }
        return;
    }
    /* Later requests fitting into the kernel's buffer say nothing of the daemon's health. */
    if (link->sent < oldest->end) {
        link->progress_ms = now_ms();
    }
    link->sent += (size_t)count;
    link->out_sent += (size_t)count;
    if (link->out_sent >= out->length - link->out_sent) {
        collide__drop_front(out, link->out_sent);
        link->out_sent = 0;
    }
}

void collide__connection_advance(collide__connection *link, bool may_look_up) {
    const collide__ticket *oldest = collide__pending_waiting(&link->tickets);
    if (oldest == NULL) {
        return;
    }
    if (link->fd < 0) {
        attempt(link, collide__connect(&link->connector, may_look_up));
    }
    finish_connecting(link);
    if (link->fd >= 0 && !link->connecting && link->out.length > 0) {
        write_some(link, oldest);
    }
    if (link->fd < 0 || link->connecting) {
        return;
    }
    for (int reads = 1; read_some(link) && reads < READS_A_TURN;) {
        reads++;
    }
    if (collide__pending_waiting(&link->tickets) != NULL && is_overdue(link)) {
        fail(link, "timeout", "timed out waiting for", "no reply", OUTCOME_UNKNOWN);
    }
}

collide_wait collide__connection_wait(const collide__connection *link) {
    collide_wait wait = {.fd = link->fd, .events = POLLIN, .timeout_ms = -1};
    if (link->out.length > 0) {
        wait.events |= POLLOUT;
    }
    if (link->tickets.count > 0 && link->fd < 0) {
        wait.timeout_ms = 0;
    } else if (link->tickets.count > 0 && link->timeout_ms >= 0) {
        int64_t left = link->progress_ms + link->timeout_ms - now_ms();
        wait.timeout_ms = left > 0 ? (int)left : 0;
    }
    return wait;
}

void collide__connection_release(collide__connection *link) {
    hang_up(link);
    collide__pending_release(&link->tickets);
    collide__session_release(&link->session);
    collide__connector_release(&link->connector);
}
