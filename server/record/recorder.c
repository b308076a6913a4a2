#include "server/record/recorder.h"

#include <bsd/sys/queue.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#include "server/base/log.h"
#include "server/base/uv_util.h"
#include "server/record/writer.h"

enum {
    /* An event waits up to POLL_MS in the queue, and then up to FLUSH_MS + POLL_MS in a buffer. */
    POLL_MS = 100,
    FLUSH_MS = 400,
    /* The writer is woken early for a queue of this size, so that it stays in the cache. */
    FULL_QUEUE = 512 << 10,
    /* A recording stops, rather than hold up its match, when the disk is this far behind. */
    MAX_QUEUE = 128 << 20,
    /* Queued bytes of changes between keyframes: about 170 ticks of 64 poses, and more where
     * keyframes would otherwise be much of the file. */
    KEYFRAME_INTERVAL = 512 << 10,
    KEYFRAME_RATIO = 8,
    /* Every recorded match needs the lock to tick, so no more than this is copied under it. */
    MAX_LOCKED_COPY = 64 << 10,
    /* Enough to find that two worlds share all of their memory. */
    SAME_LEVEL_STEPS = 20000,
};

/* What one or more matches started from. It is compressed once for all of them. */
typedef struct shared_level {
    LIST_ENTRY(shared_level) links;
    size_t users;
    cld_world *world;
    buffer frame; /* the writer's; empty until it is first written */
    char base[];  /* the name of the world that it was copied from */
} shared_level;

typedef enum item_kind {
    ITEM_BEGIN,
    ITEM_CHANGE,
    ITEM_SHOT,
    ITEM_KEYFRAME,
    ITEM_STOP,
    ITEM_FINISH,
} item_kind;

typedef struct queue_item {
    struct queue_item *next;
    recording *owner;
    item_kind kind;
    union {
        match_change *change;
        byte_span shot; /* the item owns one above MAX_LOCKED_COPY */
        cld_world *keyframe;
        const char *reason; /* of a stop */
    };
} queue_item;

typedef struct queue {
    queue_item *first, *last;
    arena memory;
    size_t bytes; /* an estimate */
} queue;

struct recording {
    recorder *owner;
    shared_level *level;
    LIST_ENTRY(recording) links;
    atomic_bool stopped;
    atomic_size_t keyframe_size;
    queue_item begin, stop, finish; /* here, so that queueing them can't fail */

    /* The world's thread's: */
    size_t since_keyframe;

    /* The writer thread's: */
    recording_writer writer;
    buffer info;
    bool ended;        /* nothing more is to be written */
    uint64_t flush_at; /* in uv_hrtime's time; 0 unless it is in `unflushed` */
    TAILQ_ENTRY(recording) unflushed_links;
    char world[];
};

struct recorder {
    uv_mutex_t lock; /* guards from here to `status`, and `users` of each level */
    uv_cond_t wake;
    queue filling;
    bool asleep; /* the writer has nothing to flush, and so waits with no timeout */
    bool closing;
    LIST_HEAD(, shared_level) levels; /* newest first */
    LIST_HEAD(, recording) recordings;
    recorder_status status;

    uint64_t last_name_time;
    bool has_thread;
    uv_thread_t thread;

    /* The writer thread's: */
    writer_context context;
    TAILQ_HEAD(, recording) unflushed; /* by `flush_at` */
};

/* The writer thread. */

static void unschedule_flush(recording *self) {
    if (self->flush_at != 0) {
        TAILQ_REMOVE(&self->owner->unflushed, self, unflushed_links);
        self->flush_at = 0;
    }
}

