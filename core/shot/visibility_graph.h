/* Whether two points are connected, among blockers, by a straight line or a short way round. */
#ifndef CORE_SHOT_VISIBILITY_GRAPH_H
#define CORE_SHOT_VISIBILITY_GRAPH_H

#include "core/query/blockers.h"

/* Searches a visibility graph over the corners of the AABBs of the first few things in the way,
 * within `max_offset` of the straight line. What holds `from` is no obstacle, since that is on
 * neither side of it. `found` is a proof, but its absence is none. */
cld_status cld__find_route(const cld__blockers *blockers, cld_vec from, cld_vec to,
                           double max_offset, bool *found);

#endif
