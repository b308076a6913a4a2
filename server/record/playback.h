/* Rebuilds a recorded world as it was at any point of its match, history included: from the last
 * keyframe that is a whole history before that point, by applying the changes since. Sensors keep
 * no state beyond the last tick, so what they hold follows too. */
#ifndef SERVER_RECORD_PLAYBACK_H
#define SERVER_RECORD_PLAYBACK_H

#include "server/record/reader.h"

/* Set `reader` and `options`, whose `base` is the level, and zero the rest. */
typedef struct playback {
    recording_reader *reader;
    cld_world_options options;
    cld_world *world;        /* NULL before the first seek, and after one that failed */
    match_position position; /* of `world`; `shots` is not kept */

    size_t keyframe, chunk; /* that it started from, and that it is in */
    buffer content;
    change_decoder decoder;
    /* Of the last tick applied: the number of the one before it, and the changes up to it. */
    int64_t previous_tick;
    uint64_t changes_at_tick;
} playback;

/* Decodes the recording's level into a new world. */
bool playback_read_level(recording_reader *reader, const cld_world_options *options,
                         cld_world **level, error_info *err);

/* Each of these may replace `world`, which then has `history` ticks of history. */

/* To the point after `target->changes` changes, whose round and tick `target` also gives. */
bool playback_seek(playback *self, const match_position *target, uint32_t history, error_info *err);

/* To just after the round's first tick that is not below `tick`, which must exist. */
bool playback_seek_tick(playback *self, uint64_t round, int64_t tick, uint32_t history,
                        error_info *err);

/* Destroys `world` too, unless the caller took it and left NULL. */
void playback_close(playback *self);

#endif
