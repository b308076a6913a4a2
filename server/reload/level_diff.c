#include "server/reload/level_diff.h"

#include <string.h>

/* A diff may hold MIN_DIFF_STEPS colliders plus 1/LEVEL_FRACTION of the level. It also saves
 * reapplying the overrides, two of which cost about as much as one of its steps. */
enum { MIN_DIFF_STEPS = 256, LEVEL_FRACTION = 16 };

typedef struct comparison {
    level_diff *changes;
    cld_view other;
    size_t room;
    bool failed;
} comparison;

static const char *keep_text(comparison *job, const char *text) {
    const char *copy = text != NULL ? arena_copy(&job->changes->memory, text, strlen(text)) : NULL;
    job->failed |= text != NULL && copy == NULL;
    return copy;
}

static cld_names keep_names(comparison *job, cld_names names) {
    const char **items = arena_array(&job->changes->memory, names.count, sizeof *items);
    job->failed |= items == NULL;
    for (size_t i = 0; items != NULL && i < names.count; i++) {
        items[i] = keep_text(job, names.items[i]);
    }
    return (cld_names){items, names.count};
}

static bool add_step(comparison *job, cld_collider collider) {
    arena *memory = &job->changes->memory;
    level_diff_step *step = arena_alloc(memory, sizeof *step);
    if (step == NULL || job->room-- == 0) {
        job->failed = true;
        return false;
    }
    collider.tags = keep_names(job, collider.tags);
    collider.senses = keep_names(job, collider.senses);
    collider.name = keep_text(job, collider.name);
    collider.data = keep_text(job, collider.data);
    collider.shape = collider.shape != NULL ? cld_shape_retain(collider.shape) : NULL;
    *step = (level_diff_step){job->changes->steps, collider};
    job->changes->steps = step;
    return !job->failed;
}

static bool add_if_changed(void *user, const cld_collider *collider) {
    comparison *job = user;
    cld_collider old;
    return (cld_view_get(&job->other, collider->name, &old) &&
            cld_collider_equal(&old, collider)) ||
           add_step(job, *collider);
}

static bool add_if_removed(void *user, const cld_collider *collider) {
    comparison *job = user;
    cld_body body;
    return cld_view_body(&job->other, collider->name, &body) ||
           add_step(job, (cld_collider){.name = collider->name});
}

static bool compare(comparison *job, const cld_world *walked, const cld_world *other,
                    cld_collider_visitor *visit) {
    cld_view view = cld_world_now(walked);
    job->other = cld_world_now(other);
    return cld_view_each(&view, "", NULL, visit, job) == CLD_OK && !job->failed;
}

bool level_diff_find(level_diff *changes, const cld_world *before, const cld_world *after,
                     size_t override_count) {
    comparison job = {.changes = changes,
                      .room = MIN_DIFF_STEPS + cld_world_count(after) / LEVEL_FRACTION +
                              override_count / 2};
    bool found = compare(&job, after, before, add_if_changed) &&
                 compare(&job, before, after, add_if_removed);
    if (!found) {
        level_diff_free(changes);
    }
    return found;
}

cld_status level_diff_apply_step(cld_world *world, const cld_collider *collider) {
    cld_status status = collider->shape != NULL ? cld_world_put(world, collider, 1, NULL)
                                                : cld_world_delete(world, collider->name);
    return status == CLD_NOT_FOUND ? CLD_OK : status;
}

void level_diff_free(level_diff *changes) {
    for (level_diff_step *step = changes->steps; step != NULL; step = step->next) {
        cld_shape_release(step->collider.shape);
    }
    arena_free(&changes->memory);
    changes->steps = NULL;
}
