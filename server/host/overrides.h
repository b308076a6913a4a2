/* Clients' changes to a world that has level files, by collider name, so that a reload can reapply
 * them.
 *
 * Changes are atomic, so an override is reserved before the change, then recorded or released after
 * it. These functions do nothing unless the world has `keeps_overrides`. */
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
/* Frees an override that was reserved and never recorded. */
void overrides_release(hosted_world *world, const char *name);

/* OVERRIDE_NONE removes the override. */
void overrides_note(hosted_world *world, const char *name, override_kind kind);
/* An OVERRIDE_PUT stays one when its collider moves. */
void overrides_note_move(hosted_world *world, const char *name, cld_pose pose);

/* What they are counted as in the world's quota. */
size_t overrides_bytes(const hosted_world *world);

void overrides_clear(hosted_world *world);

#endif
