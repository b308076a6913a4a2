#include "server/store/recover.h"

#include "server/base/log.h"
#include "server/store/reader.h"
#include "server/store/snapshot.h"

enum { FIRST_GENERATION = 1 };

typedef struct folder_scan {
    store_file snapshot, old, current,
        fresh; /* the last three are OLD_JOURNAL, JOURNAL, NEW_JOURNAL */
    merged_records merged;
    compaction_stage stage;
    store_file *finished, *active; /* the journals in use; `finished` may be NULL */
} folder_scan;

static bool exists(const store_file *file) {
    return file->bytes != NULL;
}

static bool load_all(folder_scan *found, const disk_folder *folder, error_info *err) {
    return store_file_load(&found->snapshot, folder, SNAPSHOT, err) &&
           store_file_load(&found->old, folder, OLD_JOURNAL, err) &&
           store_file_load(&found->current, folder, JOURNAL, err) &&
           store_file_load(&found->fresh, folder, NEW_JOURNAL, err);
}

static void scan_free(folder_scan *found) {
    merge_free(&found->merged);
    store_file_free(&found->snapshot);
    store_file_free(&found->old);
    store_file_free(&found->current);
    store_file_free(&found->fresh);
}

/* Whether the folder is empty, or the first start stopped while filling it. */
static bool is_unused(const folder_scan *found) {
    const store_file *current = &found->current;
    bool blank = current->length == FILE_HEADER_SIZE && current->header_result == DECODE_OK &&
                 current->header.generation == FIRST_GENERATION;
    return !exists(&found->snapshot) && !exists(&found->old) && !exists(&found->fresh) &&
           (!exists(current) || blank);
}

/* Both files exist from the start, so that the loss of either one is noticed. */
static bool fill_folder(const disk_folder *folder, error_info *err) {
    const merged_records nothing = {0};
    uint64_t size;
    return snapshot_write(folder, JOURNAL, FIRST_GENERATION, &nothing, &size, err) &&
           disk_sync_folder(folder, err) &&
           snapshot_write(folder, SNAPSHOT, FIRST_GENERATION, &nothing, &size, err);
}

/* OLD_JOURNAL was synced whole, and so was the header of the journal after it. */
static bool merge_from_old(folder_scan *found, uint64_t generation, error_info *err) {
    bool renamed = exists(&found->current) || !exists(&found->fresh);
    found->stage = renamed ? STAGE_RENAMED : STAGE_SET_ASIDE;
    found->finished = &found->old;
    found->active = renamed ? &found->current : &found->fresh;
    if (renamed && exists(&found->fresh)) {
        return FAIL(err, ERROR_STORAGE,
                    "%s has three journals, so its files come from different times; no file was "
                    "changed: empty the folder, then restore it from a backup",
                    found->old.folder->path);
    }
    return store_file_merge_journal(&found->old, generation, false, &found->merged, err) &&
           store_file_merge_journal(found->active, generation + 1, true, &found->merged, err) &&
           store_file_check_extent(&found->old, found->active->header.extent, err);
}

/* A power cut can keep NEW_JOURNAL and lose the end of JOURNAL. Nothing in the new one was ever
 * reported as synced then, and it is part of the torn tail. */
static bool merge_from_current(folder_scan *found, uint64_t generation, error_info *err) {
    store_file *fresh = &found->fresh;
    found->stage = STAGE_IDLE;
    found->active = &found->current;
    if (!store_file_merge_journal(&found->current, generation, true, &found->merged, err)) {
        return false;
    }
    if (!exists(fresh) || fresh->header_result == DECODE_TORN) {
        return true;
    }
    bool follows = fresh->header.generation == generation + 1;
    if (fresh->header_result == DECODE_OK && follows &&
        fresh->header.extent != found->current.whole) {
        return true;
    }
    found->stage = STAGE_ROTATED;
    found->finished = &found->current;
    found->active = fresh;
    return store_file_merge_journal(fresh, generation + 1, true, &found->merged, err);
}

static bool merge_all(folder_scan *found, error_info *err) {
    if (!store_file_merge_snapshot(&found->snapshot, &found->merged, err) ||
        (exists(&found->old) && !store_file_require(&found->old, err))) {
        return false;
    }
    uint64_t generation = found->snapshot.header.generation;
    if (exists(&found->old) && found->old.header.generation + 1 != generation) {
        return merge_from_old(found, generation, err);
    }
    return merge_from_current(found, generation, err);
}

static void warn_torn(const store_file *file) {
    log_warning(
        "%s/%s has a torn tail, a write that a crash interrupted: cut %zu bytes at byte %zu",
        file->folder->path, file->name, file->length - file->whole, file->whole);
}

static bool reopen(journal *out, const store_file *file, error_info *err) {
    *out = (journal){.generation = file->header.generation, .length = file->whole};
    out->fd = disk_open(file->folder, file->name, 0, err);
    if (out->fd < 0 || file->whole == file->length) {
        return out->fd >= 0;
    }
    warn_torn(file);
    return journal_truncate(out, file->whole) || disk_fail(file->folder, "cut", file->name, err);
}

/* Removes obsolete files. The first sync makes the last daemon's renames durable before the
 * removals, and the second makes the removals durable. */
static bool remove_obsolete(const folder_scan *found, const disk_folder *folder, error_info *err) {
    bool drop_fresh = exists(&found->fresh) && found->active != &found->fresh;
    if (drop_fresh) {
        warn_torn(&found->fresh);
    }
    return disk_sync_folder(folder, err) && disk_remove(folder, UNFINISHED, err) &&
           (found->finished == &found->old || disk_remove(folder, OLD_JOURNAL, err)) &&
           (!drop_fresh || disk_remove(folder, NEW_JOURNAL, err)) && disk_sync_folder(folder, err);
}

/* The journals keep their headers until they are compacted. A new snapshot is enough to make an
 * older daemon refuse the folder, rather than misread the commits to come. */
static bool upgrade(const folder_scan *found, error_info *err) {
    return found->snapshot.header.version == STORE_VERSION ||
           snapshot_upgrade(&found->snapshot, err);
}

bool recover(const disk_folder *folder, const store_hooks *hooks, store_files *files,
             error_info *err) {
    folder_scan found = {0};
    bool ok = load_all(&found, folder, err);
    if (ok && is_unused(&found)) {
        scan_free(&found);
        ok = fill_folder(folder, err) && load_all(&found, folder, err);
    }
    ok = ok && merge_all(&found, err) &&
         merge_visit(&found.merged, hooks->restore, hooks->user, err) &&
         remove_obsolete(&found, folder, err) && upgrade(&found, err) &&
         reopen(&files->active, found.active, err) &&
         (found.stage != STAGE_ROTATED || reopen(&files->previous, found.finished, err));
    files->progress = (compaction){found.stage, found.snapshot.length,
                                   found.finished != NULL ? found.finished->whole : 0};
    scan_free(&found);
    return ok;
}
