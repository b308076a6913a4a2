/* Shots by number, from a recording or from a live match's recent ones. Reading them in order, in
 * either direction, decodes each block once. */
#ifndef SERVER_RECORD_SHOT_READER_H
#define SERVER_RECORD_SHOT_READER_H

#include "server/json/parse.h"
#include "server/record/reader.h"
#include "server/record/recent_shots.h"

/* Set one of the first two, and zero the rest. `recent` must not change while this is in use. */
typedef struct shot_reader {
    recording_reader *file;
    const recent_shots *recent;

    buffer content;  /* of the file's chunk */
    buffer decoded;  /* the block's recorded_shots */
    uint64_t before; /* how many shots came before them */
    size_t chunk;
} shot_reader;

/* Shots are numbered from 1. With none, the first is above the last. */
uint64_t shots_first(const shot_reader *shots);
uint64_t shots_last(const shot_reader *shots);

/* `number` is between those two. The shot lasts until the next call. */
bool shots_get(shot_reader *shots, uint64_t number, const recorded_shot **shot, error_info *err);

/* Parses the shot that was last read. `reply` may be NULL. */
bool shots_parse(const shot_reader *shots, const recorded_shot *shot, arena *memory,
                 const cJSON **request, const cJSON **reply, error_info *err);

/* Fills `recent`, which is empty, with the last shots of a recording. */
bool shots_read_recent(recording_reader *file, recent_shots *recent, error_info *err);

void shots_close(shot_reader *shots);

#endif
