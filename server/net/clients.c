#include "server/net/clients.h"

#include "server/base/log.h"
#include "server/net/connection.h"

enum { WARNING_INTERVAL_MS = 10000 };

void pool_open(pool *clients, uv_loop_t *loop, service *daemon, pool_limits limits) {
    *clients = (pool){.loop = loop, .daemon = daemon, .limits = limits};
    scheduler_open(&clients->order, loop, connection_take_turn);
}

void pool_close(pool *clients) {
    while (!LIST_EMPTY(&clients->members)) {
        connection_close(LIST_FIRST(&clients->members)->client);
    }
    scheduler_close(&clients->order);
    buffer_free(&clients->spare_output);
}

/* Whoever has sat on the most memory for the longest: size alone would pick a client that is busy
 * reading a large reply, and time alone one that holds half a short line. Strangers go first, or
 * a crowd with no token, each holding little, could have every real client closed. */
static pool_member *eviction_victim(const pool *clients, const pool_member *spared) {
    pool_member *worst = NULL;
    double worst_score = 0;
    uint64_t now = uv_now(clients->loop);
    for (pool_member *member = LIST_FIRST(&clients->members); member != NULL;
         member = LIST_NEXT(member, in_pool)) {
        if (member == spared || member->held == 0) {
            continue;
        }
        double score = (double)member->held * (double)(now - member->last_served + 1);
        if (worst == NULL ||
            (member->stranger == worst->stranger ? score > worst_score : member->stranger)) {
            worst = member;
            worst_score = score;
        }
    }
    return worst;
}

void pool_hold(pool *clients, pool_member *member, size_t bytes) {
    bool grew = bytes > member->held;
    clients->held = clients->held - member->held + bytes;
    member->held = bytes;
    /* One that is over the limit by itself is not helped by closing the rest. */
    size_t limit = clients->limits.max_buffers;
    pool_member *worst = NULL;
    while (grew && clients->held - (bytes > limit ? bytes : 0) > limit &&
           (worst = eviction_victim(clients, member)) != NULL) {
        if (pool_may_warn(clients, &clients->next_memory_warning)) {
            log_warning("closing connections that leave replies unread or requests unfinished: "
                        "together they hold more than %zu bytes (--max-buffers)",
                        limit);
        }
        connection_close(worst->client);
    }
}

bool pool_may_warn(const pool *clients, uint64_t *next_warning) {
    uint64_t now = uv_now(clients->loop);
    if (now < *next_warning) {
        return false;
    }
    *next_warning = now + WARNING_INTERVAL_MS;
    return true;
}
