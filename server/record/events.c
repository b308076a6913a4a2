#include "server/record/events.h"

#include "server/json/collider_json.h"
#include "server/record/varint.h"

static bool copy_text(const char **text, arena *memory) {
    return *text == NULL || (*text = arena_copy(memory, *text, strlen(*text))) != NULL;
}

static bool copy_names(cld_names *names, arena *memory) {
    const char **items = arena_array(memory, names->count, sizeof *items);
    bool copied = items != NULL;
    for (size_t i = 0; copied && i < names->count; i++) {
        items[i] = names->items[i];
        copied = copy_text(&items[i], memory);
    }
    names->items = items;
    return copied;
}

static bool copy_poses(cld_tick *tick, arena *memory) {
    cld_placement *poses = arena_array(memory, tick->pose_count, sizeof *poses);
    bool copied = poses != NULL;
    for (size_t i = 0; copied && i < tick->pose_count; i++) {
        poses[i] = tick->poses[i];
        copied = copy_text(&poses[i].name, memory);
    }
    tick->poses = poses;
    return copied;
}

bool change_copy(match_change *copy, const match_change *change, arena *memory) {
    cld_collider *colliders = arena_array(memory, change->collider_count, sizeof *colliders);
    *copy = *change;
    copy->colliders = colliders;
    copy->collider_count = 0;
    bool copied = colliders != NULL && copy_text(&copy->name, memory) &&
                  copy_poses(&copy->tick, memory) && copy_names(&copy->tick.teleports, memory);
    for (size_t i = 0; copied && i < change->collider_count; i++) {
        cld_collider *each = &colliders[copy->collider_count++];
        *each = change->colliders[i];
        cld_shape_retain(each->shape);
        copied = copy_text(&each->name, memory) && copy_text(&each->data, memory) &&
                 copy_names(&each->tags, memory) && copy_names(&each->senses, memory);
    }
    return copied;
}

void change_release_shapes(const match_change *change) {
    for (size_t i = 0; i < change->collider_count; i++) {
        cld_shape_release(change->colliders[i].shape);
    }
}

void change_encode_collider(buffer *out, const cld_collider *collider) {
    add_string(out, collider->name);
    collider_write_compact(out, collider);
    buffer_add_byte(out, '\0');
}

void change_encode(buffer *out, pose_codec *codec, const match_change *change) {
    const cld_tick *tick = &change->tick;
    buffer_add_byte(out, (char)change->kind);
    switch (change->kind) {
    case CHANGE_PUT:
        add_varint(out, change->collider_count);
        for (size_t i = 0; i < change->collider_count; i++) {
            change_encode_collider(out, &change->colliders[i]);
        }
        break;
    case CHANGE_DELETE:
        add_string(out, change->name);
        break;
    case CHANGE_TICK:
        add_varint(out, zigzag(tick->number));
        add_varint(out, tick->teleports.count << 1 | tick->reset);
        for (size_t i = 0; i < tick->teleports.count; i++) {
            add_string(out, tick->teleports.items[i]);
        }
        poses_encode(codec, out, tick->poses, tick->pose_count);
        break;
    case CHANGE_MOVE:
        poses_encode(codec, out, tick->poses, tick->pose_count);
        break;
    }
}

#define MALFORMED(err) FAIL(err, ERROR_BAD_FILE, "a change is malformed")

static bool decode_collider(change_decoder *decoder, arena *tree, cld_collider *collider,
                            error_info *err) {
    const char *text = NULL;
    if (!take_string(&decoder->rest, &collider->name) || !take_string(&decoder->rest, &text) ||
        strchr(text, '\n') != NULL) {
        return MALFORMED(err);
    }
    collider_reader reader = {.memory = tree, .allocator = decoder->allocator, .err = err};
    const cJSON *json = json_parse_line(text, strlen(text), tree, err);
    if (json == NULL || !collider_read(&reader, json, collider)) {
        return false;
    }
    if (copy_text(&collider->data, &decoder->memory) &&
        copy_names(&collider->tags, &decoder->memory) &&
        copy_names(&collider->senses, &decoder->memory)) {
        return true;
    }
    cld_shape_release(collider->shape);
    return FAIL_MEMORY(err);
}

