/* A connection polls its socket and makes its own system calls. libuv's streams would queue writes
 * without limit, read many times in one wakeup, and change the poll set at every pause. */
#include "server/net/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/json/validate.h"
#include "server/net/framer.h"
#include "server/net/write_buffer.h"

enum {
    /* With this much unsent, nothing more is run or read until the peer catches up. */
    MAX_BACKLOG = 1 << 20,
    UNAUTHENTICATED_MAX_BACKLOG = 4 << 10, /* an unauthorized client needs no more */
    UNAUTHENTICATED_SECONDS = 10,
    /* A CR with no LF after this long is taken for a bare one, whose sender would wait for ever. */
    BARE_CR_MS = 5000,
    /* Closing a socket with unread bytes resets it, which can destroy the last replies. So we only
     * stop sending, and give the peer this long to close first. */
    LINGER_MS = 2000,
    /* The cost of a time slice's system calls, and of refusing a line, in steps. */
    OVERHEAD_STEPS = 200,
};

typedef enum phase {
    PHASE_OPEN,
    PHASE_PENDING,   /* as SESSION_PENDING */
    PHASE_HELD,      /* as SESSION_HELD */
    PHASE_DRAINING,  /* sending the last replies */
    PHASE_LINGERING, /* all is sent; discarding input until the peer closes */
    PHASE_CLOSED,
} phase;

typedef struct connection {
    uv_poll_t poll;
    client_set *clients;
    session *session; /* NULL if it was refused */
    int socket;
    int watched; /* the events being polled for */
    phase phase;
    bool ended;   /* the peer will send no more */
    bool hung_up; /* the same, but some of what it sent may still be unread */
    bool probed;  /* see on_hang_up */
    bool blocked; /* the socket was full at the last send */
    framer input;
    write_buffer output;
    scheduler_entry entry;
    client_entry member;
    uv_timer_t deadline; /* for authentication, for the LF after a CR, or for lingering */
} connection;

static void on_events(uv_poll_t *poll, int status, int events);
static void on_deadline(uv_timer_t *deadline);

static void on_deadline_closed(uv_handle_t *deadline) {
    free(deadline->data);
}

static void on_poll_closed(uv_handle_t *poll) {
    connection *client = poll->data;
    uv_close((uv_handle_t *)&client->deadline, on_deadline_closed);
}

/* Drops unsent replies. Idempotent; the loop frees the memory later. */
static void connection_close(connection *client) {
    if (client->phase == PHASE_CLOSED) {
        return;
    }
    client_set *clients = client->clients;
    client->phase = PHASE_CLOSED;
    if (client->session != NULL) {
        session_close(client->session);
        clients->served--;
    } else {
        clients->refused--;
    }
    scheduler_leave(&clients->sched, &client->entry);
    LIST_REMOVE(&client->member, in_set);
    clients_hold(clients, &client->member, 0);
    framer_free(&client->input);
    write_buffer_free(&client->output);
    uv_timer_stop(&client->deadline);
    uv_close((uv_handle_t *)&client->poll, on_poll_closed);
    close(client->socket);
}

static bool has_room(const connection *client) {
    size_t most = client->member.unauthenticated ? UNAUTHENTICATED_MAX_BACKLOG : MAX_BACKLOG;
    return client->phase == PHASE_OPEN && write_buffer_unsent(&client->output) < most &&
           client->output.spill.length == 0;
}

static bool can_run(const connection *client) {
    return has_room(client) && framer_has_input(&client->input);
}

static bool wants_input(const connection *client) {
    return !client->ended && (client->phase == PHASE_DRAINING || client->phase == PHASE_LINGERING ||
                              (has_room(client) && !framer_has_input(&client->input)));
}

/* While a request is pending, the peer is watched even if its input is not. libuv needs some event
 * to watch for in order to report a reset, and UV_PRIORITIZED is one that never comes otherwise. */
static int hang_up_events(const connection *client) {
    if (client->phase != PHASE_PENDING) {
        return 0;
    }
    return !client->hung_up ? UV_DISCONNECT : client->probed ? UV_PRIORITIZED : 0;
}

/* Changing the poll set costs system calls, and most pauses end before the peer sends again. So
 * input stays watched until some `unwanted` arrives. */
