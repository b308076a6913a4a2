#include "client/lib/connect.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define UNIX_PREFIX "unix:"
enum { MAX_PORT = 65535 };

static int start(collide__connector *connector, const struct sockaddr *address, socklen_t length) {
    int fd = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        connector->error = errno;
        return -1;
    }
    int on = 1;
    bool ready = address->sa_family == AF_UNIX ||
                 setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0;
    if (ready && (connect(fd, address, length) == 0 || errno == EINPROGRESS || errno == EINTR)) {
        return fd;
    }
    connector->error = errno;
    close(fd);
    return -1;
}

static int connect_unix(collide__connector *connector, const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length == 0 || length >= sizeof address.sun_path) {
        connector->problem = "a socket's path has 1 to 107 bytes";
        return -1;
    }
    memcpy(address.sun_path, path, length);
    return start(connector, (const struct sockaddr *)&address, sizeof address);
}

static bool is_port(const char *text) {
    char *end = NULL;
    long port = strtol(text, &end, 10);
    return *text >= '0' && *text <= '9' && *end == '\0' && port <= MAX_PORT;
}

const char *collide__split_address(const char *address, char host[NI_MAXHOST]) {
    bool bracketed = *address == '[';
    address += bracketed;
    size_t length = strcspn(address, bracketed ? "]" : ":");
    if (length == 0 || length >= NI_MAXHOST || address[length] == '\0') {
        return NULL;
    }
    memcpy(host, address, length);
    host[length] = '\0';
    const char *colon = address + length + bracketed;
    return *colon == ':' && is_port(colon + 1) ? colon + 1 : NULL;
}

static void free_addresses(collide__connector *connector) {
    if (connector->found != NULL) {
        freeaddrinfo(connector->found);
    }
    connector->found = connector->next = NULL;
}

static const char *resolve(collide__connector *connector) {
    char host[NI_MAXHOST];
    const char *port = collide__split_address(connector->address, host);
    if (port == NULL || strtol(port, NULL, 10) == 0) {
        return "an address is HOST:PORT, [V6]:PORT or unix:PATH, with a port from 1 to 65535";
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(host, port, &hints, &found);
    if (status != 0) {
        return gai_strerror(status);
    }
    free_addresses(connector);
    connector->found = found;
    return NULL;
}

int collide__connect(collide__connector *connector, bool refresh) {
    if (strncmp(connector->address, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0) {
        return connect_unix(connector, connector->address + strlen(UNIX_PREFIX));
    }
    if (refresh || connector->found == NULL) {
        const char *problem = resolve(connector);
        connector->problem = connector->found == NULL ? problem : NULL;
    }
    connector->next = connector->found;
    return collide__connect_next(connector);
}

int collide__connect_next(collide__connector *connector) {
    int fd = -1;
    for (; fd < 0 && connector->next != NULL; connector->next = connector->next->ai_next) {
        fd = start(connector, connector->next->ai_addr, connector->next->ai_addrlen);
    }
    return fd;
}

int collide__connect_result(int fd) {
    if (poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, 0) <= 0) {
        return EINPROGRESS;
    }
    int error = 0;
    socklen_t length = sizeof error;
    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &length) == 0 ? error : errno;
}

void collide__connector_release(collide__connector *connector) {
    free_addresses(connector);
    free(connector->address);
}
