#include "server/net/endpoint.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "server/base/log.h"

#define SOCKET_KIND (SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC)
#define FAIL_SYSTEM(err) FAIL(err, ERROR_BAD_REQUEST, "%s", strerror(errno))

enum {
    BACKLOG = 65535,    /* the kernel lowers this to net.core.somaxconn */
    SOCKET_MODE = 0660, /* connecting takes write permission: the daemon's user and group */
};

typedef struct opening {
    endpoint *first, **end;
    bool has_token;
} opening;

/* Takes over the socket, which is then closed with the rest, whatever goes wrong later. */
static endpoint *add_endpoint(opening *list, int socket, error_info *err) {
    if (socket < 0) {
        (void)FAIL_SYSTEM(err);
        return NULL;
    }
    endpoint *added = calloc(1, sizeof *added);
    if (added == NULL) {
        close(socket);
        (void)FAIL_MEMORY(err);
        return NULL;
    }
    added->socket = socket;
    *list->end = added;
    list->end = &added->next;
    return added;
}

static bool check_exposure(const opening *list, const struct sockaddr *where, error_info *err) {
    return list->has_token || address_is_local(where) ||
           FAIL(err, ERROR_UNAUTHORIZED,
                "other machines could connect, and no token is required; "
                "give --token-file, or listen on loopback");
}

/* Learns where a bound socket is, and checks that it may be there. */
static bool identify(const opening *list, endpoint *bound, error_info *err) {
    struct sockaddr_storage storage = {0};
    struct sockaddr *where = (struct sockaddr *)&storage;
    socklen_t size = sizeof storage;
    if (getsockname(bound->socket, where, &size) != 0) {
        return FAIL_SYSTEM(err);
    }
    bound->name = address_format(where, size);
    bound->tcp = storage.ss_family == AF_INET || storage.ss_family == AF_INET6;
    return check_exposure(list, where, err);
}

static bool start_listening(const opening *list, endpoint *bound, error_info *err) {
    return identify(list, bound, err) && (listen(bound->socket, BACKLOG) == 0 || FAIL_SYSTEM(err));
}

/* Removes a socket file that a dead process left behind, and nothing else. */
static bool remove_stale(const struct sockaddr_un *where, error_info *err) {
    struct stat file;
    if (lstat(where->sun_path, &file) != 0) {
        return errno == ENOENT || FAIL_SYSTEM(err);
    }
    if (!S_ISSOCK(file.st_mode)) {
        return FAIL(err, ERROR_EXISTS, "it exists and is not a socket; choose another path");
    }
    int probe = socket(AF_UNIX, SOCKET_KIND, 0);
    if (probe < 0) {
        return FAIL_SYSTEM(err);
    }
    int error = connect(probe, (const struct sockaddr *)where, sizeof *where) == 0 ? 0 : errno;
    close(probe);
    if (error == 0 || error == EAGAIN) {
        return FAIL(err, ERROR_EXISTS,
                    "another process is listening there; stop it, or choose another path");
    }
    errno = error;
    return (error == ECONNREFUSED && unlink(where->sun_path) == 0) || FAIL_SYSTEM(err);
}

static bool open_unix(opening *list, const char *path, error_info *err) {
    struct sockaddr_un where = {.sun_family = AF_UNIX};
    memcpy(where.sun_path, path, strlen(path) + 1);
    endpoint *added = add_endpoint(list, socket(AF_UNIX, SOCKET_KIND, 0), err);
    if (added == NULL || !remove_stale(&where, err)) {
        return false;
    }
    if (bind(added->socket, (const struct sockaddr *)&where, sizeof where) != 0 ||
        lstat(path, &added->file) != 0) {
        return FAIL_SYSTEM(err);
    }
    added->path = path;
    /* Nobody can connect before `listen`, so the mode is never too open. */
    return (chmod(path, SOCKET_MODE) == 0 || FAIL_SYSTEM(err)) && start_listening(list, added, err);
}

