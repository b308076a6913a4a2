#include "server/net/write_buffer.h"

#include <errno.h>
#include <sys/socket.h>

enum {
    MAX_SPARE = 2 << 20, /* room for any turn's ordinary replies; larger buffers are freed */
    SLACK_FACTOR = 4,    /* growth doubles, so a buffer this much too large is not just new */
    SLACK_BYTES = 1024,  /* too little to be worth a copy */
};

void outbox_borrow(outbox *output, buffer *spare) {
    if (output->replies.capacity == 0) {
        output->replies = *spare;
        *spare = (buffer){0};
    }
}

bool outbox_send(outbox *output, int socket) {
    ssize_t sent =
        send(socket, output->replies.bytes + output->sent, outbox_unsent(output), MSG_NOSIGNAL);
    if (sent < 0) {
        return errno == EAGAIN || errno == EINTR;
    }
    output->sent += (size_t)sent;
    return true;
}

void outbox_trim(outbox *output, buffer *spare) {
    size_t unsent = outbox_unsent(output);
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
    *output = (outbox){.replies = rest};
}