/* With a `failure` the match goes on, and a restart must not restore it as it was until now. */
static void end_recording(recording *self, const char *failure) {
    recorder *owner = self->owner;
    self->ended = true;
    atomic_store(&self->stopped, true);
    unschedule_flush(self);
    writer_finish(&self->writer, &owner->context);
    writer_free(&self->writer);
    uv_mutex_lock(&owner->lock);
    owner->status.active--;
    owner->status.stopped += failure != NULL;
    uv_mutex_unlock(&owner->lock);
    if (failure != NULL) {
        log_error("the recording of world \"%s\" stopped: %s; the match goes on, and will not "
                  "survive a restart",
                  self->world, failure);
    } else {
        log_info("recorded world \"%s\" in %s/%s", self->world, owner->context.folder.disk.path,
                 self->writer.name.text);
    }
}

static void flush_recording(recording *self) {
    error_info err;
    unschedule_flush(self);
    if (!writer_flush(&self->writer, &self->owner->context, &err)) {
        end_recording(self, err.message);
    }
}

static void free_recording(recording *self) {
    shared_level *level = self->level;
    uv_mutex_lock(&self->owner->lock);
    LIST_REMOVE(self, links);
    bool unused = --level->users == 0;
    if (unused) {
        LIST_REMOVE(level, links);
    }
    uv_mutex_unlock(&self->owner->lock);
    if (unused) {
        cld_world_destroy(level->world);
        buffer_free(&level->frame);
        free(level);
    }
    writer_free(&self->writer);
    buffer_free(&self->info);
    free(self);
}

static bool write_item(recording *self, const queue_item *item, error_info *err) {
    recording_writer *writer = &self->writer;
    writer_context *context = &self->owner->context;
    shared_level *level = self->level;
    size_t size = 0;
    switch (item->kind) {
    case ITEM_BEGIN:
        return writer_begin(writer, context, &self->info, level->world, &level->frame, err);
    case ITEM_CHANGE:
        return writer_add_change(writer, context, item->change, err);
    case ITEM_SHOT:
        return writer_add_shot(writer, context, item->shot, err);
    case ITEM_KEYFRAME:
        if (!writer_add_keyframe(writer, context, level->world, item->keyframe, &size, err)) {
            return false;
        }
        atomic_store(&self->keyframe_size, size);
        return true;
    case ITEM_STOP:
        return writer_flush(writer, context, err) && FAIL(err, ERROR_STORAGE, "%s", item->reason);
    case ITEM_FINISH:
        break;
    }
    return writer_flush(writer, context, err);
}

static void run_item(const queue_item *item) {
    recording *self = item->owner;
    error_info err;
    if (!self->ended && !write_item(self, item, &err)) {
        end_recording(self, err.message);
    } else if (!self->ended && item->kind == ITEM_FINISH) {
        end_recording(self, NULL);
    } else if (!self->ended && self->flush_at == 0) {
        self->flush_at = uv_hrtime() + UINT64_C(1000000) * FLUSH_MS;
        TAILQ_INSERT_TAIL(&self->owner->unflushed, self, unflushed_links);
    }
    if (item->kind == ITEM_CHANGE) {
        change_release_shapes(item->change);
    } else if (item->kind == ITEM_SHOT && item->shot.length > MAX_LOCKED_COPY) {
        free((char *)item->shot.bytes);
    } else if (item->kind == ITEM_KEYFRAME) {
        cld_world_destroy(item->keyframe);
    } else if (item->kind == ITEM_FINISH) {
        free_recording(self);
    }
}

static void flush_until(recorder *self, uint64_t time) {
    while (!TAILQ_EMPTY(&self->unflushed) && TAILQ_FIRST(&self->unflushed)->flush_at <= time) {
        flush_recording(TAILQ_FIRST(&self->unflushed));
    }
}

/* Waits for work, and swaps the empty `batch` for the queue. False once closing. */
static bool take_batch(recorder *self, queue *batch) {
    uv_mutex_lock(&self->lock);
    self->status.bytes = self->context.folder.bytes;
    self->status.deleted = self->context.folder.deleted;
    self->asleep = self->filling.first == NULL && TAILQ_EMPTY(&self->unflushed);
    if (self->asleep && !self->closing) {
        uv_cond_wait(&self->wake, &self->lock);
    } else if (self->filling.bytes < FULL_QUEUE && !self->closing) {
        (void)uv_cond_timedwait(&self->wake, &self->lock, UINT64_C(1000000) * POLL_MS);
    }
    queue taken = self->filling;
    self->filling = *batch;
    *batch = taken;
    bool running = !self->closing;
    uv_mutex_unlock(&self->lock);
    return running;
}

