#include "server/record/playback.h"

#include "server/record/difference.h"

static void share_if_equal(cld_collider *collider, cld_shape *other) {
    if (cld_shape_equal(collider->shape, other)) {
        cld_shape_retain(other);
        cld_shape_release(collider->shape);
        collider->shape = other;
    }
}

/* The file has a copy of the shape for each collider, where the live world shared one: among its
 * players, and between a collider and its `update`. */
static void share_shapes(const cld_world *world, cld_collider *colliders, size_t count) {
    cld_view now = cld_world_now(world);
    for (size_t i = 0; i < count; i++) {
        cld_collider replaced;
        if (cld_view_get(&now, colliders[i].name, &replaced)) {
            share_if_equal(&colliders[i], replaced.shape);
        } else if (i > 0) {
            share_if_equal(&colliders[i], colliders[i - 1].shape);
        }
    }
}

static bool open_chunk(playback *self, size_t chunk, error_info *err) {
    self->chunk = chunk;
    pose_codec_reset(&self->decoder.codec);
    bool loaded = reader_load(self->reader, chunk, &self->content, err);
    self->decoder.rest = (byte_span){self->content.bytes, loaded ? self->content.length : 0};
    self->decoder.allocator = self->options.allocator;
    return loaded;
}

/* Only the kind and the tick's number and flags of `change` are valid afterwards. */
static bool apply_next(playback *self, match_change *change, error_info *err) {
    bool applied = change_decode(&self->decoder, change, err);
    if (applied) {
        share_shapes(self->world, (cld_collider *)change->colliders, change->collider_count);
        applied = succeeded(change_apply(self->world, change), err);
    }
    change_release_shapes(change);
    return applied || reader_blame(self->reader, self->chunk, err);
}

static bool fail_inconsistent(const playback *self, error_info *err) {
    error_format(err, ERROR_BAD_FILE, "a chunk's content does not match its label");
    return reader_blame(self->reader, self->chunk, err);
}

/* Applies a whole level or keyframe, neither of which counts among the changes. */
static bool apply_snapshot(playback *self, size_t chunk, error_info *err) {
    bool applied = open_chunk(self, chunk, err);
    while (applied && self->decoder.rest.length > 0) {
        match_change change;
        applied = apply_next(self, &change, err) &&
                  (change.kind != CHANGE_TICK || fail_inconsistent(self, err));
    }
    return applied;
}

bool playback_read_level(recording_reader *reader, const cld_world_options *options,
                         cld_world **level, error_info *err) {
    playback loader = {.reader = reader, .options = *options};
    bool read = succeeded(cld_world_create(options, &loader.world), err) &&
                apply_snapshot(&loader, LEVEL_CHUNK, err);
    *level = read ? loader.world : NULL;
    loader.world = read ? NULL : loader.world;
    playback_close(&loader);
    return read;
}

static bool restart(playback *self, size_t keyframe, uint32_t history, error_info *err) {
    cld_world_destroy(self->world);
    self->options.history = history;
    self->keyframe = self->chunk = keyframe;
    self->decoder.rest = (byte_span){0};
    self->position = self->reader->chunks[keyframe].label.end;
    self->previous_tick = self->position.tick - 1;
    self->changes_at_tick = self->position.changes;
    if (!succeeded(cld_world_create(&self->options, &self->world), err)) {
        return false;
    }
    match_change tick = {.kind = CHANGE_TICK, .tick.number = self->position.tick};
    return keyframe == LEVEL_CHUNK || (apply_snapshot(self, keyframe, err) &&
                                       succeeded(change_apply(self->world, &tick), err));
}

static bool matches_label(const playback *self) {
    const match_position *end = &self->reader->chunks[self->chunk].label.end;
    const match_position *here = &self->position;
    return here->changes == end->changes && here->round == end->round &&
           here->first_tick == end->first_tick && here->tick == end->tick;
}

static bool step(playback *self, error_info *err) {
    for (size_t chunk = self->chunk + 1; self->decoder.rest.length == 0; chunk++) {
        if (chunk == self->reader->chunk_count) {
            return fail_inconsistent(self, err);
        }
        if (self->reader->chunks[chunk].label.kind == CHUNK_CHANGES &&
            !open_chunk(self, chunk, err)) {
            return false;
        }
    }
    match_change change;
    if (!apply_next(self, &change, err)) {
        return false;
    }
    match_position before = self->position;
    position_advance(&self->position, &change);
    if (change.kind == CHANGE_TICK) {
        self->previous_tick = before.round == self->position.round ? before.tick : INT64_MIN;
        self->changes_at_tick = self->position.changes;
    }
    return self->decoder.rest.length > 0 || matches_label(self) || fail_inconsistent(self, err);
}

/* Goes on from the present position where that gives the same world as the keyframe, no slower. */
static bool prepare(playback *self, uint64_t round, int64_t tick, uint32_t history, bool passed,
                    error_info *err) {
    size_t keyframe = reader_find_keyframe(self->reader, round, tick, history);
    bool continues = self->world != NULL && !passed && self->options.history == history &&
                     self->keyframe <= keyframe &&
                     self->position.changes >= self->reader->chunks[keyframe].label.end.changes;
    return continues || restart(self, keyframe, history, err);
}

static bool finish_seek(playback *self, bool succeeded) {
    if (!succeeded) {
        cld_world_destroy(self->world);
        self->world = NULL;
    }
    return succeeded;
}

bool playback_seek(playback *self, const match_position *target, uint32_t history,
                   error_info *err) {
    bool passed = self->position.changes > target->changes;
    bool ok = prepare(self, target->round, target->tick, history, passed, err);
    while (ok && self->position.changes < target->changes) {
        ok = step(self, err);
    }
    return finish_seek(self, ok);
}

static bool has_reached(const playback *self, uint64_t round, int64_t tick) {
    const match_position *here = &self->position;
    return here->round > round || (here->round == round && here->tick >= tick);
}

bool playback_seek_tick(playback *self, uint64_t round, int64_t tick, uint32_t history,
                        error_info *err) {
    bool just_there = self->position.round == round && self->previous_tick < tick &&
                      self->changes_at_tick == self->position.changes;
    bool passed = has_reached(self, round, tick) && !just_there;
    bool ok = prepare(self, round, tick, history, passed, err);
    while (ok && !has_reached(self, round, tick)) {
        ok = step(self, err);
    }
    return finish_seek(self, ok);
}

void playback_close(playback *self) {
    cld_world_destroy(self->world);
    buffer_free(&self->content);
    pose_codec_reset(&self->decoder.codec);
    arena_free(&self->decoder.memory);
}