static bool watch(connection *client, bool unwanted) {
    bool reading = wants_input(client) || ((client->watched & UV_READABLE) != 0 && !unwanted);
    bool writing = client->blocked && client->phase != PHASE_HELD;
    int events = (reading ? UV_READABLE : 0) | (writing ? UV_WRITABLE : 0) | hang_up_events(client);
    if (events == client->watched) {
        return true;
    }
    client->watched = events;
    return uv_poll_start(&client->poll, events, on_events) == 0;
}

static void start_draining(connection *client) {
    client->phase = PHASE_DRAINING;
    framer_free(&client->input);
    scheduler_leave(&client->clients->sched, &client->entry);
}

static void refuse(connection *client, const error_info *err) {
    service_refuse(client->clients->daemon, &client->output.replies, err);
}

static void refuse_long_line(connection *client) {
    error_info err;
    if (client->member.unauthenticated) {
        error_format(&err, ERROR_TOO_LARGE,
                     "a line before \"auth\" is at most %d bytes; connect again, and send \"auth\" "
                     "first",
                     UNAUTHENTICATED_MAX_LINE);
        start_draining(client);
    } else {
        error_format(&err, ERROR_TOO_LARGE,
                     "the line is longer than %zu bytes; split the request, or raise --max-line",
                     client->clients->limits.max_line);
    }
    refuse(client, &err);
}

static void follow_session(connection *client, session_next next) {
    if (client->member.unauthenticated && !session_is_unauthenticated(client->session)) {
        client->member.unauthenticated = false;
        uv_timer_stop(&client->deadline);
    }
    switch (next) {
    case SESSION_READY:
    case SESSION_YIELD:
        client->phase = PHASE_OPEN;
        break;
    case SESSION_PENDING:
        client->phase = PHASE_PENDING;
        break;
    case SESSION_HELD:
        client->phase = PHASE_HELD;
        break;
    case SESSION_CLOSE:
        start_draining(client);
        break;
    }
}

static bool take_line(void *owner, const request_line *line, buffer *memory) {
    return framer_detach(&((connection *)owner)->input, line, memory);
}

static void run_lines(connection *client, bool cheap_only) {
    client_set *clients = client->clients;
    session_turn turn = {.steps = SLICE_STEPS - OVERHEAD_STEPS,
                         .max_output = client->output.sent + MAX_BACKLOG,
                         .cheap_only = cheap_only,
                         .spill = &client->output.spill,
                         .take_line = take_line};
    session_next next = SESSION_READY;
    write_buffer_borrow(&client->output, &clients->spare_output);
    while (next != SESSION_YIELD && turn.steps > 0 && can_run(client)) {
        request_line lines[SESSION_BATCH];
        bool too_long = false;
        /* Unauthenticated lines run one by one, since any of them may lift the limit for the next.
         */
        size_t limit =
            client->member.unauthenticated ? UNAUTHENTICATED_MAX_LINE : clients->limits.max_line;
        size_t most = client->member.unauthenticated ? 1 : SESSION_BATCH;
        size_t count = framer_peek(&client->input, limit, lines, most, &too_long);
        if (count > 0 && !client->member.unauthenticated) {
            uv_timer_stop(&client->deadline);
        }
        if (too_long) {
            refuse_long_line(client);
            turn.steps -= OVERHEAD_STEPS;
        }
        for (size_t done = 0;
             done < count && next != SESSION_YIELD && turn.steps > 0 && has_room(client);) {
            next = session_run(client->session, lines + done, count - done, &turn);
            done += turn.lines_run;
            if (turn.lines_run > 0) {
                framer_consume(&client->input, &lines[done - 1]);
            }
            follow_session(client, next);
            client->member.last_served = uv_now(clients->loop);
        }
    }
    if (session_end_turn(client->session)) {
        follow_session(client, SESSION_HELD);
    }
    scheduler_charge(&clients->sched, &client->entry, SLICE_STEPS - turn.steps, turn.was_costly);
}

