#include "tests/support/local.h"

#include <stdlib.h>

#include "server/ops/op_table.h"

static void wake(void *owner, bool ok) {
    local_service *self = owner;
    self->waiting = false;
    self->closed |= !ok;
}

static void disconnect(local_service *self) {
    if (self->client != NULL) {
        session_close(self->client);
    }
    buffer_free(&self->out);
}

bool local_reconnect(local_service *self) {
    disconnect(self);
    self->closed = false;
    self->client = session_open(self->daemon, &self->out, wake, self);
    return self->client != NULL;
}

bool local_open(local_service *self, const settings *config, error_info *err) {
    *self = (local_service){0};
    if (uv_loop_init(&self->loop) != 0) {
        abort();
    }
    self->daemon = service_open(&OP_TABLE, config, &self->loop, err);
    if (self->daemon != NULL && (local_reconnect(self) || FAIL_MEMORY(err))) {
        return true;
    }
    local_close(self);
    return false;
}

void local_close(local_service *self) {
    disconnect(self);
    if (self->daemon != NULL) {
        service_close(self->daemon);
    }
    uv_run(&self->loop, UV_RUN_DEFAULT);
    if (uv_loop_close(&self->loop) != 0) {
        abort(); /* a handle was left open */
    }
}

void local_run(local_service *self, const request_line *lines, size_t count) {
    for (size_t done = 0; done < count && !self->closed;) {
        session_turn turn = {.steps = INT32_MAX, .max_output = SIZE_MAX};
        size_t batch = count - done < SESSION_BATCH ? count - done : SESSION_BATCH;
        session_next next = session_run(self->client, lines + done, batch, &turn);
        done += turn.lines_run;
        self->closed = next == SESSION_CLOSE;
        self->waiting =
            session_end_turn(self->client) || next == SESSION_PENDING || next == SESSION_HELD;
        while (self->waiting) {
            uv_run(&self->loop, UV_RUN_ONCE);
            self->waiting = self->waiting || session_end_turn(self->client);
        }
    }
}

const char *local_ask(local_service *self, const char *line) {
    buffer_free(&self->out);
    local_run(self, &(request_line){line, strlen(line)}, 1);
    return self->out.length > 0 ? buffer_text(&self->out) : NULL;
}
