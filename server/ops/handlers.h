/* What the operation table runs, by the file that holds it. */
#ifndef SERVER_OPS_HANDLERS_H
#define SERVER_OPS_HANDLERS_H

#include "server/rpc/request.h"

/* op_geometry.c */
bool op_point_in(request *call);
bool op_pair_collide(request *call);
bool op_hull_of(request *call);

/* op_colliders.c */
bool op_put(request *call);
bool op_move(request *call);
bool op_get(request *call);
bool op_delete(request *call);
bool op_revert(request *call);

/* op_search.c */
bool op_list(request *call);
bool op_overlap(request *call);
bool op_pairs(request *call);
bool op_raycast(request *call);
bool op_sweep(request *call);
bool op_nearest(request *call);

/* op_worlds.c */
bool op_world_create(request *call);
bool op_world_drop(request *call);
bool op_use(request *call);
bool op_worlds(request *call);

/* Each in a file of its name. */
bool op_tick(request *call);
bool op_validate_hit(request *call);
bool op_render(request *call);
bool op_reload(request *call);
bool op_auth(request *call);

/* op_info.c */
bool op_ping(request *call);
bool op_help(request *call);
bool op_stats(request *call);

#endif
