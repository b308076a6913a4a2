/* Accepts connections and hands them to the pool. */
#ifndef SERVER_NET_LISTENER_H
#define SERVER_NET_LISTENER_H

#include "server/net/clients.h"
#include "server/net/endpoint.h"

typedef struct listeners listeners;

/* NULL on failure. The endpoints and the pool must last until listeners_stop. */
listeners *listeners_start(const endpoint *first, pool *clients, error_info *err);

/* Frees them once the loop has turned. */
void listeners_stop(listeners *all);

#endif
