#include "server/record/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "server/store/disk.h"

/* How much of the file after an invalid chunk is examined, to tell a torn tail from damage. */
enum { MAX_TAIL = 64 << 20 };
/* How much of a file's end a restart indexes, unless the keyframe that it needs is earlier. */
enum { END_WINDOW = 2 << 20 };

static bool fail_read(const recording_reader *reader, error_info *err) {
    return FAIL(err, ERROR_STORAGE, "cannot read the recording %s: %s", reader->path,
                strerror(errno));
}

static bool fail_damaged(const recording_reader *reader, uint64_t offset, const char *reason,
                         error_info *err) {
    error_format(err, ERROR_BAD_FILE, "the recording %s is damaged at byte %" PRIu64 ": %s",
                 reader->path, offset, reason);
    return false;
}

bool reader_blame(const recording_reader *reader, size_t chunk, error_info *err) {
    error_info cause = *err;
    if (cause.code == ERROR_OUT_OF_MEMORY) {
        error_prefix(err, "the recording %s: ", reader->path);
        return false;
    }
    return fail_damaged(reader, reader->chunks[chunk].offset, cause.message, err);
}

static bool read_span(recording_reader *reader, uint64_t offset, uint64_t size, byte_span *bytes,
                      error_info *err) {
    buffer_rewind(&reader->commit, 0);
    char *room = buffer_reserve(&reader->commit, (size_t)size);
    *bytes = (byte_span){room, (size_t)size};
    return (room != NULL || FAIL_MEMORY(err)) &&
           (disk_read(reader->fd, room, (size_t)size, offset) || fail_read(reader, err));
}

bool reader_load_frame(recording_reader *reader, size_t chunk, byte_span *frame, error_info *err) {
    const chunk_entry *entry = &reader->chunks[chunk];
    byte_span commit;
    chunk_label label;
    if (!read_span(reader, entry->offset, entry->size, &commit, err)) {
        return false;
    }
    return (commit_check(commit, entry->offset, frame) == DECODE_OK &&
            chunk_take_label(frame, &label)) ||
           fail_damaged(reader, entry->offset, "a checksum is wrong", err);
}

bool reader_load(recording_reader *reader, size_t chunk, buffer *content, error_info *err) {
    byte_span frame;
    return reader_load_frame(reader, chunk, &frame, err) &&
           (chunk_decompress(reader->context, frame, content, err) ||
            reader_blame(reader, chunk, err));
}

static bool check_header(recording_reader *reader, uint64_t file_size, error_info *err) {
    byte_span header;
    size_t size = file_size < RECORDING_HEADER_SIZE ? (size_t)file_size : RECORDING_HEADER_SIZE;
    if (!read_span(reader, 0, size, &header, err)) {
        return false;
    }
    if (memcmp(header.bytes, RECORDING_MAGIC,
               size < RECORDING_MAGIC_SIZE ? size : RECORDING_MAGIC_SIZE) != 0) {
        return FAIL(err, ERROR_BAD_FILE,
                    "%s is not a recording: it does not begin with \"" RECORDING_MAGIC "\"",
                    reader->path);
    }
    uint64_t version = size < RECORDING_HEADER_SIZE
                           ? RECORDING_VERSION
                           : get_integer(header.bytes + RECORDING_MAGIC_SIZE, 4);
    reader->size = size;
    return version == RECORDING_VERSION ||
           FAIL(err, ERROR_BAD_FILE,
                "the recording %s has format version %" PRIu64
                ", and this collided reads version %d; use a later one",
                reader->path, version, RECORDING_VERSION);
}

static bool same_clock(const match_position *a, const match_position *b) {
    return a->round == b->round && a->first_tick == b->first_tick && a->tick == b->tick;
}

