#include "server/host/restore.h"

#include "server/base/log.h"
#include "server/host/lifecycle.h"
#include "server/host/mutations.h"
#include "server/host/overrides.h"
#include "server/json/collider_json.h"

static bool read_options(const cJSON *json, const value_reader *values, world_plan *plan,
                         bool *y_down) {
    static const char *const KEYS[] = {"history", "ttl", "y_down"};
    const cJSON *found[3];
    double history = CLD_DEFAULT_HISTORY;
    bool read = read_members(values, json, "options", NAMES_OF(KEYS), found) &&
                (found[0] == NULL ||
                 read_integer(values, found[0], KEYS[0], 0, CLD_MAX_HISTORY, &history)) &&
                (found[1] == NULL || read_length(values, found[1], KEYS[1], &plan->ttl)) &&
                (found[2] == NULL || read_bool(values, found[2], KEYS[2], y_down));
    plan->history = read ? (uint32_t)history : 0;
    return read;
}

static bool restore_world(registry *host, const record *change, arena *memory, error_info *err) {
    if (registry_find(host, change->world) != NULL) {
        log_warning("world \"%s\" was created by a client, and now has files too; what was stored "
                    "is laid over them",
                    change->world);
        return true;
    }
    value_reader values = {.memory = memory, .err = err, .code = ERROR_STORAGE};
    world_plan plan = {.name = change->world, .durable = true, .policy = QUOTA_UNLIMITED};
    bool y_down = false;
    const cJSON *json = json_parse_line(change->text, strlen(change->text), memory, err);
    hosted_world *world = json != NULL && read_options(json, &values, &plan, &y_down)
                              ? lifecycle_add(host, &plan, err)
                              : NULL;
    if (world != NULL) {
        world->files.y_down = y_down;
    }
    return world != NULL;
}

static bool restore_put(hosted_world *world, const record *change, arena *memory, error_info *err) {
    collider_reader reader = {.memory = memory, .allocator = &world->memory->allocator, .err = err};
    cld_collider collider = {.name = change->name};
    const cJSON *json = json_parse_line(change->text, strlen(change->text), memory, err);
    if (json == NULL || !collider_read(&reader, json, &collider)) {
        return false;
    }
    collider.pose = change->pose;
    bool put = change_put(world, &collider, 1, NULL, err);
    cld_shape_release(collider.shape);
    return put;
}

/* The level files may lack the name at present; the override is kept in case it returns. */
static bool restore_override(hosted_world *world, const record *change, error_info *err) {
    bool moved = change->type == RECORD_MOVE;
    cld_status status = moved ? cld_world_move(world->live, change->name, change->pose)
                              : cld_world_delete(world->live, change->name);
    if (status != CLD_NOT_FOUND && !succeeded(status, err)) {
        return false;
    }
    if (!overrides_reserve(world, change->name)) {
        return FAIL_MEMORY(err);
    }
    if (moved) {
        overrides_note_move(world, change->name, change->pose);
    } else {
        overrides_note(world, change->name, OVERRIDE_DELETED);
    }
    return true;
}

static bool restore_collider(registry *host, const record *change, arena *memory, error_info *err) {
    hosted_world *world = registry_find(host, change->world);
    if (world == NULL) {
        log_warning("world \"%s\" has stored changes but no files; they are kept until it has "
                    "files again, or is dropped",
                    change->world);
        world = registry_add_unmounted(host, change->world, err);
    }
    if (world == NULL) {
        return false;
    }
    QUOTA_SCOPE(world->memory, QUOTA_UNLIMITED);
    return change->type == RECORD_PUT ? restore_put(world, change, memory, err)
                                      : restore_override(world, change, err);
}

bool restore_record(registry *host, const record *change, error_info *err) {
    arena memory = {0};
    bool restored = change->type == RECORD_CREATE ? restore_world(host, change, &memory, err)
                                                  : restore_collider(host, change, &memory, err);
    arena_free(&memory);
    if (!restored) {
        error_prefix(err, "restoring \"%s\" of world \"%s\": ",
                     change->name != NULL ? change->name : "the options", change->world);
    }
    return restored;
}
