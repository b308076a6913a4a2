/* The roll call of a tick: the ids of the names in it. */
#ifndef CORE_WORLD_ROLL_H
#define CORE_WORLD_ROLL_H

#include "core/world/state.h"
#include <collide/tick.h>

/* Writes the id of each pose, then of each teleport, with CLD__NO_ID for a name that is missing.
 * Checks the tick's poses and names, and reports them as cld_world_tick says. */
cld_status cld__call_roll(const cld__state *state, const cld_tick *tick, cld_work *work,
                          uint32_t *ids, cld_tick_report *report);

#endif
