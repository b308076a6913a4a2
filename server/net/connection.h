/* Clients' sockets: bytes in, lines through a session, replies out. */
#ifndef SERVER_NET_CONNECTION_H
#define SERVER_NET_CONNECTION_H

#include "server/net/clients.h"

/* The longest line from a client that has yet to give a required token. */
enum { UNAUTHENTICATED_MAX_LINE = 4096 };

/* Takes over an accepted, non-blocking socket, and serves it or tells it that the pool is full. */
void connection_open(pool *clients, int socket);

/* Sends a `busy` error if that can be done at once, and closes the socket. */
void connection_turn_away(pool *clients, int socket, const char *reason);

/* Runs the lines of a connection whose place in the queue has come up. */
void connection_take_turn(void *owner);

/* Drops whatever has not been sent. It may be called again, until the loop frees the memory. */
void connection_close(connection *client);

#endif
