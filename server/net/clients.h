/* The set of connections: their shared buffers, and the limits on all of them together. */
#ifndef SERVER_NET_CLIENTS_H
#define SERVER_NET_CLIENTS_H

#include "server/net/scheduler.h"
#include "server/rpc/service.h"

enum {
    READ_SIZE = 64 << 10,
    /* Refused connections that may linger so that their `busy` arrives; more are closed at once. */
    MAX_REFUSED_CLIENTS = 32,
};

typedef struct client_limits {
    size_t max_line, max_connections;
    size_t max_buffers; /* bytes of unfinished requests and unsent replies, in all */
} client_limits;

/* A connection's entry in the set. */
typedef struct client_entry {
    LIST_ENTRY(client_entry) in_set;
    void *owner;
    size_t held;          /* bytes of buffer */
    uint64_t last_served; /* loop time at which a line last ran, or the peer took some bytes */
    bool unauthenticated; /* it has yet to give a required token */
} client_entry;

/* Each is given an entry's owner. */
typedef struct client_hooks {
    void (*run)(void *owner);   /* the scheduler has picked it */
    void (*evict)(void *owner); /* close it, and remove its entry */
} client_hooks;

typedef struct client_set {
    uv_loop_t *loop;
    service *daemon;
    client_limits limits;
    client_hooks hooks;
    scheduler sched;
    LIST_HEAD(, client_entry) members;
    size_t served, refused; /* members with a session, and without */
    size_t held;
    uint64_t next_busy_warning, next_memory_warning;
    buffer spare_output;
    char input[READ_SIZE]; /* every read lands here */
} client_set;

void clients_open(client_set *clients, uv_loop_t *loop, service *daemon, client_limits limits,
                  client_hooks hooks);
/* Closes every connection. The memory must last until the loop has finished. */
void clients_close(client_set *clients);

/* Records what a member holds, and closes others while the total is over the limit. */
void clients_hold(client_set *clients, client_entry *member, size_t bytes);

/* Rate-limits a warning: true at most once per interval for each `next_warning`. */
bool clients_may_warn(const client_set *clients, uint64_t *next_warning);

#endif
