/* The bytes of the store's files, as docs/storage.md describes them: a header, then commits. */
#ifndef SERVER_STORE_FORMAT_H
#define SERVER_STORE_FORMAT_H

#include "server/base/buffer.h"
#include "server/store/record.h"

enum {
    STORE_VERSION = 2,
    FIRST_STORE_VERSION = 1,
    FILE_HEADER_SIZE = 33,
    COMMIT_HEADER_SIZE = 16,
    COMMIT_OVERHEAD = COMMIT_HEADER_SIZE + 1,
};

typedef struct byte_span {
    const char *bytes;
    size_t length;
} byte_span;

typedef struct file_header {
    uint32_t version;
    uint64_t generation; /* a snapshot holds all that the journals below its generation did */
    uint64_t extent;     /* a snapshot's own size; for a journal, the size of the one before */
} file_header;

typedef enum decode_result {
    DECODE_OK,
    DECODE_TORN,    /* a write that a crash interrupted, with nothing after it */
    DECODE_DAMAGED, /* any other corruption */
    DECODE_NEWER,   /* of a later version; for headers only */
} decode_result;

/* Little-endian integers of `size` bytes. */
void put_integer(char *bytes, uint64_t value, size_t size);
uint64_t get_integer(const char *bytes, size_t size);

/* Strings are stored with their NUL. */
void add_string(buffer *out, const char *text);
bool take_string(byte_span *from, const char **text);

/* Takes the first `size` bytes off the span. NULL if it has fewer. */
const char *take_bytes(byte_span *from, size_t size);

void header_encode(char bytes[FILE_HEADER_SIZE], uint64_t generation, uint64_t extent);
decode_result header_decode(byte_span file, file_header *header);

/* Adds a record to the commit that `out` holds; an empty buffer begins one. */
void commit_add(buffer *out, const record *change);

/* Completes the commit, which is to be written at `offset`. The caller checks the buffer. */
void commit_seal(buffer *out, uint64_t offset);

/* Checks the commit at `*offset`. If it is intact, returns its records and advances past it. */
decode_result commit_decode(byte_span file, size_t *offset, byte_span *records);

/* The same, for a file that is not all in memory: `rest` holds its bytes from `offset` on. */
decode_result commit_check(byte_span rest, uint64_t offset, byte_span *records);

/* The length of the records of the commit at `offset`, or 0 if its header is not valid there. */
uint64_t commit_length(const char header[COMMIT_HEADER_SIZE], uint64_t offset);

/* Where in `rest`, after its first byte, the first valid commit header is; or 0 if there is none.
 */
size_t commit_find(byte_span rest, uint64_t offset);

/* Takes the first record off `records`, which must not be empty; its strings point into them. */
bool record_decode(byte_span *records, record *change);

#endif