static void run_writer(void *argument) {
    recorder *self = argument;
    queue batch = {0};
    folder_enforce_limit(&self->context.folder);
    for (bool running = true; running;) {
        running = take_batch(self, &batch);
        for (const queue_item *item = batch.first, *next = NULL; item != NULL; item = next) {
            next = item->next;
            run_item(item);
        }
        arena_reset(&batch.memory);
        batch = (queue){.memory = batch.memory};
        flush_until(self, running ? uv_hrtime() : UINT64_MAX);
        folder_enforce_limit(&self->context.folder);
    }
    arena_free(&batch.memory);
}

/* The threads that change worlds. The helpers here need the lock. */

static void push(recording *self, queue_item *item, queue_item value, size_t bytes) {
    recorder *owner = self->owner;
    queue *filling = &owner->filling;
    *item = value;
    item->owner = self;
    *(filling->first != NULL ? &filling->last->next : &filling->first) = item;
    filling->last = item;
    bool was_full = filling->bytes >= FULL_QUEUE;
    filling->bytes += sizeof *item + bytes;
    if (owner->asleep || (!was_full && filling->bytes >= FULL_QUEUE)) {
        owner->asleep = false;
        uv_cond_signal(&owner->wake);
    }
}

static void stop(recording *self, const char *reason) {
    if (!atomic_exchange(&self->stopped, true)) {
        push(self, &self->stop, (queue_item){.kind = ITEM_STOP, .reason = reason}, 0);
    }
}

/* An item followed by `size` more bytes, or NULL after stopping the recording. */
static queue_item *allocate_item(recording *self, size_t size) {
    queue *filling = &self->owner->filling;
    bool behind = filling->bytes > MAX_QUEUE;
    queue_item *item = behind ? NULL : arena_alloc(&filling->memory, sizeof *item + size);
    if (item == NULL) {
        stop(self, behind ? "the disk is too slow" : "out of memory");
    }
    return item;
}

static size_t estimate_size(const match_change *change) {
    enum { TYPICAL_NAME = 8 };
    size_t size = sizeof *change + change->tick.pose_count * (sizeof(cld_placement) + TYPICAL_NAME);
    for (size_t i = 0; i < change->collider_count; i++) {
        const cld_collider *each = &change->colliders[i];
        cld_shape_def def = cld_shape_describe(each->shape);
        size += 2 * sizeof *each + (each->data != NULL ? strlen(each->data) : 0) +
                def.point_count * sizeof(cld_vec) + def.part_count * sizeof(cld_part) +
                def.grid.columns * def.grid.rows / 8;
    }
    return size;
}

/* NULL without memory. */
static match_change *copy_change(const match_change *change, arena *memory) {
    match_change *copy = arena_alloc(memory, sizeof *copy);
    if (copy != NULL && !change_copy(copy, change, memory)) {
        change_release_shapes(copy);
        return NULL;
    }
    return copy;
}

static void push_change(recording *self, match_change *copy, size_t size) {
    if (copy == NULL) {
        stop(self, "out of memory");
        return;
    }
    queue_item *item = allocate_item(self, 0);
    if (item == NULL) {
        change_release_shapes(copy);
        return;
    }
    self->since_keyframe += size;
    push(self, item, (queue_item){.kind = ITEM_CHANGE, .change = copy}, size);
}

