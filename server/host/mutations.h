/* Clients' changes to a world. Each is atomic across the journal, the live world and its overrides.
 */
#ifndef SERVER_HOST_MUTATIONS_H
#define SERVER_HOST_MUTATIONS_H

#include <collide/slide.h>
#include <collide/tick.h>

#include "server/base/arena.h"
#include "server/host/registry.h"

bool change_put(hosted_world *world, const cld_collider *colliders, size_t count, cld_work *work,
                error_info *err);

/* The collider must exist. */
bool change_move(hosted_world *world, const char *name, cld_pose pose, error_info *err);
bool change_delete(hosted_world *world, const char *name, error_info *err);

bool change_revert(hosted_world *world, const char *name, cld_work *work, error_info *err);

/* As cld_world_slide, with valid moves of colliders that exist. The poses are journaled. */
bool change_slide(hosted_world *world, cld_slide_batch batch, const cld_slide_options *options,
                  arena *memory, cld_work *work, error_info *err);

/* As cld_world_tick. Ticks are not journaled; expired history is freed lazily. */
cld_status change_tick(hosted_world *world, cld_tick tick, cld_work *work, cld_tick_report *report);

#endif
