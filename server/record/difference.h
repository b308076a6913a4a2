/* The difference between two views, as changes that can be applied to a world. */
#ifndef SERVER_RECORD_DIFFERENCE_H
#define SERVER_RECORD_DIFFERENCE_H

#include "server/record/events.h"

/* What turns `before` into `after`, as cld_view_diff gives them: a delete, a move or a put. It
 * points to the colliders, and a move to `placement`. */
match_change difference_as_change(const cld_collider *before, const cld_collider *after,
                                  cld_placement *placement);

/* Applies a change with no work limit. A move that fails may have moved some of its colliders. */
cld_status change_apply(cld_world *world, const match_change *change);

/* A new world that holds what `view` does, and shares with `options->base` all that is the same. */
cld_status world_from_view(const cld_world_options *options, const cld_view *view,
                           cld_world **world);

#endif
