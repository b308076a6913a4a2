/* Sensor events. A sensor keeps no list of its contents: events are derived from the states before
 * and after a tick, by broad-phase queries around the colliders that changed. */
#ifndef CORE_WORLD_SENSORS_H
#define CORE_WORLD_SENSORS_H

#include "core/world/rewind.h"
#include <collide/tick.h>

/* At a first tick: everything that is in a sensor enters it. */
cld_status cld__sense_all(const cld__time_slice *now, cld_work *work, cld_tick_report *report);

/* `step` runs from the last tick to this one, which is `now`. */
cld_status cld__sense_changes(const cld__time_slice *step, const cld__time_slice *now,
                              cld_work *work, cld_tick_report *report);

#endif