static void push_keyframe_if_due(recording *self, cld_world *world) {
    if (self->since_keyframe < KEYFRAME_INTERVAL ||
        self->since_keyframe < KEYFRAME_RATIO * atomic_load(&self->keyframe_size)) {
        return;
    }
    /* Without memory for it, the next tick tries again. */
    queue_item *item = allocate_item(self, 0);
    cld_world *copy = NULL;
    if (item != NULL && cld_world_create(&(cld_world_options){.base = world}, &copy) == CLD_OK) {
        self->since_keyframe = 0;
        push(self, item, (queue_item){.kind = ITEM_KEYFRAME, .keyframe = copy}, 0);
    }
}

bool recording_has_stopped(const recording *self) {
    return atomic_load_explicit(&self->stopped, memory_order_relaxed);
}

void recording_add_change(recording *self, const match_change *change, cld_world *world) {
    if (recording_has_stopped(self)) {
        return;
    }
    size_t size = estimate_size(change);
    arena apart = {0};
    match_change *copy = size > MAX_LOCKED_COPY ? copy_change(change, &apart) : NULL;
    uv_mutex_lock(&self->owner->lock);
    arena *memory = &self->owner->filling.memory;
    if (size > MAX_LOCKED_COPY) {
        arena_adopt(memory, &apart);
    } else {
        copy = copy_change(change, memory);
    }
    push_change(self, copy, size);
    if (change->kind == CHANGE_TICK) {
        push_keyframe_if_due(self, world);
    }
    uv_mutex_unlock(&self->owner->lock);
}

void recording_add_shot(recording *self, buffer *encoded) {
    if (recording_has_stopped(self)) {
        return;
    }
    byte_span shot = {encoded->bytes, encoded->length};
    bool copied = shot.length <= MAX_LOCKED_COPY;
    uv_mutex_lock(&self->owner->lock);
    queue_item *item = allocate_item(self, copied ? shot.length : 0);
    if (shot.length == 0) {
        stop(self, "out of memory");
    } else if (item != NULL && copied) {
        shot.bytes = memcpy(item + 1, shot.bytes, shot.length);
        push(self, item, (queue_item){.kind = ITEM_SHOT, .shot = shot}, shot.length);
    } else if (item != NULL) {
        *encoded = (buffer){0};
        push(self, item, (queue_item){.kind = ITEM_SHOT, .shot = shot}, shot.length);
    }
    uv_mutex_unlock(&self->owner->lock);
}

void recording_finish(recording *self) {
    recorder *owner = self->owner;
    uv_mutex_lock(&owner->lock);
    push(self, &self->finish, (queue_item){.kind = ITEM_FINISH}, 0);
    uv_mutex_unlock(&owner->lock);
}

/* Starting and stopping, on the event loop. */

static bool note_difference(void *differs, const cld_collider *before, const cld_collider *after) {
    (void)before, (void)after;
    *(bool *)differs = true;
    return false;
}

static bool is_same_level(const shared_level *level, const cld_world *world) {
    cld_view kept = cld_world_now(level->world), wanted = cld_world_now(world);
    cld_work work = {.steps = SAME_LEVEL_STEPS};
    bool differs = false;
    return cld_view_diff(&kept, &wanted, &work, note_difference, &differs) == CLD_OK && !differs;
}

/* Needs the lock. Compares only with the last level that was taken from the same base. */
static shared_level *share_level(recorder *self, const char *base, cld_world *world) {
    shared_level *level = LIST_FIRST(&self->levels);
    while (level != NULL && strcmp(level->base, base) != 0) {
        level = LIST_NEXT(level, links);
    }
    if (level != NULL && is_same_level(level, world)) {
        return level;
    }
    level = calloc(1, sizeof *level + strlen(base) + 1);
    if (level == NULL ||
        cld_world_create(&(cld_world_options){.base = world}, &level->world) != CLD_OK) {
        free(level);
        return NULL;
    }
    memcpy(level->base, base, strlen(base) + 1);
    LIST_INSERT_HEAD(&self->levels, level, links);
    return level;
}

