/* What cld_validate_hit and cld_shoot share: a shot's shooter, its two times, and its guards. */
#ifndef CORE_QUERY_TRIAL_H
#define CORE_QUERY_TRIAL_H

#include "core/query/blockers.h"
#include <collide/shot.h>

/* The world at one time, with the shooter exempt from its blockers. Never copy it. */
typedef struct cld__scene {
    cld__time_slice slice;
    cld__blockers blockers;
} cld__scene;

typedef struct cld__trial {
    cld_shot shot; /* with tiny numbers flushed to 0 */
    const cld_world *world;
    cld_work *work;
    cld__filter filter;
    cld__scene then, now;
    bool guarded; /* the shot has a reach, so its path begins at the eye */

    /* With a shooter. */
    cld__candidate shooter; /* now */
    cld_vec eye;            /* now */

    cld__path path; /* from `from` to `to` */
    cld__half_plane leaving[CLD__MAX_LEAVING];
} cld__trial;

/* Sets `reason` to CLD_TOO_OLD, CLD_NO_SHOOTER or, if the trial can go on, CLD_HIT. Close it
 * whatever the status. */
cld_status cld__trial_open(cld__trial *trial, const cld_world *world, const cld_shot *shot,
                           cld_work *work, cld_reason *reason);
void cld__trial_close(cld__trial *trial);

/* Whether `from` is within reach, and can be joined to the eye among the present blockers. If one
 * of them is why not, it is given; otherwise the blocker's name is NULL. */
cld_status cld__check_origin(cld__trial *trial, bool *sound, cld__blocker *blocker);

/* Points the trial's path at `to`. */
cld_status cld__trial_aim(cld__trial *trial, cld_vec to);

/* From the eye to `from`. */
static inline cld__path cld__muzzle_path(const cld__trial *trial) {
    return (cld__path){.from = trial->eye, .to = trial->shot.from, .open_end = true};
}

#endif
