/* The container of a recording, as docs/recording.md describes it: a file header, then chunks. A
 * chunk is a commit of the store's format that holds a kind, a position and one zstd frame. */
#ifndef SERVER_RECORD_CHUNK_H
#define SERVER_RECORD_CHUNK_H

#include <zstd.h>

#include "server/record/events.h"
#include "server/record/varint.h"

#define RECORDING_MAGIC "cldmatch"

enum {
    RECORDING_VERSION = 1,
    RECORDING_MAGIC_SIZE = sizeof RECORDING_MAGIC - 1,
    RECORDING_HEADER_SIZE = RECORDING_MAGIC_SIZE + 4,
    MAX_CHUNK_LABEL_SIZE = 1 + 6 * MAX_VARINT_SIZE,
    MAX_CHUNK_CONTENT = 1 << 30, /* before compression */
};

/* The values are the letters in the file. */
typedef enum chunk_kind {
    CHUNK_INFO = 'I',     /* first: a match_info */
    CHUNK_LEVEL = 'L',    /* second: the world as it was created */
    CHUNK_CHANGES = 'C',  /* never spans two rounds */
    CHUNK_SHOTS = 'S',    /* follows the changes that its shots were judged after */
    CHUNK_KEYFRAME = 'K', /* changes that turn the level into the world as a tick left it */
} chunk_kind;

/* The uncompressed start of a chunk, which is all that an index needs. */
typedef struct chunk_label {
    chunk_kind kind;
    match_position end; /* after this chunk */
    uint64_t time;      /* of the last tick, in milliseconds since 1970; 0 before the first */
} chunk_label;

/* The options of `world-create` that a restart and a replay need. */
typedef struct match_info {
    const char *world;
    const char *base; /* or NULL */
    uint32_t history;
    double ttl;
    bool y_down;
} match_info;

void match_info_encode(buffer *out, const match_info *info);
/* The strings are in `memory`. `text` is followed by a NUL. */
bool match_info_decode(byte_span text, arena *memory, match_info *info, error_info *err);

/* Replaces `frame` with the compressed content. */
bool chunk_compress(ZSTD_CCtx *context, const buffer *content, buffer *frame, error_info *err);

/* Replaces `content` with what the frame holds, followed by a NUL. */
bool chunk_decompress(ZSTD_DCtx *context, byte_span frame, buffer *content, error_info *err);

/* Replaces `out` with the chunk that is to be written at `offset`. The caller checks the buffer. */
void chunk_encode(buffer *out, const chunk_label *label, const buffer *frame, uint64_t offset);

/* Takes the label off a commit's records, which leaves the frame. */
bool chunk_take_label(byte_span *records, chunk_label *label);

#endif
