#include "client/web/guard.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <string.h>
#include <strings.h>

#define BEARER "Bearer "

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

bool is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET) {
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 ==
               IN_LOOPBACKNET;
    }
    return address->sa_family == AF_INET6 &&
           IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
}

/* Whether the host is the numeric address that this connection came in on. */
static bool is_own_address(struct MHD_Connection *connection, const char *host) {
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD);
    struct sockaddr_storage address;
    socklen_t length = sizeof address;
    char own[NI_MAXHOST];
    if (info == NULL || getsockname(info->connect_fd, (struct sockaddr *)&address, &length) != 0 ||
        getnameinfo((struct sockaddr *)&address, length, own, sizeof own, NULL, 0,
                    NI_NUMERICHOST) != 0) {
        return false;
    }
    /* An IPv4 client of an IPv6 socket arrives at ::ffff:A.B.C.D. */
    const char *mapped = strchr(own, '.') != NULL ? strrchr(own, ':') : NULL;
    return strcasecmp(host, mapped != NULL ? mapped + 1 : own) == 0;
}

/* The port is not compared, since an SSH tunnel or a proxy changes it. */
static bool is_own_host(const guard *access, struct MHD_Connection *connection, const char *value) {
    bool bracketed = *value == '[';
    char host[NI_MAXHOST];
    size_t length = strcspn(value + bracketed, bracketed ? "]" : ":");
    if (length >= sizeof host) {
        return false;
    }
    memcpy(host, value + bracketed, length);
    host[length] = '\0';
    const char *known[] = {"localhost", "127.0.0.1", "::1", access->names[0], access->names[1]};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i] != NULL && strcasecmp(host, known[i]) == 0) {
            return true;
        }
    }
    return is_own_address(connection, host);
}

bool guard_is_same_site(const guard *access, struct MHD_Connection *connection) {
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    const char *origin = header(connection, MHD_HTTP_HEADER_ORIGIN);
    const char *origin_host = origin != NULL ? strstr(origin, "://") : NULL;
    return host != NULL && is_own_host(access, connection, host) &&
           (origin == NULL || (origin_host != NULL && strcasecmp(origin_host + 3, host) == 0));
}

bool guard_has_token(const guard *access, struct MHD_Connection *connection) {
    if (access->token == NULL) {
        return true;
    }
    const char *given = header(connection, MHD_HTTP_HEADER_AUTHORIZATION);
    if (given == NULL || strncasecmp(given, BEARER, strlen(BEARER)) != 0) {
        return false;
    }
    given += strlen(BEARER);
    /* The time taken depends on the given text alone. */
    size_t length = strlen(access->token), difference = strlen(given) ^ length;
    for (size_t i = 0; given[i] != '\0'; i++) {
        difference |= (unsigned char)(given[i] ^ access->token[i % length]);
    }
    return difference == 0;
}
