/* Encodes a match's events into chunks, and appends those to its file. All of it may block. */
#ifndef SERVER_RECORD_WRITER_H
#define SERVER_RECORD_WRITER_H

#include "server/record/chunk.h"
#include "server/record/folder.h"

/* What the writers of one thread share. */
typedef struct writer_context {
    record_folder folder;
    ZSTD_CCtx *compressor;
    buffer frame, commit;
} writer_context;

/* A file is opened for each write, so that matches take no descriptors from connections. */
typedef struct recording_writer {
    recording_name name;
    uint64_t size;       /* 0 until the file exists */
    chunk_label written; /* of the last chunk */
    chunk_label pending; /* the same, with what is buffered */
    buffer changes, shots;
    pose_codec codec;
} recording_writer;

/* After one of these fails the file ends with its last whole chunk; call only writer_finish. */

/* Creates the file. `level_frame` is the compressed `level`; if empty, it is filled in. */
bool writer_begin(recording_writer *writer, writer_context *context, const buffer *info,
                  const cld_world *level, buffer *level_frame, error_info *err);

/* These buffer the event, and flush a buffer that is full. */
bool writer_add_change(recording_writer *writer, writer_context *context,
                       const match_change *change, error_info *err);
bool writer_add_shot(recording_writer *writer, writer_context *context, byte_span encoded,
                     error_info *err);

/* `world` is as the last change, a tick, left it. Gives the keyframe's size before compression. */
bool writer_add_keyframe(recording_writer *writer, writer_context *context, const cld_world *level,
                         const cld_world *world, size_t *size, error_info *err);

bool writer_flush(recording_writer *writer, writer_context *context, error_info *err);

/* Marks the file as finished, so that no restart restores it. Does not flush. */
void writer_finish(recording_writer *writer, writer_context *context);

void writer_free(recording_writer *writer);

#endif
