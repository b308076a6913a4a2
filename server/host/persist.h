/* Turns changes into journal records. These functions do nothing for a world that is not durable.
 */
#ifndef SERVER_HOST_PERSIST_H
#define SERVER_HOST_PERSIST_H

#include <collide/tick.h>

#include "server/host/registry.h"

/* Commits one record of a type that has no JSON text. */
bool persist_note(hosted_world *world, record_type type, const char *name, cld_pose pose,
                  error_info *err);

/* Commits one or more poses together. */
bool persist_moves(hosted_world *world, const cld_placement *poses, size_t count, error_info *err);

bool persist_put(hosted_world *world, const cld_collider *colliders, size_t count, error_info *err);

/* These two are for a durable world, by the holder of the journal's lock. Even after a failure the
 * first may leave the world an image, which registry_remove releases. */
bool persist_create(hosted_world *world, const world_plan *options, cld_work *work,
                    error_info *err);
bool persist_drop(hosted_world *world, error_info *err);

/* Undoes the last commit. */
void persist_retract(hosted_world *world);

#endif
