/* A dedicated background thread that runs one job on demand. Unlike work in libuv's pool, it never
 * queues behind other jobs. It keeps the loop alive only while it is busy. */
#ifndef SERVER_STORE_WORKER_H
#define SERVER_STORE_WORKER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

typedef struct worker {
    void (*work)(void *owner); /* on the thread */
    void (*done)(void *owner); /* afterwards, on the loop */
    void *owner;
    bool busy;

    bool has_signal, has_thread;
    uv_async_t signal; /* its data is the owner */
    uv_thread_t thread;
    uv_sem_t wake;
    atomic_bool finished, closing;
} worker;

/* Set the first three fields, and zero the rest. Returns 0 or libuv's error; close it either way.
 */
int worker_open(worker *self, uv_loop_t *loop);

/* Not while it is busy. */
void worker_start(worker *self);
/* Waits for a job that is running and drops one that has not begun; neither is followed by `done`.
 * True if `closed` is going to be called; keep the worker's memory until then. */
bool worker_close(worker *self, uv_close_cb closed);

#endif
