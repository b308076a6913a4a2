/* Starting servers on loopback, each pinned to the server's core. They end with their parent. */
#ifndef TESTS_BENCH_SERVER_H
#define TESTS_BENCH_SERVER_H

#include <collide/client.h>
#include <sys/resource.h>

#include "tests/bench/scene.h"

typedef struct server {
    pid_t pid;
    int port;
    /* For collided alone, which is started by socket activation: */
    int listener;
    collide_client *control;
} server;

pid_t fork_on_core(int core);
/* Waits for it. `usage` may be NULL. */
bool exits_cleanly(pid_t child, struct rusage *usage);
/* Starts a program on the server's core, with its output in the run's folder. */
pid_t start_program(const options *run, const char *const *arguments);
void die_with_log(const options *run, const char *program) __attribute__((noreturn));

/* `worlds` is a folder of levels, or NULL. */
server start_collided(const options *run, const char *worlds);
/* Stops it with SIGTERM, and starts it again on the same socket, with no `worlds`. */
void restart_collided(const options *run, server *daemon);
server start_redis(const options *run);
/* A libuv server that answers each read with CONSTANT_REPLY, without looking at it. */
#define CONSTANT_REPLY "{\"ok\":true,\"inside\":true}\n"
server start_constant(const options *run);
void stop_server(server *running);

/* A blocking socket without Nagle's delay. */
int connect_to(const server *running);
void send_all(int socket, const char *bytes, size_t length);
/* What has come, without waiting: perhaps nothing. */
size_t receive_some(int socket, char *bytes, size_t capacity);

/* Frees the reply, and dies unless it is ok. */
void must_succeed(collide_value *reply);
/* Sends a request that is already JSON, frees it, and dies unless the reply is ok. */
void must_answer(const server *daemon, char *line);
void put_scene(const server *daemon, const scene *world, const char *world_name);

#endif
