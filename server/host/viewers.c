#include "server/host/viewers.h"

#include <stdlib.h>

#include "server/base/uv_util.h"
#include "server/record/difference.h"

enum {
    DIFF_STEPS = 300000, /* a diff that takes more is replaced by a listing, which can be paged */
    STEPS_PER_NAME = 5,
    LISTING_BATCH = 16 << 10, /* bytes of names */
};

static void clear_queues(viewer *self) {
    name_queue *queues[] = {&self->put, &self->moved, &self->deleted};
    for (size_t i = 0; i < sizeof queues / sizeof(name_queue *); i++) {
        buffer_free(&queues[i]->names);
        queues[i]->next = 0;
    }
}

void viewer_free(viewer *self) {
    cld_world_destroy(self->copy);
    clear_queues(self);
    *self = (viewer){0};
}

static void expire_idle(uv_timer_t *timer) {
    viewer_table *table = timer->data;
    if (uv_mutex_trylock(&table->lock) != 0) {
        return;
    }
    uint64_t now = uv_hrtime();
    for (viewer *each = table->slots; each < table->slots + MAX_VIEWERS; each++) {
        if (each->version != 0 && (now - each->last_used_ns) / 1000000 >= VIEWER_IDLE_MS) {
            lazy_free_discard(table->freer, each->copy);
            each->copy = NULL;
            viewer_free(each);
        }
    }
    uv_mutex_unlock(&table->lock);
}

bool viewers_open(viewer_table *table, uv_loop_t *loop, lazy_free *freer) {
    uv_timer_t *timer = malloc(sizeof *timer);
    if (timer == NULL || uv_mutex_init(&table->lock) != 0) {
        free(timer);
        return false;
    }
    uv_timer_init(loop, timer);
    uv_unref((uv_handle_t *)timer);
    timer->data = table;
    table->expiry = timer;
    table->freer = freer;
    /* Versions start from the clock, so that one from before a restart means nothing after it. */
    table->last_version = wall_clock_ms() * 100;
    return uv_timer_start(timer, expire_idle, VIEWER_IDLE_MS, VIEWER_IDLE_MS / 4) == 0;
}

viewer viewers_take(viewer_table *table, uint64_t version) {
    viewer taken = {0};
    uv_mutex_lock(&table->lock);
    for (viewer *each = table->slots; version != 0 && each < table->slots + MAX_VIEWERS; each++) {
        if (each->version == version) {
            taken = *each;
            *each = (viewer){0};
        }
    }
    uv_mutex_unlock(&table->lock);
    return taken;
}

uint64_t viewers_next_version(viewer_table *table) {
    return ++table->last_version;
}

void viewers_put(viewer_table *table, viewer *self) {
    uv_mutex_lock(&table->lock);
    /* Versions rise, so the least is the least recently used, or the 0 of a free slot. */
    viewer *slot = table->slots;
    for (viewer *each = table->slots; each < table->slots + MAX_VIEWERS; each++) {
        slot = each->version < slot->version ? each : slot;
    }
    viewer evicted = *slot;
    *slot = *self;
    slot->last_used_ns = uv_hrtime();
    uv_mutex_unlock(&table->lock);
    viewer_free(&evicted);
}

typedef struct differ {
    viewer *viewer;
    cld_work work;
} differ;

static bool queue_difference(void *user, const cld_collider *before, const cld_collider *after) {
    differ *job = user;
    cld_placement placement;
    change_kind kind = difference_as_change(before, after, &placement).kind;
    name_queue *queue = kind == CHANGE_PUT    ? &job->viewer->put
                        : kind == CHANGE_MOVE ? &job->viewer->moved
                                              : &job->viewer->deleted;
    add_string(&queue->names, after != NULL ? after->name : before->name);
    job->work.steps = queue->names.state == BUFFER_OK ? job->work.steps - STEPS_PER_NAME : -1;
    return job->work.steps >= 0;
}

bool viewer_advance(viewer *self, const cld_view *view, bool *full, error_info *err) {
    cld_world *source = (cld_world *)view->world;
    cld_world *copy = NULL;
    if (!succeeded(view->past ? cld_world_snapshot(source, NULL, &copy)
                              : cld_world_create(&(cld_world_options){.base = source}, &copy),
                   err)) {
        return false;
    }
    cld_view target = *view;
    target.world = copy;
    differ job = {self, {.steps = DIFF_STEPS}};
    clear_queues(self);
    *full = self->copy == NULL ||
            cld_view_diff(&self->view, &target, &job.work, queue_difference, &job) != CLD_OK ||
            job.work.steps < 0;
    if (*full) {
        clear_queues(self);
    }
    cld_world_destroy(self->copy);
    self->copy = copy;
    self->view = target;
    self->listing = *full;
    return true;
}

static bool queue_name(void *user, const cld_collider *collider) {
    buffer *names = user;
    add_string(names, collider->name);
    return names->length < LISTING_BATCH && names->state == BUFFER_OK;
}

/* Names have no control characters, so the last one with a byte 1 after it is the next possible. */
static void continue_listing(viewer *self) {
    buffer *names = &self->put.names;
    char from[CLD_MAX_NAME + 2] = "";
    if (names->length > 0) {
        const char *end = memrchr(names->bytes, '\0', names->length - 1);
        const char *last = end != NULL ? end + 1 : names->bytes;
        *stpcpy(from, last) = '\1';
    }
    buffer_rewind(names, 0);
    self->put.next = 0;
    if (cld_view_each(&self->view, from, NULL, queue_name, names) != CLD_OK) {
        names->state = BUFFER_NO_MEMORY;
    }
    self->listing = names->length >= LISTING_BATCH && names->state == BUFFER_OK;
}

const char *viewer_peek(viewer *self, name_queue *queue) {
    if (queue == &self->put && self->listing && queue->next == queue->names.length) {
        continue_listing(self);
    }
    return queue->next < queue->names.length ? queue->names.bytes + queue->next : NULL;
}

void viewer_pop(name_queue *queue) {
    queue->next += strlen(queue->names.bytes + queue->next) + 1;
}

bool viewer_is_behind(viewer *self) {
    return viewer_peek(self, &self->put) != NULL || viewer_peek(self, &self->moved) != NULL ||
           viewer_peek(self, &self->deleted) != NULL;
}

void viewers_close(viewer_table *table) {
    if (table->expiry == NULL) {
        return;
    }
    for (viewer *each = table->slots; each < table->slots + MAX_VIEWERS; each++) {
        viewer_free(each);
    }
    uv_mutex_destroy(&table->lock);
    handle_discard((uv_handle_t *)table->expiry);
}
