/* Parsing, formatting and classifying listening addresses. */
#ifndef SERVER_NET_ADDRESS_H
#define SERVER_NET_ADDRESS_H

#include <netdb.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "server/base/error.h"

/* Either a Unix path, or a host and a port. */
typedef struct address {
    const char *path; /* points into the parsed text */
    char host[NI_MAXHOST];
    char port[sizeof "65535"];
} address;

/* Reads HOST:PORT, [V6]:PORT or unix:PATH, and looks nothing up. */
bool address_parse(const char *text, address *parsed, error_info *err);

/* Whether only this machine can connect to it. */
bool address_is_local(const struct sockaddr *where);

typedef struct address_text {
    char text[sizeof "unix:" + sizeof(struct sockaddr_un)];
} address_text;

/* The form that address_parse reads. */
address_text address_format(const struct sockaddr *where, socklen_t size);

#endif
