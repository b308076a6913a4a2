#include "server/store/worker.h"

#include <stddef.h>

static void run(void *argument) {
    worker *self = argument;
    for (uv_sem_wait(&self->wake); !atomic_load(&self->closing); uv_sem_wait(&self->wake)) {
        self->work(self->owner);
        atomic_store(&self->finished, true);
        uv_async_send(&self->signal);
    }
}

static void on_signal(uv_async_t *signal) {
    worker *self = (worker *)((char *)signal - offsetof(worker, signal));
    if (atomic_exchange(&self->finished, false)) {
        self->busy = false;
        uv_unref((uv_handle_t *)signal);
        self->done(self->owner);
    }
}

int worker_open(worker *self, uv_loop_t *loop) {
    int error = uv_async_init(loop, &self->signal, on_signal);
    if (error != 0) {
        return error;
    }
    self->has_signal = true;
    self->signal.data = self->owner;
    uv_unref((uv_handle_t *)&self->signal);
    error = uv_sem_init(&self->wake, 0);
    if (error == 0 && (error = uv_thread_create(&self->thread, run, self)) != 0) {
        uv_sem_destroy(&self->wake);
    }
    self->has_thread = error == 0;
    return error;
}

void worker_start(worker *self) {
    self->busy = true;
    uv_ref((uv_handle_t *)&self->signal);
    uv_sem_post(&self->wake);
}

bool worker_close(worker *self, uv_close_cb closed) {
    if (self->has_thread) {
        atomic_store(&self->closing, true);
        uv_sem_post(&self->wake);
        uv_thread_join(&self->thread);
        uv_sem_destroy(&self->wake);
    }
    if (self->has_signal) {
        uv_close((uv_handle_t *)&self->signal, closed);
    }
    return self->has_signal;
}
