#include "server/store/compact.h"

#include "server/store/reader.h"
#include "server/store/snapshot.h"

static bool fold_into_snapshot(compaction *progress, const disk_folder *folder, error_info *err) {
    image snapshot = {0};
    image finished = {0};
    fold sum = {0};
    bool ok = image_load(&snapshot, folder, SNAPSHOT, err) &&
              image_fold_snapshot(&snapshot, &sum, err) &&
              image_load(&finished, folder, OLD_JOURNAL, err) &&
              image_fold_journal(&finished, snapshot.header.generation, false, &sum, err) &&
              image_check_extent(&finished, progress->finished_size, err) &&
              snapshot_write(folder, SNAPSHOT, snapshot.header.generation + 1, &sum,
                             &progress->snapshot_size, err);
    fold_free(&sum);
    image_free(&finished);
    image_free(&snapshot);
    return ok;
}

static bool take_step(compaction *progress, const disk_folder *folder, error_info *err) {
    switch (progress->stage) {
    case STAGE_ROTATED:
        return disk_rename(folder, JOURNAL, OLD_JOURNAL, err);
    case STAGE_SET_ASIDE:
        return disk_rename(folder, NEW_JOURNAL, JOURNAL, err);
    case STAGE_RENAMED:
        return fold_into_snapshot(progress, folder, err);
    default:
        return disk_remove(folder, OLD_JOURNAL, err);
    }
}

bool compaction_run(compaction *progress, const disk_folder *folder, error_info *err) {
    while (progress->stage != STAGE_IDLE) {
        if (!disk_sync_folder(folder, err) || !take_step(progress, folder, err)) {
            return false;
        }
        progress->stage = (progress->stage + 1) % STAGE_COUNT;
    }
    progress->finished_size = 0;
    return true;
}
