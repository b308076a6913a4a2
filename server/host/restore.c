#include "server/host/restore.h"

#include <assert.h>
#include <stdlib.h>
#include <zlib.h>

#include "server/base/log.h"
#include "server/host/lifecycle.h"
#include "server/host/mutations.h"
#include "server/host/overrides.h"
#include "server/json/collider_json.h"

enum {
    SHAPE_CACHE_SIZE = 4096,
    /* Looking for a world to share memory with costs a pass over the world. That pays if it has
     * this many colliders of its own, and they are 1/OWN_FRACTION of it. */
    MIN_OWN_COLLIDERS = 16,
    OWN_FRACTION = 16,
};

struct restorer {
    registry *host;
    arena memory; /* for one record */
    /* What the records are for: a world or an image. */
    hosted_world *world;
    world_image *image;
    size_t puts;
    cld_world *restored[MAX_MATCH_CANDIDATES]; /* a ring of the last that had much of their own */
    size_t restored_count;
    cld_shape *shapes[SHAPE_CACHE_SIZE]; /* direct-mapped, to intern equal shapes */
};

restorer *restore_begin(registry *host) {
    restorer *self = calloc(1, sizeof *self);
    if (self != NULL) {
        self->host = host;
    }
    return self;
}

static cld_world *content_of(const restorer *self) {
    assert(self->image != NULL || self->world != NULL);
    return self->image != NULL ? self->image->content : self->world->live;
}

static quota *quota_of(const restorer *self) {
    return self->image != NULL ? self->image->memory : self->world->memory;
}

static cld_world *find_similar(const restorer *self, const cld_world *content) {
    world_matcher matcher = world_matcher_make(content);
    cld_world *best = NULL;
    hosted_world *world = NULL;
    LIST_FOREACH(world, &self->host->with_files, file_links) {
        if (world_matcher_offer(&matcher, world->files.world)) {
            best = world->files.world;
        }
    }
    for (size_t i = 0; i < self->restored_count && i < MAX_MATCH_CANDIDATES; i++) {
        if (world_matcher_offer(&matcher, self->restored[i])) {
            best = self->restored[i];
        }
    }
    return best;
}

/* Rebuilds the content as a copy of `similar` plus the changes. */
static cld_status rebase(const restorer *self, cld_world *similar, const world_diff *changes) {
    QUOTA_SCOPE(quota_of(self), QUOTA_UNLIMITED);
    cld_world *rebuilt = NULL;
    cld_handover *handover = NULL;
    cld_status status = registry_make_core_world(self->host, quota_of(self), similar, 0, &rebuilt);
    status = status == CLD_OK ? world_diff_apply(changes, rebuilt) : status;
    status = status == CLD_OK ? cld_handover_prepare(content_of(self), rebuilt, &handover) : status;
    if (status == CLD_OK) {
        cld_handover_commit(handover);
    }
    cld_world_destroy(rebuilt);
    return status;
}

static bool has_much_of_its_own(const cld_world *content, size_t own) {
    return own >= MIN_OWN_COLLIDERS && own >= cld_world_count(content) / OWN_FRACTION;
}

/* An image and the world that it was taken from are stored apart, and version 1 stored each copy
 * whole. So what they shared is found again by comparing them. */
static cld_status share_memory(restorer *self) {
    cld_world *content = content_of(self);
    size_t own = self->puts;
    cld_world *similar = has_much_of_its_own(content, own) ? find_similar(self, content) : NULL;
    world_diff changes = {0};
    cld_status status = CLD_OK;
    if (similar != NULL && world_diff_find(&changes, similar, content, own - 1)) {
        status = rebase(self, similar, &changes);
        own = changes.count;
    }
    world_diff_free(&changes);
    if (has_much_of_its_own(content, own)) {
        self->restored[self->restored_count++ % MAX_MATCH_CANDIDATES] = content;
    }
    return status;
}

