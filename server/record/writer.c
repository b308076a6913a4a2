#include "server/record/writer.h"

#include <fcntl.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/base/uv_util.h"
#include "server/record/difference.h"

/* Bounds what a reader holds at once. */
enum { FULL_CHUNK = 256 << 10 };

/* Nothing is synced: a sync of one match would hold up the writes of all the others. */
static bool append(recording_writer *writer, record_folder *folder, byte_span bytes,
                   error_info *err) {
    const char *name = writer->name.text;
    int fd = disk_open(&folder->disk, name, writer->size == 0 ? O_CREAT | O_EXCL : 0, err);
    if (fd < 0) {
        return false;
    }
    bool written = disk_write(fd, bytes.bytes, bytes.length, writer->size) ||
                   disk_fail(&folder->disk, "write", name, err);
    if (written) {
        writer->size += bytes.length;
        folder->bytes += bytes.length;
    } else if (writer->size == 0 ? unlinkat(folder->disk.fd, name, 0) != 0
                                 : ftruncate(fd, (off_t)writer->size) != 0) {
        log_warning("the recording %s/%s is left with a torn tail", folder->disk.path, name);
    }
    disk_close(&fd);
    return written;
}

static bool append_frame(recording_writer *writer, writer_context *context, chunk_label label,
                         const buffer *frame, error_info *err) {
    buffer *commit = &context->commit;
    chunk_encode(commit, &label, frame, writer->size);
    if (!buffer_check(commit, err) ||
        !append(writer, &context->folder, (byte_span){commit->bytes, commit->length}, err)) {
        return false;
    }
    writer->written = label;
    return true;
}

static bool append_chunk(recording_writer *writer, writer_context *context, chunk_kind kind,
                         chunk_label label, const buffer *content, error_info *err) {
    label.kind = kind;
    return chunk_compress(context->compressor, content, &context->frame, err) &&
           append_frame(writer, context, label, &context->frame, err);
}

/* Gives back the memory that one large event took. */
static void empty_buffer(buffer *each) {
    if (each->capacity > (size_t)4 * FULL_CHUNK) {
        buffer_free(each);
    }
    buffer_rewind(each, 0);
}

bool writer_flush(recording_writer *writer, writer_context *context, error_info *err) {
    chunk_label before_shots = writer->pending;
    before_shots.end.shots = writer->written.end.shots;
    bool flushed =
        (before_shots.end.changes == writer->written.end.changes ||
         append_chunk(writer, context, CHUNK_CHANGES, before_shots, &writer->changes, err)) &&
        (writer->pending.end.shots == before_shots.end.shots ||
         append_chunk(writer, context, CHUNK_SHOTS, writer->pending, &writer->shots, err));
    pose_codec_reset(&writer->codec);
    empty_buffer(&writer->changes);
    empty_buffer(&writer->shots);
    empty_buffer(&context->frame);
    empty_buffer(&context->commit);
    return flushed;
}

static bool flush_if_full(recording_writer *writer, writer_context *context, error_info *err) {
    return writer->changes.length + writer->shots.length < FULL_CHUNK ||
           writer_flush(writer, context, err);
}

bool writer_add_change(recording_writer *writer, writer_context *context,
                       const match_change *change, error_info *err) {
    bool is_tick = change->kind == CHANGE_TICK;
    if (is_tick && change->tick.reset && !writer_flush(writer, context, err)) {
        return false;
    }
    change_encode(&writer->changes, &writer->codec, change);
    position_advance(&writer->pending.end, change);
    writer->pending.time = is_tick ? wall_clock_ms() : writer->pending.time;
    return flush_if_full(writer, context, err);
}

bool writer_add_shot(recording_writer *writer, writer_context *context, byte_span encoded,
                     error_info *err) {
    buffer_add(&writer->shots, encoded.bytes, encoded.length);
    writer->pending.end.shots++;
    return flush_if_full(writer, context, err);
}

static bool encode_collider(void *out, const cld_collider *collider) {
    change_encode_collider(out, collider);
    return ((buffer *)out)->state == BUFFER_OK;
}

static bool compress_level(writer_context *context, const cld_world *level, buffer *frame,
                           error_info *err) {
    buffer content = {0};
    cld_view view = cld_world_now(level);
    buffer_add_byte(&content, CHANGE_PUT);
    add_varint(&content, cld_world_count(level));
    bool compressed = succeeded(cld_view_each(&view, "", NULL, encode_collider, &content), err) &&
                      chunk_compress(context->compressor, &content, &context->frame, err);
    buffer_free(&content);
    if (compressed) {
        buffer_rewind(frame, 0);
        buffer_add(frame, context->frame.bytes, context->frame.length);
    }
    return compressed && buffer_check(frame, err);
}

bool writer_begin(recording_writer *writer, writer_context *context, const buffer *info,
                  const cld_world *level, buffer *level_frame, error_info *err) {
    char header[RECORDING_HEADER_SIZE] = RECORDING_MAGIC;
    put_integer(header + RECORDING_MAGIC_SIZE, RECORDING_VERSION, 4);
    return (level_frame->length > 0 || compress_level(context, level, level_frame, err)) &&
           append(writer, &context->folder, (byte_span){header, sizeof header}, err) &&
           append_chunk(writer, context, CHUNK_INFO, writer->pending, info, err) &&
           append_frame(writer, context, (chunk_label){.kind = CHUNK_LEVEL}, level_frame, err);
}

typedef struct keyframe {
    buffer content;
    pose_codec codec;
} keyframe;

static bool encode_difference(void *user, const cld_collider *before, const cld_collider *after) {
    keyframe *out = user;
    cld_placement placement;
    match_change change = difference_as_change(before, after, &placement);
    change_encode(&out->content, &out->codec, &change);
    return out->content.state == BUFFER_OK;
}

bool writer_add_keyframe(recording_writer *writer, writer_context *context, const cld_world *level,
                         const cld_world *world, size_t *size, error_info *err) {
    keyframe out = {0};
    cld_view before = cld_world_now(level), after = cld_world_now(world);
    bool written =
        writer_flush(writer, context, err) &&
        succeeded(cld_view_diff(&before, &after, NULL, encode_difference, &out), err) &&
        append_chunk(writer, context, CHUNK_KEYFRAME, writer->pending, &out.content, err);
    *size = out.content.length;
    buffer_free(&out.content);
    pose_codec_reset(&out.codec);
    return written;
}

void writer_finish(recording_writer *writer, writer_context *context) {
    error_info err;
    bool has_level = writer->written.kind != 0 && writer->written.kind != CHUNK_INFO;
    if (has_level) {
        folder_finish(&context->folder, &writer->name);
    } else if (writer->size > 0 && disk_remove(&context->folder.disk, writer->name.text, &err)) {
        context->folder.bytes -= writer->size;
    }
}

void writer_free(recording_writer *writer) {
    buffer_free(&writer->changes);
    buffer_free(&writer->shots);
    pose_codec_reset(&writer->codec);
}
