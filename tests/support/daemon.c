#include "tests/support/daemon.h"

#include <check.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/macros.h"

enum {
    PATIENCE_SECONDS = 120, /* only a hang should take this long */
    POLL_MICROSECONDS = 2000,
    MAX_ARGUMENTS = 64,
    CHUNK = 16 << 10,
    MAX_QUOTED = 3000, /* Check drops longer messages */
    SIGNALLED = 128,
    NOT_RUN = 127,
};

const char *daemon_program(void) {
    static char path[PATH_MAX];
    const char *build = getenv("COLLIDE_BUILD");
    (void)snprintf(path, sizeof path, "%s/collided", build != NULL ? build : "build");
    return path;
}

test_daemon daemon_spawn(const char *const *command, void (*prepare)(void)) {
    test_daemon server = {.log_file = memfd_create("log", MFD_CLOEXEC)};
    REQUIRE(server.log_file >= 0 && fcntl(server.log_file, F_SETFL, O_APPEND) == 0,
            "can't make a log: %s", strerror(errno));
    server.pid = fork();
    REQUIRE(server.pid >= 0, "fork: %s", strerror(errno));
    if (server.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* so that a failed test leaves nothing running */
        dup2(server.log_file, STDOUT_FILENO);
        dup2(server.log_file, STDERR_FILENO);
        if (prepare != NULL) {
            prepare();
        }
        execvp(command[0], (char *const *)command);
        perror(command[0]);
        _exit(NOT_RUN);
    }
    return server;
}

static test_daemon spawn_joined(const char *const *first, const char *const *second) {
    const char *command[MAX_ARGUMENTS + 1] = {0};
    size_t count = 0;
    for (; *first != NULL; first++) {
        command[count++] = *first;
    }
    for (; second != NULL && *second != NULL; second++) {
        REQUIRE(count < MAX_ARGUMENTS, "too many arguments");
        command[count++] = *second;
    }
    return daemon_spawn(command, NULL);
}

test_daemon daemon_start(const char *const *arguments) {
    test_daemon server = spawn_joined(ARGS(daemon_program(), "--listen", "127.0.0.1:0"), arguments);
    daemon_await_port(&server);
    return server;
}

int daemon_run(const char *const *arguments, buffer *log) {
    test_daemon server = spawn_joined(ARGS(daemon_program()), arguments);
    return daemon_wait(&server, log);
}

const char *daemon_log(test_daemon *server) {
    buffer *log = &server->log;
    ssize_t length = 0;
    do {
        char *room = buffer_reserve(log, CHUNK);
        REQUIRE(room != NULL, "out of memory");
        length = pread(server->log_file, room, CHUNK, (off_t)log->length);
        REQUIRE(length >= 0, "can't read the log: %s", strerror(errno));
        log->length += (size_t)length;
    } while (length > 0);
    return buffer_text(log);
}

