/* What stands in the way of a shot or a line of sight. Sensors never do. */
#ifndef CORE_QUERY_LINE_OF_SIGHT_H
#define CORE_QUERY_LINE_OF_SIGHT_H

#include "core/query/blockers.h"
#include "core/query/cast.h"

/* Whether the line enters or crosses the blockers, taken together. Touching them doesn't count.
 * With `strict`, `to` is a claim rather than a rounded result, and may not be even a hair past one.
 */
cld_status cld__sight_blocked(const cld__blockers *blockers, cld_vec from, cld_vec to, bool strict,
                              bool *blocked);

/* The first blocker that the trace touches, up to `max_t`. Its name is NULL if there is none. */
cld_status cld__first_blocker(const cld__blockers *blockers, const cld__world_cast *cast,
                              double max_t, cld_hit *hit);

#endif
