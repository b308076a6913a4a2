/* The loop's side of the store: it appends commits, and decides when to sync and to compact. */
#include "server/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/store/recover.h"
#include "server/store/worker.h"

enum {
    /* Half of the promised second; the other half is for the disk. */
    SYNC_DELAY_MS = 500,
    /* A failed compaction may have written much, so it isn't repeated at once. */
    COMPACTION_RETRY_MS = 5000,
    /* A journal is compacted once it outgrows the snapshot, which keeps the amortized cost of a
       change constant, but never below this size. */
    MIN_COMPACTED_SIZE = 1024 * 1024,
    /* A larger commit buffer is freed after use. */
    KEPT_BUFFER_SIZE = 64 * 1024,
    /* A write is slow if it takes this long, and this much more for each byte. */
    SLOW_WRITE_NS = 2000000,
    SLOW_WRITE_NS_PER_BYTE = 4,
    /* The disk then counts as slow for this many times as long, which bounds the share of its time
     * that the loop can spend in slow writes. */
    SLOW_HOLD_FACTOR = 100,
    /* A quick write vouches for the disk this long. So only the later writes of a burst are made on
     * the loop, where they cost far less than a handover to a worker. */
    QUICK_FOR_NS = 10000000,
    BACK_TO_BACK_NS = 10000,
    SLOW_SYNC_NS = 50000000, /* writes often block behind a sync that has taken this long */
};

/* A job has copies of what it needs, and the loop leaves it alone while its worker is busy. */
typedef struct sync_job {
    journal previous, active;
    bool rewrite;
    uint64_t commit;
    int error;
    /* With `rotates`, the job creates the next journal instead. */
    bool rotates, created;
    journal next;
    error_info err;
} sync_job;

typedef struct compaction_job {
    compaction progress;
    bool ok;
    error_info err;
} compaction_job;

struct store {
    disk_folder folder;
    int backup_lock; /* held while files are being renamed, and by a backup to prevent that */
    store_hooks hooks;
    store_files files;
    buffer added;
    uint64_t commits, compactions;
    uint64_t before_commit;      /* the journal's length before the last commit */
    uint64_t syncing_length;     /* how much of the journal the running sync makes safe */
    uint64_t next_compaction_ms; /* the loop's time before which none starts */
    int write_error, sync_error; /* errno of the last of each, or 0 */
    bool sync_wanted, closing;
    long sleeps; /* of the writing thread, before the last write */
    uint64_t last_write_ns, quick_until_ns, slow_until_ns, sync_started_ns;
    /* While it is lent, the loop uses only these, and puts off what its threads report. */
    bool lent, synced_while_lent, compacted_while_lent;
    uint64_t commits_when_lent;
    store_status status_when_lent;
    int closing_handles;
    uv_timer_t timer;
    worker syncer, compactor;
    sync_job sync;
    compaction_job compact;
};

static void on_timer(uv_timer_t *timer) {
    store_sync(timer->data);
}

static void sync_soon(store *state) {
    if (!state->lent && !uv_is_active((uv_handle_t *)&state->timer)) {
        uv_timer_start(&state->timer, on_timer, SYNC_DELAY_MS, 0);
    }
}

static void on_handle_closed(uv_handle_t *handle) {
    store *state = handle->data;
    if (--state->closing_handles == 0) {
        free(state);
    }
}

static void release(store *state) {
    disk_close(&state->files.active.fd);
    disk_close(&state->files.previous.fd);
    disk_close(&state->backup_lock);
    disk_close_folder(&state->folder);
    buffer_free(&state->added);
    uv_close((uv_handle_t *)&state->timer, on_handle_closed);
    state->closing_handles = 1 + worker_close(&state->syncer, on_handle_closed) +
                             worker_close(&state->compactor, on_handle_closed);
}

static void release_if_done(store *state) {
    if (state->closing && !state->syncer.busy && !state->compactor.busy) {
        release(state);
    }
}

