/* The folder of recordings: their file names, and the limit on their total size. */
#ifndef SERVER_RECORD_FOLDER_H
#define SERVER_RECORD_FOLDER_H

#include "server/store/disk.h"

/* A recording is TIME-WORLD.rec.open while a restart would restore it, and then TIME-WORLD.rec. */
#define FINISHED_SUFFIX ".rec"
#define OPEN_SUFFIX FINISHED_SUFFIX ".open"
#define REFUSED_SUFFIX ".refused"

typedef struct recording_name {
    char text[112];
} recording_name;

typedef struct record_folder {
    disk_folder disk;
    uint64_t limit, bytes; /* of all recordings, open ones included */
    uint64_t deleted;
    bool scanned;   /* `bytes` has been counted */
    bool exhausted; /* it is over the limit with nothing to delete */
} record_folder;

/* The name of an open recording. Of the world's name only letters, digits, '-' and '_' are kept, so
 * it is the time, in milliseconds since 1970, that must be unique. */
recording_name folder_name_for(const char *world, uint64_t time);

/* Adds a recording_name to `names` for each open recording, oldest first. */
bool folder_list_open(const record_folder *folder, buffer *names, error_info *err);

/* Renames an open recording, and `name` too, to a finished one. Logs a failure. */
void folder_finish(record_folder *folder, recording_name *name);

/* Adds REFUSED_SUFFIX to the name of a file, which is then neither restored nor deleted. */
bool folder_set_aside(const record_folder *folder, const recording_name *name, error_info *err);

/* While the folder is over its limit, deletes the recordings that finished longest ago. */
void folder_enforce_limit(record_folder *folder);

#endif
