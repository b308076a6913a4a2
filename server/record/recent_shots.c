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

byte_span recent_shots_add(recent_shots *self, const recorded_shot *shot) {
    buffer *newer = &self->blocks[1].encoded;
    if (newer->length >= RECENT_BLOCK_SIZE - SLACK) {
        rotate(self);
    }
    size_t start = newer->length;
    if (shot != NULL) {
        shot_encode(newer, shot);
    }
    self->total++;
    if (shot == NULL || newer->state != BUFFER_OK) {
        recent_shots_clear(self);
        return (byte_span){0};
    }
    return (byte_span){newer->bytes + start, newer->length - start};
}

void recent_shots_clear(recent_shots *self) {
    for (size_t i = 0; i < RECENT_BLOCKS; i++) {
        buffer_free(&self->blocks[i].encoded);
        self->blocks[i].before = self->total;
    }
}
