/* Whether two points are connected, among blockers, by a straight line or a short way round. */
#ifndef CORE_SHOT_VISIBILITY_GRAPH_H
#define CORE_SHOT_VISIBILITY_GRAPH_H

#include "core/query/blockers.h"

enum { CLD__MAX_WAYPOINTS = 8 };

/* Looks for a route from the first of at least two waypoints to the last. The graph's nodes are the
 * waypoints, and those corners of the AABBs of the first few obstacles that are within `max_offset`
 * of the straight line. What holds the start is no obstacle, since that is on neither side of it.
 * `found` proves that there is a route; its absence proves nothing. */
cld_status cld__find_route(const cld__blockers *blockers, const cld_vec *waypoints, size_t count,
                           double max_offset, bool *found);

#endif
