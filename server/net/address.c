#include "server/net/address.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNIX_PREFIX "unix:"

enum { MAX_PATH_LENGTH = sizeof(((struct sockaddr_un *)NULL)->sun_path) - 1 };

static bool parse_path(const char *path, address *parsed, error_info *err) {
    if (*path == '\0' || strlen(path) > MAX_PATH_LENGTH) {
        return FAIL(err, ERROR_BAD_REQUEST, "the path of a Unix socket is 1 to %d bytes long",
                    MAX_PATH_LENGTH);
    }
    parsed->path = path;
    return true;
}

static bool parse_port(const char *port, address *parsed, error_info *err) {
    size_t digits = strspn(port, "0123456789");
    if (digits == 0 || digits >= sizeof parsed->port || port[digits] != '\0' ||
        strtol(port, NULL, 10) > UINT16_MAX) {
        return FAIL(err, ERROR_BAD_REQUEST, "the port is a number from 0 to 65535");
    }
    memcpy(parsed->port, port, digits);
    return true;
}

bool address_parse(const char *text, address *parsed, error_info *err) {
    *parsed = (address){0};
    if (strncmp(text, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0) {
        return parse_path(text + strlen(UNIX_PREFIX), parsed, err);
    }
    bool bracketed = text[0] == '[';
    const char *host = bracketed ? text + 1 : text;
    size_t length = strcspn(host, bracketed ? "]" : ":");
    const char *colon = host + length + (bracketed && host[length] == ']' ? 1 : 0);
    if (length == 0 || length >= sizeof parsed->host || *colon != ':' ||
        strchr(colon + 1, ':') != NULL) {
        return FAIL(err, ERROR_BAD_REQUEST,
                    "write HOST:PORT, [V6]:PORT or unix:PATH, such as 127.0.0.1:7421");
    }
    memcpy(parsed->host, host, length);
    return parse_port(colon + 1, parsed, err);
}

bool address_is_local(const struct sockaddr *where) {
    enum { MAPPED_V4_OFFSET = 12 };
    if (where->sa_family == AF_INET) {
        in_addr_t host = ntohl(((const struct sockaddr_in *)where)->sin_addr.s_addr);
        return host >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    if (where->sa_family == AF_INET6) {
        const struct in6_addr *host = &((const struct sockaddr_in6 *)where)->sin6_addr;
        return IN6_IS_ADDR_LOOPBACK(host) ||
               (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[MAPPED_V4_OFFSET] == IN_LOOPBACKNET);
    }
    return where->sa_family == AF_UNIX;
}

static address_text format_path(const struct sockaddr_un *where, socklen_t size) {
    address_text result;
    int length = (int)(size - offsetof(struct sockaddr_un, sun_path));
    int abstract = length > 0 && where->sun_path[0] == '\0';
    (void)snprintf(result.text, sizeof result.text, UNIX_PREFIX "%s%.*s", abstract ? "@" : "",
                   length - abstract, where->sun_path + abstract);
    return result;
}

address_text address_format(const struct sockaddr *where, socklen_t size) {
    if (where->sa_family == AF_UNIX) {
        return format_path((const struct sockaddr_un *)where, size);
    }
    enum { ZONE_ROOM = 18 }; /* for the "%eth0" of a link-local address */
    address_text result = {"an address of an unknown kind"};
    char host[INET6_ADDRSTRLEN + ZONE_ROOM];
    char port[sizeof "65535"];
    if (getnameinfo(where, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0) {
        (void)snprintf(result.text, sizeof result.text,
                       where->sa_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    }
    return result;
}
