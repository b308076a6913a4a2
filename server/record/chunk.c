#include "server/record/chunk.h"

#include <zstd_errors.h>

#include "server/json/read.h"
#include "server/json/write.h"

/* Higher levels cost the writer several times the CPU for a few percent. */
enum { COMPRESSION_LEVEL = 1 };

void match_info_encode(buffer *out, const match_info *info) {
    buffer_add_byte(out, '{');
    json_put_string(out, "world", info->world);
    if (info->base != NULL) {
        json_put_string(out, "base", info->base);
    }
    json_put_number(out, "history", info->history);
    json_put_number(out, "ttl", info->ttl);
    json_put_bool(out, "y_down", info->y_down);
    buffer_add_byte(out, '}');
}

bool match_info_decode(byte_span text, arena *memory, match_info *info, error_info *err) {
    static const char *const KEYS[] = {"world", "history", "ttl", "y_down", "base"};
    const cJSON *found[5];
    value_reader values = {.memory = memory, .err = err, .code = ERROR_BAD_FILE};
    const cJSON *json = json_parse_document(text.bytes, text.length, memory, err);
    if (json == NULL || !read_members(&values, json, "options", NAMES_OF(KEYS), found)) {
        return false;
    }
    if (found[0] == NULL || found[1] == NULL || found[2] == NULL || found[3] == NULL) {
        return FAIL(err, ERROR_BAD_FILE, "the world's options are incomplete");
    }
    double history = 0;
    *info = (match_info){0};
    bool read = read_name(&values, found[0], KEYS[0], &info->world) &&
                read_integer(&values, found[1], KEYS[1], 0, CLD_MAX_HISTORY, &history) &&
                read_length(&values, found[2], KEYS[2], &info->ttl) &&
                read_bool(&values, found[3], KEYS[3], &info->y_down) &&
                (found[4] == NULL || read_name(&values, found[4], KEYS[4], &info->base));
    info->history = read ? (uint32_t)history : 0;
    return read;
}

static bool zstd_succeeded(size_t result, error_info *err) {
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
        return FAIL_MEMORY(err);
    }
    return !ZSTD_isError(result) ||
           FAIL(err, ERROR_BAD_FILE, "zstd: %s", ZSTD_getErrorName(result));
}

bool chunk_compress(ZSTD_CCtx *context, const buffer *content, buffer *frame, error_info *err) {
    if (content->length > MAX_CHUNK_CONTENT) {
        return FAIL(err, ERROR_TOO_LARGE, "a level or a change is over 1 GiB as JSON");
    }
    size_t bound = ZSTD_compressBound(content->length);
    buffer_rewind(frame, 0);
    if (content->state != BUFFER_OK || buffer_reserve(frame, bound) == NULL) {
        return FAIL_MEMORY(err);
    }
    size_t size = ZSTD_compressCCtx(context, frame->bytes, bound, content->bytes, content->length,
                                    COMPRESSION_LEVEL);
    frame->length = ZSTD_isError(size) ? 0 : size;
    return zstd_succeeded(size, err);
}

bool chunk_decompress(ZSTD_DCtx *context, byte_span frame, buffer *content, error_info *err) {
    /* A zstd block takes at least 4 bytes, so a frame can't truthfully claim more than this. */
    unsigned long long most = (unsigned long long)frame.length / 4 * ZSTD_BLOCKSIZE_MAX;
    unsigned long long size = ZSTD_getFrameContentSize(frame.bytes, frame.length);
    if (size > MAX_CHUNK_CONTENT || size > most) {
        return FAIL(err, ERROR_BAD_FILE, "a chunk has no valid zstd frame");
    }
    buffer_rewind(content, 0);
    if (buffer_reserve(content, (size_t)size + 1) == NULL) {
        return FAIL_MEMORY(err);
    }
    size_t length =
        ZSTD_decompressDCtx(context, content->bytes, (size_t)size, frame.bytes, frame.length);
    content->length = ZSTD_isError(length) ? 0 : length;
    content->bytes[content->length] = '\0';
    return zstd_succeeded(length, err);
}

void chunk_encode(buffer *out, const chunk_label *label, const buffer *frame, uint64_t offset) {
    buffer_rewind(out, 0);
    buffer_add(out, (char[COMMIT_HEADER_SIZE]){0}, COMMIT_HEADER_SIZE);
    buffer_add_byte(out, (char)label->kind);
    add_varint(out, label->end.changes);
    add_varint(out, label->end.shots);
    add_varint(out, label->end.round);
    add_varint(out, zigzag(label->end.first_tick));
    add_varint(out, zigzag(label->end.tick));
    add_varint(out, label->time);
    buffer_add(out, frame->bytes, frame->length);
    commit_seal(out, offset);
}

bool chunk_take_label(byte_span *records, chunk_label *label) {
    const char *letter = take_bytes(records, 1);
    match_position *end = &label->end;
    label->kind = letter != NULL ? (chunk_kind)*letter : 0;
    return take_varint(records, &end->changes) && take_varint(records, &end->shots) &&
           take_varint(records, &end->round) && take_tick(records, &end->first_tick) &&
           take_tick(records, &end->tick) && take_varint(records, &label->time);
}
