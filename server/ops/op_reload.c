/* `reload`, whose reply is deferred until the files have been read. */
#include <stdio.h>

#include "server/ops/handlers.h"

static void reply_reloaded(reload_waiter *waiter, const reload_outcome *outcome) {
    char members[128];
    if (snprintf(members, sizeof members, ",\"worlds\":%zu,\"colliders\":%zu,\"warnings\":%zu",
                 outcome->worlds, outcome->colliders, outcome->warnings) < 0) {
        members[0] = '\0';
    }
    session_finish_deferred((session *)waiter, members, outcome->failure);
}

static void cancel_reload(session *client) {
    reload_withdraw(&client->reload);
}

bool op_reload(request *call) {
    session *client = call->client;
    client->reload.done = reply_reloaded;
    client->cancel_wait = cancel_reload;
    reload_ask(&client->daemon->loader, &client->reload);
    return true;
}