static bool finish_world(restorer *self, error_info *err) {
    cld_status status = self->puts > 0 ? share_memory(self) : CLD_OK;
    if (self->world != NULL) {
        account_admit(&self->world->memory->own);
        self->world->was_copied = true; /* a later one may share its memory */
    }
    self->world = NULL;
    self->image = NULL;
    self->puts = 0;
    return succeeded(status, err);
}

static bool read_options(restorer *self, const char *text, world_plan *plan, bool *y_down,
                         error_info *err) {
    static const char *const KEYS[] = {"history", "ttl", "y_down", "base"};
    const cJSON *found[4];
    double history = CLD_DEFAULT_HISTORY;
    value_reader values = {.memory = &self->memory, .err = err, .code = ERROR_STORAGE};
    const cJSON *json = json_parse_line(text, strlen(text), &self->memory, err);
    if (json == NULL || !read_members(&values, json, "options", NAMES_OF(KEYS), found) ||
        (found[0] != NULL &&
         !read_integer(&values, found[0], KEYS[0], 0, CLD_MAX_HISTORY, &history)) ||
        (found[1] != NULL && !read_length(&values, found[1], KEYS[1], &plan->ttl)) ||
        (found[2] != NULL && !read_bool(&values, found[2], KEYS[2], y_down))) {
        return false;
    }
    plan->history = (uint32_t)history;
    if (found[3] != NULL && found[3]->type == cJSON_String) {
        plan->image = (world_image *)name_set_find(&self->host->images, found[3]->valuestring);
    }
    return found[3] == NULL || plan->image != NULL ||
           FAIL(err, ERROR_STORAGE, "the image of its base is missing");
}

/* Its first reference is the restorer's. */
static bool create_image(restorer *self, const char *name, world_image *parent, error_info *err) {
    registry *host = self->host;
    self->image = images_add(&host->images, &host->pool, name, parent);
    if (self->image == NULL) {
        return FAIL_MEMORY(err);
    }
    QUOTA_SCOPE(self->image->memory, QUOTA_UNLIMITED);
    return succeeded(registry_make_core_world(host, self->image->memory,
                                              parent != NULL ? parent->content : NULL, 0,
                                              &self->image->content),
                     err);
}

typedef struct overlay {
    hosted_world *world;
    error_info *err;
    bool ok;
} overlay;

static bool put_over_files(void *user, const cld_collider *collider) {
    overlay *job = user;
    job->ok = change_put(job->world, collider, 1, NULL, job->err);
    return job->ok;
}

static bool lay_over_files(hosted_world *world, world_image *image, error_info *err) {
    log_warning("world \"%s\" was created by a client, and now has files too; what was stored "
                "is laid over them",
                world->name);
    if (image == NULL) {
        return true;
    }
    world->image = image;
    image->references++;
    QUOTA_SCOPE(world->memory, QUOTA_UNLIMITED);
    overlay job = {world, err, true};
    cld_view content = cld_world_now(image->content);
    return succeeded(cld_view_each(&content, "", NULL, put_over_files, &job), err) && job.ok;
}

static bool restore_create(restorer *self, const record *change, error_info *err) {
    world_plan plan = {.name = change->world, .durable = true, .policy = QUOTA_UNLIMITED};
    bool y_down = false;
    if (!read_options(self, change->text, &plan, &y_down, err)) {
        return false;
    }
    if (is_image_name(change->world)) {
        return create_image(self, change->world, plan.image, err);
    }
    self->world = registry_find(self->host, change->world);
    if (self->world != NULL) {
        return lay_over_files(self->world, plan.image, err);
    }
    self->world = lifecycle_add(self->host, &plan, err);
    if (self->world != NULL) {
        self->world->files.y_down = y_down;
    }
    return self->world != NULL;
}

/* Takes over the reference. The result lasts until the next call. */
static cld_shape *intern_shape(restorer *self, cld_shape *shape) {
    cld_body body = cld_body_make(shape, (cld_pose){0}, CLD_FIT_EXACT);
    cld_bounds bounds = cld_body_bounds(&body);
    size_t hash = crc32_z(cld_shape_describe(shape).type, (const Bytef *)&bounds, sizeof bounds);
    cld_shape **cached = &self->shapes[hash % SHAPE_CACHE_SIZE];
    if (*cached != NULL && cld_shape_equal(*cached, shape)) {
        cld_shape_release(shape);
    } else {
        cld_shape_release(*cached);
        *cached = shape;
    }
    return *cached;
}

