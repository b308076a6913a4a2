#include "server/host/persist.h"

#include "server/json/collider_json.h"
#include "server/json/write.h"

/* How much text is formatted, checksummed and written in one step of work. */
enum { BYTES_PER_STEP = 2 };

static bool is_stored(const hosted_world *world) {
    return world->durable && world->host->state != NULL;
}

static bool commit(registry *host, error_info *err) {
    bool committed = store_commit(host->state, err);
    host->commits += committed;
    return committed;
}

bool persist_moves(hosted_world *world, const cld_placement *poses, size_t count, error_info *err) {
    if (!is_stored(world)) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        store_add(world->host->state, &(record){.type = RECORD_MOVE,
                                                .world = world->name,
                                                .name = poses[i].name,
                                                .pose = poses[i].pose});
    }
    return commit(world->host, err);
}

bool persist_note(hosted_world *world, record_type type, const char *name, cld_pose pose,
                  error_info *err) {
    if (!is_stored(world)) {
        return true;
    }
    store_add(world->host->state,
              &(record){.type = type, .world = world->name, .name = name, .pose = pose});
    return commit(world->host, err);
}

/* A record can't be taken out of a commit, so all that can fail is done first: each collider
 * becomes its pose, its name and its JSON, end to end. */
static bool draft_collider(void *draft, const cld_collider *collider) {
    buffer *out = draft;
    buffer_add(out, &collider->pose, sizeof collider->pose);
    buffer_add(out, collider->name, strlen(collider->name) + 1);
    collider_write(out, collider);
    buffer_add_byte(out, '\0');
    return out->state == BUFFER_OK;
}

static bool commit_draft(hosted_world *world, const buffer *draft, error_info *err) {
    for (size_t at = 0; at < draft->length;) {
        record put = {.type = RECORD_PUT, .world = world->name};
        memcpy(&put.pose, draft->bytes + at, sizeof put.pose);
        put.name = draft->bytes + at + sizeof put.pose;
        put.text = put.name + strlen(put.name) + 1;
        at = (size_t)(put.text - draft->bytes) + strlen(put.text) + 1;
        store_add(world->host->state, &put);
    }
    return commit(world->host, err);
}

bool persist_put(hosted_world *world, const cld_collider *colliders, size_t count,
                 error_info *err) {
    if (!is_stored(world)) {
        return true;
    }
    buffer draft = {0};
    for (size_t i = 0; i < count; i++) {
        draft_collider(&draft, &colliders[i]);
    }
    bool stored = buffer_check(&draft, err) && commit_draft(world, &draft, err);
    buffer_free(&draft);
    return stored;
}

static bool draft_world(const hosted_world *world, cld_work *work, buffer *draft, error_info *err) {
    cld_view now = cld_world_now(world->live);
    if (work->steps < INT64_MAX / BYTES_PER_STEP) {
        draft->limit = (size_t)work->steps * BYTES_PER_STEP + 1;
    }
    cld_status status = cld_view_each(&now, "", work, draft_collider, draft);
    work->steps -= (int64_t)(draft->length / BYTES_PER_STEP);
    return succeeded(draft->state == BUFFER_OVER_LIMIT ? CLD_TOO_COSTLY : status, err) &&
           buffer_check(draft, err);
}

static const char *write_options(buffer *out, const hosted_world *world, const world_plan *plan) {
    buffer_add_byte(out, '{');
    json_put_number(out, "history", plan->history);
    json_put_number(out, "ttl", plan->ttl);
    json_put_bool(out, "y_down", world->files.y_down);
    buffer_add_byte(out, '}');
    return buffer_text(out);
}

bool persist_create(hosted_world *world, const world_plan *plan, cld_work *work, error_info *err) {
    if (!is_stored(world)) {
        return true;
    }
    buffer options = {0};
    buffer draft = {0};
    record create = {
        .type = RECORD_CREATE, .world = world->name, .text = write_options(&options, world, plan)};
    bool stored = buffer_check(&options, err) && draft_world(world, work, &draft, err);
    if (stored) {
        store_add(world->host->state, &create);
        stored = commit_draft(world, &draft, err);
    }
    buffer_free(&options);
    buffer_free(&draft);
    return stored;
}

void persist_retract(hosted_world *world) {
    if (is_stored(world)) {
        store_retract(world->host->state);
        world->host->commits--;
    }
}
