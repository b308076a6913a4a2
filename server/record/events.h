/* What a recording holds: a world's changes and its shots, and their encoding before compression.
 * Changes are effects, not requests, so replaying them runs no game logic such as `slide`. */
#ifndef SERVER_RECORD_EVENTS_H
#define SERVER_RECORD_EVENTS_H

#include "server/record/pose_codec.h"

/* The values are the letters in the file. */
typedef enum change_kind {
    CHANGE_PUT = 'P',
    CHANGE_MOVE = 'M',
    CHANGE_DELETE = 'D',
    CHANGE_TICK = 'T',
} change_kind;

/* One successful call on a world. */
typedef struct match_change {
    change_kind kind;
    const cld_collider *colliders; /* CHANGE_PUT */
    size_t collider_count;
    const char *name; /* CHANGE_DELETE */
    cld_tick tick;    /* CHANGE_TICK; a CHANGE_MOVE has only its poses */
} match_change;

/* A point in a match. */
typedef struct match_position {
    uint64_t changes, shots; /* how many came before */
    /* 0 before the first tick, which begins round 1. Each later `reset` begins the next. */
    uint64_t round;
    int64_t first_tick, tick; /* of the round so far */
} match_position;

static inline void position_advance(match_position *position, const match_change *change) {
    position->changes++;
    if (change->kind == CHANGE_TICK) {
        if (position->round == 0 || change->tick.reset) {
            position->round++;
            position->first_tick = change->tick.number;
        }
        position->tick = change->tick.number;
    }
}

/* A deep copy in `memory`, which retains the shapes; release them even if this fails. */
bool change_copy(match_change *copy, const match_change *change, arena *memory);
void change_release_shapes(const match_change *change);

void change_encode(buffer *out, pose_codec *codec, const match_change *change);

/* One collider of a CHANGE_PUT, which is its letter, a count, and then these. */
void change_encode_collider(buffer *out, const cld_collider *collider);

typedef struct change_decoder {
    byte_span rest;
    pose_codec codec;
    arena memory;             /* of the last change */
    cld_allocator *allocator; /* for shapes */
} change_decoder;

/* Takes the next change off `rest`. It lasts until the next call. Release its shapes even if this
 * fails. */
bool change_decode(change_decoder *decoder, match_change *change, error_info *err);

/* A `validate-hit` or `shoot` with its verdict. */
typedef struct recorded_shot {
    /* The state of the world that it was judged in: `changes`, `round` and `tick`. */
    match_position judged_at;
    byte_span request; /* the line as it came */
    byte_span reply;   /* its members from "ok" on, without braces */
} recorded_shot;

void shot_encode(buffer *out, const recorded_shot *shot);

/* Takes the next shot off `from`. Both texts point into it, and are followed by a NUL. */
bool shot_decode(byte_span *from, recorded_shot *shot);

#endif
