#include "tests/bench/load.h"

#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { READ_SIZE = 65536, MAX_EVENTS = 64, PATIENCE_MS = 30000 };

static void tape_open(tape *messages, size_t count) {
    *messages = (tape){.starts = allocate(count + 1, sizeof(size_t))};
    messages->out = open_memstream(&messages->bytes, &messages->length);
    must(messages->out != NULL, "open_memstream");
}

void script_open(script *play, const server *target, size_t count) {
    *play = (script){.target = target};
    tape_open(&play->requests, count);
    tape_open(&play->replies, count);
}

FILE *script_add(script *play) {
    tape *requests = &play->requests;
    requests->starts[requests->count++] = (size_t)ftell(requests->out);
    return requests->out;
}

void script_add_redis(script *play, const char *format, ...) {
    char command[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    int words = 1;
    for (const char *c = command; *c; c++) {
        words += *c == ' ';
    }
    FILE *out = script_add(play);
    emit(out, "*%d\r\n", words);
    for (char *rest = command, *word; (word = strsep(&rest, " "));) {
        emit(out, "$%zu\r\n%s\r\n", strlen(word), word);
    }
}

/* The end of the reply at `start`, or NULL if some is still to come. A reply is a line, but in
 * Redis's protocol "$" announces one more line, and "*N" N more replies. */
static const char *reply_end(const char *start) {
    for (long owed = 1; owed > 0; owed--) {
        const char *newline = strchr(start, '\n');
        if (!newline) {
            return NULL;
        }
        owed += *start == '*' ? strtol(start + 1, NULL, 10) : *start == '$' && start[1] != '-';
        start = newline + 1;
    }
    return start;
}

static void record_until(tape *replies, int socket, size_t count) {
    while (replies->count < count) {
        char bytes[READ_SIZE];
        if (poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, PATIENCE_MS) != 1) {
            die("the server is silent");
        }
        size_t length = receive_some(socket, bytes, sizeof bytes);
        must(fwrite(bytes, 1, length, replies->out) == length && fflush(replies->out) == 0, "tape");
        replies->bytes[replies->length] = '\0';
        for (const char *end;
             replies->count < count &&
             (end = reply_end(replies->bytes + replies->starts[replies->count]));) {
            replies->starts[++replies->count] = (size_t)(end - replies->bytes);
        }
    }
}

static void send_slice(const tape *requests, int socket, size_t first, size_t count) {
    size_t start = requests->starts[first];
    send_all(socket, requests->bytes + start, requests->starts[first + count] - start);
}

void script_record(script *play) {
    tape *requests = &play->requests;
    must(fclose(requests->out) == 0, "tape");
    requests->starts[requests->count] = requests->length;
    int socket = connect_to(play->target);
    for (size_t first = 0; first < requests->count; first += MAX_DEPTH) {
        size_t count = requests->count - first < MAX_DEPTH ? requests->count - first : MAX_DEPTH;
        send_slice(requests, socket, first, count);
        record_until(&play->replies, socket, first + count);
    }
    must(fclose(play->replies.out) == 0 && close(socket) == 0, "tape");
}

void script_record_again(script *copy, const script *source, const server *target) {
    const tape *requests = &source->requests;
    script_open(copy, target, requests->count);
    for (size_t i = 0; i < requests->count; i++) {
        int length = (int)(requests->starts[i + 1] - requests->starts[i]);
        emit(script_add(copy), "%.*s", length, requests->bytes + requests->starts[i]);
    }
    script_record(copy);
}

const char *script_reply(const script *play, size_t index) {
    return play->replies.bytes + play->replies.starts[index];
}

bool script_reply_is(const script *play, size_t index, const char *expected) {
    return strncmp(script_reply(play, index), expected, strlen(expected)) == 0;
}

void script_free(script *play) {
    free(play->requests.bytes);
    free(play->requests.starts);
    free(play->replies.bytes);
    free(play->replies.starts);
}

typedef struct link_state {
    int socket;
    const char *expected, *expected_end;
} link_state;

static void send_batch(script *play, link_state *link, size_t depth) {
    size_t first = (play->next + depth - 1) / depth * depth % play->requests.count;
    play->next = first + depth;
    link->expected = script_reply(play, first);
    link->expected_end = script_reply(play, first + depth);
    send_slice(&play->requests, link->socket, first, depth);
}

/* Whether the batch is now answered in full. */
static bool check_replies(link_state *link) {
    char bytes[READ_SIZE];
    size_t length = receive_some(link->socket, bytes, sizeof bytes);
    if (length > (size_t)(link->expected_end - link->expected) ||
        memcmp(bytes, link->expected, length) != 0) {
        die("a reply differs from the recording: %.*s", length < 200 ? (int)length : 200, bytes);
    }
    link->expected += length;
    return length > 0 && link->expected == link->expected_end;
}

/* It spins rather than sleeps, so that the server never pays for waking it. */
static size_t drive(script *play, int events, size_t busy, size_t depth, double end) {
    size_t answered = 0;
    while (busy > 0) {
        struct epoll_event ready[MAX_EVENTS];
        int count = epoll_wait(events, ready, MAX_EVENTS, 0);
        double now = wall_seconds();
        must(count >= 0 && now < end + PATIENCE_MS / 1000.0, "waiting for replies");
        for (int i = 0; i < count; i++) {
            if (!check_replies(ready[i].data.ptr)) {
                continue;
            }
            answered += depth;
            if (now < end) {
                send_batch(play, ready[i].data.ptr, depth);
            } else {
                busy--;
            }
        }
    }
    return answered;
}

void load_round(script *play, size_t connections, size_t depth, double seconds, load_costs *costs) {
    link_state *links = allocate(connections, sizeof *links);
    int events = epoll_create1(EPOLL_CLOEXEC);
    for (size_t i = 0; i < connections; i++) {
        links[i].socket = connect_to(play->target);
        struct epoll_event interest = {.events = EPOLLIN, .data.ptr = &links[i]};
        must(epoll_ctl(events, EPOLL_CTL_ADD, links[i].socket, &interest) == 0, "epoll_ctl");
    }
    double start = wall_seconds(), cpu_start = cpu_seconds(play->target->pid);
    for (size_t i = 0; i < connections; i++) {
        send_batch(play, &links[i], depth);
    }
    double answered = (double)drive(play, events, connections, depth, start + seconds);
    series_add(&costs->wall, (wall_seconds() - start) / answered);
    series_add(&costs->server_cpu, (cpu_seconds(play->target->pid) - cpu_start) / answered);
    for (size_t i = 0; i < connections; i++) {
        close(links[i].socket);
    }
    close(events);
    free(links);
}
