/* Sensors keep no lists of what they hold. Their events are worked out from the two states either
 * side of a tick, around the colliders that changed. */
#ifndef CORE_WORLD_SENSORS_H
#define CORE_WORLD_SENSORS_H

#include "core/world/rewind.h"
#include <collide/tick.h>

/* At a first tick: everything that is in a sensor enters it. */
cld_status cld__sense_all(const cld__snapshot *snapshot, cld_work *work, cld_tick_report *report);

/* `interval` is the time from the tick before to this one, and `changes` are what changed in it. */
cld_status cld__sense_changes(const cld__time_slice *interval, const cld__changes *changes,
                              cld_work *work, cld_tick_report *report);

#endif