/* Logs when a kind of operation begins to fail and when it stops, rather than every failure. */
static void note_outcome(const store *state, const char *verb, int *last, int error) {
    if (error == EBADMSG && *last != error) {
        log_error("the disk lost part of the journal in %s; changes are refused until a restart",
                  state->folder.path);
    } else if (error != 0 && *last == 0) {
        log_error("cannot %s the journal in %s: %s; changes are refused until that works again",
                  verb, state->folder.path, strerror(error));
    } else if (error == 0 && *last != 0) {
        log_info("can %s the journal in %s again", verb, state->folder.path);
    }
    *last = error;
}

static void run_compaction(void *owner) {
    store *state = owner;
    state->compact.ok =
        compaction_run(&state->compact.progress, &state->folder, &state->compact.err);
}

static void postpone_compaction(store *state, const error_info *err) {
    log_warning("compaction failed, and will be tried again: %s", err->message);
    state->next_compaction_ms = uv_now(state->timer.loop) + COMPACTION_RETRY_MS;
    flock(state->backup_lock, LOCK_UN);
    sync_soon(state);
}

static bool wants_compaction(const store_files *files) {
    uint64_t length = files->active.length;
    return files->progress.stage != STAGE_IDLE ||
           (length >= MIN_COMPACTED_SIZE && length >= files->progress.snapshot_size);
}

static void on_compacted(void *owner) {
    store *state = owner;
    if (state->lent) {
        state->compacted_while_lent = true;
        return;
    }
    state->files.progress = state->compact.progress;
    if (state->compact.ok) {
        state->compactions++;
        flock(state->backup_lock, LOCK_UN);
    } else {
        postpone_compaction(state, &state->compact.err);
    }
    if (wants_compaction(&state->files)) {
        sync_soon(state);
    }
    release_if_done(state);
}

static void create_next_journal(store *state) {
    sync_job *job = &state->sync;
    job->created = journal_create(&job->next, &job->active, &state->folder, &job->err);
}

/* Later commits go to the new journal, and the next sync covers both. */
static void finish_rotation(store *state) {
    store_files *files = &state->files;
    journal next = state->sync.next;
    if (!state->sync.created) {
        postpone_compaction(state, &state->sync.err);
        return;
    }
    files->previous = files->active;
    files->active = next;
    files->progress.stage = STAGE_ROTATED;
    files->progress.finished_size = files->previous.length;
    state->before_commit = next.length;
    state->sync_wanted = true;
}

static void rotate(store *state) {
    bool off_loop = state->hooks.paused != NULL && store_may_block(state);
    state->sync = (sync_job){.active = state->files.active, .rotates = off_loop};
    if (off_loop) {
        state->hooks.paused(state->hooks.user, true);
        worker_start(&state->syncer);
    } else {
        create_next_journal(state);
        finish_rotation(state);
    }
}

/* Called after a sync that succeeded, and before the next one starts. */
static void consider_compaction(store *state) {
    if (state->closing || state->compactor.busy || !wants_compaction(&state->files)) {
        return;
    }
    if (state->files.active.needs_truncate ||
        uv_now(state->timer.loop) < state->next_compaction_ms ||
        flock(state->backup_lock, LOCK_EX | LOCK_NB) != 0) {
        sync_soon(state);
    } else if (state->files.progress.stage == STAGE_IDLE) {
        rotate(state);
    } else {
        state->compact.progress = state->files.progress;
        worker_start(&state->compactor);
    }
}

static bool sync_journal(const journal *file, bool rewrite) {
    return (!rewrite || journal_rewrite(file)) && fdatasync(file->fd) == 0;
}

static void run_sync(void *owner) {
    store *state = owner;
    sync_job *job = &state->sync;
    if (job->rotates) {
        create_next_journal(state);
        return;
    }
    bool rotated = job->previous.fd >= 0;
    bool ok = (!rotated || sync_journal(&job->previous, job->rewrite)) &&
              sync_journal(&job->active, job->rewrite) &&
              (!rotated || fsync(state->folder.fd) == 0);
    job->error = ok ? 0 : errno;
}

