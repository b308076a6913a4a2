/* Splits a byte stream into lines in place. Only bytes that must outlive a read are copied. */
#ifndef SERVER_NET_FRAMER_H
#define SERVER_NET_FRAMER_H

#include "server/rpc/session.h"

/* All zeros is a framer at the start of a stream. */
typedef struct framer {
    const char *next; /* the first byte not yet consumed, in `kept` or in the caller's bytes */
    size_t left;
    size_t searched; /* this many of those are known to hold no newline */
    buffer kept;
    bool skipping; /* the rest of an over-long line is still to come */
} framer;

/* Whether a line may be waiting. Feed it only when none is. */
static inline bool framer_has_input(const framer *input) {
    return input->searched < input->left;
}

/* Whether all that is left is an unfinished line whose last byte is a CR. */
static inline bool framer_ends_in_cr(const framer *input) {
    return input->left > 0 && !framer_has_input(input) && input->next[input->left - 1] == '\r';
}

/* Borrows the bytes until framer_keep. False when out of memory, as are the next two. */
bool framer_feed(framer *input, const char *bytes, size_t length);

/* Ends the stream, and with it a last line that has no newline. */
bool framer_finish(framer *input);

/* Copies what it still needs of borrowed bytes, and frees what it no longer needs of its own. */
bool framer_keep(framer *input);

/* Finds up to `most` of the next lines, stopping before one that is longer than `limit` without its
 * line end. If that one comes first it is dropped, however much of it is yet to come, and
 * `too_long` is set. */
size_t framer_peek(framer *input, size_t limit, request_line *lines, size_t most, bool *too_long);

/* Moves past a line from framer_peek, and those before it. */
void framer_consume(framer *input, const request_line *last);

/* Gives away the memory that holds the next line, which stays where it is. A stand-in of one byte
 * takes its place. False, with nothing changed, if the line is borrowed or there is no memory. */
bool framer_detach(framer *input, const request_line *line, buffer *memory);

void framer_free(framer *input);

#endif
