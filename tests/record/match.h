/* A seeded match that uses every kind of change, and what the recording tests share. */
#ifndef TESTS_RECORD_MATCH_H
#define TESTS_RECORD_MATCH_H

#include "server/json/parse.h"
#include "tests/support/local.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

enum { MATCH_HISTORY = 16, SHOTS_A_FRAME = 2 };

/* Writes the level's file, and returns its path. */
const char *match_level(void);

/* The requests of one frame of world "m", a line each, ending with its shots. Frame 0 creates the
 * world from "default" instead. Free the buffer. */
buffer match_frame(int frame, bool record);

/* Ticks are mostly consecutive, with a few gaps. */
int match_tick(int frame);

/* Settings with the level as "default", and with `record` the folder "recordings". */
const settings *match_settings(bool record);

void must_open(local_service *local, const settings *config);
/* Sends the frames from `first` to `last`, and drops the replies. */
void play_frames(local_service *local, int first, int last, bool record);
/* Records the match up to a frame, stops cleanly, and returns the path of its open recording. */
const char *record_match(int last_frame);

/* The path of the one file in "recordings" that matches the pattern, or NULL if none does. */
const char *find_recording(const char *pattern);

/* A copy of the reply, for the rest of the test. */
const char *ask(local_service *local, const char *format, ...) PRINTF_LIKE(2);

/* Every collider of the world at a tick, or with NAN at present. */
const char *describe_world(local_service *local, const char *world, double at);

/* What services in this process have logged since the last call. */
const char *take_log(void);

#endif
