#include "server/store/merge.h"

#include <string.h>

typedef struct merged_world {
    name_entry entry;
    const char *options; /* of its CREATE, or NULL */
    name_set names;
} merged_world;

typedef struct merged_name {
    name_entry entry;
    record_type type; /* RECORD_FORGET while there is nothing to keep */
    const char *text;
    cld_pose pose;
} merged_name;

/* The entry of that name; failing that, a new one of `size` bytes, copied from `blank`. */
static void *find_or_add(merged_records *merged, name_set *set, const char *name, const void *blank,
                         size_t size) {
    name_entry *entry = name_set_find(set, name);
    if (entry == NULL && (entry = arena_alloc(&merged->memory, size)) != NULL) {
        memcpy(entry, blank, size);
        entry->name = name;
        name_set_add(set, entry);
    }
    return entry;
}

bool merge_add(merged_records *merged, const record *change) {
    static const merged_world no_world;
    static const merged_name no_name = {.type = RECORD_FORGET};
    merged_world *world =
        find_or_add(merged, &merged->worlds, change->world, &no_world, sizeof no_world);
    if (world == NULL) {
        return false;
    }
    if (change->type == RECORD_CREATE || change->type == RECORD_DROP) {
        world->options = change->text;
        world->names = no_world.names;
        return true;
    }
    merged_name *known = find_or_add(merged, &world->names, change->name, &no_name, sizeof no_name);
    if (known == NULL) {
        return false;
    }
    if (change->type != RECORD_MOVE || known->type == RECORD_FORGET) {
        known->type = change->type;
        known->text = change->text;
    }
    known->pose = known->type == RECORD_DELETE ? no_name.pose : change->pose;
    return true;
}

static bool visit_world(const merged_world *world, record_visitor *visit, void *user,
                        error_info *err) {
    record change = {.type = RECORD_CREATE, .world = world->entry.name, .text = world->options};
    if (world->options != NULL && !visit(user, &change, err)) {
        return false;
    }
    for (name_entry *at = name_set_from(&world->names, ""); at != NULL; at = name_set_next(at)) {
        const merged_name *known = (const merged_name *)at;
        change = (record){known->type, world->entry.name, at->name, known->text, known->pose};
        if (known->type != RECORD_FORGET && !visit(user, &change, err)) {
            return false;
        }
    }
    return true;
}

bool merge_visit(const merged_records *merged, record_visitor *visit, void *user, error_info *err) {
    for (name_entry *at = name_set_from(&merged->worlds, ""); at != NULL; at = name_set_next(at)) {
        if (!visit_world((const merged_world *)at, visit, user, err)) {
            return false;
        }
    }
    return true;
}

void merge_free(merged_records *merged) {
    arena_free(&merged->memory);
    *merged = (merged_records){0};
}