static bool restore_put(restorer *self, const record *change, error_info *err) {
    collider_reader reader = {
        .memory = &self->memory, .allocator = &quota_of(self)->allocator, .err = err};
    cld_collider collider = {.name = change->name};
    const cJSON *json = json_parse_line(change->text, strlen(change->text), &self->memory, err);
    if (json == NULL || !collider_read(&reader, json, &collider)) {
        return false;
    }
    collider.pose = change->pose;
    collider.shape = intern_shape(self, collider.shape);
    self->puts++;
    return self->world != NULL
               ? change_put(self->world, &collider, 1, NULL, err)
               : succeeded(cld_world_put(content_of(self), &collider, 1, NULL), err);
}

/* The level files may lack the name at present; the override is kept in case it returns. */
static bool restore_override(restorer *self, const record *change, error_info *err) {
    bool moved = change->type == RECORD_MOVE;
    cld_status status = moved ? cld_world_move(content_of(self), change->name, change->pose)
                              : cld_world_delete(content_of(self), change->name);
    if (status != CLD_NOT_FOUND && !succeeded(status, err)) {
        return false;
    }
    if (self->world == NULL) {
        return true;
    }
    if (!overrides_reserve(self->world, change->name)) {
        return FAIL_MEMORY(err);
    }
    if (moved) {
        overrides_note_move(self->world, change->name, change->pose);
    } else {
        overrides_note(self->world, change->name, OVERRIDE_DELETED);
    }
    return true;
}

/* For a world with no CREATE, which is one from the command line. */
static bool find_world(restorer *self, const char *name, error_info *err) {
    self->world = registry_find(self->host, name);
    if (self->world == NULL) {
        log_warning("world \"%s\" has stored changes but no files; they are kept until it has "
                    "files again, or is dropped",
                    name);
        self->world = registry_add_unmounted(self->host, name, err);
    }
    return self->world != NULL;
}

static bool apply_record(restorer *self, const record *change, error_info *err) {
    const char *current = self->image != NULL   ? self->image->name
                          : self->world != NULL ? self->world->name
                                                : "";
    bool first = strcmp(current, change->world) != 0;
    if (first && !finish_world(self, err)) {
        return false;
    }
    if (change->type == RECORD_CREATE) {
        return restore_create(self, change, err);
    }
    if (self->world == NULL && self->image == NULL && !find_world(self, change->world, err)) {
        return false;
    }
    if (self->image != NULL && self->image->parent != NULL) {
        self->image->chain_changes++;
    }
    QUOTA_SCOPE(quota_of(self), QUOTA_UNLIMITED);
    return change->type == RECORD_PUT ? restore_put(self, change, err)
                                      : restore_override(self, change, err);
}

bool restore_record(restorer *self, const record *change, error_info *err) {
    bool restored = apply_record(self, change, err);
    arena_reset(&self->memory);
    if (!restored) {
        error_prefix(err, "restoring \"%s\" of world \"%s\": ",
                     change->name != NULL ? change->name : "the options", change->world);
    }
    return restored;
}

bool restore_end(restorer *self, bool ok, error_info *err) {
    registry *host = self->host;
    ok = ok && finish_world(self, err);
    /* Oldest first: releasing an image can free only that one and older ones. */
    for (name_entry *entry = name_set_from(&host->images, ""), *next = NULL; entry != NULL;
         entry = next) {
        next = name_set_next(entry);
        images_release(&host->images, (world_image *)entry, NULL);
    }
    for (size_t i = 0; i < SHAPE_CACHE_SIZE; i++) {
        cld_shape_release(self->shapes[i]);
    }
    account_admit(&host->pool);
    arena_free(&self->memory);
    free(self);
    return ok;
}
