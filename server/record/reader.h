/* Reads a recording a chunk at a time, through an index that is built from the chunks' labels. */
#ifndef SERVER_RECORD_READER_H
#define SERVER_RECORD_READER_H

#include "server/record/chunk.h"

typedef struct chunk_entry {
    chunk_label label;
    uint64_t offset, size; /* of the whole commit */
} chunk_entry;

/* The indexes of the two chunks that every recording begins with. Where the index has a gap, the
 * next entry only says where the match stood, and its content is never read. */
enum { INFO_CHUNK, LEVEL_CHUNK, AFTER_GAP_CHUNK };

typedef struct recording_reader {
    const char *path;
    match_info info;
    chunk_entry *chunks;
    size_t chunk_count;
    bool has_gap;       /* the index leaves out chunks that follow the level */
    uint64_t size;      /* up to the end of the last whole chunk */
    uint64_t torn_size; /* of what follows that */

    int fd;
    arena memory;
    buffer index, commit;
    ZSTD_DCtx *context;
} recording_reader;

typedef enum reader_check {
    /* Indexes only what it takes to restore the end of the match, and verifies checksums as chunks
     * are read, so a long match opens as quickly as a short one. */
    CHECK_END,
    CHECK_EVERYTHING,
} reader_check;

/* Every error of these functions names the file. Close it even after a failure. It never writes,
 * and sees nothing that is appended later. */
bool reader_open(recording_reader *reader, const char *path, reader_check check, error_info *err);
void reader_close(recording_reader *reader);

/* The last keyframe from which the world has all of its history at that tick, or else the level. */
size_t reader_find_keyframe(const recording_reader *reader, uint64_t round, int64_t tick,
                            uint32_t history);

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
