/* What clients did to the names of a world that has files, so that a reload can keep it.
 *
 * A change must happen whole or not at all, so room for its edit is reserved first; afterwards the
 * edit is noted, or the room released. In a world that keeps no edits these do nothing. */
#ifndef SERVER_HOST_OVERRIDES_H
#define SERVER_HOST_OVERRIDES_H

#include "server/host/registry.h"

typedef enum override_kind {
    OVERRIDE_NONE,
    OVERRIDE_MOVED,
    OVERRIDE_PUT,
    OVERRIDE_DELETED
} override_kind;

typedef struct override {
    name_entry entry;
    override_kind kind;
    cld_pose pose; /* with OVERRIDE_MOVED */
    char name[];
} override;

const override *overrides_find(const hosted_world *world, const char *name);

bool overrides_reserve(hosted_world *world, const char *name);
/* Gives back room that was reserved and not used. */
void overrides_release(hosted_world *world, const char *name);

/* OVERRIDE_NONE forgets the name. */
void overrides_note(hosted_world *world, const char *name, override_kind kind);
/* A collider that a client put stays theirs when it moves. */
void overrides_note_move(hosted_world *world, const char *name, cld_pose pose);

void overrides_clear(hosted_world *world);

#endif