static bool send_replies(connection *client) {
    write_buffer *output = &client->output;
    if (output->replies.state != BUFFER_OK) {
        log_error("closing a connection: there is no memory for its reply");
        return false;
    }
    bool held = client->phase == PHASE_HELD ||
                (client->session != NULL && session_is_unsynced(client->session));
    if (write_buffer_unsent(output) > 0 && !client->blocked && !held) {
        size_t before = output->sent;
        if (!write_buffer_send(output, client->socket)) {
            return false;
        }
        size_t sent = output->sent - before;
        client->blocked = write_buffer_unsent(output) > 0;
        client->clients->sched.bulk_bytes += client->blocked || sent >= READ_SIZE ? sent : 0;
        client->member.last_served = uv_now(client->clients->loop);
    }
    write_buffer_trim(output, &client->clients->spare_output);
    return true;
}

static bool was_kept(bool kept) {
    if (!kept) {
        log_error("closing a connection: there is no memory for its request");
    }
    return kept;
}

/* Advances a graceful shutdown. False when the socket should be closed. */
static bool advance_shutdown(connection *client) {
    if (client->ended && client->phase == PHASE_OPEN && !framer_has_input(&client->input)) {
        start_draining(client);
    }
    if (client->phase == PHASE_DRAINING && write_buffer_unsent(&client->output) == 0) {
        client->phase = PHASE_LINGERING;
        return !client->ended && shutdown(client->socket, SHUT_WR) == 0 &&
               uv_timer_start(&client->deadline, on_deadline, LINGER_MS, 0) == 0;
    }
    return client->phase != PHASE_LINGERING || !client->ended;
}

static bool awaits_lf(const connection *client) {
    return framer_ends_in_cr(&client->input) && wants_input(client);
}

/* Every event ends here: sends what can be sent, then updates the poll set, the run queue and the
 * memory count. */
static void finish_event(connection *client, bool unwanted_input) {
    if (!send_replies(client) || !was_kept(framer_keep(&client->input)) ||
        !advance_shutdown(client) || !watch(client, unwanted_input)) {
        connection_close(client);
        return;
    }
    if (can_run(client)) {
        scheduler_join(&client->clients->sched, &client->entry);
    }
    if (awaits_lf(client) && !uv_is_active((uv_handle_t *)&client->deadline)) {
        uv_timer_start(&client->deadline, on_deadline, BARE_CR_MS, 0);
    }
    size_t held = client->input.kept.capacity + client->output.replies.capacity +
                  client->output.spill.capacity;
    if (held != client->member.held) {
        clients_hold(client->clients, &client->member, held);
    }
}

static void on_scheduled(void *owner) {
    run_lines(owner, false);
    finish_event(owner, false);
}

static void on_evicted(void *owner) {
    connection_close(owner);
}

const client_hooks CONNECTION_HOOKS = {.run = on_scheduled, .evict = on_evicted};

/* False if the connection is lost. */
static bool receive(connection *client) {
    client_set *clients = client->clients;
    const buffer *kept = &client->input.kept;
    bool is_bulk = client->input.left >= sizeof clients->input;
    if (is_bulk && !scheduler_allows_bulk(&clients->sched)) {
        return true; /* the next poll reports it again */
    }
    ssize_t length = recv(client->socket, clients->input, sizeof clients->input, 0);
    if (length < 0) {
        return errno == EAGAIN || errno == EINTR;
    }
    client->ended = length == 0;
    if (client->phase != PHASE_OPEN) {
        return true;
    }
    if (client->member.held == 0) {
        client->member.last_served = uv_now(clients->loop);
    }
    if (is_bulk) {
        bool grows = kept->length + (size_t)length >= kept->capacity;
        clients->sched.bulk_bytes += (size_t)length + (grows ? kept->length : 0);
    }
    return was_kept(client->ended ? framer_finish(&client->input)
                                  : framer_feed(&client->input, clients->input, (size_t)length));
}

static void run_unless_queued(connection *client) {
    const scheduler *sched = &client->clients->sched;
    if (can_run(client) && scheduler_may_skip_queue(sched, &client->entry)) {
        run_lines(client, scheduler_is_loaded(sched));
    }
}

/* TCP doesn't say whether the peer has closed or only stopped sending. One that has closed answers
 * any data with a reset, which closes the connection and so cancels its query. */
static void on_hang_up(connection *client) {
    client->hung_up = true;
    client->probed = client->phase == PHASE_PENDING && session_probe(client->session);
}

