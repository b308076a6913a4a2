#include "tests/bench/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { PATIENCE_SECONDS = 120, PUT_BATCH = 500 };

pid_t fork_on_core(int core) {
    must(fflush(stdout) == 0, "fflush");
    pid_t child = fork();
    must(child >= 0, "fork");
    if (child == 0) {
        cpu_set_t only;
        CPU_ZERO(&only);
        CPU_SET((size_t)core, &only);
        must(sched_setaffinity(0, sizeof only, &only) == 0, "sched_setaffinity");
        must(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0, "prctl");
    }
    return child;
}

bool exits_cleanly(pid_t child, struct rusage *usage) {
    int status;
    must(wait4(child, &status, 0, usage) == child, "wait4");
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static void become_program(const options *run, const char *const *arguments) {
    int log = open(text_of("%s/log", run->folder), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    must(log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0, "log");
    execvp(arguments[0], (char *const *)arguments);
    must(false, arguments[0]);
}

pid_t start_program(const options *run, const char *const *arguments) {
    pid_t child = fork_on_core(run->server_core);
    if (child == 0) {
        become_program(run, arguments);
    }
    return child;
}

void die_with_log(const options *run, const char *program) {
    FILE *log = fopen(text_of("%s/log", run->folder), "r");
    char line[1024];
    while (log && fgets(line, sizeof line, log)) {
        emit(stderr, "%s", line);
    }
    die("%s failed", program);
}

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int tcp_socket(void) {
    int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    must(made >= 0, "socket");
    return made;
}

static int bound_socket(int *port) {
    int made = tcp_socket();
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    must(bind(made, (struct sockaddr *)&address, size) == 0 &&
             getsockname(made, (struct sockaddr *)&address, &size) == 0,
         "choosing a port");
    *port = ntohs(address.sin_port);
    return made;
}

/* Redis cannot choose a port by itself. */
static int free_port(void) {
    int port = 0;
    must(close(bound_socket(&port)) == 0, "close");
    return port;
}

static int try_connect(int port) {
    int connection = tcp_socket();
    struct sockaddr_in address = loopback(port);
    if (connect(connection, (struct sockaddr *)&address, sizeof address) != 0) {
        close(connection);
        return -1;
    }
    return connection;
}

static void await_server(const options *run, const server *starting, const char *program) {
    double deadline = wall_seconds() + PATIENCE_SECONDS;
    int connection;
    while ((connection = try_connect(starting->port)) < 0) {
        if (waitpid(starting->pid, NULL, WNOHANG) != 0 || wall_seconds() > deadline) {
            die_with_log(run, program);
        }
        usleep(5000);
    }
    close(connection);
}

/* Passes the listening socket as systemd does. */
static void activate(const options *run, server *daemon, const char *worlds) {
    enum { FIRST_PASSED_FD = 3 };
    daemon->pid = fork_on_core(run->server_core);
    if (daemon->pid != 0) {
        return;
    }
    const char *arguments[6] = {run->daemon}, **next = arguments + 1;
    if (worlds) {
        *next++ = "--worlds";
        *next++ = worlds;
    }
    if (run->storage) {
        *next++ = text_of("--state=%s", run->storage);
        *next++ = text_of("--record=%s/recordings", run->storage);
    }
    must(dup2(daemon->listener, FIRST_PASSED_FD) >= 0 && fcntl(FIRST_PASSED_FD, F_SETFD, 0) == 0 &&
             setenv("LISTEN_FDS", "1", 1) == 0 &&
             setenv("LISTEN_PID", text_of("%d", getpid()), 1) == 0,
         "passing the socket");
    become_program(run, arguments);
}

static void open_control(const options *run, server *daemon) {
    char *address = text_of("127.0.0.1:%d", daemon->port);
    daemon->control =
        collide_open(&(collide_options){.address = address, .timeout_ms = PATIENCE_SECONDS * 1000});
    must(daemon->control != NULL, "collide_open");
    collide_value *reply = collide_call(daemon->control, "{'op':'ping'}");
    if (!collide_ok(reply)) {
        die_with_log(run, run->daemon);
    }
    collide_free(reply);
    free(address);
}

server start_collided(const options *run, const char *worlds) {
    server daemon = {0};
    daemon.listener = bound_socket(&daemon.port);
    must(listen(daemon.listener, SOMAXCONN) == 0, "listen");
    activate(run, &daemon, worlds);
    open_control(run, &daemon);
    return daemon;
}

void restart_collided(const options *run, server *daemon) {
    collide_close(daemon->control);
    must(kill(daemon->pid, SIGTERM) == 0 && exits_cleanly(daemon->pid, NULL), "stopping");
    activate(run, daemon, NULL);
    open_control(run, daemon);
}

server start_redis(const options *run) {
    server redis = {.port = free_port()};
    char *port = text_of("%d", redis.port);
    const char *arguments[] = {"redis-server", "--bind", "127.0.0.1", "--port",    port,
                               "--save",       "",       "--dir",     run->folder, NULL};
    redis.pid = start_program(run, arguments);
    await_server(run, &redis, arguments[0]);
    free(port);
    return redis;
}

static void lend_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer) {
    (void)handle, (void)wanted;
    static char bytes[65536];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void answer(uv_stream_t *client, ssize_t length, const uv_buf_t *request) {
    (void)request;
    static char text[] = CONSTANT_REPLY;
    uv_buf_t reply = uv_buf_init(text, sizeof text - 1);
    if (length < 0 || (length > 0 && uv_try_write(client, &reply, 1) != (int)reply.len)) {
        uv_close((uv_handle_t *)client, free_handle);
    }
}

static void welcome(uv_stream_t *listener, int status) {
    uv_tcp_t *client = allocate(1, sizeof *client);
    must(status == 0 && uv_tcp_init(listener->loop, client) == 0 &&
             uv_accept(listener, (uv_stream_t *)client) == 0 && uv_tcp_nodelay(client, 1) == 0 &&
             uv_read_start((uv_stream_t *)client, lend_buffer, answer) == 0,
         "accepting");
}

server start_constant(const options *run) {
    server constant = {.port = free_port()};
    constant.pid = fork_on_core(run->server_core);
    if (constant.pid == 0) {
        uv_tcp_t listener;
        struct sockaddr_in address = loopback(constant.port);
        must(uv_tcp_init(uv_default_loop(), &listener) == 0 &&
                 uv_tcp_bind(&listener, (struct sockaddr *)&address, 0) == 0 &&
                 uv_listen((uv_stream_t *)&listener, SOMAXCONN, welcome) == 0,
             "listening");
        exit(uv_run(uv_default_loop(), UV_RUN_DEFAULT));
    }
    await_server(run, &constant, "the constant server");
    return constant;
}

void stop_server(server *running) {
    if (running->control != NULL) {
        collide_close(running->control);
        close(running->listener);
    }
    must(kill(running->pid, SIGKILL) == 0 && waitpid(running->pid, NULL, 0) > 0, "stopping");
}

int connect_to(const server *running) {
    int connection = try_connect(running->port), on = 1;
    must(connection >= 0 && setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0,
         "connecting");
    return connection;
}

void send_all(int socket, const char *bytes, size_t length) {
    must(send(socket, bytes, length, 0) == (ssize_t)length, "send");
}

size_t receive_some(int socket, char *bytes, size_t capacity) {
    ssize_t length = recv(socket, bytes, capacity, MSG_DONTWAIT);
    if (length == 0) {
        die("the server hung up");
    }
    must(length > 0 || errno == EAGAIN, "recv");
    return length > 0 ? (size_t)length : 0;
}

void must_succeed(collide_value *reply) {
    if (!collide_ok(reply)) {
        die("%s: %s", collide_error_code(reply), collide_error_message(reply));
    }
    collide_free(reply);
}

void must_answer(const server *daemon, char *line) {
    must(collide_send_json(daemon->control, line, strlen(line)), "send");
    must_succeed(collide_receive(daemon->control));
    free(line);
}

void put_scene(const server *daemon, const scene *world, const char *world_name) {
    for (size_t first = 0; first < world->count; first += PUT_BATCH) {
        char *line = NULL;
        size_t length = 0, left = world->count - first;
        FILE *out = open_memstream(&line, &length);
        emit(out, "{\"op\":\"put\",\"world\":\"%s\",\"colliders\":", world_name);
        scene_write(world, first, left < PUT_BATCH ? left : PUT_BATCH, out);
        emit(out, "}");
        must(fclose(out) == 0, "put");
        must_answer(daemon, line);
    }
}
