#include "server/host/mutations.h"

#include "server/host/matches.h"
#include "server/host/overrides.h"
#include "server/host/persist.h"

enum {
    STEPS_PER_OVERRIDE = 100, /* to reserve an override and to record it */
    STEPS_PER_LOOKUP = 12,    /* in a prefetched batch */
    NAMES_AT_ONCE = 32,       /* that cld_world_prefetch remembers */
};

/* Changes are journaled before they are applied, so a failed one is retracted. */
static bool applied(hosted_world *world, cld_status status, error_info *err) {
    if (status != CLD_OK) {
        persist_retract(world);
    }
    return succeeded(status, err);
}

static bool find_in_files(const hosted_world *world, const char *name, cld_collider *collider) {
    if (world->files.world == NULL) {
        return false;
    }
    cld_view files = cld_world_now(world->files.world);
    return cld_view_get(&files, name, collider);
}

/* Uses cld_view_body, which benefits from cld_world_prefetch. */
static bool has_name(const cld_world *content, const char *name) {
    cld_view now = cld_world_now(content);
    cld_body body;
    return cld_view_body(&now, name, &body);
}

static bool is_in_files(const hosted_world *world, const char *name) {
    return world->files.world != NULL && has_name(world->files.world, name);
}

static bool is_in_image(const hosted_world *world, const char *name) {
    return world->image != NULL && has_name(world->image->content, name);
}

bool change_put(hosted_world *world, const cld_collider *colliders, size_t count, cld_work *work,
                error_info *err) {
    if (world->keeps_overrides && !afford(work, count * STEPS_PER_OVERRIDE, err)) {
        return false;
    }
    size_t reserved = 0;
    while (reserved < count && overrides_reserve(world, colliders[reserved].name)) {
        reserved++;
    }
    bool done = (reserved == count || FAIL_MEMORY(err)) &&
                persist_put(world, colliders, count, err) &&
                applied(world, cld_world_put(world->live, colliders, count, work), err);
    for (size_t i = 0; i < reserved; i++) {
        if (done) {
            overrides_note(world, colliders[i].name, OVERRIDE_PUT);
        } else {
            overrides_release(world, colliders[i].name);
        }
    }
    if (done) {
        match_note_change(world, &(match_change){CHANGE_PUT, colliders, count});
    }
    return done;
}

static void note_moves(hosted_world *world, const cld_placement *poses, size_t count) {
    match_note_change(world,
                      &(match_change){CHANGE_MOVE, .tick = {.poses = poses, .pose_count = count}});
}

bool change_move(hosted_world *world, const char *name, cld_pose pose, error_info *err) {
    /* Any other collider was put by a client, and already has an override. */
    bool from_files = is_in_files(world, name);
    bool done = (!from_files || overrides_reserve(world, name) || FAIL_MEMORY(err)) &&
                persist_note(world, RECORD_MOVE, name, pose, err) &&
                applied(world, cld_world_move(world->live, name, pose), err);
    if (from_files && done) {
        overrides_note_move(world, name, pose);
    } else if (from_files) {
        overrides_release(world, name);
    }
    if (done) {
        note_moves(world, &(cld_placement){name, pose}, 1);
    }
    return done;
}

bool change_delete(hosted_world *world, const char *name, error_info *err) {
    /* Only names that a reload or a restart would bring back need a tombstone; short-lived
     * colliders leave none. */
    bool from_files = is_in_files(world, name);
    record_type type = from_files || is_in_image(world, name) ? RECORD_DELETE : RECORD_FORGET;
    QUOTA_SCOPE(world->memory, QUOTA_SHRINK);
    bool done = (overrides_reserve(world, name) || FAIL_MEMORY(err)) &&
                persist_note(world, type, name, (cld_pose){0}, err) &&
                applied(world, cld_world_delete(world->live, name), err);
    if (done) {
        overrides_note(world, name, from_files ? OVERRIDE_DELETED : OVERRIDE_NONE);
        match_note_change(world, &(match_change){CHANGE_DELETE, .name = name});
    } else {
        overrides_release(world, name);
    }
    return done;
}

static bool revert_to_base(hosted_world *world, const char *name, cld_work *work, error_info *err) {
    cld_view base = cld_world_now(world->base);
    cld_collider original;
    if (!cld_view_get(&base, name, &original)) {
        return FAIL(err, ERROR_UNKNOWN_COLLIDER,
                    "the base of world \"%s\" had no collider \"%s\" to go back to; \"delete\" "
                    "removes one that was put",
                    world->name, name);
    }
    return change_put(world, &original, 1, work, err);
}

bool change_revert(hosted_world *world, const char *name, cld_work *work, error_info *err) {
    if (world->base != NULL) {
        return revert_to_base(world, name, work, err);
    }
    cld_collider original;
    bool from_files = find_in_files(world, name, &original);
    const override *change = overrides_find(world, name);
    if (!from_files && (change == NULL || change->kind == OVERRIDE_PUT)) {
        return FAIL(err, ERROR_UNKNOWN_COLLIDER,
                    "no file of world \"%s\" has a collider \"%s\" to go back to; \"delete\" "
                    "removes one that was put",
                    world->name, name);
    }
    if (change == NULL) {
        return true;
    }
    /* Forgetting the name would bring back the image's collider, not the file's. */
    bool stored = !is_in_image(world, name)
                      ? persist_note(world, RECORD_FORGET, name, (cld_pose){0}, err)
                  : from_files ? persist_put(world, &original, 1, err)
                               : persist_note(world, RECORD_DELETE, name, (cld_pose){0}, err);
    if (!stored ||
        (from_files && !applied(world, cld_world_put(world->live, &original, 1, work), err))) {
        return false;
    }
    overrides_note(world, name, OVERRIDE_NONE);
    return true;
}

