#include "server/net/write_buffer.h"

#include <errno.h>
#include <sys/socket.h>

enum {
    MAX_SPARE = 512 << 10, /* room for a time slice's ordinary replies; larger buffers are freed */
    MAX_COPY = 1 << 20,    /* the most that is sent, or moved to a smaller buffer, at a time */
    SLACK_FACTOR = 4,      /* growth doubles, so a buffer this much too large is not just new */
    SLACK_BYTES = 1024,    /* too little to be worth a copy */
};

void write_buffer_borrow(write_buffer *output, buffer *spare) {
    if (output->replies.capacity == 0) {
        output->replies = *spare;
        *spare = (buffer){0};
    }
}

bool write_buffer_send(write_buffer *output, int socket) {
    size_t unsent = output->replies.length - output->sent;
    ssize_t sent = send(socket, output->replies.bytes + output->sent,
                        unsent < MAX_COPY ? unsent : MAX_COPY, MSG_NOSIGNAL);
    if (sent < 0) {
        return errno == EAGAIN || errno == EINTR;
    }
    output->sent += (size_t)sent;
    return true;
}

void write_buffer_trim(write_buffer *output, buffer *spare) {
    size_t unsent = output->replies.length - output->sent;
    buffer rest = {0};
    if (unsent > 0) {
        if (unsent > MAX_COPY || output->replies.capacity <= SLACK_FACTOR * unsent + SLACK_BYTES) {
            return;
        }
        buffer_add(&rest, output->replies.bytes + output->sent, unsent);
        if (rest.state != BUFFER_OK) {
            return;
        }
    }
    if (spare->capacity == 0 && output->replies.capacity <= MAX_SPARE) {
        *spare = (buffer){.bytes = output->replies.bytes, .capacity = output->replies.capacity};
    } else {
        buffer_free(&output->replies);
    }
    *output = unsent > 0 ? (write_buffer){.replies = rest, .spill = output->spill}
                         : (write_buffer){.replies = output->spill};
}

void write_buffer_free(write_buffer *output) {
    buffer_free(&output->replies);
    buffer_free(&output->spill);
}
