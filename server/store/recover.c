#include "server/store/recover.h"

#include "server/base/log.h"
#include "server/store/reader.h"
#include "server/store/snapshot.h"

enum { FIRST_GENERATION = 1 };

typedef struct survey {
    image snapshot, old, current, fresh; /* the last three are OLD_JOURNAL, JOURNAL, NEW_JOURNAL */
    fold sum;
    compaction_stage stage;
    image *finished, *active; /* the journals that count; `finished` may be NULL */
} survey;

static bool exists(const image *file) {
    return file->bytes != NULL;
}

static bool load_all(survey *found, const disk_folder *folder, error_info *err) {
    return image_load(&found->snapshot, folder, SNAPSHOT, err) &&
           image_load(&found->old, folder, OLD_JOURNAL, err) &&
           image_load(&found->current, folder, JOURNAL, err) &&
           image_load(&found->fresh, folder, NEW_JOURNAL, err);
}

static void survey_free(survey *found) {
    fold_free(&found->sum);
    image_free(&found->snapshot);
    image_free(&found->old);
    image_free(&found->current);
    image_free(&found->fresh);
}

/* Whether the folder is empty, or the first start stopped while filling it. */
static bool is_unused(const survey *found) {
    const image *current = &found->current;
    bool blank = current->length == FILE_HEADER_SIZE && current->header_verdict == VERDICT_WHOLE &&
                 current->header.generation == FIRST_GENERATION;
    return !exists(&found->snapshot) && !exists(&found->old) && !exists(&found->fresh) &&
           (!exists(current) || blank);
}

/* There are two files from the first, so that the loss of either one is noticed. */
static bool fill_folder(const disk_folder *folder, error_info *err) {
    const fold nothing = {0};
    uint64_t size;
    return snapshot_write(folder, JOURNAL, FIRST_GENERATION, &nothing, &size, err) &&
           disk_sync_folder(folder, err) &&
           snapshot_write(folder, SNAPSHOT, FIRST_GENERATION, &nothing, &size, err);
}

/* OLD_JOURNAL was synced whole, and so was the header of the journal after it. */
static bool fold_from_old(survey *found, uint64_t generation, error_info *err) {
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
    return image_fold_journal(&found->old, generation, false, &found->sum, err) &&
           image_fold_journal(found->active, generation + 1, true, &found->sum, err) &&
           image_check_extent(&found->old, found->active->header.extent, err);
}

/* A power cut can keep NEW_JOURNAL and lose the end of JOURNAL. Nothing in the new one was ever
 * reported as synced then, and it is part of the torn tail. */
static bool fold_from_current(survey *found, uint64_t generation, error_info *err) {
    image *fresh = &found->fresh;
    found->stage = STAGE_IDLE;
    found->active = &found->current;
    if (!image_fold_journal(&found->current, generation, true, &found->sum, err)) {
        return false;
    }
    if (!exists(fresh) || fresh->header_verdict == VERDICT_TORN) {
        return true;
    }
    bool follows = fresh->header.generation == generation + 1;
    if (fresh->header_verdict == VERDICT_WHOLE && follows &&
        fresh->header.extent != found->current.whole) {
        return true;
    }
    found->stage = STAGE_ROTATED;
    found->finished = &found->current;
    found->active = fresh;
    return image_fold_journal(fresh, generation + 1, true, &found->sum, err);
}

static bool fold_all(survey *found, error_info *err) {
    if (!image_fold_snapshot(&found->snapshot, &found->sum, err) ||
        (exists(&found->old) && !image_require(&found->old, err))) {
        return false;
    }
    uint64_t generation = found->snapshot.header.generation;
    if (exists(&found->old) && found->old.header.generation + 1 != generation) {
        return fold_from_old(found, generation, err);
    }
    return fold_from_current(found, generation, err);
}

static void warn_torn(const image *file) {
    log_warning(
        "%s/%s has a torn tail, a write that a crash interrupted: cut %zu bytes at byte %zu",
        file->folder->path, file->name, file->length - file->whole, file->whole);
}

static bool reopen(journal *out, const image *file, error_info *err) {
    *out = (journal){.generation = file->header.generation, .length = file->whole};
    out->fd = disk_open(file->folder, file->name, 0, err);
    if (out->fd < 0 || file->whole == file->length) {
        return out->fd >= 0;
    }
    warn_torn(file);
    return journal_cut(out, file->whole) || disk_fail(file->folder, "cut", file->name, err);
}

/* Removes the files that don't count. The first sync keeps the last daemon's unsynced renames from
 * being overtaken, and the second keeps what is removed from coming back. */
static bool tidy(const survey *found, const disk_folder *folder, error_info *err) {
    bool drop_fresh = exists(&found->fresh) && found->active != &found->fresh;
    if (drop_fresh) {
        warn_torn(&found->fresh);
    }
    return disk_sync_folder(folder, err) && disk_remove(folder, UNFINISHED, err) &&
           (found->finished == &found->old || disk_remove(folder, OLD_JOURNAL, err)) &&
           (!drop_fresh || disk_remove(folder, NEW_JOURNAL, err)) && disk_sync_folder(folder, err);
}

bool recover(const disk_folder *folder, const store_hooks *hooks, store_files *files,
             error_info *err) {
    survey found = {0};
    bool ok = load_all(&found, folder, err);
    if (ok && is_unused(&found)) {
        survey_free(&found);
        ok = fill_folder(folder, err) && load_all(&found, folder, err);
    }
    ok = ok && fold_all(&found, err) && fold_visit(&found.sum, hooks->restore, hooks->user, err) &&
         tidy(&found, folder, err) && reopen(&files->active, found.active, err) &&
         (found.stage != STAGE_ROTATED || reopen(&files->previous, found.finished, err));
    files->progress = (compaction){found.stage, found.snapshot.length,
                                   found.finished != NULL ? found.finished->whole : 0};
    survey_free(&found);
    return ok;
}
