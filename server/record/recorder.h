/* Records matches. The thread that changes a world only copies each event into a queue. One writer
 * thread encodes, compresses and writes them, on a clock of its own, so that a stalled event loop
 * does not widen the time that a crash can lose. */
#ifndef SERVER_RECORD_RECORDER_H
#define SERVER_RECORD_RECORDER_H

#include "server/record/folder.h"
#include "server/record/reader.h"

typedef struct recorder recorder;
typedef struct recording recording;

/* Creates the folder if need be, and locks it. `limit` is for all recordings. NULL on failure. */
recorder *recorder_open(const char *path, uint64_t limit, error_info *err);

/* Until recorder_start, for restoring the open recordings. */
record_folder *recorder_folder(recorder *self);

bool recorder_start(recorder *self, error_info *err);

/* Writes all that is queued, and frees every recording, leaving its file open for the next start.
 * Accepts NULL. */
void recorder_close(recorder *self);

typedef struct recorder_status {
    uint64_t active, stopped; /* recordings; stopped by a failure, since the start */
    uint64_t bytes, deleted;
} recorder_status;

recorder_status recorder_get_status(recorder *self);

/* Starts to record a world that has just been created. NULL when out of memory; a failure to write
 * only stops the recording. */
recording *recording_start(recorder *self, const match_info *info, cld_world *world);

/* Goes on with the file that `reader` has read, before recorder_start. It keeps a copy of `level`.
 * NULL as above. */
recording *recording_resume(recorder *self, const recording_name *name,
                            const recording_reader *reader, cld_world *level);

/* Call after the change has been made to `world`, on the thread that made it. */
void recording_add_change(recording *self, const match_change *change, cld_world *world);
/* Takes the memory of a large shot, rather than copy it. An empty one is a shot that there was no
 * memory for, which stops the recording. */
void recording_add_shot(recording *self, buffer *encoded);

bool recording_has_stopped(const recording *self);

/* The world was dropped. Frees the recording. */
void recording_finish(recording *self);

#endif