/* Whether a chunk can follow those in the index. Seeking relies on labels that only rise. */
static bool label_follows(const recording_reader *reader, const chunk_label *label) {
    size_t count = reader->chunk_count;
    if (reader->has_gap && count == AFTER_GAP_CHUNK) {
        return true;
    }
    const match_position *end = &label->end;
    match_position start = count > 0 ? reader_last_label(reader).end : (match_position){0};
    bool same_world = end->changes == start.changes && same_clock(end, &start);
    bool same_round =
        end->round == start.round && end->first_tick == start.first_tick && end->tick >= start.tick;
    switch (label->kind) {
    case CHUNK_INFO:
    case CHUNK_LEVEL:
        return count == (label->kind == CHUNK_INFO ? INFO_CHUNK : LEVEL_CHUNK) && same_world &&
               end->shots == 0;
    case CHUNK_CHANGES:
        return count > LEVEL_CHUNK && end->changes > start.changes && end->shots == start.shots &&
               (same_round || (end->round == start.round + 1 && end->tick >= end->first_tick));
    case CHUNK_SHOTS:
        return count > LEVEL_CHUNK && same_world && end->shots > start.shots &&
               end->shots - start.shots < MAX_CHUNK_CONTENT;
    case CHUNK_KEYFRAME:
        return count > LEVEL_CHUNK && same_world && end->shots == start.shots && end->round > 0;
    }
    return false;
}

/* Reads the label of the chunk at the end of the index. Leaves `entry->size` 0 unless a valid
 * chunk is there. */
static bool read_entry(recording_reader *reader, uint64_t room, reader_check check,
                       chunk_entry *entry, error_info *err) {
    enum { HEAD_SIZE = COMMIT_HEADER_SIZE + MAX_CHUNK_LABEL_SIZE };
    byte_span bytes;
    *entry = (chunk_entry){.offset = reader->size};
    if (!read_span(reader, entry->offset, room < HEAD_SIZE ? room : HEAD_SIZE, &bytes, err)) {
        return false;
    }
    uint64_t length = room > COMMIT_OVERHEAD ? commit_length(bytes.bytes, entry->offset) : 0;
    if (length == 0 || length > room - COMMIT_OVERHEAD) {
        return true;
    }
    uint64_t size = length + COMMIT_OVERHEAD;
    byte_span records = {bytes.bytes + COMMIT_HEADER_SIZE, bytes.length - COMMIT_HEADER_SIZE};
    if (check == CHECK_EVERYTHING) {
        if (!read_span(reader, entry->offset, size, &bytes, err)) {
            return false;
        }
        if (commit_check(bytes, entry->offset, &records) != DECODE_OK) {
            return true;
        }
    }
    if (chunk_take_label(&records, &entry->label) && label_follows(reader, &entry->label)) {
        entry->size = size;
    }
    return true;
}

static bool extend_index(recording_reader *reader, uint64_t file_size, reader_check check,
                         size_t max_count, error_info *err) {
    while (reader->size < file_size && reader->chunk_count < max_count) {
        chunk_entry entry;
        if (!read_entry(reader, file_size - reader->size, check, &entry, err)) {
            return false;
        }
        if (entry.size == 0) {
            break;
        }
        buffer_add(&reader->index, &entry, sizeof entry);
        if (!buffer_check(&reader->index, err)) {
            return false;
        }
        reader->chunks = (chunk_entry *)reader->index.bytes;
        reader->chunk_count++;
        reader->size += entry.size;
    }
    return true;
}

static void shorten_index(recording_reader *reader, size_t count) {
    reader->size = reader->chunks[count - 1].offset + reader->chunks[count - 1].size;
    reader->chunk_count = count;
    buffer_rewind(&reader->index, count * sizeof(chunk_entry));
}

size_t reader_find_keyframe(const recording_reader *reader, uint64_t round, int64_t tick,
                            uint32_t history) {
    size_t chunk = reader->chunk_count - 1;
    for (; chunk > LEVEL_CHUNK; chunk--) {
        const chunk_label *label = &reader->chunks[chunk].label;
        if (label->kind == CHUNK_KEYFRAME &&
            (label->end.round < round ||
             (label->end.round == round && label->end.tick <= tick - history))) {
            break;
        }
    }
    return chunk;
}

/* Skips to the first chunk that begins after `offset`, if there is one. */
static bool skip_past(recording_reader *reader, uint64_t offset, uint64_t file_size,
                      error_info *err) {
    enum { STEP = 16 << 10, READ_SIZE = STEP + COMMIT_OVERHEAD };
    for (; !reader->has_gap && offset < file_size; offset += STEP) {
        byte_span bytes;
        uint64_t room = file_size - offset;
        if (!read_span(reader, offset, room < READ_SIZE ? room : READ_SIZE, &bytes, err)) {
            return false;
        }
        size_t found = commit_find(bytes, offset);
        reader->has_gap = found != 0;
        reader->size = reader->has_gap ? offset + found : reader->size;
    }
    return true;
}