static recording *add_recording(recorder *self, const match_info *info, cld_world *level) {
    recording *made = calloc(1, sizeof *made + strlen(info->world) + 1);
    if (made == NULL) {
        return NULL;
    }
    made->owner = self;
    memcpy(made->world, info->world, strlen(info->world) + 1);
    uv_mutex_lock(&self->lock);
    made->level = share_level(self, info->base != NULL ? info->base : "", level);
    if (made->level != NULL) {
        made->level->users++;
        self->status.active++;
        LIST_INSERT_HEAD(&self->recordings, made, links);
    } else {
        free(made);
        made = NULL;
    }
    uv_mutex_unlock(&self->lock);
    return made;
}

recording *recording_start(recorder *self, const match_info *info, cld_world *world) {
    buffer text = {0};
    match_info_encode(&text, info);
    recording *made = text.state == BUFFER_OK ? add_recording(self, info, world) : NULL;
    if (made == NULL) {
        buffer_free(&text);
        return NULL;
    }
    uint64_t now = wall_clock_ms();
    self->last_name_time = now > self->last_name_time ? now : self->last_name_time + 1;
    made->writer.name = folder_name_for(info->world, self->last_name_time);
    made->info = text;
    uv_mutex_lock(&self->lock);
    push(made, &made->begin, (queue_item){.kind = ITEM_BEGIN}, 0);
    uv_mutex_unlock(&self->lock);
    return made;
}

recording *recording_resume(recorder *self, const recording_name *name,
                            const recording_reader *reader, cld_world *level) {
    recording *made = add_recording(self, &reader->info, level);
    if (made != NULL) {
        chunk_label last = reader_last_label(reader);
        made->writer = (recording_writer){
            .name = *name, .size = reader->size, .written = last, .pending = last};
        /* Or frequent restarts would put the next keyframe off for ever. */
        made->since_keyframe = KEYFRAME_INTERVAL;
    }
    return made;
}

recorder *recorder_open(const char *path, uint64_t limit, error_info *err) {
    recorder *self = calloc(1, sizeof *self);
    if (self == NULL || uv_mutex_init(&self->lock) != 0 || uv_cond_init(&self->wake) != 0) {
        free(self);
        error_from_status(err, CLD_NO_MEMORY);
        return NULL;
    }
    TAILQ_INIT(&self->unflushed);
    self->context.folder.limit = limit;
    if (!disk_open_folder(&self->context.folder.disk, path, "record", err) ||
        !((self->context.compressor = ZSTD_createCCtx()) != NULL || FAIL_MEMORY(err))) {
        recorder_close(self);
        return NULL;
    }
    return self;
}

record_folder *recorder_folder(recorder *self) {
    return &self->context.folder;
}

bool recorder_start(recorder *self, error_info *err) {
    int error = uv_thread_create(&self->thread, run_writer, self);
    self->has_thread = error == 0;
    return self->has_thread ||
           FAIL(err, ERROR_BUSY, "can't start the recorder's thread: %s", uv_strerror(error));
}

recorder_status recorder_get_status(recorder *self) {
    uv_mutex_lock(&self->lock);
    recorder_status status = self->status;
    uv_mutex_unlock(&self->lock);
    return status;
}

void recorder_close(recorder *self) {
    if (self == NULL) {
        return;
    }
    if (self->has_thread) {
        uv_mutex_lock(&self->lock);
        self->closing = true;
        uv_cond_signal(&self->wake);
        uv_mutex_unlock(&self->lock);
        uv_thread_join(&self->thread);
    }
    for (recording *each = LIST_FIRST(&self->recordings), *next = NULL; each != NULL; each = next) {
        next = LIST_NEXT(each, links);
        free_recording(each);
    }
    arena_free(&self->filling.memory);
    buffer_free(&self->context.frame);
    buffer_free(&self->context.commit);
    ZSTD_freeCCtx(self->context.compressor);
    disk_close_folder(&self->context.folder.disk);
    uv_cond_destroy(&self->wake);
    uv_mutex_destroy(&self->lock);
    free(self);
}
