#include <stdio.h>
#include <stdlib.h>

#include "server/base/log.h"
#include "server/ops/handlers.h"

static void reply_reloaded(reload_waiter *waiter, const reload_outcome *outcome) {
    char members[128];
    if (snprintf(members, sizeof members, ",\"worlds\":%zu,\"colliders\":%zu,\"warnings\":%zu",
                 outcome->worlds, outcome->colliders, outcome->warnings) < 0) {
        members[0] = '\0';
    }
    session_reply_late((session *)waiter, members, outcome->failure);
}

static void withdraw_reload(session *client) {
    reload_withdraw(&client->reload);
}

bool op_reload(request *call) {
    session *client = call->client;
    client->reload.done = reply_reloaded;
    client->withdraw = withdraw_reload;
    reload_ask(&client->daemon->loader, &client->reload);
    return true;
}

typedef struct signal_waiter {
    reload_waiter waiter;
    void (*done)(void *user);
    void *user;
} signal_waiter;

static void tell_signaller(reload_waiter *waiter, const reload_outcome *outcome) {
    signal_waiter *asker = (signal_waiter *)waiter;
    if (outcome != NULL) {
        asker->done(asker->user);
    }
    free(asker);
}

void service_reload(service *daemon, void (*done)(void *user), void *user) {
    signal_waiter *asker = done != NULL ? malloc(sizeof *asker) : NULL;
    if (asker != NULL) {
        *asker = (signal_waiter){.waiter.done = tell_signaller, .done = done, .user = user};
    } else if (done != NULL) {
        log_error("reload failed, and nothing changed: out of memory");
        done(user);
        return;
    }
    reload_ask(&daemon->loader, (reload_waiter *)asker);
}
