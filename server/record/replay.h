/* A recording that is being served. It holds the file's index, its level, and the world at one
 * point of the match, which each request moves to where it needs it. */
#ifndef SERVER_RECORD_REPLAY_H
#define SERVER_RECORD_REPLAY_H

#include "server/record/playback.h"
#include "server/record/shot_reader.h"

typedef struct replay replay;

/* From one `reset` to the next. Tick numbers repeat between rounds, so each is a world. */
typedef struct replay_round {
    replay *owner;
    match_position end; /* its `round` is 0 if the match never ticked */
    double tick_rate;   /* ticks a second as it was played, or 0 if unknown */
} replay_round;

struct replay {
    replay *next; /* for its owner to list them */
    recording_reader reader;
    playback player;
    shot_reader shots;
    replay_round *rounds;
    size_t round_count; /* at least 1 */
};

/* Verifies every checksum. `options` give the allocator and the seed. NULL on failure. */
replay *replay_open(const char *path, const cld_world_options *options, error_info *err);
/* Accepts NULL. */
void replay_close(replay *self);

/* The last round has the match's name, and earlier ones have "#N" after it. */
void match_round_name(const char *match, uint64_t round, uint64_t last_round,
                      char name[CLD_MAX_NAME + 1]);
void replay_round_name(const replay *self, uint64_t round, char name[CLD_MAX_NAME + 1]);

/* Each of these leaves `player.world` as the live world was at some point, with its history. */

bool replay_seek(replay *self, const match_position *position, error_info *err);

/* Just after the round's first tick that is not before `now`, or after its last. */
bool replay_seek_now(const replay_round *round, double now, error_info *err);

/* The same, with as much more history as it takes to view `*at`, which is not after `now`. Within a
 * gap between ticks that is longer than any history, `*at` becomes the tick before the gap. */
bool replay_seek_at(const replay_round *round, double now, double *at, error_info *err);

/* Looks for a shot with the same fields among those judged within a history after `at`. Gives NULL
 * if there is none. */
bool replay_find_shot(const replay_round *round, const cJSON *request, double at,
                      const recorded_shot **found, error_info *err);

#endif
