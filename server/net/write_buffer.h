/* A connection's unsent replies. An empty one holds no memory: it borrows a spare buffer that all
 * connections share, and keeps only what the socket would not take. */
#ifndef SERVER_NET_WRITE_BUFFER_H
#define SERVER_NET_WRITE_BUFFER_H

#include "server/base/buffer.h"

/* All zeros is empty. */
typedef struct write_buffer {
    buffer replies;
    buffer spill; /* the rest of a large reply, which takes the place of `replies` once they are
                     sent */
    size_t sent;  /* bytes of `replies` that have gone */
} write_buffer;

static inline size_t write_buffer_unsent(const write_buffer *output) {
    return output->replies.length - output->sent + output->spill.length;
}

/* Takes the spare buffer, unless it has a buffer already. */
void write_buffer_borrow(write_buffer *output, buffer *spare);

/* Sends what one system call will take. False if the peer is gone. */
bool write_buffer_send(write_buffer *output, int socket);

/* Gives up a buffer that is far larger than what is left to send. */
void write_buffer_trim(write_buffer *output, buffer *spare);

void write_buffer_free(write_buffer *output);

#endif
