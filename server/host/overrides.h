/* What clients did to the names of a world that has files, so that a reload can keep it.
 *
 * A change must happen whole or not at all, so room for its edit is reserved first; afterwards the
 * edit is noted, or the room released. In a world that keeps no edits these do nothing. */
#ifndef SERVER_HOST_OVERRIDES_H
#define SERVER_HOST_OVERRIDES_H

#include "server/host/registry.h"

typedef enum edit_kind { EDIT_NONE, EDIT_MOVED, EDIT_PUT, EDIT_DELETED } edit_kind;

typedef struct edit {
    name_entry entry;
    edit_kind kind;
    cld_pose pose; /* with EDIT_MOVED */
    char name[];
} edit;

const edit *edits_find(const hosted_world *world, const char *name);

bool edits_reserve(hosted_world *world, const char *name);
/* Gives back room that was reserved and not used. */
void edits_release(hosted_world *world, const char *name);

/* EDIT_NONE forgets the name. */
void edits_note(hosted_world *world, const char *name, edit_kind kind);
/* A collider that a client put stays theirs when it moves. */
void edits_note_move(hosted_world *world, const char *name, cld_pose pose);

void edits_clear(hosted_world *world);

#endif