static void on_events(uv_poll_t *poll, int status, int events) {
    connection *client = poll->data;
    bool readable = (events & UV_READABLE) != 0;
    bool wanted = readable && wants_input(client);
    if (status < 0 || (events & UV_PRIORITIZED) != 0 || (wanted && !receive(client))) {
        connection_close(client);
        return;
    }
    if ((events & UV_WRITABLE) != 0 && scheduler_allows_bulk(&client->clients->sched)) {
        client->blocked = false;
    }
    if ((events & UV_DISCONNECT) != 0) {
        on_hang_up(client);
    }
    run_unless_queued(client);
    finish_event(client, readable && !wanted);
}

static void on_woken(void *owner, bool ok) {
    connection *client = owner;
    if (!ok) {
        connection_close(client);
        return;
    }
    client->hung_up = client->probed = false; /* the next request is probed afresh */
    follow_session(client, session_end_turn(client->session) ? SESSION_HELD : SESSION_READY);
    run_unless_queued(client);
    finish_event(client, false);
}

static void on_deadline(uv_timer_t *deadline) {
    connection *client = deadline->data;
    bool unauthenticated = client->member.unauthenticated;
    if (client->phase == PHASE_LINGERING ||
        (unauthenticated && (client->phase != PHASE_OPEN || client->blocked))) {
        connection_close(client);
        return;
    }
    error_info err;
    if (awaits_lf(client)) {
        error_format(&err, ERROR_BAD_JSON, BARE_CR_CAUSE);
    } else if (unauthenticated) {
        error_format(&err, ERROR_UNAUTHORIZED,
                     "no valid \"auth\" came within %d seconds; connect again, and send it first",
                     UNAUTHENTICATED_SECONDS);
    } else {
        return; /* more of the line came after the CR */
    }
    refuse(client, &err);
    start_draining(client);
    finish_event(client, false);
}

static void explain_busy(client_set *clients, const char *reason, buffer *out) {
    error_info err;
    error_format(&err, ERROR_BUSY, "%s; try again later", reason);
    service_refuse(clients->daemon, out, &err);
    if (clients_may_warn(clients, &clients->next_busy_warning)) {
        log_warning("refusing connections: %s", reason);
    }
}

void connection_reject(client_set *clients, int socket, const char *reason) {
    write_buffer output = {0};
    explain_busy(clients, reason, &output.replies);
    if (output.replies.state == BUFFER_OK && write_buffer_send(&output, socket)) {
        /* Taking what has arrived makes a reset less likely. */
        (void)recv(socket, clients->input, sizeof clients->input, 0);
    }
    buffer_free(&output.replies);
    close(socket);
}

static connection *create(client_set *clients, int socket, bool with_session) {
    connection *client = calloc(1, sizeof *client);
    if (client == NULL) {
        return NULL;
    }
    if (with_session) {
        client->session = session_open(clients->daemon, &client->output.replies, on_woken, client);
    }
    if ((with_session && client->session == NULL) ||
        uv_poll_init_socket(clients->loop, &client->poll, socket) != 0) {
        if (client->session != NULL) {
            session_close(client->session);
        }
        free(client);
        return NULL;
    }
    uv_timer_init(clients->loop, &client->deadline);
    client->poll.data = client->deadline.data = client->entry.owner = client;
    client->member.owner = client;
    client->clients = clients;
    client->socket = socket;
    LIST_INSERT_HEAD(&clients->members, &client->member, in_set);
    *(with_session ? &clients->served : &clients->refused) += 1;
    return client;
}

void connection_open(client_set *clients, int socket) {
    const char *full = "the daemon has as many connections as it allows (--max-connections)";
    bool admitted = clients->served < clients->limits.max_connections;
    connection *client = admitted || clients->refused < MAX_REFUSED_CLIENTS
                             ? create(clients, socket, admitted)
                             : NULL;
    if (client == NULL) {
        connection_reject(clients, socket, admitted ? "the daemon is out of memory" : full);
        return;
    }
    if (!admitted) {
        explain_busy(clients, full, &client->output.replies);
        start_draining(client);
    } else if (session_is_unauthenticated(client->session)) {
        client->member.unauthenticated = true;
        uv_timer_start(&client->deadline, on_deadline, UNAUTHENTICATED_SECONDS * UINT64_C(1000), 0);
    }
    /* The first request has often arrived already, and need not wait out another's turn. */
    on_events(&client->poll, 0, UV_READABLE);
}
