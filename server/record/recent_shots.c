#include "server/record/recent_shots.h"

/* A block is full this short of its size, so that a typical shot never doubles its memory. */
enum { SLACK = 2048 };

static void rotate(recent_shots *self) {
    buffer reused = self->blocks[0].encoded;
    if (reused.capacity > RECENT_BLOCK_SIZE) {
        buffer_free(&reused);
    }
    buffer_rewind(&reused, 0);
    self->blocks[0] = self->blocks[1];
    self->blocks[1] = (shot_block){reused, self->total};
}

static bool keep(recent_shots *self, byte_span encoded) {
    buffer *newer = &self->blocks[1].encoded;
    if (newer->length >= RECENT_BLOCK_SIZE - SLACK) {
        rotate(self);
    }
    /* A block takes its whole size at once, so it is never copied and can be reused. */
    if (newer->capacity == 0) {
        (void)buffer_grow(newer, RECENT_BLOCK_SIZE - 1); /* a failure shows in its state */
    }
    if (encoded.length > MAX_RECENT_SHOT) {
        shot_encode(newer, &(recorded_shot){.request = {""}, .reply = {""}});
    } else {
        buffer_add(newer, encoded.bytes, encoded.length);
    }
    return newer->state == BUFFER_OK;
}

bool recent_shots_add(recent_shots *self, byte_span encoded) {
    bool kept = encoded.length > 0 && keep(self, encoded);
    self->total++;
    if (!kept) {
        recent_shots_clear(self);
    }
    return kept;
}

void recent_shots_clear(recent_shots *self) {
    for (size_t i = 0; i < RECENT_BLOCKS; i++) {
        buffer_free(&self->blocks[i].encoded);
        self->blocks[i].before = self->total;
    }
}
