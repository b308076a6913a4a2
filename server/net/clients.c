#include "server/net/clients.h"

#include "server/base/log.h"

enum { WARNING_INTERVAL_MS = 10000 };

void clients_open(client_set *clients, uv_loop_t *loop, service *daemon, client_limits limits,
                  client_hooks hooks) {
    *clients = (client_set){.loop = loop, .daemon = daemon, .limits = limits, .hooks = hooks};
    scheduler_open(&clients->sched, loop, hooks.run);
}

void clients_close(client_set *clients) {
    while (!LIST_EMPTY(&clients->members)) {
        clients->hooks.evict(LIST_FIRST(&clients->members)->owner);
    }
    scheduler_close(&clients->sched);
    buffer_free(&clients->spare_output);
}

/* Scores by bytes held times idle time: size alone would pick a client that is busy
 * reading a large reply, and time alone one that holds half a short line. Unauthenticated clients
 * go first, or many of them, each holding little, could get every real client evicted. */
static client_entry *eviction_victim(const client_set *clients, const client_entry *spared) {
    client_entry *worst = NULL;
    double worst_score = 0;
    uint64_t now = uv_now(clients->loop);
    for (client_entry *member = LIST_FIRST(&clients->members); member != NULL;
         member = LIST_NEXT(member, in_set)) {
        if (member == spared || member->held == 0) {
            continue;
        }
        double score = (double)member->held * (double)(now - member->last_served + 1);
        if (worst == NULL ||
            (member->unauthenticated == worst->unauthenticated ? score > worst_score
                                                               : member->unauthenticated)) {
            worst = member;
            worst_score = score;
        }
    }
    return worst;
}

void clients_hold(client_set *clients, client_entry *member, size_t bytes) {
    bool grew = bytes > member->held;
    clients->held = clients->held - member->held + bytes;
    member->held = bytes;
    /* One that is over the limit by itself is not helped by closing the rest. */
    size_t limit = clients->limits.max_buffers;
    client_entry *worst = NULL;
    while (grew && clients->held - (bytes > limit ? bytes : 0) > limit &&
           (worst = eviction_victim(clients, member)) != NULL) {
        if (clients_may_warn(clients, &clients->next_memory_warning)) {
            log_warning("closing connections that leave replies unread or requests unfinished: "
                        "together they hold more than %zu bytes (--max-buffers)",
                        limit);
        }
        clients->hooks.evict(worst->owner);
    }
}

bool clients_may_warn(const client_set *clients, uint64_t *next_warning) {
    uint64_t now = uv_now(clients->loop);
    if (now < *next_warning) {
        return false;
    }
    *next_warning = now + WARNING_INTERVAL_MS;
    return true;
}
