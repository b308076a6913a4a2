#include "server/store/compact.h"

#include "server/store/reader.h"
#include "server/store/snapshot.h"

static bool fold_into_snapshot(compaction *progress, const disk_folder *folder, fault *why) {
    image snapshot = {0};
    image finished = {0};
    fold sum = {0};
    bool ok = image_load(&snapshot, folder, SNAPSHOT, why) &&
              image_fold_snapshot(&snapshot, &sum, why) &&
              image_load(&finished, folder, OLD_JOURNAL, why) &&
              image_fold_journal(&finished, snapshot.header.generation, false, &sum, why) &&
              image_check_extent(&finished, progress->finished_size, why) &&
              snapshot_write(folder, SNAPSHOT, snapshot.header.generation + 1, &sum,
                             &progress->snapshot_size, why);
    fold_free(&sum);
    image_free(&finished);
    image_free(&snapshot);
    return ok;
}

static bool take_step(compaction *progress, const disk_folder *folder, fault *why) {
    switch (progress->stage) {
    case STAGE_ROTATED:
        return disk_rename(folder, JOURNAL, OLD_JOURNAL, why);
    case STAGE_SET_ASIDE:
        return disk_rename(folder, NEW_JOURNAL, JOURNAL, why);
    case STAGE_RENAMED:
        return fold_into_snapshot(progress, folder, why);
    default:
        return disk_remove(folder, OLD_JOURNAL, why);
    }
}

bool compaction_run(compaction *progress, const disk_folder *folder, fault *why) {
    while (progress->stage != STAGE_IDLE) {
        if (!disk_sync_folder(folder, why) || !take_step(progress, folder, why)) {
            return false;
        }
        progress->stage = (progress->stage + 1) % STAGE_COUNT;
    }
    progress->finished_size = 0;
    return true;
}
