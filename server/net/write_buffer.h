/* Replies on their way to a socket. An empty outbox holds no memory: it writes into a spare buffer
 * that all of them share, and keeps only what the socket would not take. */
#ifndef SERVER_NET_WRITE_BUFFER_H
#define SERVER_NET_WRITE_BUFFER_H

#include "server/base/buffer.h"

/* All zeros is an empty outbox. */
typedef struct outbox {
    buffer replies;
    size_t sent; /* bytes of `replies` that have gone */
} outbox;

static inline size_t outbox_unsent(const outbox *output) {
    return output->replies.length - output->sent;
}

/* Takes the spare buffer, unless it has a buffer already. */
void outbox_borrow(outbox *output, buffer *spare);

/* Sends what one system call will take. False if the peer is gone. */
bool outbox_send(outbox *output, int socket);

/* Gives up a buffer that is far larger than what is left to send. */
void outbox_trim(outbox *output, buffer *spare);

#endif
