/* Reads a recording a chunk at a time, through an index that is built from the chunks' labels. */
#ifndef SERVER_RECORD_READER_H
#define SERVER_RECORD_READER_H

#include "server/record/chunk.h"

typedef struct chunk_entry {
    chunk_label label;
    uint64_t offset, size; /* of the whole commit */
} chunk_entry;

/* The indexes of the two chunks that every recording begins with. */
enum { INFO_CHUNK, LEVEL_CHUNK };

typedef struct recording_reader {
    const char *path;
    match_info info;
    chunk_entry *chunks;
    size_t chunk_count;
    uint64_t size;      /* up to the end of the last whole chunk */
    uint64_t torn_size; /* of what follows that */

    int fd;
    arena memory;
    buffer index, commit;
    ZSTD_DCtx *context;
} recording_reader;

typedef enum reader_check {
    CHECK_LABELS, /* checksums are verified as chunks are read, so a long match opens quickly */
    CHECK_EVERYTHING,
} reader_check;

/* Every error of these functions names the file. Close it even after a failure. It never writes,
 * and sees nothing that is appended later. */
bool reader_open(recording_reader *reader, const char *path, reader_check check, error_info *err);
void reader_close(recording_reader *reader);

/* The chunk's zstd frame, valid until the next read. */
bool reader_load_frame(recording_reader *reader, size_t chunk, byte_span *frame, error_info *err);

/* Replaces `content` with the chunk's, followed by a NUL. */
bool reader_load(recording_reader *reader, size_t chunk, buffer *content, error_info *err);

/* Turns an error about the chunk's content into "FILE is damaged at byte N". Always false. */
bool reader_blame(const recording_reader *reader, size_t chunk, error_info *err);

static inline chunk_label reader_last_label(const recording_reader *reader) {
    return reader->chunks[reader->chunk_count - 1].label;
}

#endif