static bool has_exited(const test_daemon *server) {
    siginfo_t child = {0};
    return waitid(P_PID, (id_t)server->pid, &child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           child.si_pid != 0;
}

const char *daemon_await_log(test_daemon *server, const char *text) {
    for (long waited = 0;; waited += POLL_MICROSECONDS) {
        bool hopeless = has_exited(server) || waited > PATIENCE_SECONDS * 1000000L;
        const char *log = daemon_log(server);
        const char *found = strstr(log, text);
        if (found != NULL && strchr(found, '\n') != NULL) {
            return found;
        }
        REQUIRE(!hopeless, "no \"%s\" in the log:\n%.*s", text, MAX_QUOTED, log);
        usleep(POLL_MICROSECONDS);
    }
}

void daemon_await_port(test_daemon *server) {
    const char *announcement = "listening on 127.0.0.1:";
    const char *found = daemon_await_log(server, announcement);
    server->port = (int)strtol(found + strlen(announcement), NULL, 10);
}

int daemon_wait(test_daemon *server, buffer *log) {
    int status = 0;
    REQUIRE(waitpid(server->pid, &status, 0) == server->pid, "waitpid: %s", strerror(errno));
    daemon_log(server);
    close(server->log_file);
    if (log != NULL) {
        *log = server->log;
    } else {
        buffer_free(&server->log);
    }
    *server = (test_daemon){0};
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

static void end_with(test_daemon *server, int signal, int expected) {
    REQUIRE(server->pid > 0 && kill(server->pid, signal) == 0, "it is not running");
    buffer log;
    int status = daemon_wait(server, &log);
    const char *report = strstr(log.bytes, "Sanitizer");
    size_t tail = log.length > MAX_QUOTED ? log.length - MAX_QUOTED : 0;
    REQUIRE(status == expected, "it ended with status %d:\n%.*s", status, MAX_QUOTED,
            report != NULL ? report : log.bytes + tail);
    buffer_free(&log);
}

void daemon_stop(test_daemon *server) {
    end_with(server, SIGTERM, EXIT_SUCCESS);
}

void daemon_kill(test_daemon *server) {
    end_with(server, SIGKILL, SIGNALLED + SIGKILL);
}

test_peer peer_connect_to(const void *address, socklen_t size) {
    const struct sockaddr *where = address;
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    const int on = 1;
    test_peer client = {.socket = socket(where->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    REQUIRE(client.socket >= 0 && connect(client.socket, where, size) == 0, "can't connect: %s",
            strerror(errno));
    REQUIRE(setsockopt(client.socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
                setsockopt(client.socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) ==
                    0 &&
                (where->sa_family == AF_UNIX ||
                 setsockopt(client.socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0),
            "setsockopt: %s", strerror(errno));
    return client;
}

test_peer peer_connect(int port) {
    struct sockaddr_in where = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return peer_connect_to(&where, sizeof where);
}

void peer_send(test_peer *client, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t sent = send(client->socket, bytes, length, MSG_NOSIGNAL);
        REQUIRE(sent > 0, "can't send: %s", strerror(errno));
        bytes += sent;
        length -= (size_t)sent;
    }
}

void peer_say(test_peer *client, const char *line) {
    buffer whole = {0};
    buffer_add_text(&whole, line);
    buffer_add_byte(&whole, '\n');
    REQUIRE(whole.state == BUFFER_OK, "out of memory");
    peer_send(client, whole.bytes, whole.length);
    buffer_free(&whole);
}

/* Drops the lines already taken, and adds more bytes. False once it has closed. */
static bool receive_more(test_peer *client) {
    buffer *received = &client->received;
    if (client->taken > 0) {
        received->length -= client->taken;
        memmove(received->bytes, received->bytes + client->taken, received->length);
        client->taken = 0;
    }
    char *room = buffer_reserve(received, CHUNK);
    REQUIRE(room != NULL, "out of memory");
    ssize_t length = recv(client->socket, room, CHUNK, 0);
    REQUIRE(length >= 0 || errno == ECONNRESET, "no reply: %s", strerror(errno));
    received->length += length > 0 ? (size_t)length : 0;
    return length > 0;
}

const char *peer_read(test_peer *client) {
    size_t searched = 0;
    do {
        size_t waiting = client->received.length - client->taken;
        if (waiting > searched) {
            char *line = client->received.bytes + client->taken;
            char *newline = memchr(line + searched, '\n', waiting - searched);
            if (newline != NULL) {
                *newline = '\0';
                client->taken += (size_t)(newline - line) + 1;
                return line;
            }
        }
        searched = waiting;
    } while (receive_more(client));
    return NULL;
}

const char *peer_ask(test_peer *client, const char *line) {
    peer_say(client, line);
    const char *reply = peer_read(client);
    REQUIRE(reply != NULL, "closed with no reply to %.*s", MAX_QUOTED, line);
    return reply;
}

void peer_close(test_peer *client) {
    close(client->socket);
    buffer_free(&client->received);
}
