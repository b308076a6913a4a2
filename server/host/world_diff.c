#include "server/host/world_diff.h"

#include <string.h>

typedef struct comparison {
    world_diff *changes;
    size_t max_steps;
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
    world_diff_step *step = arena_alloc(memory, sizeof *step);
    if (step == NULL || job->changes->count++ == job->max_steps) {
        job->failed = true;
        return false;
    }
    collider.tags = keep_names(job, collider.tags);
    collider.senses = keep_names(job, collider.senses);
    collider.name = keep_text(job, collider.name);
    collider.data = keep_text(job, collider.data);
    collider.shape = collider.shape != NULL ? cld_shape_retain(collider.shape) : NULL;
    *step = (world_diff_step){job->changes->steps, collider};
    job->changes->steps = step;
    return !job->failed;
}

static bool add_difference(void *job, const cld_collider *before, const cld_collider *after) {
    return add_step(job, after != NULL ? *after : (cld_collider){.name = before->name});
}

bool world_diff_find(world_diff *changes, const cld_world *before, const cld_world *after,
                     size_t max_steps) {
    comparison job = {.changes = changes, .max_steps = max_steps};
    cld_view from = cld_world_now(before);
    cld_view to = cld_world_now(after);
    bool found = cld_view_diff(&from, &to, NULL, add_difference, &job) == CLD_OK && !job.failed;
    if (!found) {
        world_diff_free(changes);
    }
    return found;
}

cld_status world_diff_apply(const world_diff *changes, cld_world *world) {
    cld_status status = CLD_OK;
    for (const world_diff_step *step = changes->steps; step != NULL && status == CLD_OK;
         step = step->next) {
        status = world_diff_apply_step(world, &step->collider);
    }
    return status;
}

cld_status world_diff_apply_step(cld_world *world, const cld_collider *collider) {
    cld_status status = collider->shape != NULL ? cld_world_put(world, collider, 1, NULL)
                                                : cld_world_delete(world, collider->name);
    return status == CLD_NOT_FOUND ? CLD_OK : status;
}

void world_diff_free(world_diff *changes) {
    for (world_diff_step *step = changes->steps; step != NULL; step = step->next) {
        cld_shape_release(step->collider.shape);
    }
    arena_free(&changes->memory);
    *changes = (world_diff){0};
}

typedef struct sampler {
    world_matcher *matcher;
    size_t seen, total;
} sampler;

static bool take_sample(void *user, const cld_collider *collider) {
    sampler *job = user;
    world_matcher *matcher = job->matcher;
    if (job->seen++ * MATCH_SAMPLES >= matcher->count * job->total) {
        matcher->samples[matcher->count++] = *collider;
    }
    return matcher->count < MATCH_SAMPLES;
}

world_matcher world_matcher_make(const cld_world *world) {
    world_matcher matcher = {0};
    sampler job = {&matcher, 0, cld_world_count(world)};
    cld_view now = cld_world_now(world);
    /* After a failure the sample is only smaller. */
    (void)cld_view_each(&now, "", NULL, take_sample, &job);
    matcher.best_score = matcher.count / 2;
    return matcher;
}

bool world_matcher_offer(world_matcher *matcher, const cld_world *candidate) {
    cld_view now = cld_world_now(candidate);
    size_t score = matcher->count;
    for (size_t i = 0; i < matcher->count && score > matcher->best_score; i++) {
        cld_collider found;
        score -= !cld_view_get(&now, matcher->samples[i].name, &found) ||
                 !cld_collider_equal(&found, &matcher->samples[i]);
    }
    bool better = score > matcher->best_score;
    matcher->best_score = better ? score : matcher->best_score;
    return better;
}