/* A bound socket, or -1 and errno. */
static int bind_tcp(const struct addrinfo *where) {
    const int on = 1;
    int bound = socket(where->ai_family, SOCKET_KIND, 0);
    /* Without V6ONLY, [::] would take the port of 0.0.0.0 too, or not, as the system is set. */
    if (bound >= 0 && (setsockopt(bound, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
                       (where->ai_family == AF_INET6 &&
                        setsockopt(bound, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on) != 0) ||
                       bind(bound, where->ai_addr, where->ai_addrlen) != 0)) {
        int error = errno;
        close(bound);
        errno = error;
        return -1;
    }
    return bound;
}

static bool is_repeat(const struct addrinfo *first, const struct addrinfo *one) {
    while (first->ai_addrlen != one->ai_addrlen ||
           memcmp(first->ai_addr, one->ai_addr, one->ai_addrlen) != 0) {
        first = first->ai_next;
    }
    return first != one;
}

/* A name may have addresses that this machine lacks: localhost's ::1, where there is no IPv6. */
static bool open_each(opening *list, const struct addrinfo *found, error_info *err) {
    bool any = false;
    for (const struct addrinfo *where = found; where != NULL; where = where->ai_next) {
        if (is_repeat(found, where)) {
            continue;
        }
        if (!check_exposure(list, where->ai_addr, err)) {
            return false;
        }
        int bound = bind_tcp(where);
        bool absent = bound < 0 && (errno == EADDRNOTAVAIL || errno == EAFNOSUPPORT);
        if (bound < 0 && errno == EADDRINUSE) {
            return FAIL(err, ERROR_EXISTS,
                        "the address is in use; stop what has it, or give another --listen");
        }
        endpoint *added = add_endpoint(list, bound, err);
        if (!absent && (added == NULL || !start_listening(list, added, err))) {
            return false;
        }
        any = any || !absent;
    }
    return any;
}

static bool open_tcp(opening *list, const address *parsed, error_info *err) {
    const struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    int error = getaddrinfo(parsed->host, parsed->port, &hints, &found);
    if (error != 0) {
        return FAIL(err, ERROR_BAD_REQUEST, "%s", gai_strerror(error));
    }
    bool ok = open_each(list, found, err);
    freeaddrinfo(found);
    return ok;
}

static bool open_named(opening *list, const char *text, error_info *err) {
    address parsed;
    if (address_parse(text, &parsed, err) &&
        (parsed.path != NULL ? open_unix(list, parsed.path, err) : open_tcp(list, &parsed, err))) {
        return true;
    }
    error_prefix(err, "can't listen on %s: ", text);
    return false;
}

static bool adopt(opening *list, int socket, error_info *err) {
    if (sd_is_socket(socket, AF_UNSPEC, SOCK_STREAM, 1) <= 0) {
        return FAIL(err, ERROR_BAD_REQUEST,
                    "descriptor %d from systemd is not a listening stream socket; "
                    "use ListenStream= with Accept=no",
                    socket);
    }
    endpoint *added = add_endpoint(list, socket, err);
    if (added != NULL && !identify(list, added, err)) {
        error_prefix(err, "can't use the socket %s from systemd: ", added->name.text);
        return false;
    }
    return added != NULL;
}

static bool adopt_activated(opening *list, error_info *err) {
    int count = sd_listen_fds(1);
    if (count < 0) {
        return FAIL(err, ERROR_BAD_REQUEST, "can't take the sockets that LISTEN_FDS names: %s",
                    strerror(-count));
    }
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = adopt(list, SD_LISTEN_FDS_START + i, err);
    }
    return ok;
}

endpoint *endpoints_open(const settings *config, error_info *err) {
    opening list = {.end = &list.first, .has_token = config->token != NULL};
    bool ok = adopt_activated(&list, err);
    for (size_t i = 0; ok && i < config->listen.count; i++) {
        ok = open_named(&list, config->listen.items[i], err);
    }
    if (ok && (list.first != NULL || open_named(&list, DEFAULT_ADDRESS, err))) {
        return list.first;
    }
    endpoints_close(list.first);
    return NULL;
}

static void remove_own_file(const endpoint *bound) {
    struct stat file;
    if (bound->path != NULL && lstat(bound->path, &file) == 0 &&
        file.st_dev == bound->file.st_dev && file.st_ino == bound->file.st_ino &&
        unlink(bound->path) != 0) {
        log_warning("can't remove %s: %s", bound->path, strerror(errno));
    }
}

void endpoints_close(endpoint *first) {
    while (first != NULL) {
        endpoint *next = first->next;
        remove_own_file(first);
        close(first->socket);
        free(first);
        first = next;
    }
}
