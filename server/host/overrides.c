#include "server/host/overrides.h"

#include <string.h>

static override *find(const hosted_world *world, const char *name) {
    return world->keeps_overrides ? (override *)name_set_find(&world->overrides, name) : NULL;
}

const override *overrides_find(const hosted_world *world, const char *name) {
    return find(world, name);
}

static size_t override_size(const char *name) {
    return sizeof(override) + strlen(name) + 1;
}

static void forget(hosted_world *world, override *change) {
    name_set_remove(&world->overrides, &change->entry);
    quota_free(world->memory, change, override_size(change->name));
}

bool overrides_reserve(hosted_world *world, const char *name) {
    if (!world->keeps_overrides || find(world, name) != NULL) {
        return true;
    }
    override *change = quota_allocate(world->memory, override_size(name));
    if (change == NULL) {
        return false;
    }
    *change = (override){.entry.name = change->name};
    memcpy(change->name, name, strlen(name) + 1);
    name_set_add(&world->overrides, &change->entry);
    return true;
}

void overrides_release(hosted_world *world, const char *name) {
    override *change = find(world, name);
    if (change != NULL && change->kind == OVERRIDE_NONE) {
        forget(world, change);
    }
}

void overrides_note(hosted_world *world, const char *name, override_kind kind) {
    override *change = find(world, name);
    if (change != NULL && kind == OVERRIDE_NONE) {
        forget(world, change);
    } else if (change != NULL) {
        change->kind = kind;
    }
}

void overrides_note_move(hosted_world *world, const char *name, cld_pose pose) {
    override *change = find(world, name);
    if (change != NULL && change->kind != OVERRIDE_PUT) {
        change->kind = OVERRIDE_MOVED;
        change->pose = pose;
    }
}

size_t overrides_bytes(const hosted_world *world) {
    size_t bytes = 0;
    for (name_entry *entry = name_set_from(&world->overrides, ""); entry != NULL;
         entry = name_set_next(entry)) {
        bytes += quota_footprint(override_size(entry->name));
    }
    return bytes;
}

void overrides_clear(hosted_world *world) {
    while (world->overrides.count > 0) {
        forget(world, (override *)name_set_from(&world->overrides, ""));
    }
}
