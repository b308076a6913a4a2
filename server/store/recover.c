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

static bool load_all(survey *found, const disk_folder *folder, fault *why) {
    return image_load(&found->snapshot, folder, SNAPSHOT, why) &&
           image_load(&found->old, folder, OLD_JOURNAL, why) &&
           image_load(&found->current, folder, JOURNAL, why) &&
           image_load(&found->fresh, folder, NEW_JOURNAL, why);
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
static bool fill_folder(const disk_folder *folder, fault *why) {
    const fold nothing = {0};
    uint64_t size;
    return snapshot_write(folder, JOURNAL, FIRST_GENERATION, &nothing, &size, why) &&
           disk_sync_folder(folder, why) &&
           snapshot_write(folder, SNAPSHOT, FIRST_GENERATION, &nothing, &size, why);
}

/* OLD_JOURNAL was synced whole, and so was the header of the journal after it. */
static bool fold_from_old(survey *found, uint64_t generation, fault *why) {
    bool renamed = exists(&found->current) || !exists(&found->fresh);
    found->stage = renamed ? STAGE_RENAMED : STAGE_SET_ASIDE;
    found->finished = &found->old;
    found->active = renamed ? &found->current : &found->fresh;
    if (renamed && exists(&found->fresh)) {
        return FAIL(why, FAULT_STORAGE,
                    "%s has three journals, so its files come from different times; no file was "
                    "changed: empty the folder, then restore it from a backup",
                    found->old.folder->path);
    }
    return image_fold_journal(&found->old, generation, false, &found->sum, why) &&
           image_fold_journal(found->active, generation + 1, true, &found->sum, why) &&
           image_check_extent(&found->old, found->active->header.extent, why);
}

/* A power cut can keep NEW_JOURNAL and lose the end of JOURNAL. Nothing in the new one was ever
 * reported as synced then, and it is part of the torn tail. */
static bool fold_from_current(survey *found, uint64_t generation, fault *why) {
    image *fresh = &found->fresh;
    found->stage = STAGE_IDLE;
    found->active = &found->current;
    if (!image_fold_journal(&found->current, generation, true, &found->sum, why)) {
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
    return image_fold_journal(fresh, generation + 1, true, &found->sum, why);
}

static bool fold_all(survey *found, fault *why) {
    if (!image_fold_snapshot(&found->snapshot, &found->sum, why) ||
        (exists(&found->old) && !image_require(&found->old, why))) {
        return false;
    }
    uint64_t generation = found->snapshot.header.generation;
    if (exists(&found->old) && found->old.header.generation + 1 != generation) {
        return fold_from_old(found, generation, why);
    }
    return fold_from_current(found, generation, why);
}

static void warn_torn(const image *file) {
    log_warning(
        "%s/%s has a torn tail, a write that a crash interrupted: cut %zu bytes at byte %zu",
        file->folder->path, file->name, file->length - file->whole, file->whole);
}

static bool reopen(journal *out, const image *file, fault *why) {
    *out = (journal){.generation = file->header.generation, .length = file->whole};
    out->fd = disk_open(file->folder, file->name, 0, why);
    if (out->fd < 0 || file->whole == file->length) {
        return out->fd >= 0;
    }
    warn_torn(file);
    return journal_cut(out, file->whole) || disk_fail(file->folder, "cut", file->name, why);
}

/* Removes the files that don't count. The first sync keeps the last daemon's unsynced renames from
 * being overtaken, and the second keeps what is removed from coming back. */
static bool tidy(const survey *found, const disk_folder *folder, fault *why) {
    bool drop_fresh = exists(&found->fresh) && found->active != &found->fresh;
    if (drop_fresh) {
        warn_torn(&found->fresh);
    }
    return disk_sync_folder(folder, why) && disk_remove(folder, UNFINISHED, why) &&
           (found->finished == &found->old || disk_remove(folder, OLD_JOURNAL, why)) &&
           (!drop_fresh || disk_remove(folder, NEW_JOURNAL, why)) && disk_sync_folder(folder, why);
}

bool recover(const disk_folder *folder, const store_hooks *hooks, store_files *files, fault *why) {
    survey found = {0};
    bool ok = load_all(&found, folder, why);
    if (ok && is_unused(&found)) {
        survey_free(&found);
        ok = fill_folder(folder, why) && load_all(&found, folder, why);
    }
    ok = ok && fold_all(&found, why) && fold_visit(&found.sum, hooks->restore, hooks->user, why) &&
         tidy(&found, folder, why) && reopen(&files->active, found.active, why) &&
         (found.stage != STAGE_ROTATED || reopen(&files->previous, found.finished, why));
    files->progress = (compaction){found.stage, found.snapshot.length,
                                   found.finished != NULL ? found.finished->whole : 0};
    survey_free(&found);
    return ok;
}
