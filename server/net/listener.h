/* Accepts connections and adds them to the client set. */
#ifndef SERVER_NET_LISTENER_H
#define SERVER_NET_LISTENER_H

#include "server/net/clients.h"
#include "server/net/endpoint.h"

typedef struct listeners listeners;

/* NULL on failure. The endpoints and the client set must last until listeners_stop. */
listeners *listeners_start(const endpoint *first, client_set *clients, error_info *err);

/* Frees them on the next loop iteration. */
void listeners_stop(listeners *all);

#endif
