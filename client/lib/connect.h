/* From an address as the user wrote it to a connected socket, trying each of a host's addresses. */
#ifndef CLIENT_LIB_CONNECT_H
#define CLIENT_LIB_CONNECT_H

#include <netdb.h>
#include <stdbool.h>

typedef struct collide__connector {
    char *address;
    struct addrinfo *found; /* by the last look-up that worked */
    struct addrinfo *next;  /* the first of those not tried yet */
    const char *problem;    /* with the address itself; static. When NULL, see `error` */
    int error;              /* the errno of the last attempt */
} collide__connector;

/* Each returns a non-blocking socket that is connected or on its way, or -1 when nothing is left to
 * try. `refresh` looks a host name up even if it is known already. */
int collide__connect(collide__connector *connector, bool refresh);
int collide__connect_next(collide__connector *connector);

/* 0 once connected, EINPROGRESS until then, or the errno that ended the attempt. */
int collide__connect_result(int fd);

/* Splits HOST:PORT or [V6]:PORT. Gives the port, which may be 0, or NULL for any other form. */
const char *collide__split_address(const char *address, char host[NI_MAXHOST]);

void collide__connector_release(collide__connector *connector);

#endif
