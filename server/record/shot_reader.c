#include "server/record/shot_reader.h"

uint64_t shots_first(const shot_reader *shots) {
    return shots->file != NULL ? 1 : shots->recent->blocks[0].before + 1;
}

uint64_t shots_last(const shot_reader *shots) {
    return shots->file != NULL ? reader_last_label(shots->file).end.shots : shots->recent->total;
}

static size_t decoded_count(const shot_reader *shots) {
    return shots->decoded.length / sizeof(recorded_shot);
}

/* False if the block is malformed, or if a shot claims to be from after `end`. */
static bool decode_block(shot_reader *shots, const buffer *block, const match_position *end) {
    for (byte_span rest = {block->bytes, block->length}; rest.length > 0;) {
        recorded_shot shot;
        if (!shot_decode(&rest, &shot) || shot.judged_at.changes > end->changes ||
            shot.judged_at.round > end->round) {
            return false;
        }
        buffer_add(&shots->decoded, &shot, sizeof shot);
    }
    return true;
}

static bool load_recent(shot_reader *shots, uint64_t number, error_info *err) {
    const shot_block *blocks = shots->recent->blocks;
    const shot_block *block = &blocks[number > blocks[1].before];
    shots->before = block->before;
    decode_block(shots, &block->encoded,
                 &(match_position){.changes = UINT64_MAX, .round = UINT64_MAX});
    return buffer_check(&shots->decoded, err);
}

static bool load_chunk(shot_reader *shots, uint64_t number, error_info *err) {
    const chunk_entry *chunks = shots->file->chunks;
    size_t low = LEVEL_CHUNK + 1;
    for (size_t high = shots->file->chunk_count - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (chunks[middle].label.end.shots < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    shots->chunk = low;
    shots->before = chunks[low - 1].label.end.shots;
    if (!reader_load(shots->file, low, &shots->content, err)) {
        return false;
    }
    bool valid = decode_block(shots, &shots->content, &chunks[low].label.end);
    if (!buffer_check(&shots->decoded, err)) {
        return false;
    }
    if (valid && shots->before + decoded_count(shots) == chunks[low].label.end.shots) {
        return true;
    }
    error_format(err, ERROR_BAD_FILE, "a shot is malformed");
    return reader_blame(shots->file, low, err);
}

bool shots_get(shot_reader *shots, uint64_t number, const recorded_shot **shot, error_info *err) {
    if (number <= shots->before || number - shots->before > decoded_count(shots)) {
        buffer_rewind(&shots->decoded, 0);
        if (!(shots->file != NULL ? load_chunk : load_recent)(shots, number, err)) {
            buffer_rewind(&shots->decoded, 0);
            return false;
        }
    }
    *shot = (const recorded_shot *)shots->decoded.bytes + (number - shots->before - 1);
    return true;
}

static bool parse_object(byte_span text, arena *memory, const cJSON **json, error_info *err) {
    *json = json_parse_line(text.bytes, text.length, memory, err);
    return *json != NULL && ((*json)->type == cJSON_Object ||
                             FAIL(err, ERROR_BAD_FILE, "a shot is not a JSON object"));
}

static bool parse_members(byte_span members, arena *memory, const cJSON **json, error_info *err) {
    char *text = arena_alloc(memory, members.length + sizeof "{}");
    if (text == NULL) {
        return FAIL_MEMORY(err);
    }
    text[0] = '{';
    memcpy(mempcpy(text + 1, members.bytes, members.length), "}", sizeof "}");
    return parse_object((byte_span){text, members.length + 2}, memory, json, err);
}

bool shots_parse(const shot_reader *shots, const recorded_shot *shot, arena *memory,
                 const cJSON **request, const cJSON **reply, error_info *err) {
    return (parse_object(shot->request, memory, request, err) &&
            (reply == NULL || parse_members(shot->reply, memory, reply, err))) ||
           (shots->file != NULL && reader_blame(shots->file, shots->chunk, err));
}

static bool add_recent(recent_shots *recent, const recorded_shot *shot, error_info *err) {
    buffer encoded = {0};
    shot_encode(&encoded, shot);
    bool added = encoded.state == BUFFER_OK &&
                 recent_shots_add(recent, (byte_span){encoded.bytes, encoded.length});
    buffer_free(&encoded);
    return added || FAIL_MEMORY(err);
}

bool shots_read_recent(recording_reader *file, recent_shots *recent, error_info *err) {
    enum { TYPICAL_SHOT_SIZE = 256 };
    shot_reader shots = {.file = file};
    uint64_t skipped = file->has_gap ? file->chunks[AFTER_GAP_CHUNK].label.end.shots : 0;
    uint64_t last = reader_last_label(file).end.shots;
    uint64_t wanted = RECENT_BLOCK_SIZE / TYPICAL_SHOT_SIZE;
    recent->total = last - skipped > wanted ? last - wanted : skipped;
    recent_shots_clear(recent);
    bool read = true;
    while (read && recent->total < last) {
        const recorded_shot *shot = NULL;
        read = shots_get(&shots, recent->total + 1, &shot, err) && add_recent(recent, shot, err);
    }
    shots_close(&shots);
    return read;
}

void shots_close(shot_reader *shots) {
    buffer_free(&shots->content);
    buffer_free(&shots->decoded);
}
