/* The listening sockets: those that systemd passed in, and those that the settings name. */
#ifndef SERVER_NET_ENDPOINT_H
#define SERVER_NET_ENDPOINT_H

#include <sys/stat.h>

#include "server/base/settings.h"
#include "server/net/address.h"

#define DEFAULT_ADDRESS "127.0.0.1:7421"

typedef struct endpoint {
    struct endpoint *next;
    int socket;
    bool tcp;
    address_text name; /* with the real port */
    const char *path;  /* of the socket file that we made, or NULL */
    struct stat file;  /* which file that is, since another daemon may come to own the path */
} endpoint;

/* One or more, or NULL. Without a token, an address beyond this machine is a failure. */
endpoint *endpoints_open(const settings *config, error_info *err);

/* Closes the sockets and removes their files. */
void endpoints_close(endpoint *first);

#endif