static void prefetch_placements(cld_world *world, const cld_tick *tick, size_t start) {
    const char *names[NAMES_AT_ONCE];
    size_t count = 0;
    for (; count < NAMES_AT_ONCE && start + count < tick->pose_count; count++) {
        names[count] = tick->poses[start + count].name;
    }
    cld_world_prefetch(world, (cld_names){names, count});
}

/* A door that a tick opened stays open through a reload, so it needs an override. Pass `*reserved`
 * to finish_placements, whatever the status. */
static cld_status reserve_placements(hosted_world *world, const cld_tick *tick, cld_work *work,
                                     size_t *reserved) {
    for (size_t i = 0; world->files.world != NULL && i < tick->pose_count; i++) {
        if (i % NAMES_AT_ONCE == 0) {
            prefetch_placements(world->files.world, tick, i);
        }
        bool from_files = is_in_files(world, tick->poses[i].name);
        if (spend_steps(work, STEPS_PER_LOOKUP + (from_files ? STEPS_PER_OVERRIDE : 0)) != CLD_OK) {
            return CLD_TOO_COSTLY;
        }
        if (from_files && !overrides_reserve(world, tick->poses[i].name)) {
            return CLD_NO_MEMORY;
        }
        *reserved = from_files ? i + 1 : *reserved;
    }
    return CLD_OK;
}

static void finish_placements(hosted_world *world, const cld_tick *tick, size_t count,
                              bool ticked) {
    cld_view now = cld_world_now(world->live);
    for (size_t i = 0; i < count; i++) {
        if (ticked && i % NAMES_AT_ONCE == 0) {
            prefetch_placements(world->live, tick, i);
        }
        const char *name = tick->poses[i].name;
        cld_body body;
        if (ticked && cld_view_body(&now, name, &body)) {
            overrides_note_move(world, name, body.pose);
        } else {
            overrides_release(world, name);
        }
    }
}

static cld_status apply_tick(hosted_world *world, cld_tick *tick, cld_work *work,
                             cld_tick_report *report) {
    /* A reset frees history, so it must work when memory is full; but its poses can take more. */
    QUOTA_SCOPE(world->memory, !tick->reset           ? QUOTA_STRICT
                               : tick->pose_count > 0 ? QUOTA_RESET
                                                      : QUOTA_SHRINK);
    if (world->lock.held) {
        return cld_world_tick(world->live, tick, work, report); /* a worker frees at once */
    }
    lazy_free *freer = &world->host->freer;
    tick->trash = &freer->trash;
    cld_status status = cld_world_tick(world->live, tick, work, report);
    lazy_free_wake(freer);
    return status;
}

cld_status change_tick(hosted_world *world, cld_tick tick, cld_work *work,
                       cld_tick_report *report) {
    size_t reserved = 0;
    *report = (cld_tick_report){0};
    cld_status status = reserve_placements(world, &tick, work, &reserved);
    if (status == CLD_OK) {
        status = apply_tick(world, &tick, work, report);
    }
    if (status == CLD_OK) {
        world->usage.ticks++;
        match_note_change(world, &(match_change){CHANGE_TICK, .tick = tick});
    }
    finish_placements(world, &tick, reserved, status == CLD_OK);
    return status;
}

typedef struct slide_job {
    hosted_world *world;
    const cld_slide_batch *batch;
    cld_placement *poses;
    error_info *err;
    bool unstored;
} slide_job;

/* The poses aren't known until the movers have moved, so a failed write undoes the slide. */
static cld_status journal_slide(void *user) {
    slide_job *job = user;
    cld_status status = job->batch->commit != NULL ? job->batch->commit(job->batch->user) : CLD_OK;
    if (status != CLD_OK) {
        return status;
    }
    for (size_t i = 0; i < job->batch->count; i++) {
        job->poses[i].pose = job->batch->results[i].pose;
    }
    job->unstored =
        job->world->durable && !persist_moves(job->world, job->poses, job->batch->count, job->err);
    return job->unstored ? CLD_INVALID : CLD_OK;
}

bool change_slide(hosted_world *world, cld_slide_batch batch, const cld_slide_options *options,
                  arena *memory, cld_work *work, error_info *err) {
    slide_job job = {world, &batch, arena_array(memory, batch.count, sizeof *job.poses), err};
    if (job.poses == NULL) {
        return FAIL_MEMORY(err);
    }
    for (size_t i = 0; i < batch.count; i++) {
        job.poses[i] = (cld_placement){.name = batch.moves[i].name};
    }
    cld_slide_batch journaled = batch;
    if ((world->durable || world->recording != NULL) && batch.count > 0) {
        journaled.commit = journal_slide;
        journaled.user = &job;
    }
    cld_tick placements = {.poses = job.poses, .pose_count = batch.count};
    size_t reserved = 0;
    cld_status status = reserve_placements(world, &placements, work, &reserved);
    status = status == CLD_OK ? cld_world_slide(world->live, &journaled, options, work) : status;
    finish_placements(world, &placements, reserved, status == CLD_OK);
    if (status == CLD_OK) {
        note_moves(world, job.poses, batch.count);
    }
    if (status == CLD_INVALID && !job.unstored) {
        return FAIL(err, ERROR_BAD_REQUEST, "a move would end beyond 1e12 from the origin");
    }
    return !job.unstored && succeeded(status, err);
}
