/* Builds a tick's report: its sensor events and missing names. */
#ifndef CORE_WORLD_TICK_REPORT_H
#define CORE_WORLD_TICK_REPORT_H

#include "core/base/support.h"
#include <collide/tick.h>

/* These borrow the names until cld__report_seal. */
cld_status cld__report_event(cld_tick_report *report, cld_event event, cld_work *work);
cld_status cld__report_missing(cld_tick_report *report, const char *name);

/* Sorts the missing names and keeps each once. `repeated` is one that came twice, or NULL. */
cld_status cld__report_sort_missing(cld_tick_report *report, cld_work *work, const char **repeated);

/* Sorts the events and copies every name, since the tick may free the colliders. */
cld_status cld__report_seal(cld_tick_report *report, cld_work *work);

static inline cld_status cld__report_offer(const cld_tick *tick, const cld_tick_report *report) {
    return tick->approve != NULL ? tick->approve(tick->user, report) : CLD_OK;
}

/* Leaves in the report only what explains the tick's failure. */
void cld__report_fail(const cld_tick *tick, cld_tick_report *report, cld_status status);

#endif
