#include "server/host/overrides.h"

#include <string.h>

static edit *find(const hosted_world *world, const char *name) {
    return world->keeps_edits ? (edit *)name_set_find(&world->edits, name) : NULL;
}

const edit *edits_find(const hosted_world *world, const char *name) {
    return find(world, name);
}

static size_t edit_size(const char *name) {
    return sizeof(edit) + strlen(name) + 1;
}

static void forget(hosted_world *world, edit *change) {
    name_set_remove(&world->edits, &change->entry);
    heap_free(world->memory, change, edit_size(change->name));
}

bool edits_reserve(hosted_world *world, const char *name) {
    if (!world->keeps_edits || find(world, name) != NULL) {
        return true;
    }
    edit *change = heap_allocate(world->memory, edit_size(name));
    if (change == NULL) {
        return false;
    }
    *change = (edit){.entry.name = change->name};
    memcpy(change->name, name, strlen(name) + 1);
    name_set_add(&world->edits, &change->entry);
    return true;
}

void edits_release(hosted_world *world, const char *name) {
    edit *change = find(world, name);
    if (change != NULL && change->kind == EDIT_NONE) {
        forget(world, change);
    }
}

void edits_note(hosted_world *world, const char *name, edit_kind kind) {
    edit *change = find(world, name);
    if (change != NULL && kind == EDIT_NONE) {
        forget(world, change);
    } else if (change != NULL) {
        change->kind = kind;
    }
}

void edits_note_move(hosted_world *world, const char *name, cld_pose pose) {
    edit *change = find(world, name);
    if (change != NULL && change->kind != EDIT_PUT) {
        change->kind = EDIT_MOVED;
        change->pose = pose;
    }
}

void edits_clear(hosted_world *world) {
    while (world->edits.count > 0) {
        forget(world, (edit *)name_set_from(&world->edits, ""));
    }
}
