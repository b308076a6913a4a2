/* Clients' sockets: bytes in, lines through a session, replies out. */
#ifndef SERVER_NET_CONNECTION_H
#define SERVER_NET_CONNECTION_H

#include "server/net/clients.h"

/* The longest line from a client that has yet to give a required token. */
enum { UNAUTHENTICATED_MAX_LINE = 4096 };

/* Takes over an accepted, non-blocking socket, and serves it or tells it that the daemon is full.
 */
void connection_open(client_set *clients, int socket);

/* Sends a `busy` error if that can be done at once, and closes the socket. */
void connection_reject(client_set *clients, int socket, const char *reason);

/* For clients_open. */
extern const client_hooks CONNECTION_HOOKS;

#endif
