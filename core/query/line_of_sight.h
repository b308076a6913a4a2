/* The line of sight of the nearest search. */
#ifndef CORE_QUERY_LINE_OF_SIGHT_H
#define CORE_QUERY_LINE_OF_SIGHT_H

#include "core/query/blockers.h"
#include "core/query/cast.h"

/* Whether the line enters or crosses the blockers, taken together. Touching them doesn't count. */
cld_status cld__sight_blocked(const cld__blockers *blockers, cld_vec from, cld_vec to,
                              bool *blocked);

#endif
