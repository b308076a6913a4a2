/* What cld_validate_hit and cld_shoot share: the shooter, the rewound and present views, and the
 * origin check. */
#ifndef CORE_SHOT_SHOT_CONTEXT_H
#define CORE_SHOT_SHOT_CONTEXT_H

#include "core/query/blockers.h"
#include <collide/shot.h>

/* The world at one time, with the shooter exempt from its blockers. Never copy it. */
typedef struct cld__shot_view {
    cld__time_slice slice;
    cld__blockers blockers;
} cld__shot_view;

typedef struct cld__shot_context {
    cld_shot shot; /* with tiny numbers flushed to 0 */
    const cld_world *world;
    cld_work *work;
    cld__filter filter;
    cld__shot_view then, now;
    bool has_reach; /* so its path begins at the eye */

    /* With a shooter. */
    cld__candidate shooter; /* now */
    cld_body body;          /* now */
    cld_vec eye;            /* now */

    cld__shot_path path; /* from `from` to `to` */
    cld__half_plane tangents[CLD__MAX_TANGENTS];
} cld__shot_context;

/* Sets `reason` to CLD_TOO_OLD, CLD_NO_SHOOTER or, if the shot can be traced, CLD_HIT. Close it
 * whatever the status. */
cld_status cld__shot_open(cld__shot_context *context, const cld_world *world, const cld_shot *shot,
                          cld_work *work, cld_reason *reason);
void cld__shot_close(cld__shot_context *context);

/* Whether `from` is within reach, and can be joined to the eye among the present blockers. If one
 * of them is why not, it is given; otherwise the blocker's name is NULL. */
cld_status cld__check_origin(cld__shot_context *context, bool *valid, cld__blocker *blocker);

/* Points the path at `to`. */
cld_status cld__shot_aim(cld__shot_context *context, cld_vec to);

/* From the eye to `from`. */
static inline cld__shot_path cld__muzzle_path(const cld__shot_context *context) {
    return (cld__shot_path){.from = context->eye, .to = context->shot.from, .open_end = true};
}

#endif
