#include "server/host/persist.h"

#include "server/json/collider_json.h"
#include "server/json/write.h"

enum {
    /* How much text is formatted, checksummed and written in one step of work. */
    BYTES_PER_STEP = 2,
    /* A larger commit is refused on the loop as too large, and so moves to a worker. */
    MAX_COMMIT_ON_LOOP = 128 << 10,
};

static bool is_stored(const hosted_world *world) {
    return world->durable && world->host->state != NULL;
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
    return store_commit(world->host->state, err);
}

bool persist_note(hosted_world *world, record_type type, const char *name, cld_pose pose,
                  error_info *err) {
    if (!is_stored(world)) {
        return true;
    }
    store_add(world->host->state,
              &(record){.type = type, .world = world->name, .name = name, .pose = pose});
    return store_commit(world->host->state, err);
}

/* A record can't be taken out of a commit, so all that can fail is done first: each collider
 * becomes its pose, its name and its JSON, end to end. One with no shape is a deletion, and has no
 * JSON. */
static bool draft_collider(void *draft, const cld_collider *collider) {
    buffer *out = draft;
    buffer_add(out, &collider->pose, sizeof collider->pose);
    buffer_add(out, collider->name, strlen(collider->name) + 1);
    if (collider->shape != NULL) {
        collider_write_compact(out, collider);
    }
    buffer_add_byte(out, '\0');
    return out->state == BUFFER_OK;
}

static void add_draft(store *state, const char *world, const buffer *draft) {
    for (size_t at = 0; at < draft->length;) {
        record change = {.world = world};
        memcpy(&change.pose, draft->bytes + at, sizeof change.pose);
        change.name = draft->bytes + at + sizeof change.pose;
        change.text = change.name + strlen(change.name) + 1;
        change.type = change.text[0] != '\0' ? RECORD_PUT : RECORD_DELETE;
        at = (size_t)(change.text - draft->bytes) + strlen(change.text) + 1;
        store_add(state, &change);
    }
}

bool persist_put(hosted_world *world, const cld_collider *colliders, size_t count,
                 error_info *err) {
    if (!is_stored(world)) {
        return true;
    }
    buffer draft = {.limit = world->lock.held ? 0 : MAX_COMMIT_ON_LOOP};
    for (size_t i = 0; i < count && draft_collider(&draft, &colliders[i]); i++) {
    }
    bool stored = buffer_check(&draft, err);
    if (stored) {
        add_draft(world->host->state, world->name, &draft);
        stored = store_commit(world->host->state, err);
    }
    buffer_free(&draft);
    return stored;
}

/* What the commit of a new world holds. */
typedef struct creation {
    world_image *image; /* with a reference for the world */
    bool image_is_new;
    buffer image_options, image_draft, options;
} creation;

static void end_options(buffer *out, const world_image *base) {
    if (base != NULL) {
        json_put_string(out, "base", base->name);
    }
    buffer_add_byte(out, '}');
    buffer_text(out);
}

static bool draft_image(creation *plan, const world_diff *changes, cld_work *work,
                        error_info *err) {
    buffer *draft = &plan->image_draft;
    if (work->steps < INT64_MAX / BYTES_PER_STEP) {
        draft->limit = (size_t)work->steps * BYTES_PER_STEP + 1;
    }
    cld_view content = cld_world_now(plan->image->content);
    cld_status status = plan->image->parent == NULL
                            ? cld_view_each(&content, "", work, draft_collider, draft)
                            : CLD_OK;
    for (const world_diff_step *step = changes->steps; step != NULL; step = step->next) {
        draft_collider(draft, &step->collider);
    }
    buffer_add_byte(&plan->image_options, '{');
    end_options(&plan->image_options, plan->image->parent);
    return succeeded(draft->state == BUFFER_OVER_LIMIT ? CLD_TOO_COSTLY : status, err) &&
           buffer_check(draft, err) && buffer_check(&plan->image_options, err);
}

static bool add_image(hosted_world *world, world_image *parent, const world_diff *changes,
                      creation *plan, cld_work *work, error_info *err) {
    registry *host = world->host;
    world_image *image = images_add(&host->images, &host->pool, NULL, parent);
    if (image == NULL) {
        return FAIL_MEMORY(err);
    }
    plan->image = image;
    plan->image_is_new = true;
    image->chain_changes += changes->count;
    return succeeded(registry_make_core_world(host, image->memory, world->live, 0, &image->content),
                     err) &&
           draft_image(plan, changes, work, err);
}

/* A chain of images ends once its changes come to half the world, which bounds what old images
 * take on disk and in memory. */
static bool choose_image(hosted_world *world, creation *plan, cld_work *work, error_info *err) {
    size_t max_chain = cld_world_count(world->live) / 2;
    world_image *similar = images_find_similar(&world->host->images, world->live);
    world_diff changes = {0};
    if (similar != NULL &&
        !world_diff_find(&changes, similar->content, world->live,
                         max_chain > similar->chain_changes ? max_chain - similar->chain_changes
                                                            : 0)) {
        similar = NULL;
    }
    if (similar != NULL && changes.count == 0) {
        similar->references++;
        plan->image = similar;
        return true;
    }
    bool added = add_image(world, similar, &changes, plan, work, err);
    world_diff_free(&changes);
    return added;
}

static bool commit_creation(hosted_world *world, const world_plan *options, creation *plan,
                            error_info *err) {
    store *state = world->host->state;
    buffer *out = &plan->options;
    buffer_add_byte(out, '{');
    json_put_number(out, "history", options->history);
    json_put_number(out, "ttl", options->ttl);
    json_put_bool(out, "y_down", world->files.y_down);
    end_options(out, plan->image);
    if (!buffer_check(out, err)) {
        return false;
    }
    if (plan->image_is_new) {
        store_add(state, &(record){.type = RECORD_CREATE,
                                   .world = plan->image->name,
                                   .text = plan->image_options.bytes});
        add_draft(state, plan->image->name, &plan->image_draft);
    }
    store_add(state, &(record){.type = RECORD_CREATE, .world = world->name, .text = out->bytes});
    return store_commit(state, err);
}

bool persist_create(hosted_world *world, const world_plan *options, cld_work *work,
                    error_info *err) {
    creation plan = {0};
    bool stored = (cld_world_count(world->live) == 0 || choose_image(world, &plan, work, err)) &&
                  commit_creation(world, options, &plan, err);
    world->image = plan.image;
    buffer_free(&plan.image_options);
    buffer_free(&plan.image_draft);
    buffer_free(&plan.options);
    return stored;
}

bool persist_drop(hosted_world *world, error_info *err) {
    store *state = world->host->state;
    for (const world_image *image = world->image; image != NULL && image->references == 1;
         image = image->parent) {
        store_add(state, &(record){.type = RECORD_DROP, .world = image->name});
    }
    return persist_note(world, RECORD_DROP, NULL, (cld_pose){0}, err);
}

void persist_retract(hosted_world *world) {
    if (is_stored(world)) {
        store_retract(world->host->state);
    }
}
