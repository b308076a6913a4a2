#include "server/store/compact.h"

#include "server/store/reader.h"
#include "server/store/snapshot.h"

static bool merge_into_snapshot(compaction *progress, const disk_folder *folder, error_info *err) {
    store_file snapshot = {0};
    store_file finished = {0};
    merged_records merged = {0};
    bool ok =
        store_file_load(&snapshot, folder, SNAPSHOT, err) &&
        store_file_merge_snapshot(&snapshot, &merged, err) &&
        store_file_load(&finished, folder, OLD_JOURNAL, err) &&
        store_file_merge_journal(&finished, snapshot.header.generation, false, &merged, err) &&
        store_file_check_extent(&finished, progress->finished_size, err) &&
        snapshot_write(folder, SNAPSHOT, snapshot.header.generation + 1, &merged,
                       &progress->snapshot_size, err);
    merge_free(&merged);
    store_file_free(&finished);
    store_file_free(&snapshot);
    return ok;
}

static bool take_step(compaction *progress, const disk_folder *folder, error_info *err) {
    switch (progress->stage) {
    case STAGE_ROTATED:
        return disk_rename(folder, JOURNAL, OLD_JOURNAL, err);
    case STAGE_SET_ASIDE:
        return disk_rename(folder, NEW_JOURNAL, JOURNAL, err);
    case STAGE_RENAMED:
        return merge_into_snapshot(progress, folder, err);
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
