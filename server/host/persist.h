/* Changes as records for the store. For a world that is not durable these do nothing. */
#ifndef SERVER_HOST_PERSIST_H
#define SERVER_HOST_PERSIST_H

#include "server/host/registry.h"

/* One record that has no text. */
bool persist_note(hosted_world *world, record_type type, const char *name, cld_pose pose,
                  error_info *err);

bool persist_put(hosted_world *world, const cld_collider *colliders, size_t count, error_info *err);

/* A new world, with all that it copied from its base. */
bool persist_create(hosted_world *world, const world_plan *plan, cld_work *work, error_info *err);

/* Takes back what the last of these calls stored. */
void persist_retract(hosted_world *world);

#endif
