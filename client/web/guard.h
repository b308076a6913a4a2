/* Which HTTP requests the inspector answers. */
#ifndef CLIENT_WEB_GUARD_H
#define CLIENT_WEB_GUARD_H

#include <microhttpd.h>
#include <stdbool.h>

typedef struct guard {
    const char *token;    /* the inspector's own, or NULL */
    const char *names[2]; /* that it may be reached by, beside its addresses; each may be NULL */
} guard;

bool is_loopback(const struct sockaddr *address);

/* False for a request that another site's page made, directly or by DNS rebinding. */
bool guard_is_same_site(const guard *access, struct MHD_Connection *connection);

bool guard_has_token(const guard *access, struct MHD_Connection *connection);

#endif
