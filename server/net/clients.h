/* What all connections share, and the limits on them as a whole. */
#ifndef SERVER_NET_CLIENTS_H
#define SERVER_NET_CLIENTS_H

#include "server/net/scheduler.h"
#include "server/rpc/service.h"

enum {
    READ_SIZE = 64 << 10,
    /* Refused connections that may linger so that their `busy` arrives; more are closed at once. */
    POOL_MAX_REFUSED = 32,
};

typedef struct connection connection;

typedef struct pool_limits {
    size_t max_line, max_connections;
    size_t max_buffers; /* bytes of unfinished requests and unsent replies, in all */
} pool_limits;

/* A connection as the pool sees it. */
typedef struct pool_member {
    LIST_ENTRY(pool_member) in_pool;
    connection *client;
    size_t held;          /* bytes of buffer */
    uint64_t last_served; /* loop time at which a line last ran, or the peer took some bytes */
    bool stranger;        /* it has yet to give a required token */
} pool_member;

typedef struct pool {
    uv_loop_t *loop;
    service *daemon;
    pool_limits limits;
    turns order;
    LIST_HEAD(, pool_member) members;
    size_t served, refused; /* members with a session, and without */
    size_t held;
    uint64_t next_busy_warning, next_memory_warning;
    buffer spare_output;
    char input[READ_SIZE]; /* every read lands here */
} pool;

void pool_open(pool *clients, uv_loop_t *loop, service *daemon, pool_limits limits);
/* Closes every connection. The memory must last until the loop has finished. */
void pool_close(pool *clients);

/* Records what a member holds, and closes others while the total is over the limit. */
void pool_hold(pool *clients, pool_member *member, size_t bytes);

/* For warnings that a crowd could repeat: true once in a while for each `next_warning`. */
bool pool_may_warn(const pool *clients, uint64_t *next_warning);

#endif
