/* Merges a rotated journal into the snapshot. Each step leaves a folder that start-up can recover
 * from, and is synced before the next step depends on it. */
#ifndef SERVER_STORE_COMPACT_H
#define SERVER_STORE_COMPACT_H

#include "server/store/disk.h"

/* Which journals there are, beside the snapshot. */
typedef enum compaction_stage {
    STAGE_IDLE,      /* JOURNAL */
    STAGE_ROTATED,   /* JOURNAL, NEW_JOURNAL */
    STAGE_SET_ASIDE, /* OLD_JOURNAL, NEW_JOURNAL */
    STAGE_RENAMED,   /* OLD_JOURNAL, JOURNAL */
    STAGE_MERGED,    /* the same, but the snapshot has all that OLD_JOURNAL has */
    STAGE_COUNT
} compaction_stage;

typedef struct compaction {
    compaction_stage stage;
    uint64_t snapshot_size;
    uint64_t finished_size; /* of the journal being merged; 0 when idle */
} compaction;

/* Advances to STAGE_IDLE, or until a step fails. Both journals must have been synced since the
 * rotation. Slow: call it off the loop. */
bool compaction_run(compaction *progress, const disk_folder *folder, error_info *err);

#endif