static void prepare_sync(store *state, bool rewrite) {
    journal *active = &state->files.active;
    if (active->needs_truncate) {
        journal_truncate(active, active->length);
    }
    state->sync = (sync_job){state->files.previous, *active, rewrite, state->commits, 0};
    state->syncing_length = active->length;
    state->sync_started_ns = uv_hrtime();
    state->sync_wanted = false;
}

static void finish_sync(store *state) {
    note_outcome(state, "sync", &state->sync_error, state->sync.error);
    if (state->sync_error == 0) {
        state->files.active.synced = state->syncing_length;
        disk_close(&state->files.previous.fd);
    } else if (!state->compactor.busy) {
        flock(state->backup_lock, LOCK_UN);
    }
    if (state->sync_error != 0 || state->files.active.needs_truncate) {
        sync_soon(state);
    }
}

static void on_rotated(store *state) {
    finish_rotation(state);
    store_sync(state);
    if (!state->closing) {
        state->hooks.paused(state->hooks.user, false);
    }
}

static void on_synced(void *owner) {
    store *state = owner;
    if (state->lent) {
        state->synced_while_lent = true;
        return;
    }
    if (state->sync.rotates) {
        on_rotated(state);
        return;
    }
    finish_sync(state);
    bool ok = state->sync_error == 0;
    uint64_t commit = ok ? state->sync.commit : state->commits;
    if (ok) {
        consider_compaction(state);
    }
    if (state->sync_wanted) {
        store_sync(state);
    }
    if (state->closing) {
        release_if_done(state);
    } else if (state->hooks.synced != NULL) {
        state->hooks.synced(state->hooks.user, commit, ok);
    }
}

uint64_t store_sync(store *state) {
    if (state->lent) {
        state->sync_wanted = true;
        return state->commits_when_lent;
    }
    if (state->syncer.busy) {
        state->sync_wanted = true;
    } else {
        uv_timer_stop(&state->timer);
        prepare_sync(state, state->sync_error != 0);
        worker_start(&state->syncer);
    }
    return state->commits;
}

static bool open_workers(store *state, uv_loop_t *loop, error_info *err) {
    int error = worker_open(&state->syncer, loop);
    error = error != 0 ? error : worker_open(&state->compactor, loop);
    return error == 0 ||
           FAIL(err, ERROR_STORAGE, "cannot start the store's threads: %s", uv_strerror(error));
}

store *store_open(const char *folder, uv_loop_t *loop, const store_hooks *hooks, error_info *err) {
    store *state = malloc(sizeof *state);
    if (state == NULL) {
        error_from_status(err, CLD_NO_MEMORY);
        return NULL;
    }
    *state = (store){
        .backup_lock = -1,
        .hooks = *hooks,
        .files = {.active.fd = -1, .previous.fd = -1},
        .timer.data = state,
        .syncer = {.work = run_sync, .done = on_synced, .owner = state},
        .compactor = {.work = run_compaction, .done = on_compacted, .owner = state},
    };
    uv_timer_init(loop, &state->timer);
    uv_unref((uv_handle_t *)&state->timer);
    /* A limit on file size is then a failed write, like a full disk, and not a fatal signal. */
    (void)signal(SIGXFSZ, SIG_IGN);
    if (!disk_open_folder(&state->folder, folder, "state", err) ||
        !recover(&state->folder, hooks, &state->files, err) ||
        (state->backup_lock = disk_open(&state->folder, BACKUP_LOCK, O_CREAT, err)) < 0 ||
        !open_workers(state, loop, err)) {
        release(state);
        return NULL;
    }
    state->before_commit = state->files.active.length;
    /* The last daemon may have ended before a sync, or after a failed one. */
    prepare_sync(state, true);
    run_sync(state);
    finish_sync(state);
    if (wants_compaction(&state->files)) {
        sync_soon(state);
    }
    return state;
}