/* Each JSON tree is freed before the next is parsed: those of a level are many times its size. */
static bool decode_colliders(change_decoder *decoder, match_change *change, error_info *err) {
    size_t count = 0;
    if (!take_count(&decoder->rest, &count)) {
        return MALFORMED(err);
    }
    cld_collider *colliders = arena_array(&decoder->memory, count, sizeof *colliders);
    if (colliders == NULL) {
        return FAIL_MEMORY(err);
    }
    change->colliders = colliders;
    arena tree = {0};
    while (change->collider_count < count &&
           decode_collider(decoder, &tree, &colliders[change->collider_count], err)) {
        change->collider_count++;
        arena_reset(&tree);
    }
    arena_free(&tree);
    return change->collider_count == count;
}

static bool decode_poses(change_decoder *decoder, cld_tick *tick, error_info *err) {
    cld_status status = poses_decode(&decoder->codec, &decoder->rest, &decoder->memory,
                                     &tick->poses, &tick->pose_count);
    return status == CLD_INVALID ? MALFORMED(err) : succeeded(status, err);
}

static bool decode_tick(change_decoder *decoder, cld_tick *tick, error_info *err) {
    uint64_t head = 0;
    if (!take_tick(&decoder->rest, &tick->number) || !take_varint(&decoder->rest, &head) ||
        head >> 1 > decoder->rest.length) {
        return MALFORMED(err);
    }
    size_t count = (size_t)(head >> 1);
    const char **teleports = arena_array(&decoder->memory, count, sizeof *teleports);
    if (teleports == NULL) {
        return FAIL_MEMORY(err);
    }
    for (size_t i = 0; i < count; i++) {
        if (!take_string(&decoder->rest, &teleports[i])) {
            return MALFORMED(err);
        }
    }
    tick->teleports = (cld_names){teleports, count};
    tick->reset = (head & 1) != 0;
    /* Only a tick with `skip_missing` can have succeeded with a name that does not exist. */
    tick->skip_missing = true;
    return decode_poses(decoder, tick, err);
}

bool change_decode(change_decoder *decoder, match_change *change, error_info *err) {
    arena_reset(&decoder->memory);
    const char *letter = take_bytes(&decoder->rest, 1);
    *change = (match_change){.kind = letter != NULL ? (change_kind)*letter : 0};
    switch (change->kind) {
    case CHANGE_PUT:
        return decode_colliders(decoder, change, err);
    case CHANGE_MOVE:
        return decode_poses(decoder, &change->tick, err);
    case CHANGE_DELETE:
        return take_string(&decoder->rest, &change->name) || MALFORMED(err);
    case CHANGE_TICK:
        return decode_tick(decoder, &change->tick, err);
    }
    return MALFORMED(err);
}

void shot_encode(buffer *out, const recorded_shot *shot) {
    add_varint(out, shot->judged_at.changes);
    add_varint(out, shot->judged_at.round);
    add_varint(out, zigzag(shot->judged_at.tick));
    buffer_add(out, shot->request.bytes, shot->request.length);
    buffer_add_byte(out, '\0');
    buffer_add(out, shot->reply.bytes, shot->reply.length);
    buffer_add_byte(out, '\0');
}

static bool take_line(byte_span *from, byte_span *line) {
    if (!take_string(from, &line->bytes)) {
        return false;
    }
    line->length = (size_t)(from->bytes - line->bytes) - 1;
    return memchr(line->bytes, '\n', line->length) == NULL;
}

bool shot_decode(byte_span *from, recorded_shot *shot) {
    *shot = (recorded_shot){0};
    return take_varint(from, &shot->judged_at.changes) &&
           take_varint(from, &shot->judged_at.round) && take_tick(from, &shot->judged_at.tick) &&
           take_line(from, &shot->request) && take_line(from, &shot->reply);
}