/* Indexes the chunks in the file's last `window` bytes, by their labels. A crash can have torn only
 * the last one, so that one is verified. */
static bool index_window(recording_reader *reader, uint64_t file_size, uint64_t window,
                         error_info *err) {
    shorten_index(reader, LEVEL_CHUNK + 1);
    reader->has_gap = false;
    bool skips = file_size - reader->size > window;
    if ((skips && !skip_past(reader, file_size - window, file_size, err)) ||
        !extend_index(reader, file_size, CHECK_END, SIZE_MAX, err)) {
        return false;
    }
    shorten_index(reader, reader->chunk_count - 1);
    return extend_index(reader, file_size, CHECK_EVERYTHING, SIZE_MAX, err);
}

static bool index_end(recording_reader *reader, uint64_t file_size, error_info *err) {
    for (uint64_t window = END_WINDOW; index_window(reader, file_size, window, err); window *= 4) {
        match_position end = reader_last_label(reader).end;
        if (!reader->has_gap || reader_find_keyframe(reader, end.round, end.tick,
                                                     reader->info.history) > AFTER_GAP_CHUNK) {
            return true;
        }
    }
    return false;
}

static bool check_tail(recording_reader *reader, uint64_t file_size, error_info *err) {
    uint64_t size = file_size - reader->size;
    byte_span rest, records;
    if (!read_span(reader, reader->size, size < MAX_TAIL ? size : MAX_TAIL, &rest, err)) {
        return false;
    }
    decode_result result = commit_check(rest, reader->size, &records);
    if (result != DECODE_TORN) {
        return fail_damaged(
            reader, reader->size,
            result == DECODE_OK ? "a chunk is out of sequence" : "a checksum is wrong", err);
    }
    reader->torn_size = size;
    return reader->chunk_count > LEVEL_CHUNK ||
           FAIL(err, ERROR_BAD_FILE, "the recording %s ends before its level does: it is cut short",
                reader->path);
}

static bool read_info(recording_reader *reader, error_info *err) {
    buffer text = {0};
    bool read = reader_load(reader, INFO_CHUNK, &text, err) &&
                (match_info_decode((byte_span){text.bytes, text.length}, &reader->memory,
                                   &reader->info, err) ||
                 reader_blame(reader, INFO_CHUNK, err));
    buffer_free(&text);
    return read;
}

static bool build_index(recording_reader *reader, uint64_t file_size, reader_check check,
                        error_info *err) {
    if (!extend_index(reader, file_size, check, LEVEL_CHUNK + 1, err)) {
        return false;
    }
    return reader->chunk_count <= LEVEL_CHUNK ||
           (read_info(reader, err) &&
            (check == CHECK_END ? index_end(reader, file_size, err)
                                : extend_index(reader, file_size, check, SIZE_MAX, err)));
}

bool reader_open(recording_reader *reader, const char *path, reader_check check, error_info *err) {
    *reader = (recording_reader){.fd = -1, .context = ZSTD_createDCtx()};
    reader->path = arena_copy(&reader->memory, path, strlen(path));
    if (reader->path == NULL || reader->context == NULL) {
        return FAIL_MEMORY(err);
    }
    struct stat about;
    reader->fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (reader->fd < 0 || fstat(reader->fd, &about) != 0) {
        return fail_read(reader, err);
    }
    if (!S_ISREG(about.st_mode)) {
        return FAIL(err, ERROR_BAD_FILE, "%s is not a recording: it is not a regular file", path);
    }
    uint64_t size = (uint64_t)about.st_size;
    return check_header(reader, size, err) && build_index(reader, size, check, err) &&
           check_tail(reader, size, err);
}

void reader_close(recording_reader *reader) {
    disk_close(&reader->fd);
    arena_free(&reader->memory);
    buffer_free(&reader->index);
    buffer_free(&reader->commit);
    ZSTD_freeDCtx(reader->context);
}