void store_add(store *state, const record *change) {
    commit_add(&state->added, change);
}

static long count_sleeps(void) {
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_THREAD, &usage); /* Linux always has this */
    return usage.ru_nvcsw;
}

/* Returns the time. Counting is a system call, so back-to-back writes share one count. */
static uint64_t begin_timed_write(store *state) {
    uint64_t start = uv_hrtime();
    if (start - state->last_write_ns > BACK_TO_BACK_NS) {
        state->sleeps = count_sleeps();
    }
    state->last_write_ns = start;
    return start;
}

/* A write that took long without sleeping was only preempted, which says nothing of the disk. */
static void note_write_time(store *state, uint64_t start) {
    uint64_t end = uv_hrtime();
    if (end - start > SLOW_WRITE_NS + state->added.length * SLOW_WRITE_NS_PER_BYTE &&
        count_sleeps() != state->sleeps) {
        state->slow_until_ns = end + (end - start) * SLOW_HOLD_FACTOR;
    } else {
        state->quick_until_ns = end + QUICK_FOR_NS;
    }
}

bool store_may_block(const store *state) {
    uint64_t now = uv_hrtime();
    return now > state->quick_until_ns || now < state->slow_until_ns ||
           (state->syncer.busy && now - state->sync_started_ns > SLOW_SYNC_NS);
}

void store_lend(store *state) {
    state->status_when_lent = store_get_status(state);
    state->commits_when_lent = state->commits;
    state->lent = true;
}

void store_reclaim(store *state) {
    state->lent = false;
    sync_soon(state);
    if (state->compacted_while_lent) {
        state->compacted_while_lent = false;
        on_compacted(state);
    }
    if (state->synced_while_lent) {
        state->synced_while_lent = false;
        on_synced(state);
    } else if (state->sync_wanted) {
        store_sync(state);
    }
}

static bool write_added(store *state, error_info *err) {
    if (!buffer_check(&state->added, err)) {
        return false;
    }
    if (state->added.length == 0) {
        return true;
    }
    if (state->sync_error == 0) {
        uint64_t start = begin_timed_write(state);
        int error = journal_append(&state->files.active, &state->added) ? 0 : errno;
        note_write_time(state, start);
        if (!buffer_check(&state->added, err)) {
            return false;
        }
        note_outcome(state, "write", &state->write_error, error);
    }
    int error = state->sync_error != 0 ? state->sync_error : state->write_error;
    if (error != 0) {
        return FAIL(err, ERROR_STORAGE,
                    "cannot store the change: %s; nothing was changed, so try again when the "
                    "disk of --state has room and works",
                    strerror(error));
    }
    state->commits++;
    sync_soon(state);
    return true;
}

bool store_commit(store *state, error_info *err) {
    state->before_commit = state->files.active.length;
    bool ok = write_added(state, err);
    if (state->added.capacity > KEPT_BUFFER_SIZE) {
        buffer_free(&state->added);
    }
    buffer_rewind(&state->added, 0);
    return ok;
}

void store_retract(store *state) {
    journal *active = &state->files.active;
    if (state->before_commit == active->length) {
        return;
    }
    if (!journal_truncate(active, state->before_commit)) {
        note_outcome(state, "write", &state->write_error, errno);
    }
    if (state->syncing_length > active->length) {
        state->syncing_length = active->length;
    }
    sync_soon(state);
}

store_status store_get_status(const store *state) {
    if (state->lent) {
        return state->status_when_lent;
    }
    const store_files *files = &state->files;
    return (store_status){
        .bytes =
            files->progress.snapshot_size + files->progress.finished_size + files->active.length,
        .compactions = state->compactions,
        .failing = state->write_error != 0 || state->sync_error != 0,
    };
}

void store_close(store *state) {
    if (state != NULL) {
        state->closing = true;
        store_sync(state);
    }
}
