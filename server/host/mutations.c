#include "server/host/mutations.h"

#include "server/host/overrides.h"
#include "server/host/persist.h"

enum {
    STEPS_PER_EDIT = 100, /* to reserve one and to settle it */
    STEPS_PER_LOOKUP = 25,
    NAMES_AT_ONCE = 32, /* that cld_world_prefetch remembers */
};

/* A change is stored before it is applied, so one that could not be applied is taken back. */
static bool applied(hosted_world *world, cld_status status, fault *why) {
    if (status != CLD_OK) {
        durable_retract(world);
    }
    return succeeded(status, why);
}

static bool find_in_files(const hosted_world *world, const char *name, cld_collider *collider) {
    if (world->files.world == NULL) {
        return false;
    }
    cld_view files = cld_world_now(world->files.world);
    return cld_view_get(&files, name, collider);
}

/* Asks for the body alone, since that look-up can use what cld_world_prefetch found. */
static bool is_in_files(const hosted_world *world, const char *name) {
    cld_view files = cld_world_now(world->files.world);
    cld_body body;
    return world->files.world != NULL && cld_view_body(&files, name, &body);
}

bool change_put(hosted_world *world, const cld_collider *colliders, size_t count, cld_work *work,
                fault *why) {
    if (world->keeps_edits && !afford(work, count * STEPS_PER_EDIT, why)) {
        return false;
    }
    size_t reserved = 0;
    while (reserved < count && edits_reserve(world, colliders[reserved].name)) {
        reserved++;
    }
    bool done = (reserved == count || FAIL_MEMORY(why)) &&
                durable_put(world, colliders, count, why) &&
                applied(world, cld_world_put(world->live, colliders, count, work), why);
    for (size_t i = 0; i < reserved; i++) {
        if (done) {
            edits_note(world, colliders[i].name, EDIT_PUT);
        } else {
            edits_release(world, colliders[i].name);
        }
    }
    return done;
}

bool change_move(hosted_world *world, const char *name, cld_pose pose, fault *why) {
    /* Any other collider was put, and has its edit already. */
    bool from_files = is_in_files(world, name);
    bool done = (!from_files || edits_reserve(world, name) || FAIL_MEMORY(why)) &&
                durable_note(world, RECORD_MOVE, name, pose, why) &&
                applied(world, cld_world_move(world->live, name, pose), why);
    if (from_files && done) {
        edits_note_move(world, name, pose);
    } else if (from_files) {
        edits_release(world, name);
    }
    return done;
}

bool change_delete(hosted_world *world, const char *name, fault *why) {
    /* Only what a file would bring back is remembered, or every bullet would leave a trace. */
    bool from_files = is_in_files(world, name);
    record_type type = from_files ? RECORD_DELETE : RECORD_FORGET;
    world->memory->lenient = true;
    bool done = (edits_reserve(world, name) || FAIL_MEMORY(why)) &&
                durable_note(world, type, name, (cld_pose){0}, why) &&
                applied(world, cld_world_delete(world->live, name), why);
    world->memory->lenient = false;
    if (done) {
        edits_note(world, name, from_files ? EDIT_DELETED : EDIT_NONE);
    } else {
        edits_release(world, name);
    }
    return done;
}

bool change_revert(hosted_world *world, const char *name, cld_work *work, fault *why) {
    cld_collider original;
    bool from_files = find_in_files(world, name, &original);
    const edit *change = edits_find(world, name);
    if (!from_files && (change == NULL || change->kind == EDIT_PUT)) {
        return FAIL(why, FAULT_UNKNOWN_COLLIDER,
                    "no file of world \"%s\" has a collider \"%s\" to go back to; \"delete\" "
                    "removes one that was put",
                    world->name, name);
    }
    if (change == NULL) {
        return true;
    }
    if (!durable_note(world, RECORD_FORGET, name, (cld_pose){0}, why) ||
        (from_files && !applied(world, cld_world_put(world->live, &original, 1, work), why))) {
        return false;
    }
    edits_note(world, name, EDIT_NONE);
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

/* A door that a tick opened stays open through a reload, so it needs an edit. The first `*reserved`
 * poses are to be settled, whatever the status. */
static cld_status reserve_placements(hosted_world *world, const cld_tick *tick, cld_work *work,
                                     size_t *reserved) {
    for (size_t i = 0; world->files.world != NULL && i < tick->pose_count; i++) {
        if (i % NAMES_AT_ONCE == 0) {
            prefetch_placements(world->files.world, tick, i);
        }
        bool from_files = is_in_files(world, tick->poses[i].name);
        if (spend_steps(work, STEPS_PER_LOOKUP + (from_files ? STEPS_PER_EDIT : 0)) != CLD_OK) {
            return CLD_TOO_COSTLY;
        }
        if (from_files && !edits_reserve(world, tick->poses[i].name)) {
            return CLD_NO_MEMORY;
        }
        *reserved = from_files ? i + 1 : *reserved;
    }
    return CLD_OK;
}

static void settle_placements(hosted_world *world, const cld_tick *tick, size_t count,
                              bool ticked) {
    cld_view now = cld_world_now(world->live);
    for (size_t i = 0; i < count; i++) {
        if (ticked && i % NAMES_AT_ONCE == 0) {
            prefetch_placements(world->live, tick, i);
        }
        const char *name = tick->poses[i].name;
        cld_body body;
        if (ticked && cld_view_body(&now, name, &body)) {
            edits_note_move(world, name, body.pose);
        } else {
            edits_release(world, name);
        }
    }
}

cld_status change_tick(hosted_world *world, cld_tick tick, cld_work *work,
                       cld_tick_report *report) {
    janitor *cleaner = &world->home->cleaner;
    size_t reserved = 0;
    *report = (cld_tick_report){0};
    cld_status status = reserve_placements(world, &tick, work, &reserved);
    if (status == CLD_OK) {
        /* A reset is how a world that is full of history gets its memory back. */
        world->memory->lenient = tick.reset;
        tick.trash = &cleaner->trash;
        status = cld_world_tick(world->live, &tick, work, report);
        world->memory->lenient = false;
        janitor_wake(cleaner);
    }
    settle_placements(world, &tick, reserved, status == CLD_OK);
    return status;
}

bool change_create_world(host *home, const world_plan *plan, cld_work *work, fault *why) {
    const hosted_world *taken = host_find(home, plan->name);
    if (taken != NULL) {
        return FAIL(why, FAULT_EXISTS, "world \"%s\" %s; choose another name, or drop it first",
                    plan->name, taken->shelved ? "has stored changes, though no file" : "exists");
    }
    if (plan->durable && home->state == NULL) {
        return FAIL(why, FAULT_BAD_REQUEST, "\"durable\" needs a daemon started with --state DIR");
    }
    if (home->worlds.count >= home->config->max_worlds) {
        return FAIL(why, FAULT_BUSY, "there are %zu worlds; drop one, or raise --max-worlds",
                    home->worlds.count);
    }
    hosted_world *world = host_add(home, plan, why);
    if (world != NULL && !durable_create(world, plan, work, why)) {
        host_remove(world);
        return false;
    }
    return world != NULL;
}

bool change_drop_world(hosted_world *world, fault *why) {
    if (!durable_note(world, RECORD_DROP, NULL, (cld_pose){0}, why)) {
        return false;
    }
    host_remove(world);
    return true;
}
