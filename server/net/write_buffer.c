#include "server/net/write_buffer.h"

#include <errno.h>
#include <sys/socket.h>

enum {
    MAX_SPARE = 2 << 20, /* room for a time slice's ordinary replies; larger buffers are freed */
    SLACK_FACTOR = 4,    /* growth doubles, so a buffer this much too large is not just new */
    SLACK_BYTES = 1024,  /* too little to be worth a copy */
};

void write_buffer_borrow(write_buffer *output, buffer *spare) {
    if (output->replies.capacity == 0) {
        output->replies = *spare;
        *spare = (buffer){0};
    }
}

bool write_buffer_send(write_buffer *output, int socket) {
    ssize_t sent = send(socket, output->replies.bytes + output->sent, write_buffer_unsent(output),
                        MSG_NOSIGNAL);
    if (sent < 0) {
        return errno == EAGAIN || errno == EINTR;
    }
    output->sent += (size_t)sent;
    return true;
}

void write_buffer_trim(write_buffer *output, buffer *spare) {
    size_t unsent = write_buffer_unsent(output);
    buffer rest = {0};
    if (unsent > 0) {
        if (output->replies.capacity <= SLACK_FACTOR * unsent + SLACK_BYTES) {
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
    *output = (write_buffer){.replies = rest};
}
